"""What ladders and duels share on the wire."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import Count, Move, Wait
from pencilpit.ladder.model import MAIN_CLOCK, Progress
from pencilpit.ladder.openings import LONGEST
from pencilpit.match.clock import Clock

DEFAULT_VERSION = "1"

Concurrency: TypeAlias = Annotated[
    int, Meta(ge=1, le=1024, description="The most matches to play at once.")
]
Started: TypeAlias = Annotated[int, Meta(description="Matches started: `running` plus `ended`.")]
Ended: TypeAlias = Annotated[int, Meta(description="Matches finished or aborted.")]
Aborted: TypeAlias = Annotated[int, Meta(description="Those of `ended` that count for nothing.")]
Distinct: TypeAlias = Annotated[
    int,
    Meta(description="How many different games its whole pairs held. Above 10,000, an estimate."),
]
WantedOpenings: TypeAlias = Annotated[
    Annotated[int, Meta(ge=0, le=LONGEST)]
    | Annotated[list[Annotated[list[Move], Meta(max_length=LONGEST)]], Meta(min_length=1)],
    Meta(description="Start each pair after this many random moves, or from a book, in order."),
]
WantedSeats: TypeAlias = Annotated[
    int | None,
    Meta(description="The seats in each match. By default two, or else the fewest allowed."),
]
Seats: TypeAlias = Annotated[int, Meta(description="The seats in each match.", examples=[2])]
OpeningMoves: TypeAlias = Annotated[int, Meta(description="The random moves that open each pair.")]
BookSize: TypeAlias = Annotated[int, Meta(description="The openings in its book, if it has one.")]
AbortedByOwner: TypeAlias = Annotated[
    bool, Meta(description="Whether its owner cut it short, and so dropped its unfinished pairs.")
]


class LadderClock(wire.Clock, frozen=True):
    """The clock of every match. What is left out is as on `main`."""

    move_ms: wire.MoveMs = MAIN_CLOCK.move_ms
    bank_ms: wire.BankMs = MAIN_CLOCK.bank_ms

    def value(self) -> Clock:
        return Clock(self.move_ms, self.bank_ms)


class Following(Struct, frozen=True):
    wait: Wait = 0
    after: Annotated[
        Count | None, Meta(description="`wait` also ends as soon as `ended` is above this.")
    ] = None

    def is_passed(self, progress: Progress) -> bool:
        return self.after is not None and progress.ended > self.after
