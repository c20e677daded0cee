"""The languages of bots that are handed in as source, and the file that such a bot starts from."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from pencilpit_client.errors import BotError

SUFFIXES = {
    ".py": "python",
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    ".c": "c",
    **dict.fromkeys((".cpp", ".cc", ".cxx"), "c++"),
    ".java": "java",
    ".rs": "rust",
}
INTERPRETERS = {
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts"), "node"),
    ".rb": "ruby",
    ".pl": "perl",
    ".php": "php",
    ".lua": "lua",
    ".sh": "sh",
}
"""What runs a script on its author's machine, by its suffix."""
TITLES = {
    "python": "Python",
    "javascript": "JavaScript",
    "c": "C",
    "c++": "C++",
    "java": "Java",
    "rust": "Rust",
}
COMPILED = ("c", "c++", "java", "rust")
ENTRY_STEMS = ("bot", "main", "index")
"""The usual names of the file that a bot starts from, the likeliest first."""
ALL_TITLES = " or ".join(", ".join(TITLES.values()).rsplit(", ", 1))

_READS_INPUT = r"\bstdin\b|\binput\(|\bfileinput\b"
_DEFINES_PLAY = r"(?m)\bdef play\b|^play\b|^class Bot\b"
_NAMES_PLAY = _DEFINES_PLAY + r"|^.{0,200}?\bimport\b.{0,200}(\bplay\b|\bBot\b|\*)"
_C_MAIN = r"(?m)^(?:.{0,200}\b(?:int|void|auto|signed|int32_t)[ \t]+)?main\s{0,9}\("
_STARTS = {
    "python": f"{_DEFINES_PLAY}|{_READS_INPUT}",
    "javascript": r"\bstdin\b|\b(?:readSync|readFileSync)\(\s*0",
    "c": _C_MAIN,
    "c++": _C_MAIN,
    "java": r"\bvoid\s+main\s*\(",
    "rust": r"\bfn\s+main\s*\(",
}
_STRAYS = frozenset({"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"})
_ASIDE = r"(?i)(^|/)(tests?|node_modules)/|(^|/)test_|_test\.|\.test\.|(?-i:Test\.java$)"
_MOST_NAMED = 5


def language_of(name: str) -> str | None:
    return SUFFIXES.get(PurePosixPath(name).suffix.lower())


def is_python_program(text: str) -> bool:
    """Whether it reads lines and writes moves itself, and is not to be asked through a `play`."""
    return bool(re.search(_READS_INPUT, text)) and (
        text.startswith("#!") or not re.search(_NAMES_PLAY, text)
    )


def can_start(name: str, text: str) -> bool:
    """Whether a source file has a `play` or a `main`, or reads its input."""
    language = SUFFIXES[PurePosixPath(name).suffix.lower()]
    if language == "python" and _rank(name) < len(ENTRY_STEMS) and re.search(_NAMES_PLAY, text):
        return True
    return bool(re.search(_STARTS[language], text))


def own_sources(names: Iterable[str]) -> list[str]:
    """The source files, without tests and libraries."""
    return sorted(name for name in names if language_of(name) and not re.search(_ASIDE, name))


def find_entry(given: str, sources: Mapping[str, str]) -> str:
    """Which of the texts, by their paths, the bot starts from. Raises `BotError`."""
    if not sources:
        raise BotError(f"{given} holds no source file in {ALL_TITLES}")
    starts = [name for name, text in sources.items() if can_start(name, text)]
    order = {name: (name.removeprefix("src/").count("/"), _rank(name)) for name in sources}
    best = min(order[name] for name in starts or sources)
    found = sorted(name for name in starts or sources if order[name] == best)
    if len(found) > 1:
        named = ", ".join(found[:_MOST_NAMED]) + ", …" * (len(found) > _MOST_NAMED)
        raise BotError(
            f"It is not clear which file of {given} is the bot: {named}. "
            f"Keep just one, or name it bot{PurePosixPath(found[0]).suffix}"
        )
    return found[0]


def is_stray(name: str) -> bool:
    """Whether a file or folder of this name is hidden, or is one that a system leaves behind."""
    return name.startswith(".") or name.lower() in _STRAYS


def is_made_by_a_tool(folder: str, siblings: Iterable[str], children: Iterable[str]) -> bool:
    """A virtual environment, or what Cargo has built."""
    return "pyvenv.cfg" in children or (folder == "target" and "Cargo.toml" in siblings)


def files_in(folder: Path, prefix: str = "") -> Iterator[str]:
    """A bot's files and links, by their paths within its folder. Raises `OSError`."""
    entries = {each.name: each for each in os.scandir(folder)}
    for name, entry in sorted(entries.items()):
        if is_stray(name):
            continue
        if not entry.is_dir(follow_symlinks=False):
            yield prefix + name
        elif not is_made_by_a_tool(name, entries, (c.name for c in (folder / name).iterdir())):
            yield from files_in(folder / name, f"{prefix}{name}/")


def _rank(name: str) -> int:
    stem = PurePosixPath(name).stem.lower()
    return ENTRY_STEMS.index(stem) if stem in ENTRY_STEMS else len(ENTRY_STEMS)
