"""Resigning, and running out of time."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from pencilpit.game.interface import Over
from pencilpit.match.advance import abort, advance, finish
from pencilpit.match.model import Forfeit, Match
from pencilpit.match.moves import match_over
from pencilpit.match.position import Position


def resign(match: Match, player: str, now: int, fault: bool = False) -> Match:
    seat = match.require_seat(player)
    if match.status == "waiting":
        return abort(match, "called_off")
    if any(each.seat == seat and each.reason == "resigned" for each in match.forfeits):
        return match
    if match.ending is not None:
        if match.ending.reason == "called_off":
            return match
        raise match_over(match)
    return match if match.has_forfeited(seat) else forfeit(match, [seat], "resigned", now, fault)


def expire(match: Match, now: int, was_there: Callable[[Match, int], bool]) -> Match:
    """Enforce the deadline, if it has passed.

    A seat that never moved is a no-show, unless `was_there` knows that it saw the match.
    """
    if match.deadline is None or now < match.deadline:
        return match
    if match.status == "waiting":
        seats = enumerate(zip(match.players, match.joined, strict=True))
        return _no_show(match, [seat for seat, (player, joined) in seats if player and not joined])
    timers, clock = match.timers, match.setup.clock
    late = [seat for seat in match.to_move if timers[seat].deadline(clock) == match.deadline]
    if absent := [seat for seat in late if not timers[seat].moves and not was_there(match, seat)]:
        return _no_show(match, absent)
    return time_out(match, late, now)


def time_out(match: Match, late: Sequence[int], now: int) -> Match:
    spent = (replace(t, bank_ms=0) if seat in late else t for seat, t in enumerate(match.timers))
    return forfeit(replace(match, timers=tuple(spent)), late, "timeout", now)


def forfeit(
    match: Match, seats: Sequence[int], reason: str, now: int, fault: bool = False
) -> Match:
    """These seats forfeit together. The game says whether the others play on."""
    match = _noted(match, seats, reason, fault)
    position = match.position
    assert position is not None
    for seat in seats:
        after = position.forfeit(seat)
        if isinstance(after, Position):
            position = after
        over = after.status if isinstance(after, Position) else after
        if over is None:
            over = Over(*(-1 if each == seat else 1 for each in range(len(match.players))))
        if isinstance(over, Over):
            payoffs = _shared(over, seats)
            return finish(replace(match, position=position), reason, payoffs, after is None)
    return advance(match, position, list(match.timers), now, match.step, match.log)


def _shared(over: Over, seats: Sequence[int]) -> tuple[float, ...]:
    """The game hears of forfeits one by one, but the order must favour nobody."""
    if len(seats) > 1 and len(seats) == len(over.payoffs):
        return (0,) * len(seats)
    worst = min(over.payoffs[seat] for seat in seats)
    return tuple(worst if seat in seats else each for seat, each in enumerate(over.payoffs))


def _no_show(match: Match, seats: Sequence[int]) -> Match:
    return abort(_noted(match, seats, "no_show"), "no_show")


def _noted(match: Match, seats: Sequence[int], reason: str, fault: bool = False) -> Match:
    noted = (Forfeit(seat, match.step, reason, fault) for seat in seats)
    return replace(match, forfeits=(*match.forfeits, *noted))
