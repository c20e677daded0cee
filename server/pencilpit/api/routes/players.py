"""Operations on players."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from pencilpit.api.operation.declaration import Call, Link, Operations
from pencilpit.api.shapes.fields import Body, PlayerName
from pencilpit.service.players import is_house

operations = Operations()


class Registration(Body, frozen=True):
    """A new player."""

    name: PlayerName
    registration_key: Annotated[
        str | None, Meta(description="Needed only by a server that is closed to strangers.")
    ] = None


class Credentials(Struct):
    """A player's name, and its secret."""

    name: PlayerName
    token: Annotated[
        str, Meta(description="Send it as `Authorization: Bearer TOKEN`. It is shown only once.")
    ]


class Player(Struct):
    """A public profile."""

    name: PlayerName
    house: Annotated[bool, Meta(description="Whether the server runs this bot.")]
    created_at: datetime


@operations.add(
    "POST",
    "/v1/players",
    status=201,
    errors=("registration_closed", "name_taken", "limit_reached"),
    takes_idempotency_key=True,
    links={"get_player": Link({"name": "$response.body#/name"})},
    example={"name": "ada"},
)
async def register(call: Call, body: Registration) -> Credentials:
    """Register a player.

    Names that start with `house-` are reserved. Sent again within ten minutes under the same
    `Idempotency-Key`, of 16 characters or more, it gives a fresh token. Keep that key secret.
    """
    name, token = await call.service.players.register(
        body.name, call.address, body.registration_key, call.idempotency_key
    )
    return Credentials(name, token)


@operations.add("GET", "/v1/me", needs_token=True)
async def get_me(call: Call) -> Player:
    """Get the caller."""
    return await _player(call, call.player)


@operations.add("POST", "/v1/me/token", needs_token=True)
async def new_token(call: Call) -> Credentials:
    """Get a new token.

    The old one works until the new one is first used, so a lost reply locks nobody out.
    """
    return Credentials(call.player, await call.service.players.new_token(call.player))


@operations.add("GET", "/v1/players/{name}", errors=("not_found",))
async def get_player(call: Call) -> Player:
    """Get a player's public profile."""
    return await _player(call, call.path["name"])


async def _player(call: Call, name: str) -> Player:
    profile = await call.service.players.profile(name)
    return Player(profile.name, is_house(profile.name), profile.created_at)
