"""A seat's legal moves on the wire."""

import asyncio
from random import Random
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

from pencilpit.api.shapes.fields import GAME_PREFIX, Offset, reference
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal

_MOST_LEGAL = 10_000
_DRAWS_AT_ONCE = 16


class LegalQuery(Struct, frozen=True):
    cursor: Offset = ""
    limit: Annotated[int, Meta(ge=1, le=_MOST_LEGAL, description="The most moves.")] = 1000
    offset: Annotated[
        int, Meta(ge=0, le=2**53, description="Where to start, if there is no `cursor`.")
    ] = 0
    sample: Annotated[
        Annotated[int, Meta(ge=1, le=_MOST_LEGAL)] | None,
        Meta(description="Draw this many at random instead."),
    ] = None


class LegalMoves(Struct):
    """Some of the moves that the caller may make now."""

    items: Annotated[
        Any, Meta(extra_json_schema={"type": "array", "items": reference(GAME_PREFIX + "Move")})
    ]
    next: Annotated[str | None, Meta(description="The `cursor` for the rest, or null at the end.")]
    count: Annotated[int | None, Meta(description="How many there are, if the game can count.")]


def legal_moves(match: Match, seat: int, query: LegalQuery, rng: Random) -> LegalMoves:
    if match.position is None or seat not in match.to_move:
        return LegalMoves([], None, 0)
    if query.sample is not None:
        count, moves = match.position.legal_sample(seat, query.sample, rng)
        return LegalMoves(Raw(moves), None, count)
    offset = int(query.cursor or query.offset)
    if (page := match.position.legal_page(seat, offset, query.limit)) is None:
        detail = "There are too many moves here to list; draw some with ?sample=N"
        raise Refusal("invalid_request", detail)
    count, moves = page
    end = offset + query.limit
    return LegalMoves(Raw(moves), str(end) if end < count else None, count)


async def legal_moves_paced(match: Match, seat: int, query: LegalQuery, rng: Random) -> LegalMoves:
    """The same, but other requests get their turn while a game draws a large sample."""
    position = match.position
    if position is None or seat not in match.to_move or query.sample is None:
        return legal_moves(match, seat, query, rng)
    if (listed := position.sample_listed(seat, query.sample, rng)) is not None:
        count, moves = listed
        return LegalMoves(Raw(moves), None, count)
    drawn = []
    for number in range(1, query.sample + 1):
        drawn.append(Raw(position.draw_move(seat, rng)))
        if number % _DRAWS_AT_ONCE == 0:
            await asyncio.sleep(0)
    return LegalMoves(drawn, None, None)
