"""What goes wrong on other servers' ladders. Duels' error rates are in tests/ladder."""

import math
import random
from collections import Counter

import pytest

from tests.api.ladders.bots import NIM, Ladder, hopeless, ok, perfect, silent
from tests.servers import eventually


def test_a_bot_cannot_farm_an_accomplice_for_only_paired_matches_are_rated(ada, bob):
    ladder = Ladder.open(ada)
    for player in (ada, bob):
        ladder.enter(player)
    before = ladder.standings()
    match = ok(ada.post(f"{NIM}/matches", json={"players": [ada.name, bob.name]}), 201)
    ok(bob.post(f"{NIM}/matches/{match['id']}/join"))
    thrown = ok(bob.post(f"{NIM}/matches/{match['id']}/resign"))
    assert (thrown["status"], thrown["rated"], thrown["ladder"]) == ("finished", False, None)
    assert ladder.standings() == before
    assert not Ladder(ada, "main").standings(player=ada.name)


def test_a_match_says_that_it_is_rated_and_on_which_ladder_and_versions(ada, bob):
    ladder = Ladder.open(ada)
    ladder.enter(ada, version="a1")
    ladder.enter(bob, version="b2")
    ladder.ask(bob)
    match, *_ = eventually(lambda: ladder.ask(ada, wait=5))
    assert (match["status"], match["rated"], match["ladder"]) == ("playing", True, ladder.name)
    assert (match["players"], match["versions"]) == ([ada.name, bob.name], ["a1", "b2"])


@pytest.mark.parametrize("concurrency", [1, 8])
def test_moving_first_is_no_advantage_for_each_pairing_plays_both_seats(ada, bob, concurrency):
    ladder = Ladder.open(ada, max_matches=20)
    ladder.play_out((ada, perfect), (bob, perfect), concurrency=concurrency)
    seatings = Counter((match["pair"], *match["players"]) for match in ladder.matches())
    assert len({record["seed"] for record in ladder.records()}) == len(seatings) == 20
    assert all((pair, second, first) in seatings for pair, first, second in seatings)
    assert [row["rating"] for row in ladder.standings().values()] == [1500, 1500]


def test_a_newcomer_and_an_outlier_get_matches(server, ada, bob):
    ladder, outlier, newcomer = Ladder.open(ada), server.player(), server.player()

    def matches(player):
        return ladder.standings()[player.name]["matches"]

    for player in (ada, bob, outlier):
        ladder.enter(player, concurrency=2)
    with ladder.playing((ada, perfect), (bob, perfect), (outlier, hopeless)):
        so_far = eventually(lambda: (count := matches(outlier)) > 10 and count)
        ladder.enter(newcomer, concurrency=1)
        with ladder.playing((newcomer, perfect)):
            eventually(lambda: matches(newcomer) and matches(outlier) > so_far + 4)


def test_a_slow_bot_does_not_hold_up_the_others(server, ada, bob):
    ladder, slow = Ladder.open(ada, size=5, clock={"move_ms": 600_000}), server.player()
    ladder.enter(slow, concurrency=1024)
    for player in (ada, bob):
        ladder.enter(player)
    with ladder.playing((ada, perfect), (bob, perfect)):
        eventually(lambda: ladder.get()["ended"])
        with ladder.playing((slow, silent)):
            eventually(lambda: len(ladder.matches(player=slow.name)) == 8)
            so_far = ladder.get()["ended"]
            eventually(lambda: ladder.get()["ended"] > so_far + 40)
    assert len(ladder.matches(player=slow.name)) == 8


def test_a_dead_bot_stops_being_paired_and_resumes_by_itself(twins):
    ada, mortal = (server.player() for server in twins)
    ladder = Ladder.open(ada, clock={"move_ms": 500, "bank_ms": 0})

    def row():
        return ladder.standings()[mortal.name]

    ladder.enter(ada, concurrency=2)
    ladder.enter(mortal)
    with ladder.playing((ada, hopeless)):
        eventually(lambda: ladder.standings()[ada.name]["active"])
        eventually(lambda: ladder.ask(mortal, wait=1))
        eventually(lambda: not row()["active"] and not ladder.get()["running"])
        stopped = ladder.get()
        assert ladder.get(wait=0.6, after=stopped["ended"]) == stopped
        assert all(m["rated"] == (m["status"] == "finished") for m in ladder.matches())
        wins = row()["wins"]
        with ladder.playing((mortal, perfect)):
            eventually(lambda: row()["wins"] > wins)


def test_two_copies_of_one_bot_have_intervals_that_overlap(server, ada, bob):
    weak = server.player()
    ladder = Ladder.open(ada, players=[ada.name, bob.name, weak.name], max_matches=120)
    ladder.play_out((ada, perfect), (bob, perfect), (weak, hopeless))
    one, copy, other = (ladder.standings()[player.name] for player in (ada, bob, weak))
    assert one["low"] < copy["high"] and copy["low"] < one["high"]
    assert other["high"] < min(one["low"], copy["low"])


def test_ratings_stay_finite_when_every_game_is_a_win(ada, bob):
    ladder = Ladder.open(ada, max_matches=60)
    ladder.play_out((ada, perfect), (bob, hopeless))
    best, worst = ladder.standings().values()
    assert (best["player"], best["wins"]) == (ada.name, 60)
    assert -math.inf < worst["low"] < worst["high"] < best["low"] < best["high"] < math.inf


def test_a_duel_ends_with_finite_ratings_when_every_game_is_a_draw(ada, bob):
    def drawing(match):
        """Played by both, this fills the board and makes no line, whatever the order."""
        squares = ((0, 2, 3, 7, 8), (1, 4, 5, 6))[match["seat"]]
        return random.choice([move for move in match["legal_moves"] if move["square"] in squares])

    game = "/v1/games/tic-tac-toe"
    body = {"players": [ada.name, bob.name], "margin": 200, "concurrency": 8}
    duel = ok(ada.post(f"{game}/duels", json=body), 201)
    ok(bob.post(f"{game}/duels/{duel['id']}/accept"))
    ladder = Ladder(ada, duel["ladder"], game)
    with ladder.playing((ada, drawing), (bob, drawing)):
        ladder.finished()
    duel = ok(ada.get(f"{game}/duels/{duel['id']}"))
    assert (duel["verdict"], duel["elo"], duel["draws"]) == ("not_stronger", 0, duel["ended"])
    assert all(row["low"] < row["rating"] == 1500 for row in ladder.standings().values())
