"""Operations that read a ladder's results."""

import asyncio
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from pencilpit.api.operation.declaration import Call, Link, Operations
from pencilpit.api.routes.empty_lists import explained
from pencilpit.api.routes.ladders import LADDER
from pencilpit.api.shapes.fields import (
    Count,
    OfPlayer,
    OfVersion,
    Opponent,
    OpponentVersion,
    Page,
    Paging,
    PlayerName,
)
from pencilpit.api.shapes.standings import HeadToHead, Standing, show_standing
from pencilpit.match.filters import MatchFilter

if TYPE_CHECKING:
    from pencilpit.ladder.ratings import standings


operations = Operations()

_BEHIND = Link(
    {
        "ladder": "$request.path.ladder",
        "player": "$response.body#/items/0/player",
        "version": "$response.body#/items/0/version",
    }
)


class StandingsQuery(Paging, frozen=True):
    player: OfPlayer = None
    active: Annotated[bool | None, Meta(description="Only those that are, or are not.")] = None


class VersionsQuery(Paging, frozen=True, kw_only=True):
    player: PlayerName


class HeadToHeadQuery(Paging, frozen=True):
    player: OfPlayer = None
    version: OfVersion = None
    opponent: Opponent = None
    opponent_version: OpponentVersion = None
    top: Annotated[Count | None, Meta(description="Only among this many of the best.")] = None


@operations.add(
    "GET", LADDER + "/standings", errors=("not_found",), links={"list_matches": _BEHIND}
)
async def list_standings(call: Call, query: StandingsQuery) -> Page[Standing]:
    """List a ladder's ratings, best first.

    They count every match that the ladder has paired, also those whose records are dropped.
    """
    table, active = await _standings(call)
    rows = _of(table.rows, query.player, None)
    page = query.page([row for row in rows if query.active in (None, row.entry.key in active)])
    shown = Page([show_standing(row, active) for row in page.items], page.next)
    return await explained(call, shown, MatchFilter(player=query.player))


@operations.add("GET", LADDER + "/versions", errors=("not_found",), links={"list_matches": _BEHIND})
async def list_versions(call: Call, query: VersionsQuery) -> Page[Standing]:
    """List the ratings of a player's versions, in the order first entered."""
    table, active = await _standings(call)
    page = query.page(sorted(_of(table.rows, query.player, None), key=lambda row: row.entry.number))
    shown = Page([show_standing(row, active) for row in page.items], page.next)
    return await explained(call, shown, MatchFilter(player=query.player))


@operations.add(
    "GET", LADDER + "/head-to-head", errors=("not_found",), links={"list_matches": _BEHIND}
)
async def list_head_to_head(call: Call, query: HeadToHeadQuery) -> Page[HeadToHead]:
    """List the results between entries that have met.

    Each record is there from both sides, in the order of the standings.
    """
    ladder, progress = await call.game.ladders.get(call.path["ladder"])
    table = await call.game.standings.current(ladder.name, progress)
    rows, skip = table.rows[: query.top], int(query.cursor or 0)
    # In a thread, for a large ladder has a great many records to sort.
    meetings = await asyncio.to_thread(
        table.meetings,
        _of(rows, query.player, query.version),
        _of(rows, query.opponent, query.opponent_version),
        skip,
        query.limit + 1,
    )
    items = [
        HeadToHead(
            player=each.entry.player,
            version=each.entry.version,
            opponent=each.opponent.player,
            opponent_version=each.opponent.version,
            matches=each.outcomes.matches,
            wins=each.outcomes.wins,
            draws=each.outcomes.draws,
            losses=each.outcomes.losses,
            mean_payoff=each.outcomes.mean_payoff,
        )
        for each in meetings[: query.limit]
    ]
    page = Page(items, str(skip + query.limit) if len(meetings) > query.limit else None)
    names = MatchFilter(
        player=query.player,
        version=query.version,
        opponent=query.opponent,
        opponent_version=query.opponent_version,
    )
    return await explained(call, page, names)


async def _standings(call: Call) -> tuple["standings.Standings", Collection[str]]:
    """With the entries that are active."""
    game = call.game
    ladder, progress = await game.ladders.get(call.path["ladder"])
    table = await game.standings.current(ladder.name, progress)
    return table, await game.activity.active(ladder)


def _of(
    rows: Iterable["standings.Standing"], player: str | None, version: str | None
) -> list["standings.Standing"]:
    name = player and player.lower()
    return [
        row
        for row in rows
        if name in (None, row.entry.player.lower()) and version in (None, row.entry.version)
    ]
