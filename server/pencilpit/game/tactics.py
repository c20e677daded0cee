"""Wins and losses that are one move away, which a few playouts can miss.

They are looked for only where they are certain: where neither `imagine` nor `play` draws on chance.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NoReturn

from pencilpit.game.interface import AnyGame, Over
from pencilpit.game.sides import opponents

_MOST_REPLIES = 1000


class _Uncertain(Exception):
    pass


class _NoChance(Random):
    def random(self) -> NoReturn:
        raise _Uncertain

    def getrandbits(self, k: int, /) -> NoReturn:
        raise _Uncertain


_NO_CHANCE = _NoChance()


def winning_move(game: AnyGame, view: Any, seat: int, moves: Sequence[Any]) -> Any | None:
    """One of the moves that is sure to win at once."""
    with suppress(_Uncertain):
        state = game.imagine(view, seat, _NO_CHANCE)
        return next((move for move in moves if _wins(game, state, seat, move)), None)
    return None


def first_safe(game: AnyGame, view: Any, seat: int, moves: Sequence[Any]) -> Any:
    """The first of the moves that is not sure to lose by the next move; failing that, the first."""
    threats: list[Any] = []
    with suppress(_Uncertain):
        state = game.imagine(view, seat, _NO_CHANCE)
        status = game.status(state)
        # A seat that moves at the same time cannot answer what it has not seen.
        if not isinstance(status, Over) and len(status.seats) == 1:
            for move in moves:
                if not _loses(game, game.play(state, seat, move, _NO_CHANCE), seat, threats):
                    return move
    return moves[0]


def _wins(game: AnyGame, state: Any, seat: int, move: Any, against: int | None = None) -> bool:
    status = game.status(game.play(state, seat, move, _NO_CHANCE))
    if not isinstance(status, Over):
        return False
    payoffs, others = status.payoffs, opponents(game, len(status.payoffs), seat)
    if not others or against not in (None, *others):
        return False
    return payoffs[seat] > max(payoffs[each] for each in others)


def _loses(game: AnyGame, state: Any, seat: int, threats: list[Any]) -> bool:
    """`threats` gathers the replies that won, since they mostly refute the next move too."""
    status = game.status(state)
    if isinstance(status, Over):
        return status.payoffs[seat] < max(status.payoffs)
    if seat in status.seats or len(status.seats) > 1:
        return False
    rival = status.seats[0]
    if any(
        game.why_not(state, rival, reply) is None and _wins(game, state, rival, reply, seat)
        for reply in threats
    ):
        return True
    for reply in islice(game.legal(state, rival) or (), _MOST_REPLIES):
        if _wins(game, state, rival, reply, seat):
            threats.append(reply)
            return True
    return False
