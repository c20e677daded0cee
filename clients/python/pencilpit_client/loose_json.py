"""Finds the JSON in a reply that has prose around it, and forgives a model's usual slips."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_DOUBLE_QUOTED = r'"(?:[^"\\]|\\.)*"'
_PIECES = re.compile(
    rf"""(?P<text>{_DOUBLE_QUOTED})
    | '(?P<single>(?:[^'\\]|\\.)*)'
    | [\u201c\u2018](?P<curly>[^\u201c\u201d\u2018\u2019]*)[\u201d\u2019]
    | (?P<comment>//[^\n]*)
    | (?P<comma>,(?=\s*[}}\]]))
    | (?P<word>[\w.+-]+)
    | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_WORDS = {"true": "true", "false": "false", "null": "null", "none": "null"}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_LONGEST_MENDED = 4000
_MOST_TRIES = 500

_decoder = json.JSONDecoder(strict=False, parse_constant=str)


def values_in(text: str) -> Iterator[tuple[str, Any]]:
    """The outermost objects and arrays, in order, each with the text since the one before."""
    starts = [found.start() for found in re.finditer(r"[{\[]", text)][-_MOST_TRIES:]
    end = 0
    for start in starts:
        if start >= end:
            with suppress(ValueError, RecursionError):
                before, (value, end) = text[end:start], _value_at(text, start)
                yield before, value


def _value_at(text: str, start: int) -> tuple[Any, int]:
    with suppress(ValueError):
        return _decoder.raw_decode(text, start)
    mended, depth = [], 0
    for piece in _PIECES.finditer(text, start, start + _LONGEST_MENDED):
        mended.append(_mended(piece))
        depth += (piece[0] in ("{", "[")) - (piece[0] in ("}", "]"))
        if not depth:
            return _decoder.decode("".join(mended)), piece.end()
    raise ValueError("it is never closed")


def _mended(piece: re.Match[str]) -> str:
    match piece.lastgroup:
        case "single" | "curly" as kind:
            return json.dumps(piece[kind].replace("\\'", "'"))
        case "comment" | "comma":
            return ""
        case "word" if not _NUMBER.fullmatch(piece[0]):
            return _WORDS.get(piece[0].lower()) or json.dumps(piece[0])
    return piece[0]
