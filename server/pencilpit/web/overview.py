"""What the home page shows, in one request whose reads are only of the games that are in use.

It is the page's own, and no part of the API.
"""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, partial
from itertools import compress
from operator import attrgetter
from typing import TypeVar

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from pencilpit.api.operation.declaration import Call, Operations
from pencilpit.api.routes.match_lists import MatchesQuery, list_matches
from pencilpit.api.routes.standings import StandingsQuery, list_standings
from pencilpit.api.shapes.match import Match
from pencilpit.api.shapes.rendering import seen_from
from pencilpit.ladder.model import MAIN
from pencilpit.match.refusal import Refusal
from pencilpit.service.memo import Memo
from pencilpit.service.service import GameService

T = TypeVar("T")

operations = Operations()

_LATEST = 7
_MOST_OWN = 200
_LEADERS = StandingsQuery(limit=3, per_player="best")
_LIVE = MatchesQuery(status="playing", limit=3, legal=False)
_ENDED = MatchesQuery(status="finished", limit=2, legal=False)
_LAG_SECONDS = 1
"""A busy game's summary is read this often at most, however many visitors there are."""


class Overview(Struct):
    leaders: dict[str, Raw]
    latest: list[Match]
    yours: list[Match]


class _Summary(Struct):
    """One game, as any visitor sees it."""

    leaders: Raw
    live: list[Match]
    ended: list[Match]


@operations.add("GET", "/overview")
async def get_overview(call: Call) -> Overview:
    """Each main ladder's leaders, the newest matches, and the caller's own open ones."""
    games = call.service.games
    readings = [_memo(game).get(partial(_summarise, call, game)) for game in games.values()]
    summaries = await _all(readings)
    latest = _newest(match for each in summaries for match in each.live)
    latest += _newest(match for each in summaries for match in each.ended)
    leaders = {name: each.leaders for name, each in zip(games, summaries, strict=True)}
    yours = await _own(games.values(), call.caller) if call.caller else []
    return Overview(leaders, latest[:_LATEST], yours)


@cache
def _memo(game: GameService) -> Memo[_Summary]:
    return Memo(game.store, _LAG_SECONDS)


async def _summarise(call: Call, game: GameService) -> _Summary:
    call = replace(call, game=game, caller=None, path={"ladder": MAIN})
    leaders = []
    with suppress(Refusal):  # A game that refuses its own default options has no main ladder.
        leaders = (await list_standings(call, _LEADERS)).items
    pages = [await list_matches(call, query) for query in (_LIVE, _ENDED)]
    live, ended = ([replace(match, view=None) for match in page.items] for page in pages)
    return _Summary(Raw(json.encode(leaders)), live, ended)


async def _own(games: Collection[GameService], player: str) -> list[Match]:
    """The player's turns, the most urgent first; then invitations, and then the rest."""
    counts = await _all([game.open_matches.count() for game in games])
    in_use = list(compress(games, counts))
    found = await asyncio.gather(*(game.open_matches.of(player, _MOST_OWN) for game in in_use))
    shown = [
        seen_from(game.plugin, match, match.seat_of(player), game.now(), legal=False)
        for game, matches in zip(in_use, found, strict=True)
        for match in matches
    ]
    return sorted(_newest(shown), key=_urgency)[:_MOST_OWN]


def _urgency(match: Match) -> tuple[int, int]:
    assert match.seat is not None
    if match.seat in match.to_move:
        return 0, match.clock.left_ms[match.seat]
    return 2 if match.joined[match.seat] else 1, 0


def _newest(matches: Iterable[Match]) -> list[Match]:
    return sorted(matches, key=attrgetter("created_at"), reverse=True)


async def _all(futures: list[asyncio.Future[T]]) -> list[T]:
    """As `gather`, but those that are done cost no turn of the event loop."""
    await asyncio.gather(*(each for each in futures if not each.done()))
    return [each.result() for each in futures]
