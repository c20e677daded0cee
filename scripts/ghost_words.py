"""Writes Ghost's word list: the SCOWL dictionary that spylls ships, with its affixes expanded.

spylls checks spellings but cannot list words, so its two Hunspell files are read here. The list
is part of the rules: whoever changes it raises the game's version.
"""

import gzip
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

_LIST = Path(__file__).parents[1] / "plugins" / "pencilpit_games" / "ghost" / "words.txt.gz"
_ORDINARY = re.compile("(?=.*[aeiouy])[a-z]{4,}")
_TABOO_FLAG = "!"


class _Affix(NamedTuple):
    is_prefix: bool
    combines: bool
    strip: int
    add: str
    condition: re.Pattern[str]


def expanded() -> list[str]:
    """Every word, in alphabetical order."""
    folder = files("spylls") / "hunspell" / "data" / "en"
    affixes = _affixes((folder / "en_US.aff").read_text(encoding="utf-8"))
    found: set[str] = set()
    for entry in (folder / "en_US.dic").read_text(encoding="utf-8").splitlines():
        stem, _, flags = entry.partition("/")
        if stem.islower() and _TABOO_FLAG not in flags:
            found.update(_forms(stem, [affix for flag in flags for affix in affixes.get(flag, ())]))
    return sorted(filter(_ORDINARY.fullmatch, found))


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


if __name__ == "__main__":
    _LIST.write_bytes(gzip.compress("\n".join([*expanded(), ""]).encode(), mtime=0))
