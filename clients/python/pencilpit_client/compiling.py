"""Compiles a trusted bot on this machine, once for each state of its files."""

import hashlib
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from pencilpit_client.errors import BotError
from pencilpit_client.languages import language_of
from pencilpit_client.recipes import PROGRAM, TOOLS, make_recipe

_KEPT_SECONDS = 30 * 24 * 3600
_LONGEST_REPORT = 1 << 14


def program_path(entry: str, files: Mapping[str, bytes]) -> Path:
    """Where the program is, or will be."""
    digest = hashlib.sha256(entry.encode(errors="replace"))
    for name, data in sorted(files.items()):
        digest.update(b"\0%b\0%d\0%b" % (name.encode(errors="replace"), len(data), data))
    return user_cache_path("pencilpit") / "programs" / digest.hexdigest()[:32]


def compile_program(entry: str, files: Mapping[str, bytes]) -> None:
    """Raises `BotError`, in the compiler's own words."""
    program = program_path(entry, files)
    try:
        if program.exists():
            program.touch()
            return
        for tool in TOOLS[str(language_of(entry))]:
            if shutil.which(tool) is None:
                raise BotError(f"{entry} needs {tool}, which is not installed")
        program.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=program.parent) as out:
            recipe = make_recipe(entry, files, out)
            write_files(Path(out, "source"), recipe.files)
            for command in recipe.commands:
                _run(command, Path(out, "source"), entry)
            Path(out, PROGRAM).replace(program)
    except OSError as error:
        raise BotError(f"Cannot compile {entry}: {error}") from None
    for each in program.parent.iterdir():
        with suppress(OSError):
            if each.stat().st_mtime < time.time() - _KEPT_SECONDS:
                each.unlink()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _run(command: list[str], folder: Path, entry: str) -> None:
    done = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        words = done.stdout[:_LONGEST_REPORT].decode(errors="replace").rstrip()
        raise BotError(f"{entry} does not compile:\n{words}")
