"""What ladders and duels share on the wire."""

from datetime import datetime
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Raw, Struct

from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import Count, Move, Options, Wait
from pencilpit.ladder.model import MAIN_CLOCK, Ladder, Progress
from pencilpit.ladder.openings import LONGEST
from pencilpit.ladder.roster import MOST_PLACES
from pencilpit.match.clock import Clock

DEFAULT_VERSION = "1"

Concurrency: TypeAlias = Annotated[
    int, Meta(ge=1, le=1024, description="The most matches to play at once.")
]
Started: TypeAlias = Annotated[int, Meta(description="Matches started: `running` plus `ended`.")]
Ended: TypeAlias = Annotated[int, Meta(description="Matches finished or aborted.")]
Distinct: TypeAlias = Annotated[
    int,
    Meta(description="How many different games its whole pairs held. Above 10,000, an estimate."),
]
WantedOpenings: TypeAlias = Annotated[
    Annotated[int, Meta(ge=0, le=LONGEST)]
    | Annotated[list[Annotated[list[Move], Meta(max_length=LONGEST)]], Meta(min_length=1)],
    Meta(description="Start each pair after this many random moves, or from a book, in order."),
]
RoleNames: TypeAlias = Annotated[
    list[Annotated[str, Meta(max_length=64)]], Meta(min_length=1, max_length=64)
]
WantedSeats: TypeAlias = Annotated[
    int | None,
    Meta(description="The seats in each match. By default two, or else the fewest allowed."),
]
JoinCode: TypeAlias = Annotated[
    str, Meta(min_length=1, max_length=64, description="Case, spaces and dashes do not matter.")
]
Code: TypeAlias = Annotated[
    JoinCode | None, Meta(description="Joins the ladder first, if it takes a code.")
]
RosterNames: TypeAlias = Annotated[
    list[Annotated[str, Meta(min_length=1, max_length=100)]],
    Meta(min_length=1, max_length=MOST_PLACES),
]
Hosted: TypeAlias = Annotated[bool, Meta(description="Whether the server's runners play it.")]
Disqualified: TypeAlias = Annotated[
    bool, Meta(description="If so, its results count for nobody, and it is not paired.")
]
Instant: TypeAlias = Annotated[datetime, Meta(tz=True, examples=["2030-06-01T09:00:00Z"])]


class LadderSummary(Struct, kw_only=True):
    """The terms and the counts that every ladder has, and so every duel."""

    game: str
    seats: Annotated[int, Meta(description="The seats in each match.", examples=[2])]
    options: Options
    clock: wire.Clock
    openings: Annotated[int, Meta(description="The random moves that open each pair.")]
    book_size: Annotated[int, Meta(description="The openings in its book, if it has one.")]
    started: Started
    running: int
    ended: Ended
    aborted: Annotated[int, Meta(description="Those of `ended` that count for nothing.")]
    aborted_by_owner: Annotated[
        bool,
        Meta(description="Whether its owner cut it short, and so dropped its unfinished pairs."),
    ]


def summary(game: str, ladder: Ladder, progress: Progress) -> dict[str, Any]:
    """The fields of a `LadderSummary`."""
    return {
        "game": game,
        "seats": ladder.seats,
        "options": Raw(ladder.options),
        "clock": wire.Clock(ladder.clock.move_ms, ladder.clock.bank_ms),
        "openings": ladder.openings.moves,
        "book_size": ladder.openings.book_size,
        "started": progress.started,
        "running": progress.running,
        "ended": progress.ended,
        "aborted": progress.aborted,
        "aborted_by_owner": progress.aborted_by_owner,
    }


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
