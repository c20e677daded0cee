"""Exporting a ladder's records."""

import math
from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct, json

from pencilpit.api.operation.declaration import Call, Operations, Text
from pencilpit.api.routes.ladders import LADDER
from pencilpit.api.shapes import rendering
from pencilpit.api.shapes.fields import (
    Count,
    OfPlayer,
    OfVersion,
)
from pencilpit.match.filters import MatchFilter
from pencilpit.service.unknown_names import unknown_names

operations = Operations()

_RECORDS_A_PAGE = 100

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

    Each line is the record of a match that is over, as its own `record` route gives it. A
    `Pencilpit-Warning` header says so if the player or the version is unknown.
    """
    game = call.game
    ladder, _ = await game.ladders.get(call.path["ladder"])
    player = query.player and (await call.service.players.spelling(query.player) or query.player)
    wanted = MatchFilter(ladder=ladder.name, player=player, version=query.version, ended=True)

    async def lines() -> AsyncIterator[bytes]:
        before, left = None, math.inf if query.limit is None else query.limit
        while left > 0:
            matches, before = await game.matches.page(
                wanted, before, int(min(left, _RECORDS_A_PAGE))
            )
            yield _encode_lines([rendering.record(game.plugin, match) for match in matches])
            left -= len(matches)
            if before is None:
                return

    unknown = await unknown_names(call.service.players, game, wanted)
    return Text(lines(), {"Pencilpit-Warning": "; ".join(unknown)} if unknown else {})
