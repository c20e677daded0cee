"""What the second release stored stays playable: every shape, tournaments and hosted bots."""

import io
from zipfile import ZipFile

import pytest

from tests.api.ladders.bots import Ladder
from tests.api.play import ok, send, url_of
from tests.compatibility.contests import BOT, CLASS, CONTESTS, ladder_of
from tests.compatibility.sample import FORMAT_2
from tests.hosting.runner.runners import KEY, HandRunner
from tests.servers import eventually


@pytest.fixture(scope="module", params=["folder", "backup"])
def server(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    with FORMAT_2.server(folder, request.param, "--runner-key", KEY) as server:
        FORMAT_2.check_replies(server)
        yield server


@pytest.fixture(scope="module")
def players(server):
    return {name: each for name, each in FORMAT_2.clients(server).items() if name != "dee"}


def test_a_match_of_every_game_plays_on_as_it_did_then(players):
    FORMAT_2.check_sequel(players)


@pytest.mark.parametrize("name", CONTESTS)
def test_a_contest_finishes_and_counts_old_results_with_new(players, name):
    ladder = ladder_of(players["ada"], name)

    def is_over():
        for player in players.values():
            for match in ladder.ask(player):
                url = url_of(match)
                if name == "teams":  # Random play there takes hundreds of moves.
                    player.post(f"{url}/resign")
                    continue
                (move,) = ok(player.get(f"{url}/legal-moves?sample=1"))["items"]
                ok(send(player, url, match["turn"], move))
        return ladder.get()["status"] == "finished"

    eventually(is_over)
    matches = ladder.matches()
    assert {match["status"] for match in matches} == {"finished"}
    assert len(matches) == ladder.get()["ended"]
    seats = sum(len(match["players"]) for match in matches)
    eventually(lambda: sum(row["matches"] for row in ladder.standings().values()) == seats)
    if "format" in CONTESTS[name][2]:
        assert ladder.get("/table")["rows"][0]["place"] == 1


def test_a_hidden_class_keeps_its_codes_and_its_hosted_bots(server, players):
    ladder = Ladder(players["ada"], "class", "/v1/games/tic-tac-toe")
    assert players["fay"].get(CLASS).status_code == 404
    code = ladder.get("/roster")["places"][3]["code"]
    ok(players["fay"].post(f"{CLASS}/join", json={"code": code}))
    for submission in ladder.get("/submissions")["items"]:
        source = players["ada"].get(f"{CLASS}/submissions/{submission['id']}/source")
        assert ZipFile(io.BytesIO(source.content)).read("bot.py").decode() == BOT

    runner = HandRunner(server)
    runner.claim(wait=0)
    ok(players["ada"].post(f"{CLASS}/start"))
    with ladder.playing((players["eve"], lambda match: match["legal_moves"][0])):
        for _ in range(2):
            runner.claim().play_out()
        ladder.finished()
    assert {name for match in ladder.matches() for name in match["players"]} == {"Bob", "eve"}
