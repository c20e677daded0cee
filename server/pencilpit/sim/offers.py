"""Sequences of legal moves that know their own moves again, so that those need no judging."""

from collections.abc import Iterator, Sequence
from typing import Any
from zlib import crc32

from pencilpit.game.interface import AnyGame
from pencilpit.sim.split_mix import SplitMix

NOTHING = object()

_SAMPLES = 64
_PLACES = tuple(range(_SAMPLES))


class StandingOffer(tuple[Any, ...]):
    """A sequence that the game gives again and again, such as every code, with its moves made."""

    def __init__(self, moves: Sequence[Any]) -> None:
        self.ids = frozenset(map(id, self))
        self.source = moves
        """Kept alive, since it is looked up by its identity."""


class _Remembering(Sequence[Any]):
    """It makes each move as it is read, and knows the last one again."""

    __slots__ = ("last",)
    last: Any

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self)} legal moves>"


class LazyOffer(_Remembering):
    __slots__ = ("_count", "_moves")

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

    def __contains__(self, move: object) -> bool:
        return move in self._moves


class Samples(_Remembering):
    """Stands for the moves of a game that cannot list them. It follows from the seed."""

    __slots__ = ("_game", "_seat", "_seed", "_state", "_step")

    def __init__(self, game: AnyGame, state: Any, seat: int, seed: bytes, step: int) -> None:
        self._game = game
        self._state = state
        self._seat = seat
        self._seed = seed
        self._step = step
        self.last = NOTHING

    def __len__(self) -> int:
        return _SAMPLES

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            return [self[each] for each in _PLACES[index]]
        rng = SplitMix(crc32(self._seed) << 32 | self._step * _SAMPLES + _PLACES[index])
        self.last = move = self._game.sample(self._state, self._seat, rng)
        return move
