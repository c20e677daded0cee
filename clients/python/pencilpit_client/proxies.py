"""Which forward proxy the environment names for a URL."""

import os
import re
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from pencilpit_client.address import basic_credentials, origin, port, split
from pencilpit_client.errors import Unreachable


class Proxy(NamedTuple):
    url: str
    """It holds no password, so it may be shown."""
    headers: dict[str, str]
    variable: str


def proxy_for(url: str) -> Proxy | None:
    """Never one for this machine's loopback, which a proxy would take for its own."""
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".")
    if _is_loopback(host):
        return None
    name, value = _variable(f"{parts.scheme}_proxy", "all_proxy")
    exempt = _variable("no_proxy")[1].lower().replace(",", " ").split()
    if not value or any(_covers(each, host, port(parts)) for each in exempt):
        return None
    if (proxy := split(value)) is None or proxy.scheme != "http":
        raise Unreachable(
            f"{name} must be an HTTP proxy's address, such as http://proxy:3128; mend it, or add "
            f"{host} to NO_PROXY"
        )
    credentials = basic_credentials(proxy)
    return Proxy(origin(proxy), {"Proxy-Authorization": credentials} if credentials else {}, name)


def _variable(*names: str) -> tuple[str, str]:
    """The name and value of the first that is set, in lower case or else in upper."""
    for name in (spelt for each in names for spelt in (each, each.upper())):
        if value := os.environ.get(name, "").strip():
            return name, value
    return "", ""


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _covers(entry: str, host: str, number: int) -> bool:
    """An entry of NO_PROXY is `*`, a network, or an address or a domain with perhaps a port."""
    if with_port := re.fullmatch(r"(\[.*\]|[^:]*):([0-9]+)", entry):
        return int(with_port[2]) == number and _covers(with_port[1], host, number)
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry.strip("[]"), strict=False)
    return entry == "*" or f".{host}".endswith(f".{entry.lstrip('*').strip('.')}")
