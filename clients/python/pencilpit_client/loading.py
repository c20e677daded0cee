"""Turns a source into a `play`. This runs the author's code, and takes over `sys.path`."""

import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from pencilpit_client.program import Program
from pencilpit_client.python_file import Code, load_play, read_text
from pencilpit_client.source import Source
from pencilpit_client.versions import program_version, version_of


def load(source: Source) -> Code:
    if source.command or source.file is None:
        return Code(Program(source), program_version(source), wants_legal=True)
    _warn_of_namesakes(source.file)
    before = set(sys.modules)
    play, values = load_play(str(source.file), source.given, dict(source.parameters))
    imported = [sys.modules[name] for name in sorted(sys.modules.keys() - before)]
    neighbours = _neighbours(source.file, imported)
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


def _neighbours(file: Path, modules: list[ModuleType]) -> list[Path]:
    """The files of those modules that were found through the bot's folder."""
    folder = file.resolve().parent
    found = []
    for module in modules:
        name, path = (
            getattr(module, "__name__", ""),
            getattr(module, "__dict__", {}).get("__file__"),
        )
        if isinstance(path, str) and path != str(file) and Path(path).is_relative_to(folder):
            top = Path(path).relative_to(folder).parts[0]
            if top.partition(".")[0] == name.partition(".")[0]:
                found.append(Path(path))
    return found
