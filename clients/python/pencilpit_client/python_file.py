"""Reading and running an author's Python file.

Every hosted match starts with this, so it imports little, and not even `pathlib`.
"""

import codecs
import linecache
import os
import re
import sys
from collections.abc import Callable, Mapping
from importlib.util import decode_source
from types import CodeType, ModuleType
from typing import Any, TypeAlias

from msgspec import Struct

from pencilpit_client.errors import BotError

_File: TypeAlias = str | os.PathLike[str]


class Code(Struct, frozen=True):
    play: Callable[..., Any]
    version: str = ""
    wants_legal: bool = False


def decode_text(data: bytes) -> str:
    """Source code, also as Notepad and PowerShell save it."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", errors="replace").encode()
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeDecodeError, LookupError):
        return re.sub(r"\r\n?", "\n", data.decode("cp1252", errors="replace"))


def read_text(path: _File) -> str:
    with open(path, "rb") as file:
        return decode_text(file.read())


def compile_file(path: _File) -> CodeType:
    try:
        return compile(read_text(path), str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        line = f": {error.text.strip()}" if error.text and error.text.strip() else ""
        where = f"{path}, line {error.lineno}" if error.lineno else path
        raise BotError(f"{type(error).__name__} in {where}: {error.msg}{line}") from None
    except ValueError as error:
        raise BotError(f"{path} is not Python source: {error}") from None


def load_play(
    file: str, given: str, parameters: Mapping[str, str]
) -> tuple[Callable[..., Any], dict[str, Any]]:
    """Its `play`, bound to the parameters, and their values. This takes over `sys.path`."""
    from pencilpit_client.bot import check
    from pencilpit_client.parameters import bind, read_values

    play = _find_play(_run(file), given)
    try:
        values = read_values(play, parameters)
        check(play := bind(play, values))
    except BotError as error:
        raise BotError(f"In {given}, {error}") from None
    return play, values


def _run(file: str) -> ModuleType:
    from pencilpit_client.bot import authors_traceback

    code, name = compile_file(file), os.path.basename(file)
    stem = os.path.splitext(name)[0]
    # A bot in random.py or json.py must not take the place of the module that it imports.
    taken = stem in sys.modules or stem in sys.stdlib_module_names
    module = ModuleType("pencilpit_bot" if taken else stem)
    module.__file__ = file
    sys.modules[module.__name__] = module
    sys.path.insert(len(sys.path) if taken else 0, os.path.dirname(os.path.realpath(file)))
    sys.argv = [file]
    # Tracebacks quote the code that runs, even after an edit, and whatever its encoding.
    linecache.cache[file] = (0, None, read_text(file).splitlines(keepends=True), file)
    try:
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        raise BotError(f"{name} failed while loading:\n{authors_traceback(error)}") from None
    return module


def _find_play(module: ModuleType, given: str) -> Any:
    names = vars(module)
    if "play" in names:
        return names["play"]
    classes = {
        name: value
        for name, value in names.items()
        if isinstance(value, type) and hasattr(value, "play")
    }
    if "Bot" in classes:
        return classes["Bot"]
    own = [cls for cls in classes.values() if cls.__module__ == module.__name__]
    leaves = [cls for cls in own if not any(cls in other.__mro__[1:] for other in own)]
    if len(leaves) > 1:
        raise BotError(f"{given} has several classes with a play method; name one of them Bot")
    if not leaves:
        raise BotError(f"{given} defines no play; add `def play(match):`, which returns a move")
    return leaves[0]
