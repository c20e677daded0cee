"""Operations that open, read and close ladders."""

import asyncio
from datetime import datetime
from functools import partial
from typing import Annotated

from msgspec import Meta, Raw, Struct, field

from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import GAME, Call, Link, Operations
from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import Body, Cursor, LadderName, Limit, Options, Page, PlayerName
from pencilpit.api.shapes.ladder import (
    Aborted,
    AbortedByOwner,
    BookSize,
    Ended,
    Following,
    LadderClock,
    OpeningMoves,
    Seats,
    Started,
    WantedOpenings,
    WantedSeats,
)
from pencilpit.ladder import model
from pencilpit.match.layout import layout_of

operations = Operations()

LADDER = GAME + "/ladders/{ladder}"
_Players = Annotated[list[PlayerName], Meta(min_length=1, max_length=64)]
_MaxMatches = Annotated[int, Meta(ge=1, le=1_000_000_000)]


def _links(name: str) -> dict[str, Link]:
    targets = ("get_ladder", "enter", "list_standings", "list_head_to_head", "export_records")
    return dict.fromkeys(targets, Link({"ladder": f"$response.body#{name}"}))


class NewLadder(Body, frozen=True):
    """The terms of a ladder. They cannot be changed later."""

    name: LadderName
    options: Options = field(default_factory=dict)
    clock: LadderClock = LadderClock()
    players: Annotated[
        _Players | None,
        Meta(description="Only these may enter. House bots among them are entered at once."),
    ] = None
    max_matches: Annotated[
        _MaxMatches | None,
        Meta(description="Close after this many. With `players`, play waits until all are there."),
    ] = None
    openings: WantedOpenings = 0
    seats: WantedSeats = None


class Ladder(Struct):
    """Bots that enter are paired, in matches with these options and this clock, and rated."""

    name: LadderName
    game: str
    owner: Annotated[str | None, Meta(description="Who opened it; null for `main`.")]
    seats: Seats
    options: Options
    clock: wire.Clock
    players: Annotated[tuple[str, ...] | None, Meta(description="Who may enter; null is anyone.")]
    max_matches: Annotated[int | None, Meta(description="It closes after this many, if any.")]
    status: Annotated[
        model.LadderStatus, Meta(description="`closing` while its last matches are running.")
    ]
    started: Started
    running: int
    ended: Ended
    aborted: Aborted
    created_at: Annotated[datetime | None, Meta(description="Null for `main`.")]
    openings: OpeningMoves
    book_size: BookSize
    aborted_by_owner: AbortedByOwner
    roles: Annotated[
        tuple[str, ...], Meta(description="Each seat's role. Empty if the game names none.")
    ]
    teams: Annotated[
        tuple[int, ...], Meta(description="Each seat's team. Empty if each plays for itself.")
    ]
    waiting_for: Annotated[
        str | None,
        Meta(
            description="What it lacks, while it is open and no match can start.",
            examples=["2 more players to enter and ask for turns"],
        ),
    ]


class LaddersQuery(Struct, frozen=True):
    cursor: Cursor = ""
    limit: Limit = 100


@operations.add("GET", GAME + "/ladders", links=_links("/items/0/name"))
async def list_ladders(call: Call, query: LaddersQuery) -> Page[Ladder]:
    """List ladders: `main`, then the others by name."""
    ladders, cursor = await call.game.ladders.page(query.cursor, query.limit)
    return Page(await asyncio.gather(*(_shown(call, *each) for each in ladders)), cursor)


@operations.add(
    "POST",
    GAME + "/ladders",
    status=201,
    errors=("name_taken", "invalid_setup", "limit_reached"),
    needs_token=True,
    links=_links("/name")
    | dict.fromkeys(("close_ladder", "abort_ladder"), Link({"ladder": "$response.body#/name"})),
    example={"name": "blitz", "clock": {"move_ms": 100, "bank_ms": 1000}},
)
async def create_ladder(call: Call, body: NewLadder) -> Ladder:
    """Open a ladder.

    The same request again gets the same ladder.
    """
    ladders = call.game.ladders
    options = parsing.read_options(call.game.plugin, body.options)
    draft = await ladders.draft(
        body.name,
        call.player,
        options,
        body.clock.value(),
        body.players,
        body.max_matches,
        body.seats,
    )
    return await _shown(call, *await ladders.open(*ladders.with_openings(draft, body.openings)))


@operations.add("GET", LADDER, errors=("not_found",))
async def get_ladder(call: Call, query: Following) -> Ladder:
    """Get a ladder and its progress.

    `wait` ends when it is finished.
    """
    ladders, name = call.game.ladders, call.path["ladder"]
    found = await ladders.wait_for(
        name,
        partial(ladders.get, name),
        lambda found: found[1].status == "finished" or query.is_passed(found[1]),
        call.long_poll,
    )
    return await _shown(call, *found)


@operations.add("POST", LADDER + "/close", errors=("not_a_player", "not_found"), needs_token=True)
async def close_ladder(call: Call) -> Ladder:
    """Close a ladder that the caller opened.

    It starts no more matches. Running ones go on, and its standings stay.
    """
    return await _shown(call, *await call.game.closer.close(call.path["ladder"], call.player))


@operations.add("POST", LADDER + "/abort", errors=("not_a_player", "not_found"), needs_token=True)
async def abort_ladder(call: Call) -> Ladder:
    """End at once a ladder that the caller opened.

    Every unfinished group is aborted whole, its finished matches too. The other results stay.
    """
    return await _shown(call, *await call.game.closer.abort(call.path["ladder"], call.player))


async def _shown(call: Call, ladder: model.Ladder, progress: model.Progress) -> Ladder:
    layout = layout_of(call.game.plugin, ladder.options, ladder.seats)
    return Ladder(
        name=ladder.name,
        game=call.game.plugin.name,
        owner=ladder.owner,
        seats=ladder.seats,
        options=Raw(ladder.options),
        clock=wire.Clock(ladder.clock.move_ms, ladder.clock.bank_ms),
        players=ladder.players,
        max_matches=ladder.max_matches,
        status=progress.status,
        started=progress.started,
        running=progress.running,
        ended=progress.ended,
        aborted=progress.aborted,
        created_at=ladder.created_at,
        openings=ladder.openings.moves,
        book_size=ladder.openings.book_size,
        aborted_by_owner=progress.aborted_by_owner,
        roles=layout.roles,
        teams=layout.teams,
        waiting_for=await call.game.activity.waiting_for(ladder, progress),
    )
