"""Listening on a sandbox's own loopback from outside, so that no relay has to run inside it."""

import ctypes
import fcntl
import os
import socket
import threading
from contextlib import suppress

PORT = 8000
URL = f"http://127.0.0.1:{PORT}"

_CLONE_NEWUSER, _CLONE_NEWNET = 0x10000000, 0x40000000
_NS_GET_USERNS = 0xB701
_IP_FREEBIND = 15

_libc = ctypes.CDLL(None, use_errno=True)


def listen_inside(pid: int) -> socket.socket:
    """A socket belongs for good to the network that it was made in. Raises `OSError`."""
    network = os.open(f"/proc/{pid}/ns/net", os.O_RDONLY)
    try:
        listener = (os.geteuid() == 0 and _made_by_a_thread(network)) or _made_by_a_fork(network)
    finally:
        os.close(network)
    listener.setsockopt(socket.SOL_IP, _IP_FREEBIND, 1)  # Its loopback may not be up yet.
    listener.bind(("127.0.0.1", PORT))
    listener.listen()
    listener.setblocking(False)
    return listener


def _made_by_a_thread(network: int) -> socket.socket | None:
    """The quicker way, which needs CAP_SYS_ADMIN."""
    made = []

    def make() -> None:
        with suppress(OSError):
            _enter(network, _CLONE_NEWNET)
            made.append(socket.socket())

    thread = threading.Thread(target=make)
    thread.start()
    thread.join()
    return made[0] if made else None


def _made_by_a_fork(network: int) -> socket.socket:
    """Others must first enter the sandbox's user namespace, which no threaded process can."""
    own, theirs = socket.socketpair()
    with own:
        with theirs:
            if (pid := os.fork()) == 0:
                try:
                    _enter(fcntl.ioctl(network, _NS_GET_USERNS), _CLONE_NEWUSER)
                    _enter(network, _CLONE_NEWNET)
                    made = socket.socket()
                    socket.send_fds(theirs, [b"."], [made.fileno()])
                except OSError as error:
                    theirs.send(str(error).encode())
                finally:
                    os._exit(0)
        said, fds, _, _ = socket.recv_fds(own, 1024, 1)
    os.waitpid(pid, 0)
    if not fds:
        raise OSError(f"its network cannot be entered: {said.decode()}")
    os.set_inheritable(fds[0], False)
    return socket.socket(fileno=fds[0])


def _enter(namespace: int, kind: int) -> None:
    if _libc.setns(namespace, kind):
        raise OSError(number := ctypes.get_errno(), os.strerror(number))
