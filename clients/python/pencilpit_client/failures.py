"""Why a request failed, and when to repeat it. Every request of the API is safe to repeat."""

import logging
import random
import ssl
import time
from typing import Protocol

import msgspec

from pencilpit_client.address import Address, redirected_url
from pencilpit_client.errors import ApiError, Unreachable
from pencilpit_client.proxies import proxy_for
from pencilpit_client.shapes import Problem

REPLY_SECONDS = 8.0
"""How long past its `wait` a reply may take before it counts as lost. Doubles on each loss."""

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_MOST_REDIRECTS = 10
_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 1.0
"""Well inside the time that a restarted server gives bots to come back."""

log = logging.getLogger("pencilpit_client")
_away: set[str] = set()
"""The servers that the log last gave as failing, so that an outage is told once."""


class Headers(Protocol):
    def get(self, name: str, /) -> str | None: ...


class Attempts:
    """Those of one request. Each failure gives the pause before the next, or else is raised."""

    def __init__(self, address: Address, path: str, patience: float, is_public: bool) -> None:
        """A public request only reads, and has no token."""
        self.url = address.current
        """The server's address for the next attempt."""
        self.reply_seconds = REPLY_SECONDS
        self._address = address
        self._path = path
        self._patience = patience
        self._is_public = is_public
        self._redirects = 0
        self._pause = _FIRST_PAUSE
        self._since: float | None = None

    def refused(self, status: int, headers: Headers, content: bytes) -> float:
        if status in _REDIRECTS and (location := headers.get("Location")):
            return self._redirected(status, location)
        if status == 407 and (proxy := proxy_for(self.url)):
            raise Unreachable(
                f"The proxy {proxy.url} wants a user and a password that it knows; put them in "
                f"{proxy.variable}, as in http://USER:PASSWORD@HOST:PORT"
            )
        self._address.reached = True
        failure, asked = _refusal(self.url, status, content), headers.get("Retry-After") or ""
        seconds = float(asked) if asked.isdecimal() else 0
        if isinstance(failure, Unreachable):
            # A proxy's own page. Whatever it asks, the clocks may be running.
            if status >= 500 or status in (408, 429):
                return self._failed(failure, min(seconds, _LONGEST_PAUSE))
        elif status == 429 or status > 500:
            return self._failed(failure, seconds)
        elif status == 401 and self._address.credentials:
            raise self._address.credentials_clash()
        raise failure

    def lost(self, error: Exception) -> float:
        if isinstance(error, TimeoutError):
            self.reply_seconds = min(2 * self.reply_seconds, 8 * REPLY_SECONDS)
        return self._failed(unreachable(self.url, error), 0)

    def not_connected(self, error: Exception) -> float:
        if not self._address.reached:
            raise unreachable(self.url, error) from None
        return self.lost(error)

    def succeeded(self) -> None:
        self._address.reached = True
        if self._since is not None and self._address.given in _away:
            _away.discard(self._address.given)
            log.info("The server is back")

    def _redirected(self, status: int, location: str) -> float:
        """Whatever the status, the method and the body stay as they are."""
        self._redirects += 1
        new = redirected_url(self.url, self._path, location)
        if new is not None and self._redirects <= _MOST_REDIRECTS:
            self.url = self._address.follow(self.url, status, new, self._is_public)
            return 0
        where = "in a circle" if new else f"to {location.partition('?')[0]}, which is not its API"
        failure = Unreachable(f"{self.url} redirects {where}")
        if not self._address.reached:
            raise failure
        return self._failed(failure, 0)  # To a maintenance page, perhaps.

    def _failed(self, failure: Exception, asked: float) -> float:
        # Not the module's own generator, which belongs to the bot and may be seeded.
        wait = max(asked, self._pause * random.SystemRandom().uniform(0.5, 1))
        now, server = time.monotonic(), self._address.given
        if now + wait - (self._since or now) > self._patience:
            _away.discard(server)
            raise failure from None
        if self._since is None:
            if server not in _away:
                _away.add(server)
                log.info("Trying again: %s", failure)
            self._since = now
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        self.url, self._redirects = self._address.current, 0
        return wait


def _refusal(url: str, status: int, content: bytes) -> ApiError | Unreachable:
    try:
        problem = msgspec.json.decode(content, type=Problem)
    except ValueError:
        return Unreachable(f"{_way(url)} answered {status}, and not as a pencilpit server does")
    return ApiError(status, problem.code, problem.detail)


def unreachable(url: str, error: Exception) -> Unreachable:
    cause = getattr(error, "certificate_error", None) or getattr(error, "os_error", error)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return Unreachable(
            f"The certificate of {url} is not trusted: {cause.verify_message.rstrip('.')}. If it "
            "is from a private authority, name that one's certificate in SSL_CERT_FILE"
        )
    if isinstance(cause, ssl.SSLError) and "WRONG_VERSION_NUMBER" in str(cause):
        return Unreachable(f"{url} does not speak TLS; try http:// for https://")
    if isinstance(cause, ConnectionRefusedError):
        if proxy := proxy_for(url):
            return Unreachable(f"No proxy answers at {proxy.url}; check {proxy.variable}")
        return Unreachable(
            f"No server answers at {url}; start one with `pencilpit serve`, or check the URL"
        )
    return Unreachable(f"Cannot reach {_way(url)}: {str(cause) or type(cause).__name__}")


def _way(url: str) -> str:
    proxy = proxy_for(url)
    return f"{url} (through {proxy.url}, from {proxy.variable})" if proxy else url
