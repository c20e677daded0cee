"""Sending a reply in one write."""

import asyncio
from typing import Any


class Corked:
    """A transport that holds a write until the next, or until the loop has turned.

    uvicorn writes a reply's head and its body apart, and each write costs a system call here and
    a wake-up at the client. On two busy cores, one write saves about a tenth of the server's CPU
    for a small reply, and a quarter of a bare client's: `python -m benchmarks.http_tricks`.
    """

    __slots__ = ("_loop", "_pending", "_transport", "is_closing")

    def __init__(self, transport: asyncio.Transport) -> None:
        self._loop = asyncio.get_running_loop()
        self._transport = transport
        self._pending: list[bytes] = []
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        self._pending.append(data)
        if len(self._pending) == 1:
            self._loop.call_soon(self._flush)
        else:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if self._pending and not self.is_closing():
            self._transport.write(b"".join(self._pending))
        self._pending.clear()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)
