"""A bot's version, under which its rating is kept: a hash of its code and its arguments."""

import codecs
import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from pencilpit_client.errors import BotError
from pencilpit_client.imports import imported_by, python_module
from pencilpit_client.languages import language_of
from pencilpit_client.python_file import read_text
from pencilpit_client.source import Source

_DIGITS = 8
_LAUNCHER = re.compile(
    r"(python|pypy|node|deno|bun|npx|npm|tsx|ts-node|ruby|perl|php|lua|luajit|(ba|da|k|z)?sh|java"
    r"|dotnet|mono|go|cargo|uvx?|env|nice|timeout|julia|rscript|racket|wine|docker)[\d.]*(\.exe)?",
    re.IGNORECASE,
)
_SYSTEM = (Path("/bin"), Path("/usr/bin"))


def version_of(files: Iterable[Path], words: Iterable[str] = ()) -> str:
    """A hash that changes with the code, and not with how an editor saves it."""
    digest = hashlib.sha256()
    for file in files:
        if file.suffix.lower() == ".py":
            content = read_text(file).encode()
        else:
            content = file.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        digest.update(content.rstrip() + b"\0")
    digest.update("\0".join(words).encode(errors="replace"))
    return digest.hexdigest()[:_DIGITS]


def program_version(source: Source) -> str:
    """An interpreter is no part of the bot, but an executable of its own and the arguments are."""
    if source.inputs:
        code = [file for file in source.inputs if language_of(file.name)]
        return version_of([*code, *imported_by(code)], [source.protocol] * bool(source.protocol))
    executable, *arguments = source.command
    files = [Path(word) for word in arguments if os.path.isfile(word)]  # noqa: PTH113
    words = [word for word in arguments if Path(word) not in files]
    words += [source.protocol] if source.protocol else []
    path = Path(shutil.which(executable) or executable)
    is_launcher = _LAUNCHER.fullmatch(path.name) or path.parent in _SYSTEM
    if path.is_file() and not (is_launcher and arguments):
        files.insert(0, path)
    files += [file for file in _modules(source.command) if os.path.isfile(file)]  # noqa: PTH113
    try:
        return version_of([*files, *imported_by(files)], words)
    except OSError as error:
        raise BotError(f"Cannot read {error.filename}: {error.strerror}") from None


def _modules(command: tuple[str, ...]) -> Iterator[Path]:
    """The code of `python -m NAME` and of `java NAME`, where it lies in the caller's folder."""
    folders = ["."]
    for before, word in pairwise(command):
        if before in ("-cp", "-classpath", "--class-path"):
            folders = word.split(os.pathsep)
        elif re.fullmatch(r"\w+(\.\w+)*", word):
            path = word.replace(".", "/")
            if before == "-m":
                yield from (*python_module(word, Path()), Path(path, "__main__.py"))
            for folder in folders:
                if os.path.isfile(main := Path(folder, f"{path}.class")):  # noqa: PTH113
                    yield from sorted(main.parent.glob("*.class"))
