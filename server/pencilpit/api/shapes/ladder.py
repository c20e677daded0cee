"""What the operations of ladders and duels share."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from pencilpit.api.operation.declaration import GAME
from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import Count, Wait
from pencilpit.ladder.model import MAIN_CLOCK, Progress
from pencilpit.match.clock import Clock

LADDER = GAME + "/ladders/{ladder}"
DEFAULT_VERSION = "1"

Concurrency: TypeAlias = Annotated[
    int, Meta(ge=1, le=1024, description="The most matches to play at once.")
]
Started: TypeAlias = Annotated[int, Meta(description="Matches started: `running` plus `ended`.")]
Ended: TypeAlias = Annotated[int, Meta(description="Matches finished or aborted.")]
Aborted: TypeAlias = Annotated[int, Meta(description="Those of `ended` that count for nothing.")]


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
