"""A request that offers another protocol is served as any other. tests/reach has real clients."""

import json
import re
import socket

import pytest

from tests.servers import PATIENCE, unique

LAST = b"GET /health HTTP/1.1\r\nHost: pit\r\nConnection: close\r\n\r\n"


def registration(offer, chunked=False):
    body = json.dumps({"name": unique("upgrader")}).encode()
    head = b"POST /v1/players HTTP/1.1\r\nHost: pit\r\n" + offer + b"\r\n"
    if chunked:
        return head + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
    return head + b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), PATIENCE)


def statuses(connection):
    with connection.makefile("rb") as replies:
        return [int(each) for each in re.findall(rb"HTTP/1.1 (\d+)", replies.read())]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(
    "offer",
    [
        b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk",
        b"connection: keep-alive, upgrade\r\nUPGRADE: websocket",
        b"Upgrade: TLS/1.2\r\nUpgrade: h2c\r\nConnection: upgrade",
    ],
)
def test_its_body_is_read_and_so_are_the_requests_after_it(server, offer, chunked):
    with connect(server) as connection:
        connection.sendall(registration(offer, chunked) + registration(offer, chunked) + LAST)
        assert statuses(connection) == [201, 201, 200]


def test_its_body_may_come_later(server):
    offer = b"Connection: upgrade, close\r\nUpgrade: h2c\r\nExpect: 100-continue"
    head, gap, body = registration(offer).partition(b"\r\n\r\n")
    with connect(server) as connection:
        connection.sendall(head + gap)
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(body)
        assert statuses(connection) == [201]


def test_a_body_that_looks_like_a_request_is_not_taken_for_one(server):
    head = b"POST /v1/players HTTP/1.1\r\nHost: pit\r\nConnection: upgrade\r\nUpgrade: h2c\r\n"
    with connect(server) as connection:
        connection.sendall(head + b"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n" % len(LAST))
        connection.recv(100)
        connection.sendall(LAST + LAST)
        assert statuses(connection) == [400, 200]


@pytest.mark.parametrize(("target", "status"), [(b"pit:443", 400), (b"/health", 405)])
def test_connect_is_refused(server, target, status):
    with connect(server) as connection:
        connection.sendall(b"CONNECT %s HTTP/1.1\r\nConnection: close\r\n\r\n" % target)
        assert statuses(connection) == [status]
