"""Replies that are written in one piece keep to HTTP."""

import json
import socket

from tests.servers import PATIENCE


def exchange(server, requests):
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
        connection.sendall(requests)
        with connection.makefile("rb") as replies:
            return replies.read()


def test_pipelined_replies_come_in_order_and_head_has_only_the_length(server):
    request = b"%s /v1/games/gomoku HTTP/1.1\r\nHost: pit\r\n%s\r\n"
    sent = request % (b"HEAD", b"") + request % (b"GET", b"Connection: close\r\n")
    first, second, body = exchange(server, sent).split(b"\r\n\r\n")
    assert json.loads(body)["name"] == "gomoku"
    for head, closes in ((first, False), (second, True)):
        lines = head.split(b"\r\n")
        assert lines[0] == b"HTTP/1.1 200 OK"
        assert b"content-length: %d" % len(body) in lines
        assert (b"connection: close" in lines) == closes
        assert {b"date", b"x-request-id"} <= {line.partition(b":")[0] for line in lines}


def test_an_http_1_0_client_is_hung_up_on_after_its_reply(server):
    reply = exchange(server, b"GET /v1/games/gomoku HTTP/1.0\r\n\r\n")
    assert json.loads(reply.partition(b"\r\n\r\n")[2])["name"] == "gomoku"
