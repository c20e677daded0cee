"""Commands to print for a user to paste. They work whether or not this environment is active."""

import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path


def install(folder: str) -> str:
    """A game must go where pencilpit is, which is often not where the shell's `pip` is."""
    python = _spelt(Path(sys.executable))
    if find_spec("pip") is None:
        return f"uv pip install --python {shlex.quote(sys.executable)} -e {folder}"
    return f"{python} -m pip install -e {folder}"


def pencilpit() -> str:
    python = Path(sys.executable)
    script = python.with_name("pencilpit")
    return _spelt(script) if script.exists() else f"{_spelt(python)} -m pencilpit"


def _spelt(program: Path) -> str:
    """The shortest way to run a program from this shell."""
    if shutil.which(program.name) == str(program):
        return program.name
    if program.is_relative_to(here := Path.cwd()):
        return shlex.quote(f"./{program.relative_to(here)}")
    return shlex.quote(str(program))
