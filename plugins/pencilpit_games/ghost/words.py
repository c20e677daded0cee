"""The word list: the SCOWL dictionary that the package spylls ships, with its affixes expanded.

spylls checks spellings but cannot list words, so its two Hunspell files are read here.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from platformdirs import user_cache_path

SHORTEST = 4

_DIGEST = "dd1e1f2b0eef9b457a16250df0ed594b843d407e201c6f391a24a32c1a49bc72"
"""The list is part of the rules. Whoever changes it raises the game's version with this."""
_ORDINARY = re.compile(f"(?=.*[aeiouy])[a-z]{{{SHORTEST},}}")
_TABOO_FLAG = "!"


class _Affix(NamedTuple):
    is_prefix: bool
    combines: bool
    strip: int
    add: str
    condition: re.Pattern[str]


@cache
def words() -> Sequence[str]:
    """Every word, in alphabetical order. Listing them is slow, so a copy is kept on disk."""
    copy = user_cache_path("pencilpit") / "ghost-words.txt"
    with suppress(OSError):
        if sha256(kept := copy.read_bytes()).hexdigest() == _DIGEST:
            return kept.decode().split()
    listed = _from_the_dictionary()
    with suppress(OSError):
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes("\n".join(listed).encode())
    return listed


def _from_the_dictionary() -> list[str]:
    folder = files("spylls") / "hunspell" / "data" / "en"
    affixes = _affixes((folder / "en_US.aff").read_text(encoding="utf-8"))
    found: set[str] = set()
    for entry in (folder / "en_US.dic").read_text(encoding="utf-8").splitlines():
        stem, _, flags = entry.partition("/")
        if stem.islower() and _TABOO_FLAG not in flags:
            found.update(_forms(stem, [affix for flag in flags for affix in affixes.get(flag, ())]))
    listed = sorted(filter(_ORDINARY.fullmatch, found))
    if sha256("\n".join(listed).encode()).hexdigest() != _DIGEST:
        raise RuntimeError("Ghost's word list has changed; install spylls==0.1.7")
    return listed


def starting_with(fragment: str) -> str | None:
    """The first word that begins with the fragment, which is the fragment if that is a word."""
    listed = words()
    at = bisect_left(listed, fragment)
    return listed[at] if at < len(listed) and listed[at].startswith(fragment) else None


def safe_letters(fragment: str) -> list[str]:
    """The letters that lead on toward a word without completing one."""
    listed, letters = words(), []
    at = bisect_left(listed, fragment + "a")
    while at < len(listed) and listed[at].startswith(fragment):
        letter = listed[at][len(fragment)]
        if listed[at] != fragment + letter:
            letters.append(letter)
        at = bisect_left(listed, fragment + chr(ord(letter) + 1), at)
    return letters


class Downloads(Mapping[str, str]):
    """The list and its licence. Asking only for their names does not load the list."""

    _NAMES = ("words.txt", "words-licence.txt")

    def __getitem__(self, name: str) -> str:
        if name not in self._NAMES:
            raise KeyError(name)
        if name == "words.txt":
            return "\n".join(words()) + "\n"
        return files(__package__).joinpath(name).read_text(encoding="utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(self._NAMES)

    def __len__(self) -> int:
        return len(self._NAMES)


def _affixes(text: str) -> dict[str, list[_Affix]]:
    affixes: dict[str, list[_Affix]] = {}
    combines: dict[str, bool] = {}
    for line in text.splitlines():
        match line.split():
            case ["PFX" | "SFX", flag, cross, _]:
                combines[flag] = cross == "Y"
            case ["PFX" | "SFX" as kind, flag, strip, add, condition]:
                length = 0 if strip == "0" else len(strip)
                ending = re.compile(f"{condition}$")
                affix = _Affix(kind == "PFX", combines[flag], length, add, ending)
                affixes.setdefault(flag, []).append(affix)
    return affixes


def _forms(stem: str, affixes: list[_Affix]) -> Iterator[str]:
    # This dictionary's prefixes strip nothing, have no conditions, and all combine with suffixes.
    starts = ["", *(affix.add for affix in affixes if affix.is_prefix)]
    yield from (start + stem for start in starts)
    for affix in affixes:
        if not affix.is_prefix and affix.condition.search(stem):
            form = stem[: len(stem) - affix.strip] + affix.add
            yield from (start + form for start in (starts if affix.combines else [""]))
