"""For games whose boards are rows of characters, with squares named as on a map."""

from collections.abc import Sequence
from string import ascii_lowercase


def square_name(row: int, column: int) -> str:
    """Both count from 0 at the top left, which is `a1`."""
    return f"{ascii_lowercase[column]}{row + 1}"


def column_names(columns: int) -> list[str]:
    return list(ascii_lowercase[:columns])


def row_names(rows: int) -> list[str]:
    return [str(row + 1) for row in range(rows)]


def planes(rows: Sequence[str], characters: str) -> list[list[list[bool]]]:
    """For each of the characters, where it is."""
    return [[[each == wanted for each in row] for row in rows] for wanted in characters]


def written(rows: tuple[str, ...], row: int, column: int, character: str) -> tuple[str, ...]:
    """The rows with one character changed."""
    changed = list(rows)
    changed[row] = f"{rows[row][:column]}{character}{rows[row][column + 1 :]}"
    return tuple(changed)
