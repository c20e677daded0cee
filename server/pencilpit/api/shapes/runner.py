"""What a runner and a server say to each other.

It is no part of the public API, and may change with any release: `PROTOCOL` then rises.
"""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from pencilpit.match.hosting import HostedBot

PROTOCOL = 1
RUNNER = "/v1/runner"

_Wait = Annotated[float, Meta(ge=0, le=60)]


class Hello(Struct):
    protocol: int
    languages: list[str]


class Welcome(Struct):
    lease_seconds: int


class Claim(Hello):
    wait: _Wait


class Holding(Struct, frozen=True):
    game: str
    match: str
    lease: str


class Renewal(Hello):
    held: list[Holding]


class HostedTurn(Struct):
    seat: int
    turn: int
    seconds: float
    match: Raw
    """The API's Match, as that seat sees it."""


class MatchState(Struct):
    turns: list[HostedTurn] = []
    """Those of the lease's seats that are to move."""
    is_done: bool = False
    """Whether the match is over, or is no longer this runner's."""
    refused: str | None = None
    """Why the move that was sent has not been made."""


class Assignment(Struct):
    holding: Holding
    bots: dict[int, HostedBot]
    """By seat."""
    options: Raw
    is_suspect: bool
    """Whether runners have been lost over it, so that it must be played with no other."""
    state: MatchState


class Claimed(Welcome):
    assignment: Assignment | None


class HostedMove(Struct):
    seat: int
    turn: int
    move: str
    """As JSON."""
    ms: Annotated[int, Meta(ge=0)]
    note: str | None


class SeatLog(Struct):
    seat: int
    output: str
    fault: str | None = None


class Report(Struct):
    """Each part is safe to repeat, and counts only while the lease holds."""

    holding: Holding
    wait: _Wait = 0
    without_legal: list[int] = []
    """The seats whose bots do not read `legal_moves`."""
    logs: list[SeatLog] = []
    move: HostedMove | None = None
    failed: tuple[int, int] | None = None
    """A seat and its turn."""
    late: list[tuple[int, int]] = []
    retries: Annotated[int, Meta(ge=0)] = 0
    """Of the turn of `move` or `failed`."""


class BotRead(Struct):
    """What a bot has asked of PENCILPIT_URL."""

    holding: Holding
    seat: int
    method: str
    target: str


class ReadResult(Struct):
    text: str | None = None
    json: Raw = Raw(b"null")
    refusal: tuple[str, str] | None = None
    """Its code and its detail."""
