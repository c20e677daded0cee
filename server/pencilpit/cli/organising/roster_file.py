"""Reads `--roster FILE`: a name on each line, or a sheet that was saved as CSV or as text."""

import codecs
import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from pencilpit_client import PencilpitError

_WHOLE = ("name", "fullname", "studentname", "student", "rostername", "player", "playername")
_FIRST = ("firstname", "givenname", "forename", "first")
_LAST = ("lastname", "surname", "familyname", "last")
_OTHER = ("username", "login", "studentid", "studentnumber", "id", "email", "emailaddress")
"""The headings that say who is meant. Names are preferred, as everyone's standings show them."""
_SUMMARIES = ("total", "totals", "grandtotal", "average", "classaverage", "pointspossible")
"""Rows of a mark book that are nobody's."""
_DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TITLE_ROWS = 10


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_roster(path: Path, column: str | None = None) -> list[str]:
    """`column` is a heading, or for a sheet without any a number from 1."""
    text = _text(path)
    try:
        rows, columns = _with_columns(path, text, column)
    except csv.Error as error:
        raise PencilpitError(f"{path} is not a list of names, nor CSV: {error}") from None
    names: dict[str, tuple[int, str]] = {}
    for line, cells in rows:
        name = " ".join(" ".join(cells[n] for n in columns if n < len(cells)).split())
        if _letters(name) in _SUMMARIES and len(cells) > len(columns):
            continue
        if not name:
            raise PencilpitError(f"Line {line} of {path} has no name; give it one, or remove it")
        if (earlier := names.setdefault(name.casefold(), (line, name))[0]) != line:
            raise PencilpitError(
                f"{name} is on lines {earlier} and {line} of {path}; add something to tell them "
                "apart, or choose another --column"
            )
    if not names:
        raise PencilpitError(f"There are no names in {path}")
    return [name for _, name in names.values()]


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PencilpitError(f"Cannot read the roster {path}: {error.strerror}") from None
    if data.startswith(_WORKBOOKS):
        raise PencilpitError(f"{path} is a workbook; save its sheet as CSV, and give that")
    is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf_16 else "utf-8-sig")
    except UnicodeError:
        text = data.decode("cp1252", errors="replace")  # Excel's plain "CSV", in the West.
    if "\0" in text:
        raise PencilpitError(f"{path} is not text; save it as CSV UTF-8")
    return re.sub(r'(?m)\A"?sep=."?|^```\w*', "", text)


def _with_columns(path: Path, text: str, column: str | None) -> tuple[list[_Row], list[int]]:
    """The rows that name people, and the columns that make up a name."""
    readings = [_rows(text, each) for each in _DELIMITERS]
    # The true delimiter is the one that parts the most rows.
    readings.sort(key=lambda rows: -sum(len(row.cells) > 1 for row in rows))
    for rows in readings:
        for at, row in enumerate(rows[:_TITLE_ROWS]):
            if columns := _headed(row.cells, column):
                below = rows[at + 1 :]
                if len(row.cells) == 1:  # So any delimiter further down is part of a name.
                    return [each for each in _rows(text, "\0") if each.line > row.line], columns
                return below, columns
    rows = readings[0]
    if column is not None:
        if not (column.strip().isdecimal() and int(column)):
            first = ", ".join(rows[0].cells) if rows else "empty"
            raise PencilpitError(f"{path} has no column {column}; its first row is {first}")
        return rows, [int(column) - 1]
    filled = {n for row in rows for n, cell in enumerate(row.cells) if cell}
    if len(filled) <= 1:
        return rows, list(filled)
    if not re.search(r"[;\t|]|,\S", text):  # Such as "Lovelace, Ada".
        return _rows(text, "\0"), [0]
    raise PencilpitError(
        f"{path} has several columns, and none is headed Name; say which with --column, by its "
        f"heading or, if it has none, its number. The first row is {', '.join(rows[0].cells)}"
    )


def _rows(text: str, delimiter: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = (_Row(reader.line_num, list(map(_as_shown, cells))) for cells in reader)
    return [row for row in rows if any(row.cells)]


def _as_shown(cell: str) -> str:
    """Without what kept it as text for a spreadsheet."""
    return re.sub(r"""^'(?=[-=+@'\d])|^="(.*)"$""", r"\1", cell.strip())


def _headed(cells: list[str], column: str | None) -> list[int]:
    headings = [_letters(cell) for cell in cells]

    def find(wanted: tuple[str, ...]) -> list[int]:
        return [headings.index(each) for each in wanted if each in headings][:1]

    if column is not None:
        return [] if column.strip().isdecimal() else find((_letters(column),))
    parts = find(_FIRST) + find(_LAST)
    return (parts if len(parts) == 2 else []) or find(_WHOLE) or parts or find(_OTHER)


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold()) or heading
