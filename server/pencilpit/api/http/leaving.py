"""Telling a request that its client has left.

ASGI says so through `receive`, which would take a task for each request that waits.
"""

import asyncio
from collections.abc import Mapping
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from pencilpit.service.long_poll import Gone

GONE = "pencilpit.gone"
"""The key of a `Gone` in each request's `state`."""


class NoticingLeavers(HttpToolsProtocol):
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._closed: asyncio.Future[None] = self.loop.create_future()
        self.app_state = {**self.app_state, GONE: self._gone}

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._closed.set_result(None)

    def _gone(self) -> asyncio.Future[None]:
        # A large body pauses reading, and only a read shows that the connection has closed.
        if not self._closed.done():
            self.flow.resume_reading()
        return self._closed


def gone_of(scope: Mapping[str, Any]) -> Gone:
    gone: Gone = scope["state"][GONE]
    return gone
