"""What a BOT argument names: a Python file, or a program in any language."""

import codecs
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, replace
from difflib import get_close_matches
from importlib.util import decode_source
from pathlib import Path
from types import CodeType

from pencilpit_client.errors import BotError
from pencilpit_client.parameters import WITH_PARAMETERS, parse

INTERPRETERS = {
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts"), "node"),
    ".rb": "ruby",
    ".pl": "perl",
    ".php": "php",
    ".lua": "lua",
    ".sh": "sh",
}
_READS_INPUT = re.compile(r"\bstdin\b|\binput\(|\bfileinput\b")
_NAMES_PLAY = re.compile(
    r"\bdef play\b|^play\b|\bimport\b.*(\bplay\b|\bBot\b|\*)|^class Bot\b", re.M
)
_PROTOCOL = re.compile(r"([A-Za-z][\w-]+):\s*(.+)")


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

    @property
    def file_stem(self) -> str:
        return (self.file or Path(self.command[0])).stem

    @property
    def stem(self) -> str:
        """What tells it from other settings of its file."""
        return "-".join((self.file_stem, *(word for each in self.parameters for word in each)))


def find(given: str) -> Source:
    """Raises `BotError` for whatever can be found wrong without running the bot."""
    source = locate(given)
    check_syntax(source)
    return source


def check_syntax(source: Source) -> None:
    file = source.file
    if (
        file
        and file.suffix.lower() == ".py"
        and source.command in ((), (sys.executable, str(file)))
    ):
        compile_file(file)


def locate(given: str) -> Source:
    """Raises `BotError` if the argument names no bot."""
    path = Path(given).expanduser()
    if (prefixed := _PROTOCOL.fullmatch(given)) and not os.path.lexists(path):
        source = locate(prefixed[2])
        command = source.command or (sys.executable, str(source.file))
        return Source(given, source.file, command, prefixed[1].lower())
    if (parts := WITH_PARAMETERS.fullmatch(given)) and not os.path.lexists(path):
        file = parts[1]
        if " " not in file or os.path.lexists(Path(file).expanduser()):
            return _with_parameters(given, locate(file), parts[2])
    if os.path.isdir(path):  # noqa: PTH112 - Path's own raises on a long command line
        raise BotError(f"{given} is a folder; give the bot's file")
    if os.path.isfile(path):  # noqa: PTH113
        try:
            return _from_file(given, path.absolute())
        except OSError as error:
            raise BotError(f"Cannot read {given}: {error.strerror}") from None
    try:
        words = shlex.split(given, posix=os.name != "nt")
    except ValueError:
        words = []
    if not (words and shutil.which(words[0])) or (len(words) == 1 and not path.parent.name):
        # A lone word is a mistyped file far more often than a program on PATH.
        raise BotError(_missing(given, path))
    script = Path(words[1] if len(words) > 1 else "")
    if (
        script.suffix.lower() in (".py", *INTERPRETERS)
        and not os.path.lexists(script)
        and not words[1].startswith("-")
    ):
        raise BotError(_missing(words[1], script))
    files = [Path(word) for word in words if os.path.isfile(word)]  # noqa: PTH113
    return Source(given, files[-1] if files else None, tuple(words))


def _with_parameters(given: str, source: Source, typed: str) -> Source:
    if source.command:
        raise BotError(
            f"{source.given} is a program, which takes arguments and not parameters; give its "
            f'command in quotes, as in "python {source.given} --depth 3"'
        )
    return replace(source, given=given, parameters=parse(typed))


def _from_file(given: str, path: Path) -> Source:
    with path.open("rb") as file:
        first = file.readline(256).removeprefix(codecs.BOM_UTF8)
    runnable = os.access(path, os.X_OK)
    if path.suffix.lower() == ".py":
        text = read_text(path)
        if _READS_INPUT.search(text) and (first.startswith(b"#!") or not _NAMES_PLAY.search(text)):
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
            f"{given} is neither a .py file nor a program; make it executable, or give its "
            f'command in quotes, as in "java {given}"'
        )
    if shutil.which(command[0]) is None:
        raise BotError(f"{given} needs {command[0]}, which is not installed")
    return Source(given, path, command)


def _missing(given: str, path: Path) -> str:
    try:
        near = get_close_matches(path.name, [each.name for each in path.parent.iterdir()], n=1)
    except OSError:
        near = []
    hint = f"; did you mean {path.parent / near[0]}?" if near else ""
    return f"There is no file {given}{hint}"


def read_text(path: Path) -> str:
    """Python source, also as Notepad and PowerShell save it."""
    data = path.read_bytes()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", errors="replace").encode()
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeDecodeError):
        return re.sub(r"\r\n?", "\n", data.decode("cp1252", errors="replace"))


def compile_file(path: Path) -> CodeType:
    try:
        return compile(read_text(path), str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        line = f": {error.text.strip()}" if error.text and error.text.strip() else ""
        where = f"{path}, line {error.lineno}" if error.lineno else path
        raise BotError(f"{type(error).__name__} in {where}: {error.msg}{line}") from None
    except ValueError as error:
        raise BotError(f"{path} is not Python source: {error}") from None
