"""Turns a source into a `play`. This runs the author's code, and takes over `sys.path`."""

import linecache
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from pencilpit_client.bot import authors_traceback, check
from pencilpit_client.errors import BotError
from pencilpit_client.parameters import bind, read_values
from pencilpit_client.program import Program
from pencilpit_client.source import Source, compile_file, read_text
from pencilpit_client.versions import program_version, version_of


@dataclass(frozen=True)
class Code:
    play: Callable[..., Any]
    version: str = ""
    wants_legal: bool = False


def load(source: Source) -> Code:
    if source.command or source.file is None:
        return Code(Program(source), program_version(source), wants_legal=True)
    _warn_of_namesakes(source.file)
    before = set(sys.modules)
    module = _run(source.file)
    play = _find_play(module, source.given)
    try:
        values = read_values(play, dict(source.parameters))
        check(play := bind(play, values))
    except BotError as error:
        raise BotError(f"In {source.given}, {error}") from None
    imported = [sys.modules[name] for name in sorted(sys.modules.keys() - before)]
    neighbours = _neighbours(source.file, [each for each in imported if each is not module])
    files = [source.file, *neighbours]
    # A guess, which saves a request for each of the first turns. The runner learns the truth.
    wants_legal = any("legal_" in read_text(file) for file in files if file.suffix.lower() == ".py")
    words = [f"{name}={value!r}" for name, value in values.items()]
    return Code(play, version_of(files, words), wants_legal)


def _warn_of_namesakes(file: Path) -> None:
    """Bots run in the caller's folder, so `open("weights.txt")` may find another bot's file."""
    folder, namesakes = file.resolve().parent, set()
    with suppress(OSError):
        if folder != Path.cwd():
            names = {each.name for each in folder.iterdir() if each.suffix.lower() != ".py"}
            namesakes = names & {each.name for each in Path().iterdir()} - {"__pycache__"}

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], str | Path):
            return
        path = Path(arguments[0])
        if path.parts and path.parts[0] in namesakes and Path.cwd() != folder:
            namesakes.discard(path.parts[0])
            if (folder / path).exists() and (folder / path).resolve() != path.resolve():
                print(
                    f"{file} opens {path} in the folder that the command was run from. For the one "
                    f'beside it, write `Path(__file__).parent / "{path}"`.',
                    file=sys.stderr,
                )

    if namesakes:
        sys.addaudithook(on_event)


def _run(file: Path) -> ModuleType:
    code = compile_file(file)
    # A bot in random.py or json.py must not take the place of the module that it imports.
    taken = file.stem in sys.modules or file.stem in sys.stdlib_module_names
    module = ModuleType("pencilpit_bot" if taken else file.stem)
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    sys.path.insert(len(sys.path) if taken else 0, str(file.resolve().parent))
    sys.argv = [str(file)]
    # Tracebacks quote the code that runs, even after an edit, and whatever its encoding.
    linecache.cache[str(file)] = (0, None, read_text(file).splitlines(keepends=True), str(file))
    try:
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        raise BotError(f"{file.name} failed while loading:\n{authors_traceback(error)}") from None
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


def _neighbours(file: Path, modules: list[ModuleType]) -> list[Path]:
    """The files of those modules that were found through the bot's folder."""
    folder = file.resolve().parent
    found = []
    for module in modules:
        name, path = (
            getattr(module, "__name__", ""),
            getattr(module, "__dict__", {}).get("__file__"),
        )
        if isinstance(path, str) and Path(path).is_relative_to(folder):
            top = Path(path).relative_to(folder).parts[0]
            if top.partition(".")[0] == name.partition(".")[0]:
                found.append(Path(path))
    return found
