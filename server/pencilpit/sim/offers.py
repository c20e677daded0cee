"""Sequences of legal moves that know their own moves again, so that those need no judging."""

from collections.abc import Iterator, Sequence
from typing import Any

from pencilpit.game.chance import Chance
from pencilpit.game.interface import AnyGame

NOTHING = object()

_SAMPLES = 64
_FIRST_STEP = -(2**32)
"""Far from the steps at which the rules draw."""


class StandingOffer(tuple[Any, ...]):
    """A sequence that the game gives again and again, such as every code, with its moves made."""

    def __init__(self, moves: Sequence[Any]) -> None:
        self.ids = frozenset(map(id, self))
        self.source = moves
        """Kept alive, since it is looked up by its identity."""


class LazyOffer(Sequence[Any]):
    __slots__ = ("_count", "_moves", "last")

    def __init__(self, moves: Sequence[Any]) -> None:
        self._moves, self._count = moves, len(moves)
        self.last = NOTHING

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            return [self._moves[each] for each in range(self._count)[index]]
        self.last = move = self._moves[index]
        return move

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self._count))

    def __contains__(self, move: object) -> bool:
        return move in self._moves

    def __repr__(self) -> str:
        return f"<{len(self)} legal moves>"


class Samples(Sequence[Any]):
    """Stands for the moves of a game that cannot list them. It follows from the seed."""

    def __init__(self, game: AnyGame, state: Any, seat: int, seed: bytes, step: int) -> None:
        self._game, self._state, self._seat, self._seed = game, state, seat, seed
        self._first = _FIRST_STEP - step * _SAMPLES

    def __len__(self) -> int:
        return _SAMPLES

    def __getitem__(self, index: Any) -> Any:
        rng = Chance(self._seed, self._first - range(_SAMPLES)[index])
        return self._game.sample(self._state, self._seat, rng)
