"""Where a request came from."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from pencilpit.service.settings import Network


class Proxies:
    """The peers whose X-Forwarded-For is believed."""

    def __init__(self, networks: Sequence[Network]) -> None:
        self._networks = networks
        self.include = lru_cache(maxsize=4096)(self._include)

    def client(self, proxy: str, headers: Iterable[tuple[bytes, bytes]]) -> str:
        """The last hop that is not a trusted proxy. Whatever precedes it, the client wrote."""
        hops = b",".join([value for name, value in headers if name == b"x-forwarded-for"])
        nearest = proxy
        for hop in reversed(hops.decode("latin-1").split(",")):
            if (address := _plain(hop)) is None:
                break
            nearest = address
            if not self.include(nearest):
                break
        return nearest

    def _include(self, text: str) -> bool:
        address = _parse(text)
        return address is not None and any(address in each for each in self._networks)


@lru_cache(maxsize=4096)
def origin(text: str) -> str:
    """What limits are counted by. One subscriber has a whole /64 of IPv6 addresses."""
    if isinstance(address := _parse(text), IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return text


@lru_cache(maxsize=256)
def _plain(hop: str) -> str | None:
    address = _parse(hop.strip())
    return None if address is None else str(address)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    # Some proxies add the port: 192.0.2.1:443, or [2001:db8::1]:443.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
