"""CSV that a spreadsheet opens as it is meant: in UTF-8, with text as text and no formulas."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import asdict

_FORMULA = re.compile(r"\s*[-=+@'#]|[\t\r\n]")
_SPLIT_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=[\s\"]*[-=+@])")
"""Where semicolons part the columns, a spreadsheet would start a cell there."""
_MONTHS = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?"
)
_PART_OF_A_VALUE = rf"[\W\d]|{_MONTHS}|(?<=[\d.])[et](?=[-+\d])|(?<=[\d ])[ap]m?"
_VALUE = re.compile(rf"(?is)\s*(true|false)\s*|(?=.*\d)({_PART_OF_A_VALUE})+")
"""What may be taken for a number, a date, a time or a truth value."""
_SHOWN_AS_TYPED = re.compile(r"0|[1-9][0-9]{0,10}")


def heading(columns: Iterable[str]) -> bytes:
    """The first line. Without its mark, Excel takes the file for the system's own code page."""
    return codecs.BOM_UTF8 + lines([list(columns)])


def lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def table(rows: Sequence[Mapping[str, object]]) -> bytes:
    """A whole file, with a column for each key that any row has."""
    columns = list(dict.fromkeys(key for row in rows for key in row)) or ["player"]
    return heading(columns) + lines(map(row.get, columns) for row in rows)


def flat(row: Struct) -> dict[str, object]:
    """The fields that fit in one cell each."""
    fields = asdict(row).items()
    return {name: value for name, value in fields if not isinstance(value, list | tuple | dict)}


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
    return _as_text(value) if isinstance(value, str) else value


def _as_text(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run, or would show changed."""
    if _SHOWN_AS_TYPED.fullmatch(text):
        return text
    plain = unicodedata.normalize("NFKC", text)
    mark = "'" if _FORMULA.match(plain) or _VALUE.fullmatch(plain) else ""
    return mark + _SPLIT_FORMULA.sub("'", text)
