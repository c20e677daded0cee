"""Duels, each with what it is waiting for."""

from msgspec import Struct

from pencilpit.api.operation.declaration import Call, Operations
from pencilpit.api.routes.duels import DuelsQuery
from pencilpit.api.shapes.duel import Duel, show_duel
from pencilpit.api.shapes.fields import Page
from pencilpit.ladder.schedules.duel import DuelSnapshot
from pencilpit.web.following.ladders import absent_players
from pencilpit.web.following.paths import GAME, in_its_game

operations = Operations()


class FollowedDuel(Struct):
    duel: Duel
    waiting_for: str | None
    """Words to follow "Waiting for", while it is undecided and nobody is playing it."""


@operations.add("GET", GAME + "/duels")
async def list_followed_duels(call: Call, query: DuelsQuery) -> Page[FollowedDuel]:
    call = in_its_game(call)
    player = query.player and (await call.service.players.spelling(query.player) or query.player)
    duels, cursor = await call.game.duels.page(player, query.status, query.cursor, query.limit)
    return Page([await followed(call, duel) for duel in duels], cursor)


@operations.add("GET", GAME + "/duels/{id}")
async def get_followed_duel(call: Call) -> FollowedDuel:
    call = in_its_game(call)
    return await followed(call, await call.game.duels.get(call.path["id"]))


async def followed(call: Call, duel: DuelSnapshot) -> FollowedDuel:
    return FollowedDuel(show_duel(call.game.plugin.name, duel), await _waiting_for(call, duel))


async def _waiting_for(call: Call, duel: DuelSnapshot) -> str | None:
    ladder = duel.ladder
    if duel.status == "waiting":
        sides = zip(ladder.players or (), duel.sides, strict=True)
        return f"{' and '.join(player for player, entry in sides if entry is None)} to accept"
    if duel.status != "playing" or duel.progress.closed:
        return None
    if absent := await absent_players(call, ladder):
        return f"{' and '.join(absent)} to ask for turns"
    return await call.game.activity.waiting_for(ladder, duel.progress)
