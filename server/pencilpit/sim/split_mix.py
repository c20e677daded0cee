"""Chance that follows from a number, and is quick to start."""

from collections.abc import Sequence
from random import Random
from typing import Any

_BITS = 64
_MASK = (1 << _BITS) - 1
_FLOAT_BITS = 53


class SplitMix(Random):
    """SplitMix64. Its first draw costs a quarter of a `Chance`'s, but it keeps no seed secret."""

    __slots__ = ("_state",)
    gauss_next = None

    def __init__(self, state: int) -> None:
        self._state = state

    def _next(self) -> int:
        self._state = mixed = (self._state + 0x9E3779B97F4A7C15) & _MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _MASK
        return mixed ^ mixed >> 31

    def getrandbits(self, k: int, /) -> int:
        bits = self._next()
        while k > _BITS:
            bits, k = bits << _BITS | self._next(), k - _BITS
        return bits >> (_BITS - k)

    def random(self) -> float:
        return self.getrandbits(_FLOAT_BITS) / (1 << _FLOAT_BITS)

    def choice(self, seq: Sequence[Any]) -> Any:  # type: ignore[override]
        """In one draw. Its bias is the length over 2**64."""
        return seq[self._next() * len(seq) >> _BITS]
