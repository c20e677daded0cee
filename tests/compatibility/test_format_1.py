"""What the first release stored stays playable, and what a later one stores is left alone."""

import subprocess
import sys

import pytest
from redis import Redis

from pencilpit.store.embedded.process import EmbeddedRedis
from tests.api.play import BULLS, guess, ok, send, url_of
from tests.cli.admin import admin_refusal
from tests.compatibility.sample import FORMAT_1
from tests.servers import PATIENCE, environment, eventually

NOUGHTS = "/v1/games/tic-tac-toe"


@pytest.fixture(scope="module", params=["folder", "backup"])
def server(request, tmp_path_factory):
    with FORMAT_1.server(tmp_path_factory.mktemp("old"), request.param) as server:
        FORMAT_1.check_replies(server)
        yield server


@pytest.fixture(scope="module")
def players(server):
    return FORMAT_1.clients(server)


def test_a_match_of_every_game_plays_on_as_it_did_then(players):
    FORMAT_1.check_sequel(players)


def test_old_matches_and_versions_are_found_by_the_filters(players):
    ada = players["ada"]
    query = {"ladder": "league", "status": "finished"}
    ended = ok(ada.get(f"{NOUGHTS}/matches", params=query))["items"]
    exported = ada.get(f"{NOUGHTS}/ladders/league/records?version=v1")
    assert len(exported.text.splitlines()) == len(ended) >= 6
    assert "Pencilpit-Warning" not in exported.headers


def test_an_invitation_still_stands_and_its_match_can_be_played(players):
    ada, cy = players["ada"], players["cy"]
    (invitation,) = ok(cy.get(f"{BULLS}/turns"))["news"]
    url = url_of(invitation)
    assert ok(cy.post(f"{url}/join"))["clock"]["left_ms"][1] > 500_000
    for player in (ada, cy):
        ok(send(player, url, 0, {"type": "secret", "code": "1234"}))
    ok(send(ada, url, 1, guess("5678")))
    assert ok(send(cy, url, 1, guess("1234")))["result"]["payoffs"] == [-1, 1]


def test_a_ladder_and_a_duel_finish_and_count_old_results_with_new(players):
    ada = players["ada"]

    def all_are_over():
        for player in (ada, players["Bob"]):
            for match in ok(player.get(f"{NOUGHTS}/turns"))["turns"]:
                if match["ladder"]:
                    ok(send(player, url_of(match), match["turn"], match["legal_moves"][0]))
        (duel,) = ok(ada.get(f"{NOUGHTS}/duels"))["items"]
        league = ok(ada.get(f"{NOUGHTS}/ladders/league"))
        return (duel["status"], duel["pairs"], league["status"]) == ("finished", 2, "finished")

    def counted():
        rows = ok(ada.get(f"{NOUGHTS}/ladders/league/standings"))["items"]
        return [row["matches"] for row in rows] == [8, 8]

    eventually(all_are_over)
    eventually(counted)
    ended = ok(ada.get(f"{NOUGHTS}/matches?ladder=league"))["items"]
    assert [match["result"]["reason"] for match in ended] == ["rules"] * 8


def test_data_of_a_newer_format_is_refused_untouched(tmp_path):
    def files():
        return {path: path.read_bytes() for path in (data / "appendonlydir").iterdir()}

    data = FORMAT_1.copy_to(tmp_path / "data")
    with EmbeddedRedis(data) as embedded, Redis.from_url(embedded.url) as redis:
        assert redis.set("pencilpit:format", 3, get=True) == b"1"
    before = files()

    command = [sys.executable, "-m", "pencilpit", "serve", "--port=0", "--data", data]
    done = subprocess.run(
        command, env=environment(), capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 1
    for said in (done.stderr, admin_refusal("disable", "ada", "--data", data)):
        assert "in format 3, and this pencilpit reads format 2. Upgrade" in said
    assert files() == before
