"""The board that a seat or a spectator sees in a match."""

from collections.abc import Sequence

import msgspec

from pencilpit.game.chance import Chance
from pencilpit.game.clicks import MOST_PICKS, offered_picks
from pencilpit.game.extras import board_of, seat_names
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import quote
from pencilpit.match.guard import guarded
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal


def board_in(
    plugin: Plugin,
    match: Match,
    view: bytes,
    seat: int | None,
    picks: Sequence[str] = (),
    forfeited: Sequence[int] = (),
) -> bytes:
    """As JSON. With `picks`, it previews the move that they begin."""
    if picks and seat not in match.to_move:
        raise Refusal("not_found", "The board offers picks only to a seat that is to move")
    setup, turn = match.setup, 0 if seat is None else match.timers[seat].moves
    # A key of its own, so that a board shows nothing of what the rules or other seats will draw.
    key = setup.seed + f"board {seat}".encode()
    options, players = setup.options, match.players
    board = draw_board(
        plugin, options, view, seat, players, picks, (key, turn), forfeited, match_id=setup.id
    )
    if isinstance(board, str):
        raise Refusal("not_found", f"The board does not offer the pick {quote(board)} there")
    return board


@guarded
def draw_board(
    plugin: Plugin,
    options: bytes,
    view: bytes,
    seat: int | None,
    players: Sequence[str | None],
    picks: Sequence[str] = (),
    chance: tuple[bytes, int] = (b"", 0),
    forfeited: Sequence[int] = (),
    *,
    match_id: str = "",
) -> bytes | str:
    """The board, or else the first pick that the one before it did not offer.

    It is drawn from the view as it was sent, so it can show no more than that.
    """
    game, names = plugin.decode_options(options), seat_names(players)
    seen = msgspec.json.decode(view, type=plugin.view_type)
    board = board_of(game, seen, seat, names, (), Chance(*chance), forfeited)
    for count, pick in enumerate(picks, 1):
        if count > MOST_PICKS or pick not in offered_picks(board or ()):
            return pick
        board = board_of(game, seen, seat, names, picks[:count], Chance(*chance))
    return msgspec.json.encode(board)
