from datetime import UTC, datetime
from random import Random
from typing import ClassVar

import pytest
from msgspec.structs import replace

from pencilpit import OpenGame, Over, Turn
from pencilpit.game.discovery import discover
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.plugin import Plugin
from pencilpit.match.clock import Clock
from pencilpit.match.model import Setup
from pencilpit.match.move_run import MoveRun
from pencilpit.match.moves import Attempt
from pencilpit.match.seating import invite, start_if_ready


class Dice(OpenGame[tuple[int, ...], bool], frozen=True):
    """Each move throws a die or does not, so that only some steps draw on chance."""

    name: ClassVar[str] = "dice"

    def start(self, seats, rng):
        return ()

    def status(self, state):
        return Turn(sum(state) % 2) if len(state) < 30 else Over(0, 0)

    def legal(self, state, seat):
        return (True, False)

    def play(self, state, seat, move, rng):
        return (*state, rng.randrange(1, 7) if move else 0)


PLUGINS = {**discover(built_in_only=True).games, "dice": Plugin(Dice)}


def comparable(match):
    position = match.position and match.position.stored
    return replace(match, revision=0, position=None, log=bytes(match.log)), position


@pytest.mark.parametrize("name", ["tic-tac-toe", "gomoku", "pitfall", "dice"])
def test_a_run_gives_the_match_that_its_moves_would_one_by_one(name):
    plugin, rng, run, in_runs = PLUGINS[name], Random(1), None, 0
    options, now = encode_sorted(plugin.default), datetime.now(UTC)
    setup = Setup("m", plugin.version, options, Clock(10, 10_000), b"seed", now)
    match = start_if_ready(invite(setup, ("a", "b"), (True, True), 0, 0), plugin, 0)
    while (position := match.position) is not None and match.step < 80:
        if not (run and run.is_open):
            run = MoveRun(match) if MoveRun.can_follow(match) else None
        seat, ms, note = match.to_move[0], rng.randrange(20), rng.choice([None, "hmm"])
        move, timer = position.game.sample(position.state, seat, rng), match.timers[seat]
        attempt = Attempt("ab"[seat], timer.moves, move, encode_sorted(move), None, note)
        match = attempt.apply(match, timer.since + ms)
        if run:
            assert run.encoded(512) == (position.view(seat), *position.legal(seat, 512))
            assert run.play(move, attempt.normal, ms, note)
            assert comparable(run.match()) == comparable(match)
            in_runs += 1
    assert in_runs
