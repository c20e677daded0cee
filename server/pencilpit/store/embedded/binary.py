"""Finding a Redis or Valkey program for the embedded server, or fetching one."""

import re
import shutil
import subprocess
from pathlib import Path

from msgspec import Struct

from pencilpit.conda_forge import FetchFailed, fetch
from pencilpit.store.errors import CannotOpen

_FETCHED_RELEASE = "8"


class Engine(Struct, frozen=True):
    name: str
    """`redis` or `valkey`."""
    version: tuple[int, int]

    def reads(self, written_by: "Engine | None") -> bool:
        """The two engines refuse each other's files, and each refuses its own newer ones."""
        if written_by is None:
            return self.version >= (7, 0)
        return self.name == written_by.name and self.version >= written_by.version

    def __str__(self) -> str:
        return f"{self.name}-server {self.version[0]}.{self.version[1]}"


def find_program(written_by: Engine | None = None) -> tuple[Path, Engine]:
    """A program that can open what `written_by` wrote: from PATH, or else from conda-forge."""
    for name in ("redis-server", "valkey-server"):
        if (path := shutil.which(name)) and (engine := _engine(path)) and engine.reads(written_by):
            return Path(path), engine
    if written_by is None or written_by.name == "redis":
        program = _fetched()
        if (engine := _engine(program)) and engine.reads(written_by):
            return program, engine
    raise CannotOpen(f"This data folder needs {written_by or 'redis-server 7'} or newer on PATH")


def _engine(program: Path | str) -> Engine | None:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    except OSError:
        return None
    if not (version := re.search(r" v=(\d+)\.(\d+)", said)):
        return None
    name = "redis" if said.startswith("Redis") else "valkey"
    return Engine(name, (int(version[1]), int(version[2])))


def _fetched() -> Path:
    try:
        home = fetch(f"redis-server {_FETCHED_RELEASE}.*", f"redis-{_FETCHED_RELEASE}", "Redis", 25)
    except FetchFailed as cause:
        raise CannotOpen(
            f"Could not fetch Redis from conda-forge ({cause}). Install redis-server or "
            "valkey-server 7 or newer, or pass --redis-url."
        ) from None
    return home / "bin" / "redis-server"
