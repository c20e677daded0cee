"""Operations on duels."""

from datetime import datetime
from functools import partial
from typing import Annotated

from msgspec import Meta, Raw, Struct, field

from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import GAME, Call, Link, Operations
from pencilpit.api.shapes import match as wire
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
    Aborted,
    Concurrency,
    Ended,
    Following,
    LadderClock,
    Started,
)
from pencilpit.ladder import model, sequential
from pencilpit.service.ladders.duels import DuelState, DuelStatus

operations = Operations()

_DUEL = GAME + "/duels/{id}"
_SAME_DUEL = Link({"id": "$response.body#/id"})
_ITS_LADDER = Link({"ladder": "$response.body#/ladder"})

_Margin = Annotated[float, Meta(ge=1, le=400, description="The lead, in Elo, worth detecting.")]
_MaxMatches = Annotated[
    int,
    Meta(ge=2, le=1_000_000, multiple_of=2, description="After these it is `undecided`. Even."),
]
_Seed = Annotated[
    Annotated[int, Meta(ge=0, le=2**53)] | None,
    Meta(description="Fixes the chance in every match, for tests. Both players can read it."),
]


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
    margin: _Margin = 20
    max_matches: _MaxMatches = 20_000
    concurrency: Concurrency = 32
    seed: _Seed = None


class DuelAcceptance(Body, frozen=True):
    """The version that the caller plays a duel with."""

    version: VersionName = DEFAULT_VERSION


class Duel(Struct):
    """A test of whether the first player is stronger than the second."""

    id: Annotated[str, Meta(examples=["1a3f09c27d45e81b6c"])]
    game: str
    ladder: Annotated[str, Meta(description="Its matches are this ladder's.")]
    owner: Annotated[str, Meta(description="Who proposed it.")]
    players: Annotated[list[str], Meta(description="The one on trial, then its opponent.")]
    versions: Annotated[list[str | None], Meta(description="Null until that player accepts.")]
    accepted: list[bool]
    options: Options
    clock: wire.Clock
    margin: _Margin
    max_matches: _MaxMatches
    concurrency: Concurrency
    seed: _Seed
    status: Annotated[DuelStatus, Meta(description="`playing` until its last match has ended.")]
    verdict: Annotated[sequential.Verdict | None, Meta(description="Null until there is one.")]
    elo: Annotated[float | None, Meta(description="The first player's lead; null before a pair.")]
    low: Annotated[float | None, Meta(description="The foot of that lead's 95% interval.")]
    high: Annotated[float | None, Meta(description="The top of that lead's 95% interval.")]
    llr: Annotated[float, Meta(description="The log likelihood ratio. At a bound, it decides.")]
    llr_bounds: Annotated[
        tuple[float, float], Meta(description="For `not_stronger`, and for `stronger`.")
    ]
    progress: Annotated[float, Meta(description="From 0 to 1. It can go back.")]
    pairs: Annotated[int, Meta(description="The whole pairs that the test has weighed.")]
    wins: Annotated[int, Meta(description="The first player's, as are `draws` and `losses`.")]
    draws: int
    losses: int
    started: Started
    running: int
    ended: Ended
    aborted: Aborted
    created_at: datetime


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
    links=dict.fromkeys(("get_duel", "accept_duel", "call_off_duel"), _SAME_DUEL)
    | dict.fromkeys(("get_turns", "list_matches", "export_records"), _ITS_LADDER),
    example={"players": ["ada", "house-random"], "version": "v3"},
)
async def create_duel(call: Call, body: NewDuel) -> Duel:
    """Propose a duel.

    The caller thereby accepts it, as house bots do. Once both have, it plays pairs of matches for
    as long as both ask for the turns of its `ladder`, until the test decides.
    """
    game = call.game
    options = parsing.read_options(game.plugin, body.options)
    draft = await game.ladders.draft(
        "", call.player, options, body.clock.value(), body.players, body.max_matches
    )
    terms = model.Duel(float(body.margin), body.concurrency, body.seed)
    return _shown(call, await game.duels.propose(draft, terms, body.version, call.idempotency_key))


@operations.add(
    "GET", GAME + "/duels", links={"get_duel": Link({"id": "$response.body#/items/0/id"})}
)
async def list_duels(call: Call, query: DuelsQuery) -> Page[Duel]:
    """List duels, newest first.

    `status=waiting` with `player` finds those that a player might accept.
    """
    player = query.player and (await call.service.players.spelling(query.player) or query.player)
    duels, cursor = await call.game.duels.page(player, query.status, query.cursor, query.limit)
    return Page([_shown(call, duel) for duel in duels], cursor)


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
    return _shown(call, duel)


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
    return _shown(call, await call.game.duels.accept(call.path["id"], call.player, body.version))


@operations.add("POST", _DUEL + "/call-off", errors=("not_a_player", "not_found"), needs_token=True)
async def call_off_duel(call: Call) -> Duel:
    """Decline a duel, or stop it.

    Running matches go on. It is too late once there is a verdict, or the last match has started.
    """
    return _shown(call, await call.game.duels.call_off(call.path["id"], call.player))


def _shown(call: Call, duel: DuelState) -> Duel:
    ladder, terms, progress, trial = duel.ladder, duel.terms, duel.progress, duel.trial
    assert ladder.owner and ladder.max_matches and ladder.created_at
    lead = sequential.difference(trial.pairs)
    elo, low, high = (round(each, 1) for each in lead) if lead else (None, None, None)
    ratio = sequential.log_likelihood_ratio(trial.pairs, terms.margin)
    towards_the_cap = 2 * trial.taken / ladder.max_matches
    wins, draws, losses = duel.outcomes
    return Duel(
        id=duel.id,
        game=call.game.plugin.name,
        ladder=ladder.name,
        owner=ladder.owner,
        players=list(duel.players),
        versions=[entry.version if entry else None for entry in duel.entries],
        accepted=[entry is not None for entry in duel.entries],
        options=Raw(ladder.options),
        clock=wire.Clock(ladder.clock.move_ms, ladder.clock.bank_ms),
        margin=terms.margin,
        max_matches=ladder.max_matches,
        concurrency=terms.concurrency,
        seed=terms.seed,
        status=duel.status,
        verdict=trial.verdict,
        elo=elo,
        low=low,
        high=high,
        llr=round(ratio, 3),
        llr_bounds=(-sequential.BOUND, sequential.BOUND),
        progress=min(1.0, max(abs(ratio) / sequential.BOUND, towards_the_cap)),
        pairs=int(trial.pairs.pairs),
        wins=wins,
        draws=draws,
        losses=losses,
        started=progress.started,
        running=progress.running,
        ended=progress.ended,
        aborted=progress.aborted,
        created_at=ladder.created_at,
    )
