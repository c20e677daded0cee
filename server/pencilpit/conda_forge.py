"""Fetches a program that is not installed from conda-forge, into the user's cache folder."""

import fcntl
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

logger = logging.getLogger(__name__)

_FETCH_SECONDS = 600


class FetchFailed(Exception):
    """Its text is the cause."""


def fetch(spec: str, folder: str, title: str, megabytes: int) -> Path:
    """The prefix in which the package is installed. Only the first call downloads anything."""
    home = user_cache_path("pencilpit") / folder
    if (complete := home / "complete").exists():
        return home
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with home.with_name(f"{folder}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                message = "Fetching %s from conda-forge into %s (once, about %d MB)"
                logger.info(message, title, home, megabytes)
                shutil.rmtree(home, ignore_errors=True)
                _fetch_in_a_child(spec, home)
                complete.touch()
    except OSError as error:
        raise FetchFailed(error) from None
    return home


def _fetch_in_a_child(spec: str, home: Path) -> None:
    command = [sys.executable, "-P", "-m", __name__, spec, str(home)]
    try:
        child = subprocess.run(command, capture_output=True, text=True, timeout=_FETCH_SECONDS)
    except subprocess.TimeoutExpired:
        raise FetchFailed("it took too long") from None
    if child.returncode:
        raise FetchFailed(child.stdout.strip() or f"exit status {child.returncode}")


async def _install(spec: str, home: str) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, home, show_progress=False)


if __name__ == "__main__":
    import asyncio

    # py-rattler can crash the interpreter as it exits, so this child ends abruptly.
    try:
        asyncio.run(_install(*sys.argv[1:]))
    except Exception as error:
        print(" ".join(str(error).split()), flush=True)
        os._exit(1)
    os._exit(0)
