"""Every record in some files and folders, read one at a time."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from pencilpit_client import PencilpitError
from pencilpit_client.shapes import Record

_decode = msgspec.json.Decoder(Record).decode
_LARGEST_RECORD = 64 << 20


class RecordStream:
    """Gives each record, or why it cannot be read, with where it stands. `-` is stdin."""

    def __init__(self, given: Sequence[Path]) -> None:
        self.files = [file for path in given for file in _files(path)]
        self._sizes = [0 if str(file) == "-" else file.stat().st_size for file in self.files]
        self._total, self._done = sum(self._sizes), 0
        self._reading: Any = None

    @property
    def share(self) -> float | None:
        """How much has been read, if that is known."""
        if not self._total or not self._reading.seekable():
            return None
        return min(1.0, float(self._done + self._reading.tell()) / self._total)

    def __iter__(self) -> Iterator[tuple[str, Record | str]]:
        for file, size in zip(self.files, self._sizes, strict=True):
            try:
                with sys.stdin.buffer if str(file) == "-" else file.open("rb") as self._reading:
                    encoding = json.detect_encoding(self._reading.peek(4)[:4])
                    yield from _records(file, io.TextIOWrapper(self._reading, encoding))
            except OSError as error:
                raise PencilpitError(f"Cannot read {file}: {error.strerror}") from None
            except UnicodeError:
                yield str(file), "it is not text, from some line on"
            self._done += size


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        if str(path) != "-" and not path.exists():
            raise PencilpitError(f"There is no file or folder {path}")
        return [path]
    inside = sorted(path.glob("[!.]*"))
    found = [each for each in inside if each.suffix.lower() in (".json", ".jsonl")]
    if not (found := [each for each in found if each.is_file()]):
        raise PencilpitError(f"{path} holds no .json or .jsonl files")
    return found


def _records(file: Path, text: io.TextIOWrapper) -> Iterator[tuple[str, Record | str]]:
    lines = ((number, line) for number, line in enumerate(text, 1) if line.strip())
    first = list(islice(lines, 1))
    if first and first[0][1].strip() == "{":
        yield str(file), _read(first[0][1] + text.read(_LARGEST_RECORD))  # One record, indented.
        return
    for number, line in chain(first, lines):
        yield f"line {number} of {file}", _read(line)


def _read(text: str) -> Record | str:
    with suppress(RecursionError):
        try:
            return _decode(text)
        except ValueError as error:
            return f"it is not the record of a match: {error}"
    return "it is nested too deeply"
