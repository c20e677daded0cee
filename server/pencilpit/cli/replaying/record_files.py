"""Reading a match's record from a file: a saved one, or one line of a ladder's export."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import msgspec

from pencilpit_client import PencilpitError
from pencilpit_client.shapes import Record


def names_a_file(given: str) -> bool:
    """Also one that is missing, where no match's id or URL would be written so."""
    if "://" in given:
        return False
    is_a_path = Path(given).name != given or given.lower().endswith((".json", ".jsonl"))
    return is_a_path or Path(given).exists()


def read_record(file: Path, line: int | None) -> Record:
    try:
        if file.is_dir():
            first = min(file.glob("*.json"), default=None)
            cure = " with no records" if first is None else f"; name one record, such as {first}"
            raise PencilpitError(f"{file} is a folder{cure}")
        with file.open("rb") as start:
            encoding = json.detect_encoding(start.read(4))
        # An export may be far too large to read whole.
        with file.open(encoding=encoding) as text:
            lines = (each for each in text if each.strip())
            if line is None:
                return _only_record(file, list(islice(lines, 2)), lines)
            if (chosen := next(islice(lines, line - 1, None), None)) is None:
                raise PencilpitError(f"{file} ends before line {line}")
            return msgspec.json.decode(chosen, type=Record)
    except OSError as error:
        raise PencilpitError(f"Cannot read {file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        what = file if line is None else f"Line {line} of {file}"
        raise PencilpitError(f"{what} is not the record of one match: {error}") from None


def _only_record(file: Path, first: list[str], rest: Iterator[str]) -> Record:
    if not first:
        raise PencilpitError(f"{file} is empty")
    with suppress(ValueError):
        if len([msgspec.json.decode(each, type=Record) for each in first]) > 1:
            count = len(first) + sum(1 for _ in rest)
            raise PencilpitError(f"{file} holds {count:,} records; choose one with --line N")
    return msgspec.json.decode("".join([*first, *rest]), type=Record)
