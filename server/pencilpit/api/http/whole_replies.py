"""Sending a reply's head and body as one message, in one write.

ASGI takes two messages. Each passes through every layer, uvicorn checks each header against two
patterns, and each write costs a system call here and a wake-up at the client.
`python -m benchmarks.http_tricks` puts the gain at about 20 µs of a request's 340.
"""

from collections.abc import Mapping
from typing import Any

from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

WHOLE_REPLY = "pencilpit.reply"
"""The type of a message with a `status`, `headers` and a `body`. No header may hold users' text.

It is also the key, in each request's `state`, of what sends one.
"""


class WholeReplies(HttpToolsProtocol):
    _answering: RequestResponseCycle | None = None
    """Where requests are pipelined, `cycle` is the last of them."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.app_state = {**self.app_state, WHOLE_REPLY: self._send_whole}

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._answering is not None:
            self._answering.disconnected = True
        self._answering = None

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    async def _send_whole(self, message: Mapping[str, Any]) -> None:
        if self.flow.write_paused:
            await self.flow.drain()
        if (cycle := self._answering) is None:
            return
        headers = [*cycle.default_headers, *message["headers"]]
        if not cycle.keep_alive:
            headers.append((b"connection", b"close"))
        lines, body = b"\r\n".join(map(b": ".join, headers)), message["body"]
        head = b"%b%b\r\ncontent-length: %d\r\n\r\n" % (
            STATUS_LINE[message["status"]],
            lines,
            len(body),
        )
        self.transport.write(head if cycle.scope["method"] == "HEAD" else head + body)
        cycle.response_started = cycle.response_complete = True
        if not cycle.keep_alive:
            self.transport.close()
        self.on_response_complete()
