"""A streamed reply, such as an export, is made only while somebody reads it."""

import asyncio
import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from pencilpit.api.http.middleware import RequestMiddleware
from pencilpit.api.http.serving import serve_http
from pencilpit.api.operation.declaration import Call, Operations, Text
from pencilpit.api.operation.endpoint import Endpoint
from pencilpit.service.fairness import Fairness
from pencilpit.service.settings import Settings
from tests.servers import PATIENCE


@asynccontextmanager
async def endless_stream():
    """Gives a connection to it, and events for its having begun and ended."""
    operations = Operations()
    begun, ended, ready, stop = (asyncio.Event() for _ in range(4))

    @operations.add("GET", "/", media_type="text/plain")
    async def export(call: Call) -> Text:
        async def lines():
            begun.set()
            try:
                while not stop.is_set():
                    yield b"line\n"
                    await asyncio.sleep(0.001)
            finally:
                ended.set()

        return Text(lines())

    service = SimpleNamespace(fairness=Fairness(), settings=Settings())
    endpoint = Endpoint(operations[0], service, None)
    app = RequestMiddleware(lambda s, *io: endpoint(s | {"path_params": {}}, *io), Settings())
    listener = socket.create_server(("127.0.0.1", 0))
    serving = asyncio.create_task(serve_http(app, listener, ready.set, stop))
    try:
        async with asyncio.timeout(PATIENCE):
            await ready.wait()
            yield *await asyncio.open_connection(*listener.getsockname()), begun, ended
    finally:
        stop.set()
        await serving


@pytest.mark.parametrize("size", [0, 70_000], ids=["no body", "a body that pauses reading"])
def test_a_stream_stops_when_its_client_has_gone(size):
    async def leave():
        async with endless_stream() as (reader, writer, _, ended):
            writer.write(b"GET / HTTP/1.1\r\nhost: test\r\ncontent-length: %d\r\n\r\n" % size)
            writer.write(b" " * size)
            await reader.readuntil(b"line\n")
            assert not ended.is_set()
            writer.close()
            await ended.wait()

    asyncio.run(leave())


def test_head_makes_none_of_a_stream():
    async def head():
        async with endless_stream() as (reader, writer, begun, _):
            writer.write(b"HEAD / HTTP/1.1\r\nhost: test\r\nconnection: close\r\n\r\n")
            assert (await reader.read()).startswith(b"HTTP/1.1 200")
            assert not begun.is_set()
            writer.close()

    asyncio.run(head())
