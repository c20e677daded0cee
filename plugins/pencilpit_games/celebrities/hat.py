"""What is in the hat, and what might be, for all that one seat knows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeAlias

from msgspec.structs import replace

from pencilpit_games.celebrities.figures import listed_names
from pencilpit_games.celebrities.position import Slip

Written: TypeAlias = tuple[tuple[str, ...], ...]


def guessed(slips: Iterable[Slip], round: int) -> Counter[str]:
    return Counter(s.name for s in slips if s.name and s.round == round and s.outcome == "guessed")


def in_the_hat(written: Written, slips: Iterable[Slip], round: int) -> Counter[str]:
    """The names yet to be guessed in a round. Two players may have written the same one."""
    return Counter(name for names in written for name in names) - guessed(slips, round)


def known_names(own: Iterable[str], slips: Sequence[Slip]) -> Counter[str]:
    """The names that were surely written, given a seat's own and the slips as it sees them."""
    known = Counter(own)
    taken: Counter[tuple[int, str]] = Counter()
    for slip in slips:
        if slip.name is not None:
            known[slip.name] = max(known[slip.name], taken[slip.round, slip.name] + 1)
            taken[slip.round, slip.name] += slip.outcome == "guessed"
    return known


def wrong_guesses(slip: Slip) -> set[str]:
    return {reply.name for exchange in slip.exchanges for reply in exchange.guesses}


def filled_in(
    seat: int, own: tuple[str, ...], counts: Sequence[int], slips: Sequence[Slip], rng: Random
) -> tuple[Written, tuple[Slip, ...]]:
    """What each seat wrote and every slip's name, with all that a seat does not know drawn anew.

    `counts` says how many names each seat has written.
    """
    others = list((known_names(own, slips) - Counter(own)).elements())
    ruled_out = wrong_guesses(slips[-1]) if slips else set()
    unheard = [name for name in listed_names() if name not in ruled_out]
    others += rng.sample(unheard, sum(counts) - len(own) - len(others))
    rng.shuffle(others)
    written = tuple(
        own if each == seat else tuple(others.pop() for _ in range(count))
        for each, count in enumerate(counts)
    )
    filled: list[Slip] = []
    for slip in slips:
        if slip.name is None:
            left, wrong = list(in_the_hat(written, filled, slip.round)), wrong_guesses(slip)
            slip = replace(slip, name=rng.choice([n for n in left if n not in wrong] or left))
        filled.append(slip)
    return written, tuple(filled)
