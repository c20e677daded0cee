"""A group is the matches that move the same entries through the seats. A pair is one of two.

Both Structs are stored by position: add a field only at the end, with a default.
"""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace


class Result(Struct, frozen=True, array_like=True, gc=False):
    """All that a ladder needs of an ended match. Its tuples are in seat order."""

    match: str = ""
    """Empty for a match that was never played, or that ended in format 1."""
    group: int = 0
    payoffs: tuple[float, ...] | None = None
    """As recorded. None if there is no result."""
    rated: tuple[float, ...] = ()
    """The payoffs that ratings go by."""
    game: int = 0
    """A fingerprint that is the same for two matches that went the same way. 0 is unknown."""
    start: int = 0
    """A fingerprint of the seating and the opening, where another game from them shows variety."""
    conduct: tuple[tuple[int, ...], ...] = ()
    """What it adds to each seat's Counts."""
    first_deadline: int = 0
    teams: tuple[int, ...] = ()
    """This and the rest are empty for two seats alike. A seat with no partner is a team too."""
    roles: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()
    stake: float = 0
    """What a gap in `rated` is multiplied by, or 0 if only their order counts."""
    stopped_by: tuple[int, ...] = ()
    """The teams whose forfeit ended it before the others had an order among themselves."""


NOT_PLAYED = Result()

Slot: TypeAlias = Result | str | None
"""A match of a group: its result, its id while it is running, or None while it is owed."""


class Group(Struct, frozen=True, array_like=True, gc=False):
    number: int
    entries: tuple[str, ...]
    slots: tuple[Slot, ...]
    seed: bytes = b""
    """Its opening comes from this, and so does its chance if the matches share that."""
    awaited: bool = False
    """Whether it is kept once complete, until its schedule has seen it."""
    revision: int = 1
    seatings: tuple[tuple[int, ...], ...] = ()
    """For each match, the index in `entries` of each seat. A house bot's may repeat.

    If empty, the first match seats them in order, and each later one moves the first to the back.
    """
    rivals: tuple[int, ...] = ()
    """In a duel with more to it than two seats alike, the indexes of its two entries."""

    @property
    def is_complete(self) -> bool:
        return all(type(slot) is Result for slot in self.slots)

    def seating(self, slot: int) -> tuple[str, ...]:
        if self.seatings:
            return tuple(self.entries[index] for index in self.seatings[slot])
        return self.entries[slot:] + self.entries[:slot]

    def seated(self, slot: int) -> tuple[int, ...]:
        """As `seating`, by index in `entries`."""
        if self.seatings:
            return self.seatings[slot]
        return (*range(slot, len(self.entries)), *range(len(self.entries))[:slot])

    def owed(self) -> list[int]:
        return [index for index, slot in enumerate(self.slots) if slot is None]

    def match_ids(self) -> list[str]:
        """Of those that are running, and of those that have ended."""
        ids = (slot.match if isinstance(slot, Result) else slot for slot in self.slots)
        return [each for each in ids if each]

    def results(self) -> Iterator[tuple[tuple[str, ...], Result]]:
        """The matches that have a result, each with its seating."""
        for index, slot in enumerate(self.slots):
            if isinstance(slot, Result) and slot.payoffs is not None:
                yield self.seating(index), slot

    def with_slot(self, index: int, slot: Slot) -> "Group":
        slots = (*self.slots[:index], slot, *self.slots[index + 1 :])
        return replace(self, slots=slots, revision=self.revision + 1)
