"""Which cores a process gives to its bots."""

import os
import socket
from contextlib import suppress

_claims: dict[int, socket.socket] = {}
"""Each holds a name that is the core's, until this process ends."""


def claim_cores(count: int | None = None) -> list[int]:
    """Distinct ones, all by default. Those that no other process has claimed come first."""
    allowed = sorted(os.sched_getaffinity(0))
    # Containers cannot see each other's claims, so each starts from a core of its own choosing.
    start = int.from_bytes(os.urandom(2)) % len(allowed)
    allowed, count = allowed[start:] + allowed[:start], count or len(allowed)
    for core in allowed:
        if len(_claims) < count and core not in _claims:
            claim = socket.socket(socket.AF_UNIX)
            with suppress(OSError):
                claim.bind(f"\0pencilpit-core-{core}")
                _claims[core] = claim
            if core not in _claims:
                claim.close()
    return sorted(allowed, key=lambda core: core not in _claims)[:count]
