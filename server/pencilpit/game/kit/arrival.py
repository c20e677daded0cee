"""Checks that simultaneous moves have one result, in whatever order they arrive.

States may rightly differ, as in the order of a log. So where they do, both are played on alike.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple, TypeAlias

from pencilpit.game.chance import Chance
from pencilpit.game.interface import AnyGame, Turn
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.plain import Path, contrast, leaves, plain, show
from pencilpit.game.kit.position import LONGEST_PLAYOUT, TracedPosition

_LUCKS = 8

_Round: TypeAlias = Sequence[tuple[int, Any]]


class _Parting(NamedTuple):
    how: str
    had_chance: bool


def check_arrival(position: TracedPosition, rng: Random) -> None:
    if len(position.to_move) < 2:
        return
    game, state = position.game, position.state
    apart = [(seat, game.sample(state, seat, rng)) for seat in position.to_move]
    # Ties are where the order most often decides.
    move = rng.choice(apart)[1]
    tied = [(s, move if game.why_not(state, s, move) is None else own) for s, own in apart]
    for moves in (tied, apart):
        _compare(position, rng.sample(moves, len(moves)), rng)


def _compare(position: TracedPosition, moves: _Round, rng: Random) -> None:
    game, orders = position.game, (moves, moves[::-1])
    (one, drew), (other, _) = (_after(position, order, 0) for order in orders)
    if one == other or (parting := _play_on(game, one, other, rng)) is None:
        return
    # Chance may fall otherwise on a list in another order, and yet favour nobody.
    if (drew or parting.had_chance) and not _differ_whatever_the_luck(position, orders):
        return
    played = " and then ".join(f"seat {seat} plays {show(move)}" for seat, move in moves)
    raise Flaw(
        "simultaneous moves",
        f"It matters in which order moves arrive. If {played}, or the same the other way round, "
        f"the states differ: {contrast(one, other)}. {parting.how}",
        "Keep each move in its seat's own place, and settle the round from those alone. Break a "
        "tie by a rule or by `rng`, never by who was quicker.",
    )


def _after(position: TracedPosition, moves: _Round, luck: int) -> tuple[Any, bool]:
    """The state, and whether chance had a hand in it. Every move gets the same chance."""
    game, state, drew = position.game, position.state, False
    for seat, move in moves:
        if _allows(game, state, seat, move):
            state = game.play(state, seat, move, chance := Chance(b"arrival", luck))
            drew |= chance.was_used
    return state, drew


def _allows(game: AnyGame, state: Any, seat: int, move: Any) -> bool:
    turn = game.status(state)
    return isinstance(turn, Turn) and seat in turn.seats and game.why_not(state, seat, move) is None


def _play_on(game: AnyGame, one: Any, other: Any, rng: Random) -> _Parting | None:
    had_chance, luck = False, rng.randbytes(8)
    for step in range(LONGEST_PLAYOUT):
        later = f"After the same {step} further moves, the" if step else "The"
        status, others = game.status(one), game.status(other)
        if _unordered(status) != _unordered(others):
            return _Parting(f"{later} status is {status!r} against {others!r}.", had_chance)
        if not isinstance(status, Turn) or one == other:
            break
        seat = rng.choice(status.seats)
        move = game.sample(one, seat, rng)
        if not _allows(game, other, seat, move):
            return _Parting(f"{later} move {show(move)} is legal in only one.", had_chance)
        one = game.play(one, seat, move, chance := Chance(luck, step))
        other = game.play(other, seat, move, Chance(luck, step))
        had_chance |= chance.was_used
    return None


def _unordered(status: object) -> object:
    return sorted(status.seats) if isinstance(status, Turn) else status


def _differ_whatever_the_luck(position: TracedPosition, orders: Sequence[_Round]) -> bool:
    """Whether the order alone settles the status, or a number that all can see, such as a score.

    What the round adds to a list does not count, since a log is rightly in the order of arrival.
    """
    game = position.game

    def facts(state: Any) -> dict[Path, object]:
        seen = leaves(plain(game.view(state, None)))
        numbers = {("view", *path): leaf for path, leaf in seen if not isinstance(leaf, str)}
        return {("status",): _unordered(game.status(state)), **numbers}

    ends = [[facts(_after(position, order, luck)[0]) for luck in range(_LUCKS)] for order in orders]
    for path in facts(position.state):
        one, other = ({repr(end.get(path)) for end in each} for each in ends)
        if len(one) == len(other) == 1 and one != other:
            return True
    return False
