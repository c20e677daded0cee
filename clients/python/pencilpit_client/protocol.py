"""What a program speaks.

A game's plugin adds a protocol by an entry point in `pencilpit.protocols`, which names a module
whose `PROTOCOL` is a `ProgramProtocol`.
"""

from time import monotonic
from typing import Any, ClassVar

from msgspec import Struct

from pencilpit_client.child import Child, Steps
from pencilpit_client.retries import Retry

READY_SECONDS = 60
"""How long a bot may take to start."""
LATE_SECONDS = 2
"""How long a bot may go on thinking after its time has run out, before it is started again."""
EXIT_SECONDS = 1


class Question(Struct, gc=False):
    """A turn to answer."""

    match: str
    options: bytes
    """The game's, as JSON."""
    move_ms: int
    bank_ms: int
    seat: int = 0
    step: int = 0
    seconds: float = 0.0
    """What the seat has for its move. Getting the program ready does not come out of it."""
    line: bytes = b""
    """The API's Match as JSON, for a protocol with no `view_type`."""
    view: Any = None
    """For a protocol with one."""


class Reply(Struct, array_like=True, gc=False):
    """What came of a turn."""

    move: bytes | None = None
    """As JSON. None if the bot failed, or ran out of time."""
    seconds: float = 0.0
    note: str | None = None
    fault: str | None = None
    retry: Retry | None = None
    """Beside a fault, it means that the fault is only a refusal."""


class ProgramProtocol:
    """One conversation with a program, which is launched again whenever it must be."""

    game: ClassVar[str | None] = None
    """The only game that it can play, if there is one."""
    view_type: ClassVar[Any] = None
    """That game's type of view, if it takes a question's `view` and not its `line`."""
    holds_one_match: ClassVar[bool] = False
    """Whether going from one match to another and back is dear."""
    wants_legal = True
    wants_endings = False

    def __init__(self, child: Child) -> None:
        self.child = child

    def start(self, options: bytes | None = None) -> Steps[None]:
        """Have the program running and ready for a turn, if it is not. Raises `BotError`.

        `options` are the game's, as JSON, where they are known ahead.
        """
        raise NotImplementedError

    def turn(self, question: Question) -> Steps[Reply]:
        """Ask for a move. Raises `BotError` for a fault."""
        raise NotImplementedError

    def ended(self, match: bytes) -> None:
        """Called only if it `wants_endings`."""

    def refused(self) -> None:
        """The rules have refused its latest move, so it may be out of step."""

    def close(self) -> Steps[object]:
        return self.child.stop(EXIT_SECONDS)


def from_now(seconds: float) -> float:
    return monotonic() + seconds
