"""Operations on the caller's own entries."""

from typing import Annotated

from msgspec import Meta, Struct

from pencilpit.api.operation.declaration import Call, Link, Operations
from pencilpit.api.routes.empty_lists import explained
from pencilpit.api.routes.ladders import LADDER
from pencilpit.api.shapes.fields import Body, Count, OfVersion, Page, Paging, VersionName
from pencilpit.api.shapes.ladder import (
    DEFAULT_VERSION,
    Code,
    Concurrency,
    Disqualified,
    Ended,
    Hosted,
    RoleNames,
    Started,
)
from pencilpit.match.filters import MatchFilter
from pencilpit.service.ladders.entries import EntryRequest, EntryStatus

operations = Operations()

_ENTRY = LADDER + "/entry"
_SAME = {"ladder": "$response.body#/ladder", "version": "$response.body#/version"}

_Concurrency = Annotated[
    int, Meta(ge=0, le=1024, description="The most matches to play at once. 0 pauses the entry.")
]
_MaxMatches = Annotated[
    Count | None, Meta(description="It gets no new match once `started` has reached this.")
]
Roles = Annotated[
    RoleNames | None,
    Meta(description="The roles that it plays, of the ladder's `roles`. Null is all of them."),
]


class NewEntry(Body, frozen=True):
    """The version to enter, and how much it is to play."""

    version: VersionName = DEFAULT_VERSION
    concurrency: _Concurrency = 8
    max_matches: _MaxMatches = None
    roles: Roles = None
    code: Code = None


class Entry(Struct):
    """One version of a player's bot on one ladder."""

    ladder: str
    player: str
    version: VersionName
    concurrency: Concurrency
    max_matches: _MaxMatches
    entered: Annotated[bool, Meta(description="False once it is withdrawn.")]
    active: Annotated[bool, Meta(description="Whether it is being paired just now.")]
    started: Started
    running: int
    ended: Ended
    paused: Annotated[
        bool, Meta(description="True while it asks for a `concurrency` of 0, which is shown as 1.")
    ]
    roles: Roles
    hosted: Hosted
    disqualified: Disqualified


class EntryQuery(Struct, frozen=True):
    version: OfVersion = None


class EntriesQuery(Paging, frozen=True):
    version: OfVersion = None


@operations.add(
    "PUT",
    _ENTRY,
    errors=("not_a_player", "not_found", "ladder_closed", "invalid_setup", "limit_reached"),
    needs_token=True,
    links={
        "list_entries": Link(_SAME),
        "withdraw": Link(_SAME),
        "get_turns": Link(_SAME),
        "list_versions": Link({"ladder": _SAME["ladder"], "player": "$response.body#/player"}),
    },
    example={"version": "v3", "concurrency": 8},
)
async def enter(call: Call, body: NewEntry) -> Entry:
    """Enter a version of a bot, or change its entry.

    It is paired for as long as its player keeps asking for turns, and its matches start without
    a join. Each version has its own rating.
    """
    if body.code is not None:
        await call.game.members.join(call.path["ladder"], call.player, body.code)
    await call.game.access.require(call.path["ladder"], call.player)
    request = EntryRequest(
        call.player, body.version, body.concurrency, body.max_matches, body.roles
    )
    return show_entry(await call.game.entries.enter(call.path["ladder"], request, call.gone))


@operations.add("GET", LADDER + "/entries", errors=("not_found",), needs_token=True)
async def list_entries(call: Call, query: EntriesQuery) -> Page[Entry]:
    """List the caller's entries.

    Withdrawn ones are there too. The one entered last comes last.
    """
    await call.game.access.require(call.path["ladder"], call.player)
    statuses = await call.game.entries.statuses(call.path["ladder"], call.player, query.version)
    page = query.page(list(map(show_entry, statuses)))
    return await explained(call, page, MatchFilter(player=call.player, version=query.version))


@operations.add("DELETE", _ENTRY, errors=("not_found",), needs_token=True)
async def withdraw(call: Call, query: EntryQuery) -> Page[Entry]:
    """Withdraw an entry, or with no `version` all of the caller's.

    It gets no new matches. Running ones go on, and its rating stays.
    """
    await call.game.access.require(call.path["ladder"], call.player)
    statuses = await call.game.entries.withdraw(call.path["ladder"], call.player, query.version)
    return Page(list(map(show_entry, statuses)), None)


def show_entry(status: EntryStatus) -> Entry:
    entry, started, ended = status.entry, int(status.counts.started), int(status.counts.ended)
    return Entry(
        ladder=status.ladder,
        player=entry.player,
        version=entry.version,
        concurrency=max(entry.concurrency, 1),
        paused=entry.concurrency == 0,
        max_matches=entry.max_matches,
        entered=entry.entered,
        active=status.active,
        started=started,
        running=started - ended,
        ended=ended,
        roles=list(entry.roles) if entry.roles else None,
        hosted=entry.hosted is not None,
        disqualified=entry.disqualified,
    )
