"""A bot that plans whole turns, hunts the opposing marbles, and bets on its chances."""

from collections.abc import Iterator
from operator import itemgetter
from random import Random
from typing import NamedTuple

from pencilpit_games.pitfall.bots.outlook import Outlook
from pencilpit_games.pitfall.bots.terrain import terrain_of
from pencilpit_games.pitfall.moves import ACCEPT, CALL_GAME, CHALLENGE, PASS, Move, Step
from pencilpit_games.pitfall.squares import SQUARES, piece_of
from pencilpit_games.pitfall.state import DOUBLE, NOTHING, SINGLE, TRIPLE, State
from pencilpit_games.pitfall.steps import all_across, legal_steps, take_step
from pencilpit_games.pitfall.view import View, known_state

_PROMISING = 3
"""This many first moves are tried with every second move; the rest, only with sharp ones."""
_WORTH_OF_WAITING = 0.5
"""A call can still be made later, on better knowledge; so one made now must promise more."""


class Options(NamedTuple):
    """The options of the match."""

    holes: tuple[str, ...]
    max_turns: int
    push_back: bool


def planner(options: Options, view: View, seat: int, rng: Random) -> Move:
    if view.phase == "hiding":
        return terrain_of(options.holes, seat).hide(rng)
    state = known_state(view)
    outlook = Outlook(options.holes, options.max_turns, view, seat)
    if view.phase == "answering":
        chance = outlook.chance(state)
        return CHALLENGE if TRIPLE * chance - DOUBLE * (1 - chance) > -SINGLE else ACCEPT

    plans = _plans(options, state, seat, outlook, rng)
    _, move, after = max(plans, key=itemgetter(0), default=(0.0, PASS, state))
    if state.may_call:
        chance = outlook.chance(after)
        if DOUBLE * chance - TRIPLE * (1 - chance) > SINGLE + _WORTH_OF_WAITING:
            return CALL_GAME
    return move


def _plans(
    options: Options, state: State, seat: int, outlook: Outlook, rng: Random
) -> Iterator[tuple[float, Step, State]]:
    """Ways to finish the turn: the merit of each, its first step, and where it leads."""

    def take(before: State, step: Step) -> State:
        return take_step(before, seat, step, options.holes, push_back=options.push_back)

    steps = legal_steps(state, seat)
    rng.shuffle(steps)
    firsts = [(outlook.merit(after := take(state, step)), step, after) for step in steps]
    firsts.sort(key=itemgetter(0), reverse=True)
    for place, (merit, first, halfway) in enumerate(firsts):
        goes_on = halfway.moves_left and not all_across(halfway, seat)
        seconds = legal_steps(halfway, seat) if goes_on else []
        if not seconds:
            yield merit, first, halfway
        carries = state.marbles[piece_of(seat, first.piece)] != NOTHING
        for second in seconds:
            sharp = second.piece == first.piece and (
                carries or SQUARES[second.to] in halfway.squares
            )
            if sharp or place < _PROMISING:
                after = take(halfway, second)
                yield outlook.merit(after), first, after
