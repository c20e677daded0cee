"""Why nobody is playing on an open ladder."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import EntryState, Ladder, allowance, player_of
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.ladder import awaited_players
from pencilpit.ladder.schedules.schedule import LadderState
from pencilpit.ladder.schedules.seatings import Table
from pencilpit.ladder.words import listed
from pencilpit.match.layout import SeatLayout


def waiting_for(
    ladder: Ladder,
    layout: SeatLayout,
    state: LadderState,
    present: Collection[EntryState],
    active: Mapping[str, Contender],
) -> str | None:
    """Words to follow "Waiting for", or None if a match could start."""
    idle = {e.entry.key: why for e in present if (why := _why_idle(e, state, active))}
    ready = [each for key, each in active.items() if key not in idle]
    if (wanted := _wanted(ladder, layout, state, ready)) is None:
        return None
    reasons = [
        f"{count} {'entry' if count == 1 else 'entries'} {why}"
        for why, count in Counter(idle.values()).items()
    ]
    return f"{wanted} ({'; '.join(reasons)})" if reasons else wanted


def absent_from_tournament(entries: Sequence[str], grace_seconds: int) -> str | None:
    names = [player_of(entry) for entry in entries]
    limit = f"walkovers follow after {grace_seconds} s"
    return f"{listed(names)} to ask for turns ({limit})" if names else None


def _wanted(
    ladder: Ladder, layout: SeatLayout, state: LadderState, ready: Sequence[Contender]
) -> str | None:
    names, players = awaited_players(ladder, state, ready), {each.player for each in ready}
    if ladder.duel:
        names = [player for player in ladder.players or () if player not in players]
    if names:
        verb = "accept" if ladder.duel else "enter"
        return f"{listed(names)} to {verb} and ask for turns"
    has_house = any(player.startswith(HOUSE_PREFIX) for player in players)
    if ladder.duel:
        has_filler = layout.seats > 2 or ladder.duel.roles
        return "a house bot to fill the other seats" if has_filler and not has_house else None
    (table := Table(layout)).add_all(ready)
    if all(each.filler for each in ready) and (ready or layout.seats == 1):
        if any(each.hosted for each in ready):
            return "a new bot, as the hosted ones have had their matches"
        return "a player to enter a bot and ask for turns"
    if not table.vacancies or (has_house and len(table.seated) > 1):
        return None
    count = 1 if has_house else table.vacancies
    who = f"{count}{' more' if ready else ''} player{'s' if count > 1 else ''}"
    roles = table.open_roles()
    role = f" as {listed(roles, 'or')}" if len(roles) < len(layout.role_names) else ""
    return f"{who} to enter{role} and ask for turns"


def _why_idle(found: EntryState, state: LadderState, active: Mapping[str, Contender]) -> str | None:
    entry = found.entry
    if entry.disqualified:
        return "disqualified"
    if not entry.entered:
        return "withdrawn"
    if allowance(entry.max_matches, found.counts.started) <= 0:
        return "with no matches left"
    if not entry.concurrency:
        return "paused"
    if entry.key not in active:
        return "resting after timeouts" if found.strikes or not entry.hosted else "with no runner"
    return "at the limit of open matches" if state.room.get(entry.player, 1) <= 0 else None
