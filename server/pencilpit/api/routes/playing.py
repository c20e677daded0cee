"""Operations that change a match."""

from functools import partial
from typing import Annotated

from msgspec import Meta, Struct, field

from pencilpit.api.operation import parsing
from pencilpit.api.operation.declaration import GAME, Call, Link, Operations
from pencilpit.api.operation.known_moves import read_move
from pencilpit.api.routes.showing import show
from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.fields import Body, Count, Move, Options, PlayerName, Wait
from pencilpit.game.plugin import Plugin
from pencilpit.match import forfeits
from pencilpit.match.clock import Clock
from pencilpit.match.log import LONGEST_NOTE
from pencilpit.match.model import Match
from pencilpit.match.moves import Attempt, count_retries
from pencilpit.match.refusal import Refusal
from pencilpit_client.retries import MOST_RETRIES

operations = Operations()

MATCH = GAME + "/matches/{id}"

Legal = Annotated[bool, Meta(description="False leaves out `legal_moves` and `legal_count`.")]
_Retries = Annotated[
    int,
    Meta(ge=0, le=MOST_RETRIES, description="How often the bot tried again in this turn."),
]

_SAME_MATCH = Link({"id": "$response.body#/id"})
NEXT_MOVE = Link({"id": "$response.body#/id"}, {"turn": "$response.body#/turn"})
FROM_A_MATCH = {
    "get_match": _SAME_MATCH,
    "join": _SAME_MATCH,
    "move": NEXT_MOVE,
    "resign": _SAME_MATCH,
    "list_legal_moves": _SAME_MATCH,
    "list_moves": _SAME_MATCH,
    "get_record": _SAME_MATCH,
}


class Showing(Struct, frozen=True):
    legal: Legal = True


class Waiting(Showing, frozen=True):
    wait: Wait = 0


class Resigning(Showing, frozen=True):
    fault: Annotated[
        bool, Meta(description="The bot raised an error or moved illegally. Standings count that.")
    ] = False
    retries: _Retries = 0


class NewMatch(Body, frozen=True):
    players: Annotated[
        list[PlayerName | None],
        Meta(
            max_length=64,
            description="In seat order, the caller among them; null is a seat for anyone. "
            "Only a house bot may be named more than once.",
        ),
    ]
    options: Options = field(default_factory=dict)
    clock: wire.Clock = wire.Clock()


class NewMove(Body, frozen=True):
    turn: Annotated[Count, Meta(description="The match's `turn`. It makes a repeat harmless.")]
    move: Move
    step: Annotated[
        Count | None, Meta(description="If given, the move is refused unless the match is at it.")
    ] = None
    note: Annotated[
        Annotated[str, Meta(max_length=LONGEST_NOTE)] | None,
        Meta(description="Such as an evaluation. Private until the end, and then in the record."),
    ] = None
    retries: _Retries = 0

    def attempt(self, plugin: Plugin, player: str, path: str = "$") -> Attempt:
        move, normal = read_move(plugin, self.move, path)
        return Attempt(player, self.turn, move, normal, self.step, self.note, None, self.retries)


@operations.add(
    "POST",
    GAME + "/matches",
    status=201,
    errors=("invalid_setup", "limit_reached"),
    needs_token=True,
    takes_idempotency_key=True,
    links=FROM_A_MATCH,
    example={"players": ["ada", "house-random"]},
)
async def create_match(call: Call, query: Waiting, body: NewMatch) -> wire.Match:
    """Make a match.

    The other players are invited, and play starts when all have joined. House bots join at once.
    `wait` holds the reply until the caller's first turn.
    """
    game = call.game
    options = parsing.read_options(game.plugin, body.options)
    clock = Clock(body.clock.move_ms, body.clock.bank_ms)
    match = await game.invitations.create(
        call.player, body.players, options, clock, call.idempotency_key
    )
    if query.wait:
        first = partial(game.matches.get, match.setup.id)
        is_ready = partial(is_to_move, call.player)
        match = await game.matches.wait_for(match.setup.id, first, is_ready, call.long_poll)
    return await show(game, match, call.player, query.legal)


@operations.add(
    "POST",
    MATCH + "/join",
    errors=("not_found", "match_full", "match_over", "limit_reached"),
    needs_token=True,
    links={"move": NEXT_MOVE, "get_match": _SAME_MATCH},
)
async def join(call: Call, query: Waiting) -> wire.Match:
    """Accept an invitation, or take an open seat.

    Joining twice is harmless. `wait` holds the reply until the caller's first turn.
    """
    game, match_id = call.game, call.path["id"]
    first = partial(game.invitations.join, match_id, call.player)
    is_ready = partial(is_to_move, call.player)
    try:
        match = await game.matches.wait_for(match_id, first, is_ready, call.long_poll)
    except Refusal as refused:
        raise await game.access.refusal(match_id, call.player, refused) from None
    return await show(game, match, call.player, query.legal)


@operations.add(
    "POST",
    MATCH + "/moves",
    errors=(
        "not_a_player",
        "not_found",
        "turn_already_played",
        "match_over",
        "not_your_turn",
        "stale_step",
        "illegal_move",
    ),
    needs_token=True,
    links={"move": NEXT_MOVE, "get_match": _SAME_MATCH, "get_record": _SAME_MATCH},
)
async def move(call: Call, query: Waiting, body: NewMove) -> wire.Match:
    """Make a move.

    With `wait` the reply comes at the caller's next turn or at the end, so a match takes one
    request a move. The same move on the same turn again is 200, and counts once. After an
    illegal move the seat may try again.
    """
    game, match_id = call.game, call.path["id"]
    first = partial(game.referee.apply, match_id, body.attempt(game.plugin, call.player).apply)
    is_ready = partial(is_to_move, call.player)
    try:
        match = await game.matches.wait_for(match_id, first, is_ready, call.long_poll)
    except Refusal as refused:
        raise await game.access.refusal(match_id, call.player, refused) from None
    return await show(game, match, call.player, query.legal)


@operations.add(
    "POST",
    MATCH + "/resign",
    errors=("not_a_player", "not_found", "match_over"),
    needs_token=True,
    links={"get_record": _SAME_MATCH, "get_match": _SAME_MATCH},
)
async def resign(call: Call, query: Resigning) -> wire.Match:
    """Give up.

    Before play starts this calls the match off. Resigning twice is harmless.
    """
    game, match_id = call.game, call.path["id"]

    def give_up(match: Match, now: int) -> Match:
        counted = count_retries(match, match.seat_of(call.player), query.retries)
        return forfeits.resign(counted, call.player, now, query.fault)

    try:
        match = await game.referee.apply(match_id, give_up)
    except Refusal as refused:
        raise await game.access.refusal(match_id, call.player, refused) from None
    return await show(game, match, call.player, query.legal)


def is_to_move(player: str | None, match: Match) -> bool:
    return match.seat_of(player) in match.to_move
