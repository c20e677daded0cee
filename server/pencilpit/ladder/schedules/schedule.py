"""What a host tells a schedule, and what it gets back."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec import Struct, field

from pencilpit.ladder.fixture import Fixture
from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import Progress
from pencilpit.ladder.ratings.sprt import Sprt
from pencilpit.ladder.ratings.tally import Tally
from pencilpit.ladder.results import Increments
from pencilpit.ladder.schedules.pairing import Contender


class LadderState(Struct, frozen=True):
    """A ladder's running matches and results, as of one instant."""

    progress: Progress
    groups: Mapping[int, Group]
    """Those that are incomplete, or awaited."""
    sprt: Sprt = Sprt()
    tally: Tally = Tally(0, 0)
    """The first of its tallies, which in a duel is the only one."""
    excused: frozenset[str] = frozenset()
    """Named players for whom nobody need wait."""


class Plan(Struct):
    """To be carried out whole, and only if no other plan has been since its state was read."""

    fixtures: list[Fixture] = []
    increments: Increments = field(default_factory=Increments)
    sprt: Sprt | None = None
    """The test, if it has moved on."""
    closes: bool = False
    """Whether no more matches are to start."""
    held: bool = False
    """Whether the mere passing of time will allow more."""


class Schedule(Protocol):
    def next(self, state: LadderState, active: Sequence[Contender], now: int) -> Plan:
        """What to start on an open ladder."""

    def settle(self, state: LadderState) -> Plan:
        """What is left to do on a closed one, which starts nothing."""
