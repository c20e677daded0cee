"""Which cores a process gives to its bots."""

import fcntl
import os
import socket
from contextlib import suppress
from pathlib import Path

from pencilpit.hosting.limits import NoSandbox

_CHANCE = int.from_bytes(os.urandom(2))
"""Where no core is free, or claims cannot be seen, processes should still not all take one."""
_claimed: set[int] = set()
"""Until this process ends."""


def claim_cores(count: int | None = None, folder: Path | None = None) -> list[int]:
    """Distinct ones, all by default. Those that no other process has claimed come first.

    Containers see each other's claims only if they are made in a `folder` that they share.
    """
    allowed = sorted(os.sched_getaffinity(0))
    start = (_CHANCE + os.getpid()) % len(allowed)
    allowed, count = allowed[start:] + allowed[:start], count or len(allowed)
    for core in allowed:
        if len(_claimed) < count and core not in _claimed:
            with suppress(OSError):
                if folder is None:
                    _claim_by_name(core)
                else:
                    _claim_by_file(core, folder)
                _claimed.add(core)
    return sorted(allowed, key=lambda core: core not in _claimed)[:count]


def _claim_by_name(core: int) -> None:
    with socket.socket(socket.AF_UNIX) as claim:
        claim.bind(f"\0pencilpit-core-{core}")
        claim.detach()


def _claim_by_file(core: int, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        claim = (folder / f"core-{core}").open("a")
    except OSError as error:
        raise NoSandbox(f"Cannot claim a core in {folder}: {error.strerror}") from None
    with claim:
        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.dup(claim.fileno())  # The lock lasts while any copy is open.
