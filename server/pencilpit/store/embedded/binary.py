"""Finding a Redis or Valkey program for the embedded server, or fetching one."""

import asyncio
import fcntl
import logging
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from msgspec import Struct
from platformdirs import user_cache_path

from pencilpit.store.errors import CannotOpen

logger = logging.getLogger(__name__)

_FETCHED_RELEASE = "8"
_FETCH_SECONDS = 600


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
    home = user_cache_path("pencilpit") / f"redis-{_FETCHED_RELEASE}"
    program, complete = home / "bin" / "redis-server", home / "complete"
    if complete.exists():
        return program
    home.parent.mkdir(parents=True, exist_ok=True)
    with home.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            logger.info("Fetching Redis from conda-forge into %s (once, about 25 MB)", home)
            shutil.rmtree(home, ignore_errors=True)
            _fetch_in_a_child(home)
            complete.touch()
    return program


def _fetch_in_a_child(home: Path) -> None:
    command = [sys.executable, "-m", __name__, str(home)]
    try:
        child = subprocess.run(command, capture_output=True, text=True, timeout=_FETCH_SECONDS)
        if child.returncode == 0:
            return
        cause = child.stdout.strip() or f"exit status {child.returncode}"
    except subprocess.TimeoutExpired:
        cause = "it took too long"
    raise CannotOpen(
        f"Could not fetch Redis from conda-forge ({cause}). Install redis-server or "
        "valkey-server 7 or newer, or pass --redis-url."
    )


async def _fetch(home: str) -> None:
    from rattler import VirtualPackage, install, solve

    specs = [f"redis-server {_FETCHED_RELEASE}.*"]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, home, show_progress=False)


if __name__ == "__main__":
    # py-rattler can crash the interpreter as it exits, so this child ends abruptly.
    try:
        asyncio.run(_fetch(sys.argv[1]))
    except Exception as error:
        print(" ".join(str(error).split()), flush=True)
        os._exit(1)
    os._exit(0)
