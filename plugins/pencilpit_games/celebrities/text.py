"""When two spellings are one name, and when a clue gives part of a name away."""

import unicodedata
from functools import lru_cache

_LINKS = frozenset({"and", "of", "the"})
_SHORTEST_PIECE = 4
"""Fewer letters than this turn up inside too many innocent words."""
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
)
_APOSTROPHES = str.maketrans("", "", "'\u2019")


def tidy(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def words_in(text: str) -> tuple[str, ...]:
    """Its runs of letters and digits, without case or accents."""
    kept = []
    for character in unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN):
        category = unicodedata.category(character)
        if not unicodedata.combining(character) and category != "Cf":
            kept.append(character if category[0] in "LMN" else " ")
    return tuple("".join(kept).split())


def folded(name: str) -> str:
    """What is left of a name without case, accents, spacing and punctuation."""
    return "".join(words_in(name))


def is_one_word(clue: str) -> bool:
    return " " not in clue and len(words_in(clue.translate(_APOSTROPHES))) == 1


def has_control_characters(text: str) -> bool:
    return not text.isprintable() and "Cc" in map(unicodedata.category, text)


def part_given_away(clue: str, name: str) -> str | None:
    """A word of the name that the clue holds, whole, spaced out or in good part."""
    words, parts = words_in(clue), words_in(name)
    for part in [part for part in parts if part not in _LINKS] or parts:
        if _is_spelled_by(words, part) or any(_overlaps(word, part) for word in words):
            return part
    return folded(name) if _is_spelled_by(words, folded(name)) else None


def _overlaps(word: str, part: str) -> bool:
    shorter, longer = sorted((word, part), key=len)
    # Scripts that do without spaces have words of a character or two.
    is_telling = len(shorter) >= _SHORTEST_PIECE or all(
        unicodedata.east_asian_width(character) == "W" for character in shorter
    )
    return is_telling and shorter in longer


def _is_spelled_by(words: tuple[str, ...], part: str) -> bool:
    for first in range(len(words)):
        rest = part
        for word in words[first:]:
            if not rest.startswith(word):
                break
            if not (rest := rest.removeprefix(word)):
                return True
    return False
