"""An entry as a schedule sees it."""

import math
from dataclasses import dataclass

from pencilpit.match.hosting import HostedBot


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
    """There for the sake of the others: a house bot on an open-ended ladder, or a veteran."""
    settled: bool = False
    """Two fillers meet only while one of them is not settled."""
    started: int = 0
    roles: tuple[str, ...] | None = None
    """Those that it plays, or None for all."""
    hosted: HostedBot | None = None

    @property
    def is_veteran(self) -> bool:
        """A hosted bot that has had its matches, and now meets only those who are not fillers."""
        return self.filler and self.hosted is not None
