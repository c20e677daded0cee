"""Operations on duels."""

from functools import partial
from typing import Annotated

from msgspec import Meta, Struct, field

from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import GAME, Call, Link, Operations
from pencilpit.api.routes.empty_lists import explained
from pencilpit.api.shapes.duel import (
    DEFAULT_MARGIN,
    DEFAULT_MAX_MATCHES,
    Duel,
    Margin,
    MaxMatches,
    Seed,
    show_duel,
)
from pencilpit.api.shapes.fields import (
    Body,
    Cursor,
    Limit,
    OfPlayer,
    Options,
    Page,
    PlayerName,
    VersionName,
)
from pencilpit.api.shapes.ladder import (
    DEFAULT_VERSION,
    Concurrency,
    Following,
    LadderClock,
    RoleNames,
    WantedOpenings,
    WantedSeats,
)
from pencilpit.ladder import model
from pencilpit.ladder.schedules.duel import DuelStatus
from pencilpit.match.filters import MatchFilter

operations = Operations()

_DUEL = GAME + "/duels/{id}"
_SAME_DUEL = Link({"id": "$response.body#/id"})
_ITS_LADDER = Link({"ladder": "$response.body#/ladder"})


class NewDuel(Body, frozen=True):
    """The terms of a duel. `version` is the one that the caller plays it with."""

    players: Annotated[
        list[PlayerName],
        Meta(
            min_length=2,
            max_length=2,
            description="Is the first stronger? The caller is one, unless both are house bots.",
        ),
    ]
    version: VersionName = DEFAULT_VERSION
    options: Options = field(default_factory=dict)
    clock: LadderClock = LadderClock()
    margin: Margin = DEFAULT_MARGIN
    max_matches: MaxMatches = DEFAULT_MAX_MATCHES
    concurrency: Concurrency = 32
    seed: Seed = None
    openings: WantedOpenings = 0
    seats: WantedSeats = None
    roles: Annotated[
        RoleNames | None, Meta(description="The only roles that the two play. Null is all of them.")
    ] = None


class DuelAcceptance(Body, frozen=True):
    """The version that the caller plays a duel with."""

    version: VersionName = DEFAULT_VERSION


class DuelsQuery(Struct, frozen=True):
    player: OfPlayer = None
    status: Annotated[DuelStatus | None, Meta(description="Only those with this status.")] = None
    cursor: Cursor = ""
    limit: Limit = 50


@operations.add(
    "POST",
    GAME + "/duels",
    status=201,
    errors=("invalid_setup", "limit_reached"),
    needs_token=True,
    takes_idempotency_key=True,
    links=dict.fromkeys(("get_duel", "accept_duel", "call_off_duel", "abort_duel"), _SAME_DUEL)
    | dict.fromkeys(("get_turns", "list_matches", "export_records"), _ITS_LADDER),
    example={"players": ["ada", "house-random"], "version": "v3"},
)
async def create_duel(call: Call, body: NewDuel) -> Duel:
    """Propose a duel.

    The caller thereby accepts it, as house bots do. Once both have, it plays pairs of matches for
    as long as both ask for the turns of its `ladder`, until the test decides. A house bot fills
    any other seats.
    """
    game = call.game
    options = parsing.read_options(game.plugin, body.options)
    draft = await game.ladders.draft(
        "", call.player, options, body.clock.value(), body.players, body.max_matches, body.seats
    )
    roles = None if body.roles is None else tuple(body.roles)
    terms = model.DuelTerms(float(body.margin), body.concurrency, body.seed, roles)
    draft, book = game.ladders.with_openings(draft, body.openings)
    duel = await game.duels.propose(draft, book, terms, body.version, call.idempotency_key)
    return show_duel(game.plugin.name, duel)


@operations.add(
    "GET", GAME + "/duels", links={"get_duel": Link({"id": "$response.body#/items/0/id"})}
)
async def list_duels(call: Call, query: DuelsQuery) -> Page[Duel]:
    """List duels, newest first.

    `status=waiting` with `player` finds those that a player might accept.
    """
    player = query.player and (await call.service.players.spelling(query.player) or query.player)
    duels, cursor = await call.game.duels.page(player, query.status, query.cursor, query.limit)
    page = Page([show_duel(call.game.plugin.name, duel) for duel in duels], cursor)
    return await explained(call, page, MatchFilter(player=player))


@operations.add("GET", _DUEL, errors=("not_found",))
async def get_duel(call: Call, query: Following) -> Duel:
    """Get a duel, with its progress or its verdict.

    `wait` ends when it is finished or called off.
    """
    duel = await call.game.ladders.wait_for(
        model.DUEL_PREFIX + call.path["id"],
        partial(call.game.duels.get, call.path["id"]),
        lambda duel: duel.status in ("finished", "called_off") or query.is_passed(duel.progress),
        call.long_poll,
    )
    return show_duel(call.game.plugin.name, duel)


@operations.add(
    "POST",
    _DUEL + "/accept",
    errors=("not_a_player", "not_found", "ladder_closed", "invalid_setup"),
    needs_token=True,
    links={"get_duel": _SAME_DUEL, "get_turns": _ITS_LADDER},
    example={"version": "v2"},
)
async def accept_duel(call: Call, body: DuelAcceptance) -> Duel:
    """Accept a duel.

    Accepting twice with the same version is harmless.
    """
    return show_duel(
        call.game.plugin.name,
        await call.game.duels.accept(call.path["id"], call.player, body.version),
    )


@operations.add("POST", _DUEL + "/call-off", errors=("not_a_player", "not_found"), needs_token=True)
async def call_off_duel(call: Call) -> Duel:
    """Decline a duel, or stop it.

    Running matches go on. It is too late once there is a verdict, or the last match has started.
    """
    return show_duel(
        call.game.plugin.name, await call.game.duels.call_off(call.path["id"], call.player)
    )


@operations.add("POST", _DUEL + "/abort", errors=("not_a_player", "not_found"), needs_token=True)
async def abort_duel(call: Call) -> Duel:
    """End at once a duel that the caller proposed.

    Every unfinished group is aborted whole, its finished matches too. A verdict that it has stands.
    """
    return show_duel(
        call.game.plugin.name, await call.game.duels.abort(call.path["id"], call.player)
    )
