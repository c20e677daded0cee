import random
from time import monotonic
from typing import ClassVar

import msgspec
import pytest

from pencilpit import Budget, Searcher
from pencilpit.game.plugin import Plugin
from pencilpit.house.strategy import HouseBot
from pencilpit_client.match import Match
from pencilpit_client.shapes import MatchClock
from pencilpit_games.gomoku.rules import Gomoku
from pencilpit_games.pitfall import Pitfall
from tests.house.odd_game import Bigger


class Measured(Bigger):
    """Its bot's move is its budget, in microseconds."""

    loads: ClassVar[list[None]] = []

    def bots(self):
        def load():
            self.loads.append(None)
            return lambda view, seat, rng, budget: round(budget.left * 1e6)

        return {"deep": Searcher(load), "broken": Searcher(lambda: 1 // 0)}


def turn(move_ms, bank_ms=0, *, left_ms=None, queued=0, view=0):
    left_ms = move_ms + bank_ms if left_ms is None else left_ms
    match = Match(
        id="m",
        game="any",
        status="playing",
        players=["a", "b"],
        joined=[True, True],
        options={},
        step=0,
        to_move=[0],
        seat=0,
        turn=0,
        view=msgspec.to_builtins(view),
        _listed=None,
        legal_count=None,
        clock=MatchClock(move_ms=move_ms, bank_ms=bank_ms, left_ms=[left_ms] * 2),
        result=None,
    )
    return match._attach(lambda _: ["random"], monotonic() - queued)


def seconds(match, **terms):
    return HouseBot(Plugin(Measured), "house-deep", **terms)(match) / 1e6


@pytest.mark.parametrize(
    ("move_ms", "bank_ms", "budget"), [(600_000, 0, 0.1), (100, 0, 0.01), (100, 4000, 0.02)]
)
@pytest.mark.parametrize("queued", [0, 5])
def test_a_repeatable_budget_follows_the_clock_and_not_the_time(move_ms, bank_ms, budget, queued):
    assert seconds(turn(move_ms, bank_ms, queued=queued), repeatable=True) == budget


def test_a_turn_that_has_been_queued_gets_less():
    assert 0 < seconds(turn(600_000, queued=9)) <= 0.01 < seconds(turn(600_000))


def test_a_turn_with_little_time_left_gets_a_small_part_of_that(monkeypatch):
    monkeypatch.setattr(Match, "seconds_left", 2.2)
    assert seconds(turn(600_000, left_ms=2200)) == 0.02


def test_a_searcher_is_loaded_before_its_first_turn_and_no_sooner():
    Measured.loads.clear()
    plugin = Plugin(Measured)
    HouseBot(plugin, "house-random")
    assert not Measured.loads
    HouseBot(plugin, "house-deep")
    assert Measured.loads


def test_a_searcher_that_cannot_load_moves_at_random(caplog):
    assert HouseBot(Plugin(Measured), "house-broken")(turn(600_000)) == "random"
    assert "ZeroDivisionError" in caplog.text


def test_a_budget_ends_with_its_work_or_at_its_deadline():
    budget = Budget(3)
    assert [budget.spend(1) for _ in range(3)] == [True, True, False]
    assert not Budget(3, deadline=monotonic()).spend(1)


@pytest.mark.parametrize("game", [Gomoku(), Pitfall()], ids=["gomoku", "pitfall"])
def test_a_masters_move_follows_the_seed_whatever_it_played_before(game):
    rng, views = random.Random(0), []
    state, weakest = game.start(2, rng), next(iter(game.bots().values()))
    while len(views) < 6:
        seat = game.status(state).seats[0]
        if seat == 0:
            views.append(game.view(state, 0))
        state = game.play(state, seat, weakest(game.view(state, seat), seat, rng), rng)
    bot = HouseBot(Plugin(type(game)), "house-master", repeatable=True)

    def moves(order):
        return [random.seed(0) or bot(turn(100, left_ms=600_000, view=each)) for each in order]

    assert moves(views) == moves(views[::-1])[::-1]
    assert "random" not in moves(views[-1:])
