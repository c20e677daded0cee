"""Lists within the sentences that say what a ladder waits for."""

from collections.abc import Sequence

_MOST_NAMED = 5


def listed(words: Sequence[str], joint: str = "and") -> str:
    """Such as "a, b and c". Of a long list, the first few and how many more."""
    if len(words) > _MOST_NAMED:
        words = [*words[:_MOST_NAMED], f"{len(words) - _MOST_NAMED} more"]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else words[0]
