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
    begun = replace(match, began=now, walk_ins=())
    return advance(begun, position, list(match.timers), now, 0, match.log)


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
        match = replace(match, walk_ins=(*match.walk_ins, seat))
    return _seated(match, seat, player, joined=True)


def attend(match: Match, player: str) -> Match:
    """Note that a person is at the player's seat. A ladder keeps its own account of who came."""
    seat = match.require_seat(player)
    if not awaits_attendance(match, seat):
        return match
    return replace(match, revision=match.revision + 1, attended=(*match.attended, seat))


def awaits_attendance(match: Match, seat: int) -> bool:
    """Whether `attend` would keep this seat from being taken for a no-show."""
    is_casual = match.ending is None and match.setup.pairing is None and match.hosting is None
    is_unproven = not match.timers[seat].moves and seat not in match.attended
    return is_casual and match.joined[seat] and is_unproven


def leave(match: Match, player: str) -> Match:
    """Undo a guest's `join`, so that the others may go on waiting."""
    seat = match.seat_of(player)
    if seat is None or not match.joined[seat] or match.ending is not None:
        return match
    if match.status != "waiting":
        raise Refusal("invalid_request", "Play has begun, so the way to leave is to resign")
    if player == match.setup.creator:
        raise Refusal("invalid_request", "You made this match, so you can only call it off")
    vacated = replace(
        match,
        attended=tuple(each for each in match.attended if each != seat),
        walk_ins=tuple(each for each in match.walk_ins if each != seat),
    )
    return _seated(vacated, seat, None if seat in match.walk_ins else player, joined=False)


def _seated(match: Match, seat: int, player: str | None, *, joined: bool) -> Match:
    return replace(
        match,
        revision=match.revision + 1,
        players=(*match.players[:seat], player, *match.players[seat + 1 :]),
        joined=(*match.joined[:seat], joined, *match.joined[seat + 1 :]),
    )
