"""The server's port, which its workers share."""

import errno
import socket
import sys

from pencilpit.runtime.errors import CannotServe

_KERNEL_SPREADS = sys.platform == "linux"
"""Whether connections are dealt out evenly to sockets that listen on one port."""


def claim(host: str, port: int, workers: int) -> socket.socket:
    """Take the port, or say why it cannot be had."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        claimed = socket.create_server(address[:2], family=family)
        return _reservation(claimed) if workers > 1 and _KERNEL_SPREADS else claimed
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = f"Port {port} is in use; stop what is on it, or pass another --port"
        else:
            message = f"Cannot listen on {host} port {port}: {error}"
        raise CannotServe(message) from None


def share(claimed: socket.socket) -> socket.socket:
    """A worker's listener. If it is the worker's own, a dead worker is dealt no connections."""
    if not _KERNEL_SPREADS:
        return claimed
    return socket.create_server(claimed.getsockname()[:2], family=claimed.family, reuse_port=True)


def url_of(claimed: socket.socket) -> str:
    host, port = claimed.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _reservation(listener: socket.socket) -> socket.socket:
    """A socket that holds the listener's port without listening, and lets workers bind it too."""
    with listener:
        address, held = listener.getsockname(), socket.socket(listener.family)
    if held.family == socket.AF_INET6:
        held.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    # On only for the bind, to pass an earlier server's closing connections but admit no later one.
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    held.bind(address)
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    return held
