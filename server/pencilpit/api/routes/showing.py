"""Showing matches to a caller."""

from collections.abc import Iterable

from pencilpit.api.shapes import match as wire
from pencilpit.api.shapes.rendering import board, listed_moves, seen_from
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal
from pencilpit.service.service import GameService


async def show(game: GameService, match: Match, caller: str | None, legal: bool) -> wire.Match:
    (shown,) = await show_all(game, [match], caller, legal)
    return shown


async def show_all(
    game: GameService, matches: Iterable[Match], caller: str | None, legal: bool
) -> list[wire.Match]:
    """These matches as the caller may see them. One that its plugin cannot show is aborted."""
    plugin, now = game.plugin, game.now()
    shown = []
    for match in matches:
        seat = match.seat_of(caller)
        try:
            seen = seen_from(plugin, match, seat, now, legal)
        except GameError as error:
            seen = seen_from(plugin, await game.referee.abort(match, error), seat, now, legal)
        if seat is not None and seen.turn is not None:
            seen.turn = match.turn_of(seat)
        shown.append(seen)
    return shown


async def with_board(
    game: GameService, match: Match, shown: wire.Match, caller: str | None, legal: bool, picks: str
) -> wire.Match:
    """A running match whose plugin cannot draw it is aborted."""
    try:
        shown.board = board(game.plugin, match, shown, picks)
    except GameError as error:
        aborted = await game.referee.abort(match, error)
        if match.ending is None:
            shown = await show(game, aborted, caller, legal)
        shown.board = None
    return shown


async def list_moves(
    game: GameService, match: Match, caller: str | None, query: wire.MovesQuery
) -> wire.ListedMovePage:
    seat = match.seat_of(caller)
    try:
        return listed_moves(game.plugin, match, seat, query, hide=match.ending is None)
    except GameError as error:
        if match.ending is None:
            return await list_moves(game, await game.referee.abort(match, error), caller, query)
        detail = f"The game's plugin cannot tell which moves were secret: {error}"
        raise Refusal("rules_changed", detail) from None
