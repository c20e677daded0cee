"""How much memory a sandbox holds, for where no cgroup counts it. An rlimit binds one process."""

import os
import re
from contextlib import suppress
from pathlib import Path

from pencilpit.hosting.mounts import HOME

_BYTES_A_FILE = 1024
"""What the kernel keeps for even an empty one."""


def holds_more_than(pid: int, most: int) -> bool:
    """`pid` is its first process, as it is known outside."""
    with suppress(OSError):
        root = Path(f"/proc/{pid}/root")
        if root.samefile("/"):
            return False  # It is still being set up, and this would be the machine's own /proc.
        for folder in (HOME, "/dev/shm"):
            disk = os.statvfs(f"{root}{folder}")
            most -= (disk.f_files - disk.f_ffree) * _BYTES_A_FILE
        processes = [each for each in (root / "proc").iterdir() if each.name.isdecimal()]
        resident = {each: _bytes(each / "status", "Rss") or 0 for each in processes}
        if sum(resident.values()) > most:
            # Slower, but it counts once what forked processes share.
            shares = (
                (_bytes(each / "smaps_rollup", "Pss_"), rss) for each, rss in resident.items()
            )
            return sum(rss if share is None else share for share, rss in shares) > most
    return False


def _bytes(file: Path, prefix: str) -> int | None:
    try:
        sizes = re.findall(rf"(?m)^{prefix}(?:Anon|Shmem):\s+(\d+)", file.read_text("latin-1"))
    except OSError:
        return None
    return sum(map(int, sizes)) << 10 if sizes else None
