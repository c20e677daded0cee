"""Operations that read matches."""

from functools import partial
from random import Random
from typing import Annotated

from msgspec import Meta, Raw

from pencilpit.api.operation.declaration import Call, Operations
from pencilpit.api.routes import showing
from pencilpit.api.routes.playing import MATCH, NEXT_MOVE, Waiting, is_to_move
from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes import rendering
from pencilpit.api.shapes.fields import Count
from pencilpit.api.shapes.legal import LegalMoves, LegalQuery, legal_moves_paced
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal

operations = Operations()


class MatchQuery(Waiting, frozen=True):
    after: Annotated[
        Annotated[int, Meta(ge=-1)] | None,
        Meta(description="`wait` ends as soon as `step` is above this. -1 waits for the start."),
    ] = None
    at: Annotated[
        Count | None, Meta(description="Once over: the match at this step, after its forfeits.")
    ] = None
    seat: Annotated[Count | None, Meta(description="Once over: as this seat saw it.")] = None
    before_forfeit: Annotated[
        bool, Meta(description="Once over: the seat's turn that a forfeit at this step took away.")
    ] = False
    reveal: Annotated[
        bool, Meta(description="Once over: with every secret in the view, if the game can.")
    ] = False
    board: Annotated[bool, Meta(description="Add `board`, a picture of the view.")] = False
    picks: wire.Picks = ""


@operations.add(
    "GET", MATCH, errors=("not_found", "match_not_over", "rules_changed"), links={"move": NEXT_MOVE}
)
async def get_match(call: Call, query: MatchQuery) -> wire.Match:
    """Get a match, as the caller may see it.

    `wait` ends at the caller's turn or at the end; with `after`, at a later step or at the end.
    """
    game, match_id = call.game, call.path["id"]

    def is_ready(match: Match) -> bool:
        if query.after is None:
            return is_to_move(call.caller, match)
        return match.status == "playing" and match.step > query.after

    if query.at is not None or query.seat is not None or query.reveal or query.before_forfeit:
        match = game.matches.require_ended(await game.access.match(match_id, call.caller))
        shown = _looking_back(call, match, query)
    else:
        first = partial(game.access.match, match_id, call.caller)
        match = await game.matches.wait_for(match_id, first, is_ready, call.long_poll)
        shown = await showing.show(game, match, call.caller, query.legal)
    if query.board:
        return await showing.with_board(game, match, shown, call.caller, query.legal, query.picks)
    return shown


def _looking_back(call: Call, ended: Match, query: MatchQuery) -> wire.Match:
    plugin = call.game.plugin
    seat = ended.seat_of(call.caller) if query.seat is None else query.seat
    if seat is not None and seat >= len(ended.players):
        raise Refusal("not_found", f"The seats are 0 to {len(ended.players) - 1}, not {seat}")
    step = ended.step if query.at is None else query.at
    turn_of = seat if query.before_forfeit else None
    try:
        if step == ended.step and not (all(ended.joined) and (query.reveal or turn_of is not None)):
            return rendering.seen_from(plugin, ended, seat, 0, query.legal)
        then = call.game.matches.at_step(ended, step, turn_of)
        is_end = step == ended.step and turn_of not in then.to_move
        shown = rendering.seen_from(plugin, ended if is_end else then, seat, 0, query.legal)
        if query.reveal and then.position and (revealed := then.position.revealed()):
            shown.view = Raw(revealed)
    except GameError as error:
        raise Refusal(
            "rules_changed", f"The game's plugin cannot show this step: {error}"
        ) from None
    return shown


@operations.add(
    "GET", MATCH + "/legal-moves", errors=("not_a_player", "not_found"), needs_token=True
)
async def list_legal_moves(call: Call, query: LegalQuery) -> LegalMoves:
    """List the caller's legal moves, for when a match's `legal_moves` is null.

    The list is empty off turn. A game that cannot count its moves answers only `sample`.
    """
    match = await call.game.access.match(call.path["id"], call.caller)
    seat = match.require_seat(call.player)
    try:
        return await legal_moves_paced(match, seat, query, Random())
    except GameError as error:
        await call.game.referee.abort(match, error)
        return LegalMoves([], None, 0)


@operations.add("GET", MATCH + "/moves", errors=("not_found", "match_not_over", "rules_changed"))
async def list_moves(call: Call, query: wire.MovesQuery) -> wire.ListedMovePage:
    """List the moves so far, oldest first, and the forfeits.

    Until the match is over, another seat's move is shown only if the game says it is no secret or
    has been revealed, and its note not at all.
    """
    match = await call.game.access.match(call.path["id"], call.caller)
    return await showing.list_moves(call.game, match, call.caller, query)


@operations.add("GET", MATCH + "/record", errors=("not_found", "match_not_over"))
async def get_record(call: Call) -> wire.Record:
    """Get an ended match's record.

    It shows every secret, however the match ended. It is public unless its ladder is hidden.
    """
    match = await call.game.access.match(call.path["id"], call.caller)
    return rendering.record(call.game.plugin, call.game.matches.require_ended(match))
