"""What a host tells a schedule, and what it gets back."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from msgspec import Struct, field

from pencilpit.ladder.fixture import Fixture
from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import Entry, Progress
from pencilpit.ladder.ratings.sprt import Sprt
from pencilpit.ladder.ratings.tally import Tally
from pencilpit.ladder.results import Increments
from pencilpit.ladder.schedules.contender import Contender

if TYPE_CHECKING:
    from pencilpit.ladder.tournament.history import Event, History

T = TypeVar("T")


class Offload(Protocol):
    """A host's way to call what would hold up its other work, even from a thread."""

    def __call__(self, work: Callable[[], T], /) -> T: ...


class Changes(NamedTuple):
    entries: Collection[str]
    groups: Collection[int]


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
    room: Mapping[str, int] = {}
    """How many more matches each player may have open. One that is left out has no limit."""
    changes: Changes | None = None
    """All that may differ from the schedule's last call, or None if anything may."""
    budget: float = math.inf
    """About the most fixtures for one plan, so that the host's other work goes on."""
    history: "History | None" = None
    """A tournament's. Only `next` needs it, and the same goes for `entries`."""
    entries: Sequence[Entry] = ()
    """All of a tournament's, whether they are there or not."""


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
    more: bool = False
    """Whether it stopped at its budget, so that another should follow at once."""
    events: "list[Event]" = []
    """What it adds to a tournament's history."""
    wait_ms: int | None = None
    """How long a tournament will yet wait for the absent."""


class Schedule(Protocol):
    def next(self, state: LadderState, active: Mapping[str, Contender], now: int) -> Plan:
        """What to start on an open ladder. The plan may never be carried out."""

    def settle(self, state: LadderState) -> Plan:
        """What is left to do on a closed one, which starts nothing."""
