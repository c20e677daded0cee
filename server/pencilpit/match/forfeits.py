"""Resigning, and running out of time."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from pencilpit.game.interface import Over
from pencilpit.match.advance import abort, advance, finish
from pencilpit.match.model import Forfeit, Match
from pencilpit.match.moves import match_over
from pencilpit.match.position import GameError, Position


def resign(match: Match, player: str, now: int, fault: bool = False) -> Match:
    """A player with several seats gives them all up, one by one while the match goes on."""
    first = match.require_seat(player)
    seats = [first, *(s for s, name in enumerate(match.players) if name == player and s != first)]
    if match.status == "waiting":
        return abort(match, "called_off")
    if any(each.seat in seats and each.reason == "resigned" for each in match.forfeits):
        return match
    if match.ending is not None:
        if match.ending.reason == "called_off":
            return match
        raise match_over(match)
    for seat in seats:
        if match.ending is None and not match.has_forfeited(seat):
            match = forfeit(match, [seat], "resigned", now, fault)
    return match


def is_out(match: Match, seat: int) -> bool:
    """Whether the others play on without this seat: it has forfeited, or has nothing to forfeit."""
    position = match.position
    if position is None or seat in match.to_move or len(match.players) < 3:
        return False
    if match.has_forfeited(seat):
        return True
    try:
        after = position.forfeit(seat, match.setup.seed)
        return isinstance(after, Position) and after.stored == position.stored
    except GameError:
        return False


def expire(match: Match, now: int, was_there: Callable[[Match, int], bool]) -> Match:
    """Enforce the deadline, if it has passed.

    A seat that never moved is a no-show, unless it was attended or `was_there` knows that it saw
    the match.
    """
    if match.deadline is None or now < match.deadline:
        return match
    if match.status == "waiting":
        seats = enumerate(zip(match.players, match.joined, strict=True))
        return _no_show(match, [seat for seat, (player, joined) in seats if player and not joined])
    timers, clock = match.timers, match.setup.clock
    late = [seat for seat in match.to_move if timers[seat].deadline(clock) == match.deadline]
    if any(map(match.is_hosted, late)):
        return abort(match, "aborted")  # No runner came, which is not the bot's fault.
    unproven = [seat for seat in late if not timers[seat].moves and seat not in match.attended]
    absent = [seat for seat in unproven if not was_there(match, seat)]
    if absent and not _noted(match, absent, "no_show").outlives_no_shows:
        return _no_show(match, absent)
    return time_out(match, late, now, absent)


def time_out(match: Match, late: Sequence[int], now: int, absent: Sequence[int] = ()) -> Match:
    """`absent` are those of the late seats that are no-shows."""
    spent = (replace(t, bank_ms=0) if seat in late else t for seat, t in enumerate(match.timers))
    match = replace(match, timers=tuple(spent))
    for seat in late:
        match = _noted(match, [seat], "no_show" if seat in absent else "timeout")
    return _follow_rules(match, late, "timeout", now)


def forfeit(
    match: Match, seats: Sequence[int], reason: str, now: int, fault: bool = False
) -> Match:
    """These seats forfeit together. The game says whether the others play on."""
    ends_by = "timeout" if reason == "no_show" else reason
    return _follow_rules(_noted(match, seats, reason, fault), seats, ends_by, now)


def _follow_rules(match: Match, seats: Sequence[int], reason: str, now: int) -> Match:
    position = match.position
    assert position is not None
    for seat in seats:
        after = position.forfeit(seat, match.setup.seed)
        if isinstance(after, Position):
            position = after
        over = after.status if isinstance(after, Position) else after
        if over is None:
            losers = {*match.side_of(seat), *(each.seat for each in match.forfeits)}
            over = Over(*(-1 if each in losers else 1 for each in range(len(match.players))))
        if isinstance(over, Over):
            sides = {each for one in seats for each in match.side_of(one)}
            payoffs = over.payoffs if len(seats) == 1 else _shared(over, sides)
            return finish(replace(match, position=position), reason, payoffs, after is None)
    return advance(match, position, list(match.timers), now, match.step, match.log)


def _shared(over: Over, seats: set[int]) -> tuple[float, ...]:
    """The game hears of forfeits one by one, but the order must favour nobody."""
    if len(seats) == len(over.payoffs):
        return (0,) * len(seats)
    worst = min(over.payoffs[seat] for seat in seats)
    return tuple(worst if seat in seats else each for seat, each in enumerate(over.payoffs))


def _no_show(match: Match, seats: Sequence[int]) -> Match:
    return abort(_noted(match, seats, "no_show"), "no_show")


def _noted(match: Match, seats: Sequence[int], reason: str, fault: bool = False) -> Match:
    noted = (Forfeit(seat, match.step, reason, fault) for seat in seats)
    return replace(match, forfeits=(*match.forfeits, *noted))
