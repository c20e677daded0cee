"""A Python bot's parameters: `bot.py:depth=3,width=2` gives its `play` those keyword arguments."""

import re
from collections.abc import Iterable

_WITH_PARAMETERS = re.compile(r"(.+?\.py):(.*)", re.IGNORECASE | re.DOTALL)
_CHOICES = re.compile(r"\{([^{}:]*,[^{}:]*)\}")


def expand_sweeps(bots: Iterable[str]) -> list[str]:
    """`bot.py:depth={1,2}` is two bots, also where no shell has expanded the braces."""
    expanded = []
    for bot in bots:
        parts = _WITH_PARAMETERS.fullmatch(bot)
        if parts and (choices := _CHOICES.search(bot, parts.start(2))):
            before, after = bot[: choices.start()], bot[choices.end() :]
            expanded += expand_sweeps(before + v.strip() + after for v in choices[1].split(","))
        else:
            expanded.append(bot)
    return expanded
