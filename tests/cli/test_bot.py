import os
import pty
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest

from pencilpit_client import Client
from tests.cli.admin import admin
from tests.cli.author import DICE, WAITER
from tests.servers import PATIENCE, Server, eventually, unique

KEY = "open sesame"


@pytest.fixture(scope="module")
def server(tmp_path_factory, outside_plugins):
    """Its own, since these tests enter `main` and kill the server."""
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, "--registration-key", KEY, env=outside_plugins, house=True) as running:
        yield running


@pytest.fixture
def author(author, server):
    author.env |= {"PENCILPIT_URL": server.url, "PENCILPIT_REGISTRATION_KEY": KEY}
    return author


@pytest.fixture(scope="module")
def sdk(server):
    with Client(server.url) as client:
        client.register("onlooker", registration_key=KEY)
        yield client


@pytest.fixture
def ladder(sdk):
    """A ladder of Nim on which a file's bot meets house-random alone."""

    class Ladder:
        def __init__(self, file):
            self.player = Path(file).stem
            players = [self.player, "house-random"]
            self.name = sdk.create_ladder("nim", unique("ladder"), players=players).name
            self.command = f"pencilpit bot {file} --game nim --ladder {self.name}"

        def endings(self):
            matches = sdk.matches("nim", ladder=self.name)
            return [match.result and match.result.reason for match in matches]

    return Ladder


@pytest.fixture
def enter(author, server, ladder):
    """Saves a bot whose author already has a token, and opens a ladder for it."""

    def enter(source):
        file = author.write(source)
        with Client(server.url) as client:
            credentials = client.register(Path(file).stem, registration_key=KEY)
        author.env["PENCILPIT_TOKEN"] = credentials.token
        return ladder(file)

    return enter


def test_the_four_line_bot_gets_a_rating_in_several_games_at_once(author, sdk):
    file = author.write(DICE, "dice.py")
    games = ["nim", "tic-tac-toe", "mastermind"]
    # All at once, so that they also race to register.
    jobs = [author.start(f"pencilpit bot {file} --game {game} --matches 2") for game in games]
    for game, job in zip(games, jobs, strict=True):
        assert "failure" not in job.finish().stdout
        (row,) = sdk.standings(game, player="dice")
        assert (row.matches, row.timeouts, row.active) == (2, 0, False)
        assert re.match(rf"dice {row.version}: {row.wins} won, .*; rating -?\d+ \(", job.stdout)
    (token,) = author.home.glob("config/pencilpit/tokens/*/*")
    assert [path.stat().st_mode & 0o077 for path in (token, token.parent)] == [0, 0]
    assert author.leaves_nothing_behind()


def test_an_edit_starts_a_new_rating_and_saving_on_windows_does_not(author, sdk):
    source = """from depth import PICK

def play(match):
    print("né")
    return match.legal_moves[PICK]
"""
    for pick, encoding, newline in ((0, "utf-8", "\n"), (0, "utf-16", "\r\n"), (-1, "utf-8", "\n")):
        author.write(f"PICK = {pick}", "elsewhere/depth.py")
        file = author.write(source.replace("\n", newline).encode(encoding), "elsewhere/My Bot.py")
        job = author.run(f"pencilpit bot '{file}' -g Nim -n 2")
        assert "né\n" in job.stderr
        assert "né" not in job.stdout
    assert [row.matches for row in sdk.versions("nim", player="My-Bot")] == [4, 2]


def test_the_first_ctrl_c_finishes_the_running_matches(author, enter):
    ladder = enter(WAITER)
    job = author.start(ladder.command)
    job.says("thinking")
    job.ctrl_c()
    job.says("Finishing the running matches")
    author.write("", "go")
    job.finish()
    assert set(ladder.endings()) == {"rules"}


def test_the_second_ctrl_c_quits_and_the_same_command_takes_the_matches_up(author, enter):
    ladder = enter(WAITER)
    job = author.start(f"{ladder.command} -n 2 --concurrency 2")
    job.says("thinking")
    job.ctrl_c()
    job.says("Ctrl-C again")
    job.ctrl_c()
    job.finish(130)
    assert author.leaves_nothing_behind()
    assert ladder.endings() == [None, None]
    author.write("", "go")
    author.run(f"{ladder.command} -n 2")
    assert ladder.endings() == ["rules", "rules"]


def test_a_terminal_shows_a_live_tally(author, enter):
    command = [sys.executable, "-m", *enter(DICE).command.split()]
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = author.env | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, cwd=author.folder, env=env, **streams) as process:
        try:
            screen = b""
            while len(set(re.findall(rb"\d+ won, 0 drawn, \d+ lost", screen))) < 2:
                assert select.select([ours], [], [], PATIENCE)[0], screen
                screen += os.read(ours, 4096)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert author.leaves_nothing_behind()


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        ("1 / 0", r'File ".*bot\d+.py", line 5, in play\n.*1 / 0(\n.*)+ZeroDivisionError'),
        ('{"type": "take", "count": 9}', r'"count":9} is not a legal move'),
    ],
    ids=["it raises", "it breaks a rule"],
)
def test_a_mistake_is_shown_with_a_command_that_repeats_it(author, enter, mistake, told):
    ladder = enter(f"""\
        import random

        def play(match):
            if (match.pair, match.seat, match.turn) == (0, 1, 1):
                return print("rolled", random.random()) or {mistake}
            return match.legal_moves[0]
        """)
    job = author.run(f"{ladder.command} -n 6")
    assert "1 failure" in job.stdout
    assert sorted(ladder.endings()) == ["resigned"] + ["rules"] * 5
    again = author.run(job.reproducing_command, status=1)
    assert re.search(told, job.stderr)
    assert re.search(told, again.stderr)
    assert re.search(r"rolled .*", job.stderr)[0] in again.stdout


def test_a_bot_that_keeps_failing_is_stopped_and_told_once(author, enter):
    ladder = enter('def play(match): return {"type": "take", "count": 9 + match.step}')
    job = author.run(ladder.command, status=1)
    assert job.stderr.count("To see it again") == 1
    assert re.search(r"Error: Stopped bot\d+.py: it failed in \d+ matches in a row\n$", job.stderr)
    assert set(ladder.endings()) == {"resigned"}


def test_a_class_is_rebuilt_from_the_view_after_its_process_dies(author, enter):
    ladder = enter("""\
        import os

        class Bot:
            def __init__(self, match):
                print("built at turn", match.turn)

            def play(self, match):
                if match.turn == 2 and not os.path.exists("died"):
                    open("died", "w").close()
                    os._exit(1)
                return match.legal_moves[0]
        """)
    said = author.run(f"{ladder.command} -n 2").stderr
    assert "built at turn 2" in said
    assert said.count("exited with status 1, and is started again") == 1
    assert ladder.endings() == ["rules", "rules"]


def test_jobs_spread_the_matches_over_processes_and_a_match_stays_in_one(author, enter):
    ladder = enter("""\
        import os

        async def play(match):
            print("seen", match.id, os.getpid())
            return match.legal_moves[0]
        """)
    job = author.run(f"{ladder.command} -n 4 --jobs 2")
    homes = set(re.findall(r"seen (\S+) (\d+)", job.stderr))
    assert (len(homes), len({process for _, process in homes})) == (4, 2)


def test_a_bot_plays_through_a_restart_of_the_server(author, enter, server):
    ladder = enter(WAITER)
    job = author.start(f"{ladder.command} -n 8")
    job.says("thinking")
    server.kill()
    author.write("", "go")
    job.says("Trying again")
    server.start()
    job.finish()
    assert "The server is back" in job.stderr
    assert not re.search(r"Trying again.*\nTrying again", job.stderr)
    assert ladder.endings() == ["rules"] * 8


def test_a_kept_token_that_is_refused_says_why(author, server):
    command = f"pencilpit bot {author.write()} -g nim --name barred -n 1"
    author.run(command)
    (kept,) = Path(author.env["XDG_CONFIG_HOME"]).rglob("barred.txt")
    barred = server.client("barred", kept.read_text().strip())
    admin("disable", "barred", "--data", server.data)
    eventually(lambda: barred.get("/v1/me").status_code == 401)
    assert "barred is disabled; ask this server's operator" in author.run(command, status=1).stderr


def test_a_closed_server_and_a_taken_name_each_say_what_to_do(author, sdk):
    command = f"pencilpit bot {author.write()} -g nim"
    assert "--name" in author.run(f"{command} --name Onlooker", status=1).stderr
    del author.env["PENCILPIT_REGISTRATION_KEY"]
    assert "--registration-key" in author.run(command, status=1).stderr
