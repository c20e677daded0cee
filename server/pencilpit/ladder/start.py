"""When a ladder that is held back may begin."""

from collections.abc import Sequence
from datetime import datetime

from pencilpit.ladder.model import Entry, Ladder
from pencilpit.ladder.roster import Place
from pencilpit.ladder.words import listed


def lacking(ladder: Ladder, entries: Sequence[Entry]) -> str | None:
    """Who must enter before a tournament can begin at all."""
    if ladder.tournament is None:
        return None
    ready = [each.player for each in entries if each.may_play]
    if ladder.tournament.format == "gauntlet" and ladder.players and ladder.players[0] not in ready:
        return ladder.players[0]
    count = ladder.seats - len(ready)
    return f"{count} more player{'s' if count > 1 else ''}" if count > 0 else None


def absentees(ladder: Ladder, entries: Sequence[Entry], places: Sequence[Place]) -> list[str]:
    """Those who are named, and have no entry. Nobody waits for the disqualified."""
    there = {each.player for each in entries if each.entered or each.disqualified}
    absent = [player for player in ladder.players or () if player not in there]
    return absent + [place.name for place in places if place.player not in there]


def held_for(
    ladder: Ladder, entries: Sequence[Entry], places: Sequence[Place], now: datetime
) -> str | None:
    """Words to follow "Waiting for", or None if it is to begin."""
    if ladder.starts_at is not None:
        if now < ladder.starts_at:
            return f"its start, at {ladder.starts_at:%Y-%m-%d %H:%M} UTC"
    elif not (places or (ladder.players and ladder.admission.code is None)):
        return "its owner to start it"
    elif absent := absentees(ladder, entries, places):
        return f"{listed(absent)} to enter, or its owner to start it"
    who = lacking(ladder, entries)
    return who and f"{who} to enter"
