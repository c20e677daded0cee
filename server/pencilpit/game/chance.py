"""The `rng` that the rules get."""

from hashlib import blake2b
from random import Random
from typing import Any

_FLOAT_BITS = 53
_BLOCK_BITS = 512


class Chance(Random):
    """Chance for one step of a match: BLAKE2b in counter mode, keyed by the match's seed.

    Unlike the Mersenne Twister, what it has drawn says nothing about what it will draw, and it
    costs nothing until used. Records replay through it, so its output must never change.
    """

    __slots__ = ("_blocks", "_key", "_pool", "_pool_bits", "_step")
    gauss_next = None

    def __init__(self, seed: bytes, step: int) -> None:
        self._key = seed
        self._step = step
        self._blocks = self._pool = self._pool_bits = 0

    def at(self, step: int) -> "Chance":
        """The same match's chance at another step. One that is unused becomes that itself."""
        if self._blocks:
            return Chance(self._key, step)
        self._step = step
        return self

    def getrandbits(self, k: int, /) -> int:
        pool, count = self._pool, self._pool_bits
        while count < k:
            block = blake2b(b"%d:%d" % (self._step, self._blocks), key=self._key).digest()
            fresh = int.from_bytes(block, "little")
            pool = pool | fresh << count if count else fresh
            count += _BLOCK_BITS
            self._blocks += 1
        bits = pool & ((1 << k) - 1)
        self._pool, self._pool_bits = pool >> k, count - k
        return bits

    @property
    def was_used(self) -> bool:
        return self._blocks > 0

    def random(self) -> float:
        return self.getrandbits(_FLOAT_BITS) / (1 << _FLOAT_BITS)

    def seed(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("a match's rng cannot be seeded")
