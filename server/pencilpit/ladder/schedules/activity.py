"""Which of the entries that are there may be paired, and how much."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import EntryState, Ladder, allowance, is_open_ended
from pencilpit.ladder.schedules.contender import Contender

_STRIKES = 3
_ON_PROBATION = 2
"""The concurrency of an entry that is given another chance: one pair."""


class ActiveEntries(NamedTuple):
    contenders: dict[str, Contender]
    resting: bool
    """Whether an entry has been set aside for a while."""


class HostedTerms(NamedTuple):
    """They apply on an open-ended ladder. Any other has its hosted bots play to the end."""

    matches: int
    """After so many, a hosted bot is a veteran."""
    languages: Collection[str]
    """Those that have a runner. A bot in another rests, or it would hold up its opponents."""


def active_entries(
    ladder: Ladder,
    present: Iterable[EntryState],
    now: int,
    rest_ms: int,
    house_matches: int,
    hosting: HostedTerms | None = None,
) -> ActiveEntries:
    contenders, resting = {}, False
    for state in present:
        entry, counts = state.entry, state.counts
        contender = Contender(
            entry.key,
            entry.player,
            entry.concurrency,
            allowance(entry.max_matches, counts.started),
            pace_ms=(counts.move_ms + counts.lost_on_time_ms) / max(counts.ended, 1),
            filler=ladder.max_matches is None and entry.player.startswith(HOUSE_PREFIX),
            settled=counts.started >= house_matches,
            started=int(counts.started),
            roles=entry.roles,
            hosted=entry.hosted,
        )
        if not entry.may_play:
            continue
        if entry.hosted and hosting and is_open_ended(ladder):
            contender.filler = contender.settled = counts.started >= hosting.matches
            if entry.hosted.language not in hosting.languages:
                resting = True
                continue
        # A ladder with a cap has an end to reach, and a bot that never moves may lose it.
        if state.strikes >= _STRIKES and ladder.max_matches is None and not ladder.tournament:
            contender.concurrency = min(contender.concurrency, _ON_PROBATION)
            if now < state.struck + rest_ms:
                resting = True
                continue
        if contender.allowance > 0:
            contenders[entry.key] = contender
    return ActiveEntries(contenders, resting)


def has_choice_of_opponents(contenders: Collection[Contender]) -> bool:
    """If not, pairing needs no ratings. Settled fillers alone have none."""
    return len(contenders) > 2 and not all(each.filler and each.settled for each in contenders)


def house_is_unrated(contenders: Iterable[Contender], seats: int) -> bool:
    """Whether there are house bots that have yet to rate each other."""
    house = [each for each in contenders if each.filler and not each.is_veteran]
    return len(house) >= min(seats, 2) and not all(each.settled for each in house)


def ration_house_matches(contenders: Iterable[Contender], allowed: bool) -> None:
    """Let house bots meet each other one match at a time, or not at all."""
    for each in contenders:
        if allowed:
            each.concurrency = 1
        else:
            each.settled = True
