"""Operations on who takes part in a ladder, and when."""

from typing import Annotated

from msgspec import Meta, Struct

from pencilpit.api.operation.declaration import Call, Link, Operations
from pencilpit.api.routes.entries import Entry, show_entry
from pencilpit.api.routes.ladders import LADDER, Ladder, show_ladder
from pencilpit.api.shapes.fields import Body, OfVersion, Page, PlayerName
from pencilpit.api.shapes.ladder import JoinCode, RosterNames

operations = Operations()

_FOR_THE_OWNER = ("not_a_player", "not_found", "invalid_setup")


class Joining(Body, frozen=True):
    """The code that a ladder's owner gave out."""

    code: JoinCode


class RosterAddition(Body, frozen=True):
    """More names for a roster."""

    names: RosterNames


class Ruling(Body, frozen=True):
    """One of a player's entries, or with no `version` all of them."""

    player: PlayerName
    version: OfVersion = None


class Place(Struct):
    """One name on a roster."""

    name: str
    code: Annotated[str, Meta(description="Its own, or the one for all.", examples=["k7m2p-x9qrt"])]
    player: Annotated[str | None, Meta(description="Who has joined with it, if anyone has.")]
    version: Annotated[str | None, Meta(description="What that player has entered, if anything.")]


class Roster(Struct):
    """How to get into a ladder. Only its owner can read this."""

    code: Annotated[str | None, Meta(description="The one for all, if there is one.")]
    places: list[Place]


@operations.add(
    "POST",
    LADDER + "/join",
    errors=("not_a_player", "not_found"),
    needs_token=True,
    links={"enter": Link({"ladder": "$response.body#/name"})},
    example={"code": "k7m2p-x9qrt"},
)
async def join_ladder(call: Call, body: Joining) -> Ladder:
    """Become a member of a ladder, with a code.

    A member may enter, and can see a hidden ladder. A roster's code takes one place, under the
    caller's own name. Joining twice is harmless.
    """
    joined = await call.game.members.join(call.path["ladder"], call.player, body.code)
    return await show_ladder(call, *joined)


@operations.add("GET", LADDER + "/roster", errors=("not_a_player", "not_found"), needs_token=True)
async def get_roster(call: Call) -> Roster:
    """Get the codes of a ladder that the caller opened, and who has used them."""
    return await _roster(call)


@operations.add(
    "POST",
    LADDER + "/roster",
    errors=_FOR_THE_OWNER,
    needs_token=True,
    example={"names": ["ada"]},
)
async def extend_roster(call: Call, body: RosterAddition) -> Roster:
    """Add to the roster of a ladder that the caller opened.

    A name that is there already keeps its code.
    """
    await call.game.members.extend(call.path["ladder"], call.player, body.names)
    return await _roster(call)


@operations.add(
    "POST", LADDER + "/start", errors=(*_FOR_THE_OWNER, "ladder_closed"), needs_token=True
)
async def start_ladder(call: Call) -> Ladder:
    """Start a ladder that the caller opened, now and without the absent.

    A tournament then takes no more entries.
    """
    started = await call.game.timetable.start(call.path["ladder"], call.player)
    return await show_ladder(call, *started)


@operations.add(
    "POST",
    LADDER + "/disqualify",
    errors=_FOR_THE_OWNER,
    needs_token=True,
    example={"player": "ada"},
)
async def disqualify(call: Call, body: Ruling) -> Page[Entry]:
    """Disqualify an entry from a ladder that the caller opened.

    It gets no new matches, its results leave everyone's standings, and its player can enter no new
    version. Pairings already played stand. It may be done after the end.
    """
    return await _judge(call, body, disqualified=True)


@operations.add(
    "POST",
    LADDER + "/reinstate",
    errors=_FOR_THE_OWNER,
    needs_token=True,
    example={"player": "ada"},
)
async def reinstate(call: Call, body: Ruling) -> Page[Entry]:
    """Undo a disqualification."""
    return await _judge(call, body, disqualified=False)


async def _judge(call: Call, body: Ruling, *, disqualified: bool) -> Page[Entry]:
    player = await call.service.players.spelling(body.player) or body.player
    statuses = await call.game.entries.judge(
        call.path["ladder"], call.player, player, body.version, disqualified=disqualified
    )
    return Page(list(map(show_entry, statuses)), None)


async def _roster(call: Call) -> Roster:
    ladder, places, versions = await call.game.members.roster(call.path["ladder"], call.player)
    shared = ladder.admission.code
    shown = [
        Place(each.name, each.code or shared or "", each.player, versions.get(each.player or ""))
        for each in places
    ]
    return Roster(shared, shown)
