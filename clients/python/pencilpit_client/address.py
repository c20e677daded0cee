"""A server's address, and where its redirects may take a request and its token."""

import base64
import re
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

from pencilpit_client.errors import Unreachable

DEFAULT_URL = "http://127.0.0.1:8000"

_PORTS = {"http": 80, "https": 443}
_PERMANENT = (301, 308)


def split(url: str) -> SplitResult | None:
    """Of an http or https URL, whose scheme may be left out. None if it is no such thing."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        host = (parts.hostname or "").encode("idna")
        usable = parts.scheme in _PORTS and len(host.split()) == 1 and parts.port != 0
    except ValueError:
        return None
    return parts if usable else None


def origin(parts: SplitResult) -> str:
    """Without any user and password."""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def port(parts: SplitResult) -> int:
    return parts.port or _PORTS[parts.scheme]


def basic_credentials(parts: SplitResult) -> str | None:
    if not (parts.username or parts.password):
        return None
    pair = unquote(f"{parts.username}:{parts.password or ''}")
    return f"Basic {base64.b64encode(pair.encode()).decode()}"


class Address:
    def __init__(self, url: str) -> None:
        """Accepts it as people paste it: with no scheme, or ending in `/v1/`."""
        if (parts := split(url.strip())) is None:
            shown = re.sub(".*@", "...@", url.strip())
            raise Unreachable(f"{shown!r} is not a server's address; give one like {DEFAULT_URL}")
        self.given = origin(parts) + parts.path.rstrip("/").removesuffix("/v1")
        """It holds no password, so it may be shown."""
        self.current = self.given
        """Where the server has said that it now is."""
        self.credentials = basic_credentials(parts)
        self.reached = False
        """Until a server has answered once, finding none is a mistake and not an outage."""

    def headers(self, url: str, token: str | None) -> dict[str, str]:
        """Those that say who is asking, for a request to `url`."""
        if self.credentials and token is not None:
            raise self.credentials_clash()
        proof = self.credentials if token is None else f"Bearer {token}"
        return {"Authorization": proof} if proof and self._trusts(url) else {}

    def credentials_clash(self) -> Unreachable:
        return Unreachable(
            f"Take the user and password out of the URL of {self.given}: they would travel in the "
            "Authorization header, which pencilpit needs for players' tokens"
        )

    def follow(self, url: str, status: int, new: str, is_public: bool) -> str:
        """Take a redirect from `url` to `new`. Only a public request may leave the server."""
        if not self._trusts(new):
            if is_public:
                return new
            raise Unreachable(
                f"{url} redirects to {new}, and a token does not follow to another server or out "
                "of https; if you trust that address, give it as the URL"
            )
        # Even a temporary move to https is kept, so that no more tokens travel in the clear.
        if url == self.current and (status in _PERMANENT or _is_secured(url, new)):
            self.current = new
        return new

    def _trusts(self, url: str) -> bool:
        """Whether it is the same server: at the same origin, or over https on the same host."""
        if url == self.current:
            return True
        here, there = urlsplit(self.current), urlsplit(url)
        same_service = (here.scheme, port(here)) == (there.scheme, port(there))
        return here.hostname == there.hostname and (same_service or _is_secured(self.current, url))


def redirected_url(url: str, path: str, location: str) -> str | None:
    """The server's address that a Location implies. None if it is not the same path there."""
    try:
        parts = split(urljoin(url + path, location))
    except ValueError:
        return None
    if parts is None:
        return None
    prefix = parts.path.rsplit("/", path.count("/"))[0]
    return origin(parts) + prefix if unquote(parts.path[len(prefix) :]) == unquote(path) else None


def _is_secured(url: str, new: str) -> bool:
    return url.startswith("http:") and new.startswith("https:")
