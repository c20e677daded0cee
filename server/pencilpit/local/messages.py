"""What passes between a referee and its lanes."""

import socket
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import Fixture
from pencilpit.ladder.groups import Result
from pencilpit.ladder.model import Ladder
from pencilpit_client.source import Source

T = TypeVar("T")

_encode = msgspec.msgpack.Encoder().encode
_LENGTH_BYTES = 4


@dataclass(frozen=True)
class LaneSetup:
    """All that a lane knows when it is forked."""

    plugin: Plugin
    ladder: Ladder
    sources: dict[str, Source | None]
    """By player. None is a house bot."""
    bot_seeds: dict[str, int]
    """By player, for Python's `random`."""
    repeatable: bool = False
    same_deals: bool = False
    concurrency: int | None = None
    """The most matches that a bot has at once in this lane."""
    keeps_records: bool = False


class Order(Struct, array_like=True):
    """The next batch of fixtures, or else a player whose matches are to be dropped."""

    fixtures: list[Fixture] = []
    withdrawn: str | None = None


class Loads(Struct, tag=True, array_like=True):
    """A lane's first report: by player, the version of each bot that loaded, or why it did not."""

    versions: dict[str, str]
    failures: dict[str, str]


class SeatFault(Struct, array_like=True):
    seat: int
    step: int
    message: str


class Played(Struct, tag=True, array_like=True, gc=False):
    result: Result
    reason: str
    faults: list[SeatFault]
    record: str | None
    """As JSON. It comes if records are kept, and with a fault."""
    error: str | None
    """How the game's plugin failed."""


class Link(Generic[T]):
    """One end of a pair of sockets that carry MessagePack, since results hold infinities."""

    def __init__(self, end: socket.socket, incoming: Any) -> None:
        self.socket = end
        self.unsent = bytearray()
        self._decode = msgspec.msgpack.Decoder(incoming).decode
        self._rest = b""

    def put(self, message: object) -> None:
        packed = _encode(message)
        self.unsent += len(packed).to_bytes(_LENGTH_BYTES) + packed

    def flush(self) -> None:
        """All of it, unless the socket is one that does not block. Raises `EOFError`."""
        try:
            while self.unsent:
                del self.unsent[: self.socket.send(self.unsent)]
        except BlockingIOError:
            pass
        except OSError:
            raise EOFError from None

    def receive(self) -> list[T]:
        """Call it when the socket is readable. Raises `EOFError`."""
        try:
            data = self.socket.recv(1 << 18)
        except OSError:
            data = b""
        if not data:
            raise EOFError
        data, at, messages = self._rest + data, 0, list[T]()
        while (start := at + _LENGTH_BYTES) <= len(data):
            if (end := start + int.from_bytes(data[at:start])) > len(data):
                break
            messages.append(self._decode(data[start:end]))
            at = end
        self._rest = data[at:]
        return messages
