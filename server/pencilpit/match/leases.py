"""Which runner may play a match's hosted seats, and what it reports of them.

A lease is a part of the match, so the commit that makes a move also confirms it.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from pencilpit.match.forfeits import forfeit, time_out
from pencilpit.match.hosting import HostedBot, Hosting
from pencilpit.match.model import Match
from pencilpit.match.moves import count_retries
from pencilpit.match.refusal import Refusal

_LAPSES_TO_SUSPECT = 2
_LAPSES_TO_BLAME = 4


def with_hosted(seated: Match, bots: Sequence[HostedBot | None]) -> Match:
    """A match that has yet to start, with these in its seats."""
    if not any(bots):
        return seated
    return replace(seated, hosting=Hosting(tuple(bots), ("",) * len(bots)))


def take_up(match: Match, lease: str, languages: Collection[str], until: int) -> Match:
    """Lease every free seat in these languages. Another runner may take the rest."""
    hosting = _hosting(match)
    if match.ending is not None or hosting.wanted_languages.isdisjoint(languages):
        raise Refusal("match_full", f"Match {match.setup.id} needs no more of this runner")
    leases = tuple(
        held or (lease if bot and bot.language in languages else "")
        for bot, held in zip(hosting.bots, hosting.leases, strict=True)
    )
    return _changed(match, replace(hosting, leases=leases, leased_until=until))


def seats_held(match: Match, lease: str) -> list[int]:
    """None once the lease has been given back or has lapsed."""
    return match.hosting.seats_of(lease) if match.hosting else []


def seats_due(match: Match, lease: str) -> list[int]:
    return [seat for seat in seats_held(match, lease) if seat in match.to_move]


def give_back(match: Match, lease: str) -> Match:
    """All of its leases end together, so that no runner waits on one that has gone."""
    if match.ending is not None or not seats_held(match, lease):
        return match
    return _changed(match, replace(_hosting(match), leases=("",) * len(match.players)))


def lapse(match: Match, lease: str, now: int) -> Match:
    """The runner is lost. A bot at whose turn that keeps happening forfeits."""
    if not (due := seats_due(match, lease)):
        return give_back(match, lease)
    blamed, lapses = is_last_chance(match), _lapses(match) + 1
    match = give_back(match, lease)
    match = replace(match, hosting=replace(_hosting(match), lapses=lapses, lapsed_step=match.step))
    return forfeit(match, due[:1], "resigned", now, fault=True) if blamed else match


def is_suspect(match: Match) -> bool:
    """Whether it must have a runner to itself, lest its neighbours be blamed with it."""
    return _lapses(match) >= _LAPSES_TO_SUSPECT


def is_last_chance(match: Match) -> bool:
    return _lapses(match) + 1 >= _LAPSES_TO_BLAME


def is_due(match: Match, lease: str, seat: int, turn: int) -> bool:
    """If not, a report of this turn is a repeat, or comes from a runner that has been replaced."""
    return seat in seats_due(match, lease) and match.turn_of(seat) == turn


def report_late(match: Match, lease: str, turns: Sequence[tuple[int, int]], now: int) -> Match:
    """These seats ran out of time together, each at its turn."""
    late = [seat for seat, turn in turns if is_due(match, lease, seat, turn)]
    return time_out(match, late, now) if late else match


def report_fault(
    match: Match, lease: str, turn: tuple[int, int], now: int, retries: int = 0
) -> Match:
    """The bot failed at this seat's turn."""
    if not is_due(match, lease, *turn):
        return match
    return forfeit(count_retries(match, turn[0], retries), turn[:1], "resigned", now, fault=True)


def _lapses(match: Match) -> int:
    hosting = _hosting(match)
    return hosting.lapses if hosting.lapsed_step == match.step else 0


def _hosting(match: Match) -> Hosting:
    assert match.hosting is not None
    return match.hosting


def _changed(match: Match, hosting: Hosting) -> Match:
    return replace(match, revision=match.revision + 1, hosting=hosting)
