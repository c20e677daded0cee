"""Exporting a ladder's records."""

from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct, json

from pencilpit.api.operation.declaration import Call, Operations, Text
from pencilpit.api.shapes import rendering
from pencilpit.api.shapes.fields import (
    Count,
    OfPlayer,
    OfVersion,
)
from pencilpit.api.shapes.ladder import LADDER
from pencilpit.match.filters import MatchFilter

operations = Operations()

_encode_lines = json.Encoder().encode_lines


class RecordsQuery(Struct, frozen=True):
    player: OfPlayer = None
    version: OfVersion = None
    limit: Annotated[Count | None, Meta(description="The most records.")] = None


@operations.add(
    "GET", LADDER + "/records", errors=("not_found",), media_type="application/x-ndjson"
)
async def export_records(call: Call, query: RecordsQuery) -> Text:
    """Stream a ladder's records as JSON Lines, newest first.

    Each line is the record of a match that is over, as its own `record` route gives it.
    """
    game = call.game
    ladder, _ = await game.ladders.get(call.path["ladder"])
    player = query.player and (await call.service.players.spelling(query.player) or query.player)
    wanted = MatchFilter(ladder=ladder.name, player=player, version=query.version)

    async def lines() -> AsyncIterator[bytes]:
        left = query.limit
        async for matches in game.ladders.ended(wanted):
            records = (rendering.record(game.plugin, match) for match in matches)
            chosen = [each for each in records if query.version in (None, *(each.versions or ()))]
            yield _encode_lines(chosen[:left])
            if left is not None and (left := left - len(chosen)) <= 0:
                return

    return Text(lines())
