"""For games whose rules page is too long for a docstring."""

from importlib.resources import files
from typing import Any


def rules_page_of(package: str) -> Any:
    """A game's `rules` method, which reads the `rules.md` of its package."""

    def rules(cls: type) -> str:
        return files(package).joinpath("rules.md").read_text(encoding="utf-8")

    return classmethod(rules)
