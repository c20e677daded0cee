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
    position, size = match.position, query.sample or 0
    if position is None or size <= _DRAWS_AT_ONCE:
        return legal_moves(match, seat, query, rng)
    if legal_moves(match, seat, LegalQuery(sample=1), rng).count is not None:
        return legal_moves(match, seat, query, rng)
    batches = []
    for drawn in range(0, size, _DRAWS_AT_ONCE):
        await asyncio.sleep(0)
        _, moves = position.legal_sample(seat, min(_DRAWS_AT_ONCE, size - drawn), rng)
        batches.append(moves[1:-1])
    return LegalMoves(Raw(b"[%b]" % b",".join(batches)), None, None)
