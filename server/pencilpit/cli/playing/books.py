"""Reads `--openings FILE`: a book, saved records, or a folder of either.

A file is a series of JSON values, laid out in any way. Each is an opening, which is a list of moves
or a record, or else a list of openings. Lines that start with `#` or `//` are comments.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pencilpit_client.errors import PencilpitError

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]|(?:#|//|```).*)*")
_MOVES_OF_A_RECORD = 4
"""What is taken from a record whose match had the standard start, unless that is over half."""
_FORM = 'each line should be a list of moves as JSON, like [{"type": ...}, {"type": ...}]'


class OpeningBook(list[list[Any]]):
    """It remembers where each opening was read."""

    def __init__(self) -> None:
        self.places: list[str] = []

    def locate(self, message: str) -> str:
        """A referee's refusal of an opening, with its file and line."""
        return re.sub(
            r"Opening (\d+) of the book",
            lambda m: f"{m[0]} ({self.places[int(m[1]) - 1]})",
            message,
        )


def read_book(path: Path) -> OpeningBook:
    """Each opening as JSON values. One that several records share is taken once."""
    try:
        files = [path]
        if path.is_dir():
            listed = (each for each in path.iterdir() if not each.name.startswith("."))
            files = sorted(each for each in listed if each.suffix.lower() in _SUFFIXES)
        book, of_records = OpeningBook(), set()
        for file in files:
            for line, moves, is_of_record in _openings(file):
                if not is_of_record or json.dumps(moves) not in of_records:
                    book.append(moves)
                    book.places.append(f"line {line} of {file}")
                    of_records.add(json.dumps(moves))
    except OSError as error:
        raise PencilpitError(f"Cannot read the openings in {path}: {error.strerror}") from None
    if not any(book):
        raise PencilpitError(f"There are no openings in {path}; {_FORM}")
    return book


def _openings(file: Path) -> Iterator[tuple[int, list[Any], bool]]:
    for line, value in _values(file):
        for each in value if _is_a_book(value) else [value]:
            moves = each.get("moves") if isinstance(each, dict) else each
            if not isinstance(moves, list):
                raise PencilpitError(f"Line {line} of {file} is not an opening; {_FORM}")
            if moves and all(map(_is_played_move, moves)):
                yield line, _opening_of_record(moves), True
            elif moves or not isinstance(each, dict):
                yield line, moves, False


def _values(file: Path) -> Iterator[tuple[int, Any]]:
    """Each with the line that it starts on."""
    data = file.read_bytes()
    text = re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data), errors="replace"))
    decode, line, start, end = json.JSONDecoder().raw_decode, 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decode(text, start)
        except (ValueError, RecursionError) as error:
            why = getattr(error, "msg", "it is too large").removesuffix(" at")
            raise PencilpitError(f"Line {line} of {file} is not JSON ({why}); {_FORM}") from None
        yield line, value


def _is_a_book(value: Any) -> bool:
    def is_opening(each: Any) -> bool:
        if isinstance(each, dict):
            return "moves" in each and "type" not in each
        # A move may be a list itself, but hardly one of objects.
        return isinstance(each, list) and all(isinstance(move, dict) for move in each)

    return isinstance(value, list) and bool(value) and all(map(is_opening, value))


def _is_played_move(move: Any) -> bool:
    return isinstance(move, dict) and {"seat", "move"} <= move.keys() and "type" not in move


def _opening_of_record(played: list[dict[str, Any]]) -> list[Any]:
    marked = [each for each in played if each.get("opening")]
    return [each["move"] for each in marked or played[: min(_MOVES_OF_A_RECORD, len(played) // 2)]]
