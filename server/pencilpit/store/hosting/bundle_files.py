"""Bundles on disk, each named by its SHA-256. A file never changes, so servers can share them."""

import fcntl
import os
import re
import tempfile
import threading
from contextlib import AbstractContextManager, nullcontext, suppress
from hashlib import sha256
from pathlib import Path
from time import monotonic

_DIGEST = re.compile("[0-9a-f]{64}")
_LOCK = ".lock"
_BLOCK = 4096
_QUICK_COUNT_SECONDS = 0.01
_REST_FACTOR = 10
"""A folder that is slow to add up is added up at most a tenth of the time."""


class BundleFiles:
    """Its calls block, and raise `OSError`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._taken = 0
        self._count_at = 0.0

    def prepare(self) -> None:
        """Make the folder, and try that it can be written to."""
        if not self.folder.is_dir():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _sync(self.folder.parent)
        tempfile.TemporaryFile(dir=self.folder).close()

    def hold(self, *, alone: bool = False, wait: bool = True) -> AbstractContextManager[object]:
        """Until the result is left, no file is deleted but by one who holds the folder `alone`.

        Without `wait`, it may raise `BlockingIOError`.
        """
        # NFS wants a file that is open for writing to lock it alone.
        access, kind = (os.O_RDWR, fcntl.LOCK_EX) if alone else (os.O_RDONLY, fcntl.LOCK_SH)
        try:
            lock = os.fdopen(os.open(self.folder / _LOCK, access | os.O_CREAT, 0o644), "rb")
        except FileNotFoundError:
            return nullcontext()  # With no folder, there is nothing to delete.
        try:
            fcntl.flock(lock, kind if wait else kind | fcntl.LOCK_NB)
        except BaseException:
            lock.close()
            raise
        return lock

    def delete(self, digest: str) -> int:
        """Returns the bytes that it took."""
        size = self._path(digest).stat().st_size if self.has(digest) else 0
        self._path(digest).unlink(missing_ok=True)
        return size

    def put(self, data: bytes) -> None:
        """It is whole and on disk when this returns. A damaged copy is replaced."""
        digest = sha256(data).hexdigest()
        if self.get(digest) is None:
            self.prepare()
            descriptor, draft = tempfile.mkstemp(".partial", dir=self.folder)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(descriptor)
                Path(draft).replace(self._path(digest))
            finally:
                Path(draft).unlink(missing_ok=True)
        _sync(self.folder)

    def put_within(self, data: bytes, most_bytes: int) -> bool:
        """As `put`, unless it is new and the folder would then hold more than that."""
        with self._lock:
            if not self.has(sha256(data).hexdigest()):
                self._count()
                if self._taken + _in_blocks(len(data)) > most_bytes:
                    return False
                self._taken += _in_blocks(len(data))
            self.put(data)
        return True

    def _count(self) -> None:
        """Other servers write there too."""
        if (began := monotonic()) < self._count_at:
            return
        self.prepare()
        taken = 0
        with os.scandir(self.folder) as files:
            for file in files:
                with suppress(FileNotFoundError):  # A draft has been given its name.
                    taken += _in_blocks(file.stat().st_size)
        self._taken, seconds = taken, monotonic() - began
        if seconds > _QUICK_COUNT_SECONDS:
            self._count_at = began + seconds * _REST_FACTOR

    def has(self, digest: str) -> bool:
        return os.path.isfile(self._path(digest))  # noqa: PTH113 - Path's own may raise

    def get(self, digest: str) -> bytes | None:
        """None if it is missing or damaged."""
        if not (_DIGEST.fullmatch(digest) and self.has(digest)):
            return None
        data = self._path(digest).read_bytes()
        return data if sha256(data).hexdigest() == digest else None

    def _path(self, digest: str) -> Path:
        return self.folder / f"{digest}.zip"


def _in_blocks(size: int) -> int:
    return size + -size % _BLOCK


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
