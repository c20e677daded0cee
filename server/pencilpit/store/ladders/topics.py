"""What those who wait on ladders watch."""

LADDERS = "!entries"
"""Woken when a ladder opens or closes."""
TIMETABLE = "!timetable"
"""Woken when a ladder may be ready to begin, or has a new time."""


def entries_topic(player: str) -> str:
    """Woken when one of a player's entries comes or goes."""
    return f"+{player}"


def progress_topic(ladder: str) -> str:
    """Woken when one of its matches ends, it begins or closes, or its owner rules on an entry."""
    return f"#{ladder}"


def pairing_topic(ladder: str) -> str:
    """Woken when it may have a match to start."""
    return f"~{ladder}"
