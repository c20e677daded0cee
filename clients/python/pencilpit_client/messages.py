"""What passes between a runner and whatever does the thinking, in this process or another."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

from msgspec import Raw, Struct

NO_MOVE = Raw(b"null")


class TurnRequest(Struct, array_like=True, gc=False):
    match: str
    received: float
    """By `time.monotonic`, which all processes of a machine share."""
    deadline: float
    json: Raw
    """The Match as the server wrote it: only the thinker needs all of it decoded."""


class Decision(Struct, array_like=True, gc=False):
    match: str
    move: Raw = NO_MOVE
    made: bool = False
    """False if the bot failed, or the turn passed while it thought."""
    fault: str | None = None
    read_legal: bool = False
    note: str | None = None


class Loaded(Struct):
    """A worker process's first line."""

    version: str = ""
    wants_legal: bool = False
    failure: str | None = None


class WorkerInput(Struct, omit_defaults=True):
    """A line to a worker process, which answers with lines that list decisions."""

    token: str | None = None
    turns: list[TurnRequest] = []
    forget: list[str] = []


Deliver: TypeAlias = Callable[[list[Decision]], None]


class Thinker(Protocol):
    """Answers each turn that it takes with one decision, unless told to forget the match."""

    def start(self, deliver: Deliver) -> None:
        """Begin. `deliver` is called on the running event loop."""

    def take(self, turns: list[TurnRequest]) -> None: ...

    def forget(self, matches: list[str]) -> None: ...

    async def stop(self) -> None: ...
