"""Fetches legal moves while a `play` waits for them.

It blocks, so that any `play` can use it, an async one too. It also spares a bot's process the
loading of aiohttp, which would come out of the time for its first move.
"""

import re
import threading
import time
import weakref
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urlsplit

from pencilpit_client.address import Address, port
from pencilpit_client.errors import ApiError, TurnOver
from pencilpit_client.failures import Attempts
from pencilpit_client.match import Match
from pencilpit_client.proxies import proxy_for
from pencilpit_client.shapes import Page
from pencilpit_client.transport import decode_reply, game_path

if TYPE_CHECKING:
    from http.client import HTTPResponse


class ServerFetch:
    def __init__(self, url: str | Address, token: str | None, patience: float) -> None:
        """Given a transport's `Address`, it shares what that has learnt from redirects."""
        self.token = token
        if isinstance(url, str):
            url = Address(url)
            url.reached = True  # The turn that it is asked about came from there.
        self._address = url
        self._patience = patience
        self._transport = BlockingTransport(url)
        self._in_use = threading.Lock()

    def get(self, path: str, query: str) -> bytes:
        with self._in_use:
            return self._transport.send(path, query, self.token, self._patience)

    def __call__(self, match: Match, **query: int) -> Page[Any]:
        path = game_path(match.game, "matches", match.id, "legal-moves")
        try:
            content = self.get(path, urlencode(query))
        except ApiError as error:
            if error.status == 400 and "sample" not in query:
                return Page([])  # The game cannot count its moves.
            if error.status in (404, 409):
                raise TurnOver(f"The turn in match {match.id} is over") from None
            raise
        return decode_reply(self._address.given, content, Page[Any])


class BlockingTransport:
    """One connection, for one thread at a time."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._line: _Line | None = None

    def send(
        self,
        path: str,
        query: str,
        token: str | None,
        patience: float,
        body: bytes | None = None,
        wait: float = 0,
    ) -> bytes:
        """A GET, or with a body a POST. The server may take `wait` seconds more to answer."""
        from http.client import HTTPException  # Late, as most bots never fetch.

        attempts = Attempts(self._address, path, patience, token is None and body is None)
        target = f"{path}?{query}" if query else path
        while True:
            if self._line is None or self._line.url != attempts.url:
                self._line = _Line(attempts.url)
            line, reused = self._line, self._line.connection.sock is not None
            headers = self._address.headers(line.url, token)
            try:
                response = line.request(target, headers, body, attempts.reply_seconds + wait)
                content = response.read()
            except (OSError, HTTPException) as error:
                line.connection.close()
                if denied := re.match(r"Tunnel connection failed: (\d+)", str(error)):
                    pause = attempts.refused(int(denied[1]), {}, b"")
                else:
                    # Servers close idle connections, and that is no failure.
                    pause = 0 if reused else attempts.lost(error)
            else:
                if response.status == 200:
                    attempts.succeeded()
                    return content
                pause = attempts.refused(response.status, response.headers, content)
            time.sleep(pause)


class _Line:
    """A connection to one address: direct, by way of a proxy, or in a tunnel through one."""

    def __init__(self, url: str) -> None:
        from http.client import HTTPConnection, HTTPSConnection

        self.url = url
        server, proxy = urlsplit(url), proxy_for(url)
        peer = urlsplit(proxy.url) if proxy else server
        kind = HTTPSConnection if server.scheme == "https" else HTTPConnection
        self.connection = kind(peer.hostname or "", port(peer))
        self._prefix = server.path
        self._headers: dict[str, str] = {}
        if proxy and server.scheme == "https":
            self.connection.set_tunnel(server.hostname or "", port(server), proxy.headers)
        elif proxy:
            self._prefix, self._headers = url, proxy.headers
        weakref.finalize(self, self.connection.close)

    def request(
        self, target: str, headers: dict[str, str], body: bytes | None, seconds: float
    ) -> "HTTPResponse":
        self.connection.timeout = seconds
        if self.connection.sock is not None:
            self.connection.sock.settimeout(seconds)
        method = "GET" if body is None else "POST"
        self.connection.request(method, self._prefix + target, body, headers | self._headers)
        return self.connection.getresponse()
