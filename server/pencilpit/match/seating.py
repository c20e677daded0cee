"""From an invitation to the first position."""

from msgspec.structs import replace

from pencilpit.game.plugin import Plugin
from pencilpit.match.advance import advance
from pencilpit.match.clock import Timer
from pencilpit.match.layout import layout_of
from pencilpit.match.model import Match, Setup
from pencilpit.match.moves import match_over
from pencilpit.match.position import GameError, Position, restore_move
from pencilpit.match.refusal import Refusal


def arranged(setup: Setup, plugin: Plugin, seats: int) -> Setup:
    """The setup with the game's teams and roles."""
    _, teams, roles = layout_of(plugin, setup.options, seats)
    return replace(setup, teams=teams, roles=roles) if teams or roles else setup


def invite(
    setup: Setup, players: tuple[str | None, ...], joined: tuple[bool, ...], now: int, lapse: int
) -> Match:
    """A match that waits for its players until `lapse`. `start_if_ready` starts it."""
    timers = (Timer(setup.clock.bank_ms),) * len(players)
    return Match(setup, 1, "waiting", players, joined, timers, began=now, deadline=lapse)


def start_if_ready(match: Match, plugin: Plugin, now: int) -> Match:
    if match.status != "waiting" or not all(match.joined):
        return match
    setup, seats = match.setup, len(match.players)
    position = Position.start(plugin, setup.options, seats, setup.seed, match_id=setup.id)
    return advance(replace(match, began=now), position, list(match.timers), now, 0, match.log)


def play_opening_move(match: Match, plugin: Plugin, move: bytes, now: int) -> Match:
    """Make a move for the first seat that is to move. It takes no time, and is nobody's turn."""
    if match.position is None:
        raise GameError(f"the game is over before the opening's move {move.decode()}")
    seat, step = match.to_move[0], match.step + 1
    position = match.position.play(seat, restore_move(plugin, move), match.setup.seed, step)
    if isinstance(position, str):
        raise GameError(f"the opening's move {move.decode()} is illegal: {position}")
    return advance(match, position, list(match.timers), now, step, match.log.plus(seat, 0, move))


def join(match: Match, player: str) -> Match:
    """Accept an invitation, or else take the first open seat."""
    seat = match.seat_of(player)
    if seat is not None and match.joined[seat]:
        return match
    if seat is None and None not in match.players:
        raise Refusal("match_full", f"Match {match.setup.id} has no open seat for {player}")
    if match.ending is not None:
        raise match_over(match)
    if seat is None:
        seat = match.players.index(None)
    return replace(
        match,
        revision=match.revision + 1,
        players=(*match.players[:seat], player, *match.players[seat + 1 :]),
        joined=(*match.joined[:seat], True, *match.joined[seat + 1 :]),
    )
