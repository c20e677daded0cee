"""What passes between a runner and whatever does the thinking, in this process or another."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

from msgspec import Raw, Struct

from pencilpit_client.retries import Retry

NO_MOVE = Raw(b"null")


class TurnRequest(Struct, array_like=True, gc=False):
    match: str
    received: float
    """By `time.monotonic`, which all processes of a machine share."""
    deadline: float
    json: Raw
    """The Match as the server wrote it: only the thinker needs all of it decoded."""

    @property
    def seconds(self) -> float:
        """The time that the turn had when it came."""
        return self.deadline - self.received


class Decision(Struct, array_like=True, gc=False):
    match: str
    move: Raw = NO_MOVE
    made: bool = False
    """False if the bot failed, or the turn passed while it thought."""
    fault: str | None = None
    read_legal: bool = False
    note: str | None = None
    blocked: float | None = None
    """Of an async bot: the seconds for which it kept its event loop from other turns."""
    last: bool = False
    """Whether the worker has to be replaced now."""
    retry: Retry | None = None
    """Beside a fault, it means that the fault is only a refusal."""


class Loaded(Struct):
    """A worker process's first line."""

    version: str = ""
    wants_legal: bool = False
    wants_endings: bool = False
    failure: str | None = None


class WorkerInput(Struct, omit_defaults=True):
    """A line to a worker process, which answers with lines that list decisions."""

    token: str | None = None
    turns: list[TurnRequest] = []
    forget: list[str] = []
    ended: list[Raw] = []
    """For a program: Matches that are over, sent before they are forgotten."""
    interrupt: list[str] = []
    """Forgotten matches whose thinking is in the way of others."""
    stuck: str | None = None
    """A forgotten match that is still unanswered. A worker stuck in it says where, and exits."""


Deliver: TypeAlias = Callable[[list[Decision]], None]


class Thinker(Protocol):
    """Answers each turn that it takes with one decision, an empty one if its match is forgotten."""

    def start(self, deliver: Deliver) -> None:
        """Begin. `deliver` is called on the running event loop."""

    def take(self, turns: list[TurnRequest]) -> None: ...

    def forget(self, matches: list[str]) -> None: ...

    async def stop(self) -> None: ...
