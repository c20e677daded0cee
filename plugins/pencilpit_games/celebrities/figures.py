"""The published list of figures, which is read when it is first needed."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from msgspec import Struct
from msgspec.json import encode, format

from pencilpit_games.celebrities.text import folded

_FILE = "figures.json"
_ORIGIN = "Written by a language model from its own knowledge, and not checked against a source."


class Figure(Struct, frozen=True):
    name: str
    kind: str
    facts: tuple[str, ...]
    """Vaguest first."""
    keywords: tuple[str, ...]
    """One-word clues, best first."""


@cache
def figures() -> Mapping[str, Figure]:
    """By folded name, in alphabetical order."""
    listed, kind = {}, ""
    for line in files(__package__).joinpath("figures.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            name, facts, keywords = line.split(" | ")
            figure = Figure(name, kind, tuple(facts.split("; ")), tuple(keywords.split()))
            listed[folded(name)] = figure
    return dict(sorted(listed.items()))


@cache
def listed_names() -> tuple[str, ...]:
    return tuple(figure.name for figure in figures().values())


def figure_called(name: str) -> Figure | None:
    return figures().get(folded(name))


class FigureFiles(Mapping[str, str]):
    """The list as bots get it. Asking only for the file's name does not read it."""

    def __getitem__(self, name: str) -> str:
        if name != _FILE:
            raise KeyError(name)
        published = {"origin": _ORIGIN, "figures": list(figures().values())}
        return format(encode(published).decode(), indent=1) + "\n"

    def __iter__(self) -> Iterator[str]:
        return iter([_FILE])

    def __len__(self) -> int:
        return 1
