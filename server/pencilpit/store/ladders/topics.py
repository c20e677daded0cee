"""What those who wait on ladders watch."""

LADDERS = "!entries"
"""Woken when a ladder opens or closes."""


def entries_topic(player: str) -> str:
    """Woken when one of a player's entries comes or goes."""
    return f"+{player}"


def progress_topic(ladder: str) -> str:
    """Woken when one of its matches ends, or it closes."""
    return f"#{ladder}"


def pairing_topic(ladder: str) -> str:
    """Woken when it may have a match to start."""
    return f"~{ladder}"
