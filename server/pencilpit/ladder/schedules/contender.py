"""An entry as a schedule sees it."""

import math
from dataclasses import dataclass


@dataclass(slots=True)
class Contender:
    """An active entry."""

    entry: str
    player: str
    concurrency: int
    allowance: float = math.inf
    """How many more matches it may start."""
    rating: float = 1500
    half_width: float = 1000
    pace_ms: float = 0
    """How long it thinks in a whole match."""
    filler: bool = False
    """A house bot on an open ladder, there for the sake of the others."""
    settled: bool = False
    """Two fillers meet only while one of them is not settled."""
    started: int = 0
    roles: tuple[str, ...] | None = None
    """Those that it plays, or None for all."""
