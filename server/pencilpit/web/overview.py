"""What the home page shows of every game, in one request however many games there are.

It is the page's own, and no part of the API.
"""

import asyncio
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.api.operation.declaration import Call, Operations
from pencilpit.api.routes.match_lists import MatchesQuery, list_matches
from pencilpit.api.routes.standings import StandingsQuery, list_standings
from pencilpit.api.shapes.fields import Page
from pencilpit.api.shapes.match import Match
from pencilpit.api.shapes.standings import Standing
from pencilpit.ladder.model import MAIN
from pencilpit.match.refusal import Refusal

operations = Operations()

_LISTED = 7
_LEADERS = StandingsQuery(limit=3)
_LIVE = MatchesQuery(status="playing", limit=3, legal=False)
_ENDED = MatchesQuery(status="finished", limit=2, legal=False)


class Overview(Struct):
    leaders: dict[str, list[Standing]]
    latest: list[Match]
    yours: list[Match]


@operations.add("GET", "/overview")
async def get_overview(call: Call) -> Overview:
    """Each main ladder's leaders, the newest matches, and the caller's own open ones."""
    calls = [replace(call, game=game) for game in call.service.games.values()]

    async def newest(query: MatchesQuery) -> list[Match]:
        pages = await asyncio.gather(*(list_matches(each, query) for each in calls))
        matches = [match for page in pages for match in page.items]
        return sorted(matches, key=lambda match: match.created_at, reverse=True)

    if len(latest := await newest(_LIVE)) < _LISTED:
        latest += await newest(_ENDED)
    own = (
        await newest(MatchesQuery(player=call.caller, limit=10, legal=False)) if call.caller else []
    )
    yours = [match for match in own if match.result is None and match.ladder is None]
    leaders = await asyncio.gather(*map(_leaders, calls))
    by_game = dict(zip(call.service.games, leaders, strict=True))
    return Overview(by_game, latest[:_LISTED], yours[:_LISTED])


async def _leaders(call: Call) -> list[Standing]:
    with suppress(Refusal):  # A game that refuses its own default options has no main ladder.
        page: Page[Standing] = await list_standings(replace(call, path={"ladder": MAIN}), _LEADERS)
        return page.items
    return []
