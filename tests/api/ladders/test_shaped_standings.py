"""What Redis adds up for line-ups, against the records of their matches."""

import random
from collections import defaultdict
from statistics import fmean

import pytest

from tests.api.ladders.bots import Ladder, ok, refused
from tests.ladder.shapes import SHAPES, Field
from tests.servers import unique


def anything(match):
    return random.choice(match["legal_moves"])


def played(server, game, players, matches):
    clients, path = [server.player() for _ in range(players)], f"/v1/games/{game}"
    terms = {"name": unique("ladder"), "players": [c.name for c in clients], "max_matches": matches}
    ladder = Ladder(
        clients[0], ok(clients[0].post(f"{path}/ladders", json=terms), 201)["name"], path
    )
    ladder.play_out(*((client, anything) for client in clients))
    return ladder


def test_the_standings_of_four_seats_are_the_fit_of_the_records(server):
    ladder = played(server, "auction", 4, 32)
    rows, groups = ladder.standings(), defaultdict(list)
    field = Field(random.Random(0), SHAPES["four seats"], 4)
    for record in ladder.records():
        seating = [list(rows).index(player) for player in record["players"]]
        groups[record["pair"]].append((seating, tuple(record["result"]["payoffs"])))
    for group in groups.values():
        field.count(*zip(*group, strict=True))
    for row, due in zip(rows.values(), field.rows(), strict=True):
        assert (row["low"], row["high"]) == pytest.approx(
            (due.rating - due.half_width, due.rating + due.half_width), abs=0.1
        )
        by_seat = [(each["matches"], each["mean_payoff"]) for each in row["by_seat"]]
        assert by_seat == [(8, each.mean_payoff) for each in due.by_seat.values()]


def test_a_solo_table_gives_mean_payoffs_within_their_intervals(server):
    ladder = played(server, "safe", 2, 24)
    for player, row in ladder.standings().items():
        mean = fmean(each["result"]["payoffs"][0] for each in ladder.records(player=player))
        assert row["rating"] == pytest.approx(mean) == row["mean_payoff"]
        assert row["low"] < mean < row["high"]
    assert ladder.get("/head-to-head")["items"] == []


def test_a_role_has_a_table_and_an_unknown_one_is_refused_with_the_right_ones(server):
    ladder = played(server, "hilo", 2, 12)
    overall = ladder.standings()
    for player, row in ladder.standings(role="Guesser").items():
        setter, guesser = overall[player]["by_role"]
        assert (setter["role"], setter["matches"], guesser["matches"]) == ("setter", 6, 6)
        assert (row["rating"], row["wins"]) == (guesser["rating"], guesser["wins"])
    reply = ladder.client.get(f"{ladder.path}/standings", params={"role": "judge"})
    assert "setter, guesser" in refused(reply, 404, "not_found")
