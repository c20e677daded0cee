import os
import pty
import select
import subprocess
import sys
import termios

import msgspec
import pytest
from click.testing import CliRunner

from pencilpit.api.shapes import rendering
from pencilpit.cli.main import main
from pencilpit.game.plugin import Plugin
from pencilpit.match.forfeits import resign
from pencilpit_client import Client
from tests.game.games import SealedBids
from tests.match.played import GHOST, GOMOKU, ghost_with_forfeits, gomoku_with_an_opening
from tests.match.tables import attempt, started
from tests.servers import PATIENCE, eventually, unique


@pytest.fixture(scope="module")
def play(server):
    def play(game, *moves):
        with Client(server.url) as first, Client(server.url) as second:
            clients = (first, second)
            match = first.create_match(game, [c.register(unique("p")).name for c in clients]).id
            second.join(game, match)
            for seat, move in moves:
                clients[seat].move(clients[seat].match(game, match), move)
            first.resign(game, match)
            return match

    return play


@pytest.fixture(scope="module")
def codes(play):
    secrets = [{"type": "secret", "code": code} for code in ("1234", "8045")]
    return play("bulls-and-cows", *enumerate(secrets), (0, {"type": "guess", "code": "0865"}))


@pytest.fixture
def replay(server):
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["replay", "--url", server.url, *arguments])
        assert result.exit_code == status, result.output
        return result.output

    return run


def test_every_step_is_drawn_with_all_secrets(replay, codes):
    steps = replay(codes).split("Step ")[1:]
    assert [step.partition(":")[0] for step in steps] == [f"{n} of 3" for n in range(4)]
    assert all(text in steps[-1] for text in ("1234", "8045", "0865", "Result: ", "resigned"))


def test_a_seat_is_shown_only_what_it_saw(replay, codes):
    drawn = replay(codes, "--seat", "0")
    assert "1234" in drawn
    assert "8045" not in drawn
    assert "played guess 0865" in replay(codes, "--seat", "1")


def test_a_match_may_be_given_by_its_url_or_a_file_from_windows(server, replay, codes, tmp_path):
    path = f"/v1/games/bulls-and-cows/matches/{codes}"
    file = tmp_path / "saved.json"
    file.write_text(server.public.get(f"{path}/record").text, encoding="utf-16")
    assert replay(codes) == replay(server.url + path) == replay(str(file))


def test_a_line_of_an_export_is_chosen_by_its_number(server, replay, play, codes, tmp_path):
    matches = {"tic-tac-toe": play("tic-tac-toe"), "bulls-and-cows": codes}
    paths = [f"/v1/games/{game}/matches/{match}/record" for game, match in matches.items()]
    file = tmp_path / "export.jsonl"
    file.write_text("".join(server.public.get(path).text + "\r\n" for path in paths) + "\r\n")
    assert "holds 2 records; choose one with --line N" in replay(str(file), status=1)
    assert replay(str(file), "--line", "2") == replay(codes)
    assert "ends before line 3" in replay(str(file), "--line", "3", status=1)
    file.write_text("")
    assert "is empty" in replay(str(file), status=1)


def test_a_game_that_only_the_server_has_is_drawn_too(replay, play):
    assert '"left": 19' in replay(play("nim", (0, {"type": "take", "count": 2})), "--step", "1")


def test_a_bot_is_handed_the_position(server, author, codes):
    file = author.write("def play(match):\n    print(match.view)\n    return match.legal_moves[-1]")
    job = author.run(f"pencilpit replay {codes} --url {server.url} --bot {file} --step 3")
    assert "'secrets': [None, '8045']" in job.stdout
    assert job.stdout.endswith(f'{file} plays {{"type":"guess","code":"9876"}}\n')


def test_a_terminal_steps_by_key(server, author, codes):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "pencilpit", "replay", codes, "--url", server.url]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, env=author.env | {"TERM": "xterm"}, **streams) as process:
        try:
            for key, step in ((b"e", b"Step 0"), (b"p", b"Step 3"), (b"q", b"Step 2")):
                screen = b""
                while b"q: quit" not in screen:
                    assert select.select([ours], [], [], PATIENCE)[0], screen
                    screen += os.read(ours, 4096)
                assert step in screen
                eventually(lambda: not termios.tcgetattr(theirs)[3] & termios.ICANON)
                os.write(ours, key)
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def saved(tmp_path, plugin, ended):
    file = tmp_path / "saved.json"
    file.write_bytes(msgspec.json.encode(rendering.record(plugin, ended)))
    return str(file)


@pytest.fixture
def teller(tmp_path):
    """A bot that notes the turns that it has been taken through."""
    file = tmp_path / f"{unique('teller')}.py"
    file.write_text(
        "class Bot:\n"
        "    seen = ()\n"
        "    def play(self, match):\n"
        "        self.seen += (f'seat {match.seat} step {match.step} turn {match.turn}',)\n"
        "        match.note = ', '.join(self.seen)\n"
        "        return match.legal_moves[0]\n"
    )
    return str(file)


@pytest.mark.parametrize(
    ("arguments", "turn"),
    [
        (["--step", "0"], "seat 1 step 0 turn 0"),
        (["--step", "0", "--seat", "1"], "seat 1 step 0 turn 0"),
        (["--step", "0", "--seat", "0"], "seat 0 step 0 turn 0"),
        (["--step", "1"], "seat 2 step 1 turn 0"),
        (["--step", "1", "--seat", "2"], "seat 2 step 1 turn 0"),
    ],
)
def test_a_bot_is_handed_a_turn_on_either_side_of_a_forfeit(
    replay, teller, tmp_path, arguments, turn
):
    file = saved(tmp_path, GHOST, ghost_with_forfeits())
    assert replay(file, "--bot", teller, *arguments).endswith(f"Note: {turn}\n")


def test_the_turn_that_a_match_ended_on_is_handed_over_by_the_server_too(replay, play, teller):
    assert "Note: seat 0 step 0 turn 0" in replay(play("nim"), "--bot", teller, "--step", "0")


def test_a_bot_is_not_taken_through_the_opening(replay, teller, tmp_path):
    file = saved(tmp_path, GOMOKU, gomoku_with_an_opening())
    said = replay(file, "--bot", teller, "--step", "5", "--seat", "1")
    assert said.endswith("Note: seat 1 step 3 turn 0, seat 1 step 5 turn 1\n")


def test_forfeits_faults_and_notes_are_told_where_they_happened(replay, tmp_path):
    file = saved(tmp_path, GHOST, ghost_with_forfeits())
    first, second = replay(file).split("Step ")[1:]
    assert "Then ada (seat 0): resigned after a bot's fault" in first
    assert "Note: [bold]+0.3\N{REPLACEMENT CHARACTER}[2J" in second
    assert "Note" not in replay(file, "--seat", "2")


def test_a_move_wrapped_with_a_note_is_told_how_to_send_one(replay, play, tmp_path):
    bot = tmp_path / "wrapper.py"
    bot.write_text("def play(match): return {'move': match.legal_moves[0], 'note': 'hm'}")
    said = replay(play("nim"), "--bot", str(bot), "--step", "0", status=1)
    assert '{"pencilpit": {"notes": true}}' in said
    assert "match.note" in said


def test_a_folder_is_not_taken_for_a_matchs_id(replay, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    assert "is a folder with no records" in replay(tmp_path.name, status=1)
    file = saved(tmp_path, GHOST, ghost_with_forfeits())
    assert f"such as {os.path.relpath(file)}" in replay(tmp_path.name, status=1)


def test_a_seat_is_told_of_a_secret_move_when_the_rules_reveal_it(replay, tmp_path, monkeypatch):
    plugin = Plugin(SealedBids)
    monkeypatch.setattr("pencilpit.game.discovery.built_in_game", lambda name: plugin)
    match = started(plugin)
    for seat, coins in ((0, 3), (1, 2)):
        match = attempt(plugin, match, seat, coins).apply(match, 0)
    file = saved(tmp_path, plugin, resign(match, "ada", 0))
    _, first, second = replay(file, "--seat", "1").split("Step ")[1:]
    assert "ada (seat 0) played a secret move" in first
    assert "Revealed: at step 1, ada (seat 0) played 3 for lot 1" in second


def test_an_opening_and_an_abort_are_told(replay, tmp_path):
    drawn = replay(saved(tmp_path, GOMOKU, gomoku_with_an_opening()))
    assert drawn.count("the opening played") == 3
    assert "Aborted by its contest's owner" in drawn


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "There is no match nothing"),
        (["gone.json"], "Cannot read gone.json"),
        (["run/0abc"], "Cannot read run/0abc"),
        ([__file__], "is not the record of one match"),
        (["CODES", "--step", "4"], "has steps 0 to 3"),
        (["CODES", "--seat", "2"], "has seats 0 to 1"),
        (["CODES", "--step", "3", "--seat", "0", "--bot", "x.py"], "Seat 0 is not to move"),
    ],
)
def test_a_mistake_gets_one_line(replay, codes, arguments, message):
    (line,) = replay(*(a.replace("CODES", codes) for a in arguments), status=1).splitlines()
    assert message in line
