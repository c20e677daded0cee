"""A folder that is one process's own. If that process is killed, the next one removes it."""

import fcntl
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_PREFIX = "pencilpit-sandbox-"


class HeldFolder:
    """Raises `OSError`."""

    def __init__(self, parent: Path, remove: Callable[[Path], object]) -> None:
        self._remove = remove
        for left in parent.glob(f"{_PREFIX}*"):
            with suppress(OSError):
                if left.lstat().st_uid == os.geteuid():
                    self._release(left, _lock(left))
        while True:
            self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
            # Until it is locked, another process may take it for one that was left behind.
            with suppress(BlockingIOError, FileNotFoundError):
                self._lock = _lock(self.path)
                return

    def close(self) -> None:
        with suppress(OSError):
            self._release(self.path, self._lock)

    def _release(self, path: Path, lock: int) -> None:
        try:
            self._remove(path)
        finally:
            os.close(lock)


def _lock(folder: Path) -> int:
    lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        folder.stat()
    except OSError:
        os.close(lock)
        raise
    return lock
