"""The server as a runner calls it."""

import math
import threading
from collections.abc import Sequence
from typing import TypeVar

import msgspec

from pencilpit.api.shapes import runner as wire
from pencilpit_client.address import Address
from pencilpit_client.fetching import BlockingTransport
from pencilpit_client.transport import decode_reply

T = TypeVar("T")

_GIVE_BACK_SECONDS = 0.5
"""Its lease would lapse anyway, so that is not worth holding up an exit."""


class RunnerApi:
    """Any thread may call. A request is repeated until it is answered, or raises `ApiError`."""

    def __init__(self, url: str, key: str, languages: Sequence[str]) -> None:
        self._address = Address(url)
        self._key = key
        self._languages = list(languages)
        self._idle: list[BlockingTransport] = []
        self._lock = threading.Lock()

    def claim(self, wait: float) -> wire.Claimed:
        claim = wire.Claim(wire.PROTOCOL, self._languages, wait)
        return self._call("/claim", claim, wire.Claimed, wait)

    def renew(self, held: list[wire.Holding]) -> wire.Welcome:
        return self._call(
            "/renew", wire.Renewal(wire.PROTOCOL, self._languages, held), wire.Welcome
        )

    def give_back(self, holding: wire.Holding) -> None:
        self._call("/give-back", holding, bytes, patience=_GIVE_BACK_SECONDS)

    def report(self, report: wire.Report) -> wire.MatchState:
        return self._call("/report", report, wire.MatchState, report.wait)

    def read(self, read: wire.BotRead) -> wire.ReadResult:
        return self._call("/read", read, wire.ReadResult)

    def bundle(self, digest: str) -> bytes:
        return self._call(f"/bundles/{digest}", None, bytes)

    def _call(
        self, path: str, body: object, reply: type[T], wait: float = 0, patience: float = math.inf
    ) -> T:
        with self._lock:
            transport = self._idle.pop() if self._idle else BlockingTransport(self._address)
        data = None if body is None else msgspec.json.encode(body)
        try:
            content = transport.send(wire.RUNNER + path, "", self._key, patience, data, wait)
        finally:
            self._idle.append(transport)
        return decode_reply(self._address.given, content, reply)
