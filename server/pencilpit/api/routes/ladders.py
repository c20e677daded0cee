"""Operations that open, read and close ladders."""

import asyncio
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import GAME, Call, Link, Operations
from pencilpit.api.shapes import tournament
from pencilpit.api.shapes.fields import Body, Cursor, LadderName, Limit, Options, Page, PlayerName
from pencilpit.api.shapes.ladder import (
    Following,
    Instant,
    JoinCode,
    LadderClock,
    LadderSummary,
    RosterNames,
    WantedOpenings,
    WantedSeats,
    summary,
)
from pencilpit.ladder import model
from pencilpit.ladder.roster import MOST_PLACES
from pencilpit.ladder.tournament.terms import tournament_terms
from pencilpit.match.layout import layout_of
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.ladders import Handover

operations = Operations()

LADDER = GAME + "/ladders/{ladder}"
_Players = Annotated[list[PlayerName], Meta(min_length=1, max_length=MOST_PLACES)]
_MaxMatches = Annotated[int, Meta(ge=1, le=1_000_000_000)]
_OneEntry = Annotated[
    bool, Meta(description="A player's new version replaces its last, as in every tournament.")
]
_Hidden = Annotated[
    bool, Meta(description="To all but its members and owner, it and its matches do not exist.")
]
_OWNERS_LINKS = ("close_ladder", "abort_ladder", "start_ladder", "get_roster", "extend_roster")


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
    starts_at: Annotated[
        Instant | None, Meta(description="Play starts then, without the absent, and not before.")
    ] = None
    closes_at: Annotated[Instant | None, Meta(description="It closes itself then.")] = None
    one_entry: _OneEntry = False
    hidden: _Hidden = False
    roster: Annotated[
        RosterNames | None,
        Meta(description="People who may enter, in any words. Each gets a code to join with."),
    ] = None
    code: Annotated[
        JoinCode | None,
        Meta(description="One code for all to join with. A `roster` then holds players' names."),
    ] = None
    entries_from: Annotated[
        LadderName | None,
        Meta(
            description="Another ladder of the caller's. The hosted bots that `players` have there "
            "are entered at once, and its members can see this one."
        ),
    ] = None
    format: tournament.Format = None
    rounds: tournament.Rounds = None
    groups: tournament.Groups = None
    grace_seconds: tournament.GraceSeconds = None
    seed: tournament.Seed = None


class Ladder(LadderSummary):
    """Bots that enter are paired, in matches with these options and this clock, and rated."""

    name: LadderName
    owner: Annotated[str | None, Meta(description="Who opened it; null for `main`.")]
    players: Annotated[
        tuple[str, ...] | None,
        Meta(description="Who may enter without a code. Null is anyone, unless it `needs_code`."),
    ]
    max_matches: Annotated[int | None, Meta(description="It closes after this many, if any.")]
    status: Annotated[
        model.LadderStatus, Meta(description="`closing` while its last matches are running.")
    ]
    created_at: Annotated[datetime | None, Meta(description="Null for `main`.")]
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
    starts_at: datetime | None
    closes_at: datetime | None
    begun: Annotated[bool, Meta(description="False while it waits for its start.")]
    one_entry: _OneEntry
    hidden: _Hidden
    needs_code: Annotated[bool, Meta(description="Whether it is for those who join with a code.")]
    roster_size: Annotated[int, Meta(description="The names on its roster, if it has one.")]
    format: tournament.Format = None
    rounds: tournament.Rounds = None
    groups: tournament.Groups = None
    grace_seconds: tournament.GraceSeconds = None
    seed: tournament.Seed = None


class LaddersQuery(Struct, frozen=True):
    cursor: Cursor = ""
    limit: Limit = 100


@operations.add("GET", GAME + "/ladders", links=_links("/items/0/name"))
async def list_ladders(call: Call, query: LaddersQuery) -> Page[Ladder]:
    """List ladders: `main`, then the others by name.

    A hidden one is listed only to its members and its owner.
    """
    ladders, cursor = await call.game.ladders.page(call.caller, query.cursor, query.limit)
    return Page(await asyncio.gather(*(show_ladder(call, *each) for each in ladders)), cursor)


@operations.add(
    "POST",
    GAME + "/ladders",
    status=201,
    errors=("not_a_player", "not_found", "name_taken", "invalid_setup", "limit_reached"),
    needs_token=True,
    links=_links("/name") | dict.fromkeys(_OWNERS_LINKS, Link({"ladder": "$response.body#/name"})),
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
    terms = tournament_terms(body.format, body.rounds, body.groups, body.grace_seconds, body.seed)
    draft = replace(
        draft,
        starts_at=_in_utc(body.starts_at),
        closes_at=_in_utc(body.closes_at),
        admission=model.Admission(body.one_entry or terms is not None, body.hidden, body.code),
        tournament=terms,
    )
    draft, book = ladders.with_openings(draft, body.openings)
    if body.entries_from is None:
        opened = await ladders.open(draft, book, body.roster or (), Handover())
    else:
        with await call.game.submissions.hold_files():
            draft, handover = await call.game.members.taking_over(draft, body.entries_from)
            opened = await ladders.open(draft, book, body.roster or (), handover)
    return await show_ladder(call, *opened)


@operations.add("GET", LADDER, errors=("not_found",))
async def get_ladder(call: Call, query: Following) -> Ladder:
    """Get a ladder and its progress.

    `wait` ends when it is finished.
    """
    ladders, name = call.game.ladders, call.path["ladder"]
    await call.game.access.require(name, call.caller)
    found = await ladders.wait_for(
        name,
        partial(ladders.get, name),
        lambda found: found[1].status == "finished" or query.is_passed(found[1]),
        call.long_poll,
    )
    return await show_ladder(call, *found)


@operations.add("POST", LADDER + "/close", errors=("not_a_player", "not_found"), needs_token=True)
async def close_ladder(call: Call) -> Ladder:
    """Close a ladder that the caller opened.

    It starts no more matches. Running ones go on, and its standings stay.
    """
    return await show_ladder(call, *await call.game.closer.close(call.path["ladder"], call.player))


@operations.add("POST", LADDER + "/abort", errors=("not_a_player", "not_found"), needs_token=True)
async def abort_ladder(call: Call) -> Ladder:
    """End at once a ladder that the caller opened.

    Every unfinished group is aborted whole, its finished matches too. The other results stay.
    """
    return await show_ladder(call, *await call.game.closer.abort(call.path["ladder"], call.player))


def _in_utc(instant: datetime | None) -> datetime | None:
    try:
        return instant and instant.astimezone(UTC)
    except OverflowError:
        raise Refusal("invalid_setup", f"{instant} is beyond the calendar") from None


async def what_it_lacks(call: Call, ladder: model.Ladder, progress: model.Progress) -> str | None:
    if model.is_held(ladder, progress) and not progress.closed:
        return await call.game.timetable.held_for(ladder)
    if ladder.tournament:
        return await call.game.tournaments.waiting_for(ladder, progress)
    return await call.game.activity.waiting_for(ladder, progress)


async def show_ladder(call: Call, ladder: model.Ladder, progress: model.Progress) -> Ladder:
    layout = layout_of(call.game.plugin, ladder.options, ladder.seats)
    return Ladder(
        name=ladder.name,
        owner=ladder.owner,
        players=ladder.players,
        max_matches=ladder.max_matches,
        status=progress.status,
        created_at=ladder.created_at,
        roles=layout.roles,
        teams=layout.teams,
        waiting_for=await what_it_lacks(call, ladder, progress),
        starts_at=ladder.starts_at,
        closes_at=ladder.closes_at,
        begun=not model.is_held(ladder, progress),
        one_entry=ladder.admission.one_entry,
        hidden=ladder.admission.hidden,
        needs_code=ladder.admission.needs_code,
        roster_size=progress.places,
        **(asdict(ladder.tournament) if ladder.tournament else {}),
        **summary(call.game.plugin.name, ladder, progress),
    )
