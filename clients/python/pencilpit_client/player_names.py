"""The player's name that a bot gets from its file or folder."""

import re
import unicodedata

LONGEST_NAME = 32


def player_name(stem: str) -> str:
    """The nearest thing to a file's stem that may name a player."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", stem) if not unicodedata.combining(c)
    )
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", letters).strip("-") or "bot"
    return (f"my-{name}" if name.lower().startswith("house-") else name)[:LONGEST_NAME]
