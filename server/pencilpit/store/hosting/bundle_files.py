"""Bundles on disk, each named by its SHA-256. A file never changes, so servers can share them."""

import os
import re
import tempfile
from hashlib import sha256
from pathlib import Path

_DIGEST = re.compile("[0-9a-f]{64}")


class BundleFiles:
    """Its calls block, and raise `OSError`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def prepare(self) -> None:
        """Make the folder, and try that it can be written to."""
        if not self.folder.is_dir():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _sync(self.folder.parent)
        tempfile.TemporaryFile(dir=self.folder).close()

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


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
