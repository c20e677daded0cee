"""The operations for playing many matches on one connection."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import GAME, Call, Link, Operations
from pencilpit.api.operation.problems import Problem, problem
from pencilpit.api.routes.playing import NewMove, Waiting
from pencilpit.api.routes.showing import show_all
from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import (
    GAME_PREFIX,
    Body,
    Count,
    OfVersion,
    OnLadder,
    Warnings,
    reference,
)
from pencilpit.game.reading import Reader
from pencilpit.match.filters import EntryFilter, MatchFilter
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal
from pencilpit.service.long_poll import NO_WAIT
from pencilpit.service.referee import Event
from pencilpit.service.turns import TurnsQuery
from pencilpit.service.unknown_names import unknown_names

operations = Operations()

_MatchId = Annotated[str, Meta(max_length=64, description="A match's id.")]
_NewsCursor = Annotated[
    str, Meta(pattern="^[0-9]{0,15}$", description="A cursor comes from the last reply.")
]
_LINKS = {
    "move": Link({"id": "$response.body#/turns/0/id"}, {"turn": "$response.body#/turns/0/turn"}),
    "join": Link({"id": "$response.body#/news/0/id"}),
}


class TurnsParameters(Waiting, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=1024, description="The most turns, and news.")] = 256
    ladder: OnLadder = None
    version: OfVersion = None


class TurnsParametersWithCursor(TurnsParameters, frozen=True):
    cursor: _NewsCursor = ""


class MatchMove(NewMove, frozen=True, kw_only=True):
    match: _MatchId


class SkippedTurn(Body, frozen=True):
    match: _MatchId
    turn: Count


_AnyMove = Annotated[
    Any,
    Meta(
        extra_json_schema={
            "anyOf": [
                reference(GAME_PREFIX + "MatchMove"),
                {"description": "Anything else is refused alone, in `refused`."},
            ]
        }
    ),
]


class TurnsRequest(Body, frozen=True):
    moves: Annotated[
        tuple[_AnyMove, ...], Meta(max_length=256, description="Judged in order.")
    ] = ()
    skip: Annotated[
        tuple[SkippedTurn, ...],
        Meta(max_length=4096, description="Turns to leave out: those being thought about."),
    ] = ()
    cursor: _NewsCursor | None = None


class RefusedMove(Struct):
    match: Annotated[str | None, Meta(description="Null if the move named none.")]
    turn: Annotated[int | None, Meta(description="Null if the move named none.")]
    problem: Problem


class Turns(Struct, omit_defaults=True):
    refused: Annotated[list[RefusedMove], Meta(description="Every move not listed here was made.")]
    turns: Annotated[
        list[wire.Match], Meta(description="Where the caller is to move, most urgent first.")
    ]
    news: Annotated[
        list[wire.Match],
        Meta(
            description="The caller's matches that invited it or ended since `cursor`. With no "
            "cursor: pending invitations, and the matches that this request ended."
        ),
    ]
    cursor: Annotated[str, Meta(description="For the next request.")]
    missed: Annotated[bool, Meta(description="Whether the cursor was too old, so news was lost.")]
    warnings: Warnings = []


_match_move: Reader[MatchMove] = Reader(MatchMove)


@operations.add(
    "POST",
    GAME + "/turns",
    errors=("not_found",),
    needs_token=True,
    links=_LINKS,
    count_writes=lambda body: len(body.moves),
)
async def exchange_turns(call: Call, query: TurnsParameters, body: TurnsRequest) -> Turns:
    """Send moves, and fetch turns.

    Each move stands or falls alone, by the rules of a single move. Turns are read from state, so
    a bot that crashed or lost a reply gets them again. `wait` ends when any list has something in
    it, though without a cursor an invitation does not end it. `ladder` and `version` narrow the
    reply to those matches, and keep only those entries active.
    """
    return await _exchange(call, query, body)


@operations.add("GET", GAME + "/turns", errors=("not_found",), needs_token=True, links=_LINKS)
async def get_turns(call: Call, query: TurnsParametersWithCursor) -> Turns:
    """Fetch turns.

    The same as sending no moves.
    """
    return await _exchange(call, query, TurnsRequest(cursor=query.cursor))


async def _exchange(call: Call, query: TurnsParameters, body: TurnsRequest) -> Turns:
    game, player = call.game, call.player
    if query.ladder:
        await game.access.require(query.ladder, player)
    refused, ended = await _make_moves(call, body.moves) if body.moves else ([], [])
    entry_filter = EntryFilter((query.ladder or "").lower(), query.version or "")
    skip = {(each.match, each.turn) for each in body.skip}
    wanted = TurnsQuery(
        player, entry_filter, skip, int(body.cursor) if body.cursor else None, query.limit
    )
    with game.presence.asking(player, entry_filter.ladder or None, query.version):
        found = await game.turns.fetch(wanted, ended, NO_WAIT if refused else call.long_poll)
    turns = await show_all(game, found.turns, player, query.legal)
    news = await show_all(game, found.news, player, query.legal)
    playable = [match for match in turns if match.turn is not None]
    warnings = []
    if query.version and not (turns or news):
        entry = MatchFilter(player=player, version=query.version)
        warnings = await unknown_names(call.service.players, game, entry, player)
    return Turns(refused, playable, news, str(found.cursor), found.missed, warnings)


async def _make_moves(call: Call, sent: tuple[Any, ...]) -> tuple[list[RefusedMove], list[Match]]:
    """The refusals, in the order sent, and the matches that are over after their move."""
    plugin, player = call.game.plugin, call.player
    events: dict[int, tuple[str, Event]] = {}
    outcomes: dict[int, Match | Refusal] = {}
    for index, item in enumerate(sent):
        path = f"$.moves[{index}]"
        try:
            move = parsing.read(_match_move, item, path)
            events[index] = move.match, move.attempt(plugin, player, path).apply
        except Refusal as refusal:
            outcomes[index] = refusal
    judged = await call.game.referee.apply_all(list(events.values()))
    outcomes.update(zip(events, judged, strict=True))
    refused, ended = [], {}
    for index, item in enumerate(sent):
        outcome = outcomes[index]
        if isinstance(outcome, Refusal):
            if index in events:
                outcome = await call.game.access.refusal(events[index][0], player, outcome)
            refused.append(
                RefusedMove(_named(item, "match", str), _named(item, "turn", int), problem(outcome))
            )
        elif outcome.ending is not None:
            ended[outcome.setup.id] = outcome
    return refused, list(ended.values())


def _named(item: object, field: str, kind: type) -> Any:
    value = item.get(field) if isinstance(item, dict) else None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is kind else None
