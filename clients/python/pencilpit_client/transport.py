"""HTTP, with retries."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast
from urllib.parse import quote

import msgspec

from pencilpit_client.address import DEFAULT_URL as DEFAULT_URL
from pencilpit_client.address import Address
from pencilpit_client.encoding import encode
from pencilpit_client.errors import Unreachable
from pencilpit_client.failures import Attempts, unreachable
from pencilpit_client.proxies import proxy_for

if TYPE_CHECKING:
    import aiohttp

T = TypeVar("T")


def game_path(game: str, *rest: str) -> str:
    return "/v1/games/" + "/".join(quote(part, safe="") for part in (game, *rest))


_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


def decode_reply(url: str, content: bytes, reply: type[T]) -> T:
    if reply is bytes:
        return cast(T, content)
    try:
        return cast(T, _decoder(reply).decode(content))
    except ValueError as error:
        raise Unreachable(f"{url} does not answer as a pencilpit server does: {error}") from None


class Transport:
    def __init__(self, url: str, token: str | None, patience: float) -> None:
        self.address = Address(url)
        self.url = self.address.given
        self.token = token
        self.patience = patience
        self._proxy_for = cache(proxy_for)
        self._session: aiohttp.ClientSession | None = None

    @property
    def reached(self) -> bool:
        return self.address.reached

    @reached.setter
    def reached(self, value: bool) -> None:
        self.address.reached = value

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None

    async def call(
        self,
        method: str,
        path: str,
        reply: type[T],
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        *,
        once: bool = False,
        patience: float | None = None,
    ) -> T:
        """Make a request. `once` marks a create, whose repeats must share a key."""
        headers = {"Idempotency-Key": uuid.uuid4().hex} if once else {}
        data = None if body is None else encode(body)
        content = await self._send(method, path, query, data, headers, patience, _whole)
        return decode_reply(self.url, content, reply)

    async def lines(self, path: str, query: Mapping[str, Any]) -> AsyncIterator[bytes]:
        """Stream a reply. Once it has begun it is not retried, since its start is handed on."""
        import aiohttp

        try:
            async with await self._send("GET", path, query, None, {}, None, _unread) as response:
                rest = b""
                async for chunk in response.content.iter_any():
                    *whole, rest = (rest + chunk).split(b"\n")
                    for line in whole:
                        yield line
        except (aiohttp.ClientError, OSError) as error:
            raise unreachable(self.url, error) from None

    async def _send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None,
        data: bytes | None,
        headers: Mapping[str, str],
        patience: float | None,
        take: Callable[["aiohttp.ClientResponse"], Awaitable[T]],
    ) -> T:
        """Repeat a request until it succeeds, and `take` has what it wants of the reply."""
        import aiohttp  # Late, since a bot's own process seldom needs it and it is slow to load.

        params = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in (query or {}).items()
            if value is not None
        }
        patience = self.patience if patience is None else patience
        attempts = Attempts(self.address, path, patience, method == "GET" and self.token is None)
        while True:
            try:
                response = await self._attempt(attempts, method, path, params, data, headers)
                if response.status < 300:
                    taken = await take(response)
                    attempts.succeeded()
                    return taken
                pause = attempts.refused(response.status, response.headers, await response.read())
            except aiohttp.ClientHttpProxyError as error:
                pause = attempts.refused(error.status, {}, b"")
            except aiohttp.ClientConnectorError as error:
                pause = attempts.not_connected(error)
            except (aiohttp.ClientError, OSError) as error:
                pause = attempts.lost(error)
            await asyncio.sleep(pause)

    async def _attempt(
        self,
        attempts: Attempts,
        method: str,
        path: str,
        params: Mapping[str, str],
        data: bytes | None,
        headers: Mapping[str, str],
    ) -> "aiohttp.ClientResponse":
        import aiohttp

        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
            )
        url, margin = attempts.url, attempts.reply_seconds
        sent = {"Content-Type": "application/json", **headers}
        sent |= self.address.headers(url, self.token)
        if (proxy := self._proxy_for(url)) and url.startswith("http:"):
            sent |= proxy.headers  # aiohttp sends `proxy_headers` only to open a tunnel.
        return await self._session.request(
            method,
            url + path,
            params=params,
            data=data,
            headers=sent,
            timeout=aiohttp.ClientTimeout(
                sock_connect=margin, sock_read=margin + float(params.get("wait", 0))
            ),
            # aiohttp would turn a POST into a GET, and drop the token on the way to https.
            allow_redirects=False,
            proxy=proxy.url if proxy else None,
            proxy_headers=proxy.headers if proxy else None,
        )


def _whole(response: "aiohttp.ClientResponse") -> Awaitable[bytes]:
    return response.read()


async def _unread(response: "aiohttp.ClientResponse") -> "aiohttp.ClientResponse":
    return response
