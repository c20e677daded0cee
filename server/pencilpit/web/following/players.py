"""A player's ladders, duels and matches, over all games."""

import asyncio
from bisect import bisect
from typing import Generic, TypeVar

from msgspec import Struct

from pencilpit.api.operation.declaration import Call, Operations
from pencilpit.api.routes.ladders import what_it_lacks
from pencilpit.api.routes.match_lists import MatchesQuery, list_matches
from pencilpit.api.shapes.fields import Limit
from pencilpit.api.shapes.match import Match
from pencilpit.api.shapes.standings import Standing, show_standing
from pencilpit.ladder.model import Ladder, Progress, player_of
from pencilpit.match.model import Outcome
from pencilpit.service.ladders.directory import prominence
from pencilpit.web.following.careers import Career, career_of
from pencilpit.web.following.duels import FollowedDuel, followed
from pencilpit.web.following.ladders import ListedLadder, listed
from pencilpit.web.following.paths import PLAYER, in_every_game, its_player

T = TypeVar("T")

operations = Operations()


class Placing(Struct):
    """Where a player stands in a tournament's table."""

    place: int | None
    """None before the first result, and if it is disqualified."""
    points: float
    of: int


class PlayersLadder(Struct):
    ladder: ListedLadder
    standing: Standing
    """Its best version, or its one entry, ranked among `players`."""
    players: int
    """How many have a rating."""
    career: Career
    placing: Placing | None
    waiting_for: str | None
    """What a ladder that has had no match yet lacks."""


class FirstOf(Struct, frozen=True):
    limit: Limit = 10


class FirstMatches(FirstOf, frozen=True):
    outcome: Outcome | None = None


class Beginning(Struct, Generic[T]):
    """The start of a list that is merged from every game's. For more, ask with a higher limit."""

    items: list[T]
    more: bool


@operations.add("GET", PLAYER + "/ladders")
async def list_players_ladders(call: Call, query: FirstOf) -> Beginning[PlayersLadder]:
    """Ladders and tournaments, the most prominent first."""
    player, calls = await its_player(call), in_every_game(call)
    entered = await asyncio.gather(*(c.game.directory.entered_by(player, c.caller) for c in calls))
    found = [(c, *each) for c, some in zip(calls, entered, strict=True) for each in some]
    found.sort(key=lambda each: prominence(*each[1:]))
    items = [await _on_ladder(player, *each) for each in found[: query.limit]]
    return Beginning([each for each in items if each], len(found) > query.limit)


@operations.add("GET", PLAYER + "/duels")
async def list_players_duels(call: Call, query: FirstOf) -> Beginning[FollowedDuel]:
    """Newest first."""
    player, calls = await its_player(call), in_every_game(call)
    pages = await asyncio.gather(
        *(each.game.duels.page(player, None, None, query.limit + 1) for each in calls)
    )
    found = [(c, duel) for c, (duels, _) in zip(calls, pages, strict=True) for duel in duels]
    found.sort(key=lambda each: each[1].ladder.created_at or 0, reverse=True)
    items = [await followed(*each) for each in found[: query.limit]]
    return Beginning(items, len(found) > query.limit)


@operations.add("GET", PLAYER + "/matches")
async def list_players_matches(call: Call, query: FirstMatches) -> Beginning[Match]:
    """Newest first."""
    player = await its_player(call)
    wanted = MatchesQuery(player=player, outcome=query.outcome, limit=query.limit, legal=False)
    pages = await asyncio.gather(*(list_matches(each, wanted) for each in in_every_game(call)))
    found = [match for page in pages for match in page.items]
    found.sort(key=lambda match: match.created_at, reverse=True)
    more = len(found) > query.limit or any(page.next for page in pages)
    return Beginning(found[: query.limit], more)


async def _on_ladder(
    player: str, call: Call, ladder: Ladder, progress: Progress
) -> PlayersLadder | None:
    """None if it has no entry there now, as when new rules have restarted `main`."""
    found = await call.game.standings.current(ladder, progress)
    table = found.table(None, "current" if ladder.admission.one_entry else "best")
    places = found.matching(player)[table.order].nonzero()[0].tolist()
    if not places:
        return None
    active = await call.game.activity.active(ladder)
    # The unrated come last.
    rated = bisect(range(len(table.order)), False, key=lambda at: not found.row(table, at).rated)
    return PlayersLadder(
        listed(call, ladder, progress),
        show_standing(found.row(table, places[0]), active),
        rated,
        career_of(found, player, active),
        await _placing(player, call, ladder, progress) if ladder.tournament else None,
        None if progress.ended else await what_it_lacks(call, ladder, progress),
    )


async def _placing(player: str, call: Call, ladder: Ladder, progress: Progress) -> Placing | None:
    report = await call.game.tournaments.report(ladder)
    row = next((row for row in report.rows if player_of(row.entry) == player), None)
    place = row.place if row and progress.ended else None
    return Placing(place, row.points, len(report.rows)) if row else None
