"""Running the application on uvicorn."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from litestar.types import ASGIApp

from pencilpit.api.http.header_limit import BoundedHeaders
from pencilpit.api.http.leaving import NoticingLeavers
from pencilpit.api.http.upgrades import DecliningUpgrades
from pencilpit.api.http.whole_replies import WholeReplies

_BACKLOG = 4096
_KEEP_ALIVE_SECONDS = 75
_DRAIN_SECONDS = 1


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The caller handles signals, as it has waiting requests to release first."""
        yield


class _Protocol(BoundedHeaders, DecliningUpgrades, NoticingLeavers, WholeReplies):
    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Each refers to this protocol, which would wait for a collection of garbage.
        del self.app_state, self.scope, self.cycle


async def serve_http(
    app: ASGIApp, listener: socket.socket, on_ready: Callable[[], object], stop: asyncio.Event
) -> None:
    config = uvicorn.Config(
        app,
        interface="asgi3",
        http=_Protocol,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    while not server.started and not serving.done():
        await asyncio.sleep(0.005)
    if server.started:
        on_ready()
        await stop.wait()
    server.should_exit = True
    await serving
