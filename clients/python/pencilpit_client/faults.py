"""What an author is told of a turn at which the bot failed."""

from dataclasses import dataclass

import msgspec
from msgspec import Raw

_LONGEST_QUOTE = 200
_HOW_TO_NOTE = (
    '\nTo send a note, a program first writes the line {"pencilpit": {"notes": true}}; '
    "a Python bot sets match.note."
)


@dataclass(frozen=True)
class Fault:
    """A turn at which the bot failed."""

    match: str
    step: int
    seat: int
    message: str


def refused(move: Raw, reason: str) -> str:
    text = bytes(move).decode()
    if text == "null":
        return "play() returned None; it must return a move"
    if reason.startswith(text):
        return reason
    cut = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
    hint = _HOW_TO_NOTE if _is_wrapped_with_a_note(move) else ""
    return f"The move {cut} was refused: {reason}{hint}"


def _is_wrapped_with_a_note(move: Raw) -> bool:
    try:
        return msgspec.json.decode(move, type=dict[str, Raw]).keys() == {"move", "note"}
    except (ValueError, RecursionError):
        return False
