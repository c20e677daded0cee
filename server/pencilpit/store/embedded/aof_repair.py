"""Mending the end of Redis's append-only file after a crash in the middle of a write.

Redis would do some of this itself, but it refuses a file that ends in garbage, and it takes a
damaged length in the middle for the end and drops every write after it.
"""

import logging
import mmap
import os
import re
from pathlib import Path

from pencilpit.store.errors import CannotOpen

logger = logging.getLogger(__name__)

_LAST_FILE = re.compile(rb"^file (\S+) seq \d+ type i\b", re.MULTILINE)
_COMMAND = re.compile(rb"\*([1-9]\d{0,8})\r\n\$\d{1,2}\r\n([A-Za-z]+)\r\n")
_ARGUMENT = re.compile(rb"\$(\d{1,10})\r\n")


def ends_cleanly(folder: Path) -> bool:
    """A quick look, for what Redis can overlook: a last command whose end is zeros."""
    if (path := _journal(folder)) is None:
        return True
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() == b"\n"


def mend(folder: Path) -> bool:
    """Cut off a torn last write, which was never acknowledged. True if there was one."""
    if (path := _journal(folder)) is None:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        whole, broken = _read(data)
        if _COMMAND.search(data, broken + 1):
            raise CannotOpen(
                f"{path} is damaged near byte {broken}, and there are writes after that, so "
                "nothing was changed. Restore a backup, or give up those writes by cutting a "
                f"copy of the folder's file to {whole} bytes."
            )
        torn = data[whole:]
    if not torn:
        return False
    kept = folder / "torn-write"
    kept.write_bytes(torn)
    os.truncate(path, whole)
    logger.warning("Moved an unfinished write of %d bytes from %s to %s", len(torn), path, kept)
    return True


def _journal(folder: Path) -> Path | None:
    """The file that Redis was appending to, if it holds anything."""
    home = folder / "appendonlydir"
    try:
        names = _LAST_FILE.findall((home / "appendonly.aof.manifest").read_bytes())
        path = home / os.fsdecode(names[-1])
        return path if path.stat().st_size else None
    except (FileNotFoundError, IndexError):
        return None


def _read(data: mmap.mmap) -> tuple[int, int]:
    """Where the last whole write ends, and where the last whole command does."""
    whole = end = 0
    in_transaction = False
    while command := _COMMAND.match(data, end):
        at = command.end()
        for _ in range(int(command[1]) - 1):
            if not (argument := _ARGUMENT.match(data, at)):
                return whole, end
            at = argument.end() + int(argument[1]) + 2
            if data[at - 2 : at] != b"\r\n":
                return whole, end
        end = at
        name = command[2].upper()
        in_transaction = name == b"MULTI" or (in_transaction and name != b"EXEC")
        if not in_transaction:
            whole = end
    return whole, end
