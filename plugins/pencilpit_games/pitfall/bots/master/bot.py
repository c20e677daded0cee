"""From a view to a search, and from what that finds to a move."""

from random import Random

from pencilpit import Budget
from pencilpit_games.pitfall.bots.belief import suspicion
from pencilpit_games.pitfall.bots.master.calling import should_call, should_challenge
from pencilpit_games.pitfall.bots.master.course import Course
from pencilpit_games.pitfall.bots.master.position import Position, Setting
from pencilpit_games.pitfall.bots.master.search import AlphaBeta
from pencilpit_games.pitfall.bots.master.team import Marble, Roster
from pencilpit_games.pitfall.bots.planner import Options
from pencilpit_games.pitfall.moves import ACCEPT, CALL_GAME, CHALLENGE, PASS, Move, Step
from pencilpit_games.pitfall.squares import LETTERS, NAMES, PIECES
from pencilpit_games.pitfall.state import MOVES_A_TURN, NOTHING, POINTS
from pencilpit_games.pitfall.view import View, known_state

_MOST_SECONDS = {2: 0.04, 1: 0.02}
"""By the moves left. A seat makes some 100 in a match, and other matches wait for the same core."""


def master(
    options: Options,
    courses: tuple[Course, Course],
    view: View,
    seat: int,
    rng: Random,
    budget: Budget,
) -> Move:
    if view.phase == "hiding":
        return courses[seat].terrain.hide(rng)
    budget.left = min(budget.left, _MOST_SECONDS[view.moves_left])
    position = believed(options, courses, view, seat, budget)
    best = AlphaBeta(budget).best(position)
    if view.phase == "answering":
        return CHALLENGE if should_challenge(view, seat, best) else ACCEPT
    if view.caller is None and view.moves_left == MOVES_A_TURN and should_call(view, seat, best):
        return CALL_GAME
    if not best.strides:
        return PASS
    piece, way = best.strides[0]
    return Step(LETTERS[piece], NAMES[position.own.squares[piece] + courses[seat].ways[way]])


def believed(
    options: Options, courses: tuple[Course, Course], view: View, seat: int, budget: Budget
) -> Position:
    """The position, with this seat's marbles as they are, and the other's as they may be."""
    state = known_state(view)
    chances, bonus = suspicion(view, 1 - seat)
    marbles = {piece: Marble(chance, chance * bonus) for piece, chance in chances.items()}
    for piece in PIECES[seat]:
        if (marble := state.marbles[piece]) != NOTHING:
            marbles[piece] = Marble(1, POINTS[marble] - POINTS[NOTHING])
    rosters = [Roster(each, state, marbles, budget, is_own=each.seat == seat) for each in courses]
    own, other = rosters[state.mover].first, rosters[1 - state.mover].first
    off_balance = sum(1 << s for p, s in enumerate(state.squares) if state.off_balance >> p & 1)
    turns_left = options.max_turns - state.turns
    setting = Setting(rosters, options.push_back)
    return Position(own, other, off_balance, state.moves_left, turns_left, setting)
