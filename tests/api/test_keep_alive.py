"""A connection is closed once it has been idle for long enough, and never while it is in use."""

import sys
from http.client import HTTPConnection

from tests.servers import PATIENCE, Server

BRIEFLY = """
import pencilpit.api.http.serving as serving, pencilpit.cli.main as cli
serving._KEEP_ALIVE_SECONDS = 1
cli.main()
"""


def test_a_connection_outlasts_a_long_wait_and_is_closed_when_idle(tmp_path):
    with Server(tmp_path, command=[sys.executable, "-c", BRIEFLY]) as server:
        headers = {"Authorization": f"Bearer {server.player().token}"}
        connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
        for wait in (0, 1.5, 0):
            connection.request("GET", f"/v1/games/moo/turns?wait={wait}", headers=headers)
            reply = connection.getresponse()
            assert reply.status == 200, reply.read()
            reply.read()
        assert connection.sock.recv(1) == b""
        connection.close()
