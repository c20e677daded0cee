"""Counting different games by their fingerprints: exactly at first, and then from a sample.

Beyond `EXACT_UP_TO`, a set takes in an ever smaller share of all fingerprints, the lowest, and each
that is new stands for those passed over. The estimate is unbiased, good to about 2%, and a million
games take a set of 17,000. store/lua/tallies.lua counts in the same way.
"""

import math
from hashlib import blake2b

EXACT_UP_TO = 10_000
THINNING = 1000
"""The share falls by a factor of e with every so many fingerprints."""
BITS = 52
"""So that Lua's numbers hold a fingerprint whole."""


def fingerprint(data: bytes) -> int:
    """Never 0, which stands for none."""
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> (64 - BITS) or 1


def add(seen: set[int], game: int) -> float:
    """Note a game. Returns how much that adds to the number of different ones."""
    share = math.exp(min(0, EXACT_UP_TO - len(seen)) / THINNING)
    if game in seen or game >= share * 2**BITS:
        return 0
    seen.add(game)
    return 1 / share
