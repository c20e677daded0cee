"""Checks on what follows a forfeit. Above all, it must never pay."""

from random import Random
from typing import Any

from pencilpit.game.extras import extras_of
from pencilpit.game.interface import Over, Turn
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.plain import contrast
from pencilpit.game.kit.position import LONGEST_PLAYOUT, RESIGNS, TracedPosition
from pencilpit.game.kit.states import check_payoffs, check_status, check_stored
from pencilpit.game.kit.traits import check_side_loses
from pencilpit.game.sides import opponents

_PLAYED_ON = 0.25
"""The share of positions from which a forfeit is followed to the end of the game."""


def check_forfeits(position: TracedPosition, rng: Random) -> None:
    setup = position.setup
    if position.to_move and "forfeited" in extras_of(setup.plugin.cls, "board"):
        position.board(
            position.game.view(position.state, None), None, forfeited=position.to_move[:1]
        )
    if not position.to_move or not setup.plugin.defines("forfeit"):
        return
    seats = sorted(set(range(setup.seats)) - position.resigned)
    followed = rng.choice(seats) if rng.random() < _PLAYED_ON else None
    for seat in seats:
        after, source = position.after(seat, RESIGNS), f"forfeit() of seat {seat}"
        if (outcome := after.state) is None:
            continue
        if (again := after.reach(position.state)) != outcome:
            shown = [repr(each) if isinstance(each, Over) else each for each in (outcome, again)]
            problem = f"{source} gave two results for one input: {contrast(*shown)}."
            raise Flaw("determinism", problem, "Add the parameter `rng`, and draw from that alone.")
        if isinstance(outcome, Over):
            check_payoffs(position, outcome, source, after.resigned)
            check_side_loses(setup, outcome, seat)
            _check_loses(after, outcome, f"{source} gave {outcome!r}")
            if setup.seats == 1 and seat == followed:
                _check_alone(position, outcome, rng)
            continue
        check_stored(setup.plugin, outcome, source)
        check_status(position, after.status, after.resigned)
        if (seat == followed or not after.to_move) and (end := _end(after, outcome, rng)):
            _check_loses(after, end, f"After {source}, the game can end in {end!r}")


def _check_loses(after: TracedPosition, over: Over, what: str) -> None:
    rivals = set(opponents(after.game, after.setup.seats, after.seat)) - after.resigned
    own, others = over.payoffs[after.seat], [over.payoffs[seat] for seat in rivals]
    if others and max(others) <= own > min(others):
        raise Flaw(
            "forfeits",
            f"{what}, by which that seat wins.",
            "Pay a seat that has forfeited less than those that stay, however far ahead it was.",
        )


def _check_alone(position: TracedPosition, over: Over, rng: Random) -> None:
    end = _end(position, position.state, rng)
    if end is not None and end.payoffs[0] < over.payoffs[0]:
        raise Flaw(
            "forfeits",
            f"forfeit() gave {over!r}, while playing on can end in {end!r}. So giving up can pay.",
            "Pay it no more than the worst that playing on can bring.",
        )


def _end(position: TracedPosition, state: Any, rng: Random) -> Over | None:
    """How random play from this state ends, if it does soon."""
    game = position.game
    for _ in range(LONGEST_PLAYOUT):
        status = game.status(state)
        check_status(position, status, position.resigned)
        if not isinstance(status, Turn):
            return status
        seat = rng.choice(status.seats)
        state = game.play(state, seat, game.sample(state, seat, rng), rng)
    return None
