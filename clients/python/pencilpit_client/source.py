"""What a BOT argument names: a source file, a folder of them, or a program in any language."""

import codecs
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from pencilpit_client.errors import BotError
from pencilpit_client.imports import imported_by
from pencilpit_client.languages import (
    COMPILED,
    INTERPRETERS,
    files_in,
    find_entry,
    is_python_program,
    language_of,
    own_sources,
)
from pencilpit_client.parameters import WITH_PARAMETERS, parse
from pencilpit_client.python_file import compile_file, read_text

WITH_PROTOCOL = re.compile(r"([A-Za-z][\w-]+):\s*(.+)")


@dataclass(frozen=True)
class Source:
    given: str
    """As it was typed."""
    file: Path | None
    command: tuple[str, ...] = ()
    """Empty for a Python file that defines `play`."""
    protocol: str = ""
    """For `NAME:COMMAND`, what the program speaks in place of lines of JSON."""
    parameters: tuple[tuple[str, str], ...] = ()
    """For `FILE:NAME=VALUE,...`, each name with its value as it was typed."""
    folder: Path | None = None
    """Where that is what was given. `file` is then the one that it starts from."""
    inputs: tuple[Path, ...] = ()
    """What the command is compiled from, if it is."""

    @property
    def file_stem(self) -> str:
        if self.folder is not None:
            return self.folder.name
        return (self.file or Path(self.command[0])).stem

    @property
    def stem(self) -> str:
        """What tells it from other settings of its file."""
        return "-".join((self.file_stem, *(word for each in self.parameters for word in each)))


def find(given: str) -> Source:
    """Raises `BotError` for whatever can be found wrong without running the bot."""
    source = locate(given)
    prepare(source)
    return source


def prepare(source: Source) -> None:
    """Compile it, or check its syntax. Raises `BotError`."""
    file = source.file
    if source.inputs:
        from pencilpit_client.compiling import compile_program

        compile_program(*_read_inputs(source))
    elif (
        file
        and file.suffix.lower() == ".py"
        and source.command in ((), (sys.executable, str(file)))
    ):
        compile_file(file)


def locate(given: str) -> Source:
    """Raises `BotError` if the argument names no bot."""
    path = Path(given).expanduser()
    if (prefixed := WITH_PROTOCOL.fullmatch(given)) and not os.path.lexists(path):
        source = locate(prefixed[2])
        command = source.command or (sys.executable, str(source.file))
        return replace(
            source, given=given, command=command, protocol=prefixed[1].lower(), parameters=()
        )
    if (parts := WITH_PARAMETERS.fullmatch(given)) and not os.path.lexists(path):
        file = parts[1]
        if " " not in file or os.path.lexists(Path(file).expanduser()):
            return _with_parameters(given, locate(file), parts[2])
    try:
        if given and os.path.isdir(path):  # noqa: PTH112 - Path's own raises on a long command line
            return _from_folder(given, Path(os.path.abspath(path)))  # noqa: PTH100 - keeps a link's name
        if os.path.isfile(path):  # noqa: PTH113
            return _from_file(given, path.absolute())
    except OSError as error:
        raise BotError(f"Cannot read {given}: {error.strerror}") from None
    try:
        words = shlex.split(given, posix=os.name != "nt")
    except ValueError:
        words = []
    if not (words and shutil.which(words[0])) or (len(words) == 1 and not path.parent.name):
        # A lone word is a mistyped file far more often than a program on PATH.
        raise BotError(missing_file(given, path))
    script = Path(words[1] if len(words) > 1 else "")
    if (
        script.suffix.lower() in (".py", *INTERPRETERS)
        and not os.path.lexists(script)
        and not words[1].startswith("-")
    ):
        raise BotError(missing_file(words[1], script))
    files = [Path(word) for word in words if os.path.isfile(word)]  # noqa: PTH113
    return Source(given, files[-1] if files else None, tuple(words))


def _with_parameters(given: str, source: Source, typed: str) -> Source:
    if source.command:
        raise BotError(
            f"{source.given} is a program, which takes arguments and not parameters; give its "
            f'command in quotes, as in "python {source.given} --depth 3"'
        )
    return replace(source, given=given, parameters=parse(typed))


def _from_folder(given: str, folder: Path) -> Source:
    names = [name for name in files_in(folder) if (folder / name).is_file()]
    entry = find_entry(given, {name: read_text(folder / name) for name in own_sources(names)})
    if language_of(entry) not in COMPILED:
        return replace(_from_file(given, folder / entry), folder=folder)
    inputs = tuple(folder / name for name in names)
    return _with_program(Source(given, folder / entry, folder=folder, inputs=inputs))


def _with_program(source: Source) -> Source:
    from pencilpit_client.compiling import program_path
    from pencilpit_client.recipes import run_command

    entry, files = _read_inputs(source)
    return replace(source, command=run_command(entry, str(program_path(entry, files))))


def _read_inputs(source: Source) -> tuple[str, dict[str, bytes]]:
    """The entry, and the files, by their paths from a folder that holds them all."""
    assert source.file is not None
    root = source.folder or os.path.commonpath([each.parent for each in source.inputs])
    files = {each.relative_to(root).as_posix(): each.read_bytes() for each in source.inputs}
    return source.file.relative_to(root).as_posix(), files


def _from_file(given: str, path: Path) -> Source:
    if language_of(path.name) in COMPILED:
        path = path.resolve()
        return _with_program(Source(given, path, inputs=(path, *imported_by([path]))))
    if path.suffix.lower() == ".zip":
        raise BotError(f"{given} is a zip; unpack it, and give its folder")
    with path.open("rb") as file:
        first = file.readline(256).removeprefix(codecs.BOM_UTF8)
    runnable = os.access(path, os.X_OK)
    if path.suffix.lower() == ".py":
        if is_python_program(read_text(path)):
            return Source(given, path, (sys.executable, str(path)))
        return Source(given, path)
    if first.startswith(b"#!") and (words := first[2:].decode(errors="replace").split()):
        # Read here, so that it works with Windows line ends and without the executable bit.
        command = (*words, str(path))
    elif interpreter := INTERPRETERS.get(path.suffix.lower()):
        command = (interpreter, str(path))
    elif runnable:
        command = (str(path),)
    else:
        raise BotError(
            f"{given} is neither a bot's source nor a program; make it executable, or give its "
            f'command in quotes, as in "java -jar {given}"'
        )
    if shutil.which(command[0]) is None:
        raise BotError(f"{given} needs {command[0]}, which is not installed")
    return Source(given, path, command)


def missing_file(given: str, path: Path) -> str:
    try:
        near = get_close_matches(path.name, [each.name for each in path.parent.iterdir()], n=1)
    except OSError:
        near = []
    hint = f"; did you mean {path.parent / near[0]}?" if near else ""
    return f"There is no file {given}{hint}"
