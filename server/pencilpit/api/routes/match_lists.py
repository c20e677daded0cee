"""Listing matches."""

from functools import partial
from typing import Annotated

from msgspec import Meta

from pencilpit.api.operation.declaration import GAME, Call, Link, Operations
from pencilpit.api.routes import showing
from pencilpit.api.routes.empty_lists import explained
from pencilpit.api.routes.playing import Showing
from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import (
    Cursor,
    Limit,
    OfPlayer,
    OfVersion,
    OnLadder,
    Opponent,
    OpponentVersion,
    Page,
)
from pencilpit.match.filters import MatchFilter
from pencilpit.match.model import Outcome, Status
from pencilpit.match.refusal import Refusal

operations = Operations()


class MatchesQuery(Showing, frozen=True):
    player: OfPlayer = None
    status: Annotated[Status | None, Meta(description="Only those with this status.")] = None
    ladder: OnLadder = None
    outcome: Annotated[Outcome | None, Meta(description="Only these results of `player`.")] = None
    version: OfVersion = None
    opponent: Opponent = None
    opponent_version: OpponentVersion = None
    cursor: Cursor = ""
    limit: Limit = 50


@operations.add(
    "GET", GAME + "/matches", links={"get_match": Link({"id": "$response.body#/items/0/id"})}
)
async def list_matches(call: Call, query: MatchesQuery) -> Page[wire.Match]:
    """List matches, newest first.

    `outcome`, `version`, `opponent` and `opponent_version` narrow the matches of `player`, which
    is then the caller unless it is given. `status=waiting` finds open seats.
    """
    player = query.player
    if query.outcome or query.version or query.opponent or query.opponent_version:
        player = player or call.caller
        if player is None:
            raise Refusal("unauthorized", "Say whose matches these are with ?player=, or a token")
    spelling = call.service.players.spelling
    wanted = MatchFilter(
        player=player and (await spelling(player) or player),
        status=query.status,
        ladder=query.ladder and query.ladder.lower(),
        outcome=query.outcome,
        version=query.version,
        opponent=query.opponent and (await spelling(query.opponent) or query.opponent),
        opponent_version=query.opponent_version,
    )
    unreadable = partial(call.game.access.unreadable, call.caller)
    matches, cursor = await call.game.matches.page(wanted, query.cursor, query.limit, unreadable)
    page = Page(await showing.show_all(call.game, matches, call.caller, query.legal), cursor)
    return await explained(call, page, wanted)
