"""Closing idle connections with one timer for each, where uvicorn makes one for each request."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class LazyKeepAlive(HttpToolsProtocol):
    _idle_since: float | None = None
    _timer: asyncio.TimerHandle | None = None

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._timer is not None:
            self._timer.cancel()

    def on_response_complete(self) -> None:
        if self.pipeline or self.transport.is_closing():
            return super().on_response_complete()
        self.flow.resume_reading()
        self._idle_since = self.loop.time()
        if self._timer is None:
            self._timer = self.loop.call_later(self.timeout_keep_alive, self._close_if_idle)
        return None

    def _unset_keepalive_if_required(self) -> None:
        self._idle_since = None

    def _close_if_idle(self) -> None:
        self._timer = None
        if self._idle_since is None:
            return
        if (left := self._idle_since + self.timeout_keep_alive - self.loop.time()) > 0:
            self._timer = self.loop.call_later(left, self._close_if_idle)
        else:
            self.timeout_keep_alive_handler()
