"""The word list, which scripts/ghost_words.py makes."""

import gzip
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files


@cache
def words() -> Sequence[str]:
    """Every word, in alphabetical order."""
    return _text().split()


@cache
def _text() -> str:
    return gzip.decompress(files(__package__).joinpath("words.txt.gz").read_bytes()).decode()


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
            return _text()
        return files(__package__).joinpath(name).read_text(encoding="utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(self._NAMES)

    def __len__(self) -> int:
        return len(self._NAMES)
