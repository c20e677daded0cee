"""The steps that every event ends in: on to a new position, or to the end."""

from contextlib import suppress

from msgspec.structs import replace

from pencilpit.game.interface import Over
from pencilpit.match.clock import Timer
from pencilpit.match.hosting import RUNNER_WAIT_MS
from pencilpit.match.log import Log
from pencilpit.match.model import Ending, Match
from pencilpit.match.position import GameError, Position


def advance(
    match: Match, position: Position, timers: list[Timer], now: int, step: int, log: Log
) -> Match:
    """The match at a new position. A seat that was to move and still is keeps its timer."""
    status = position.status
    if isinstance(status, Over):
        match = replace(match, position=position, timers=tuple(timers), step=step, log=log)
        return finish(match, "rules", status.payoffs)
    to_move = status.seats
    if match.forfeits and any(map(match.has_forfeited, to_move)):
        raise GameError(f"status() gave {status!r}, which includes a seat that has forfeited")
    if match.hosting is not None:
        for seat in filter(match.is_hosted, to_move):
            timers[seat] = timers[seat].run_from(timers[seat].since or now + RUNNER_WAIT_MS)
    for seat, timer in enumerate(timers):
        if (seat in to_move) != (timer.since is not None):
            timers[seat] = timer.run_from(now if seat in to_move else None)
    clock = match.setup.clock
    return replace(
        match,
        revision=match.revision + 1,
        status="playing",
        position=position,
        timers=tuple(timers),
        deadline=min([timers[seat].deadline(clock) for seat in to_move]),
        step=step,
        to_move=to_move,
        log=log,
    )


def finish(
    match: Match, reason: str, payoffs: tuple[float, ...], by_default: bool = False
) -> Match:
    return _end(match, Ending(reason, payoffs, _views(match), by_default))


def abort(match: Match, reason: str) -> Match:
    """End a match with no result. This never fails, so it can follow any failure."""
    if match.ending is not None:
        return match
    views: tuple[bytes, ...] = ()
    with suppress(GameError):
        views = _views(match)
    return _end(match, Ending(reason, None, views))


def annul(finished: Match) -> Match:
    """A finished match as an aborted one, since its group was dropped. Its moves stay."""
    assert finished.ending is not None
    return _end(finished, Ending("aborted", None, finished.ending.views))


def _views(match: Match) -> tuple[bytes, ...]:
    if match.position is None:
        return ()
    return tuple(map(match.position.view, [*range(len(match.players)), None]))


def _end(match: Match, ending: Ending) -> Match:
    return replace(
        match,
        revision=match.revision + 1,
        status="aborted" if ending.payoffs is None else "finished",
        timers=tuple([timer.run_from(None) for timer in match.timers]),
        deadline=None,
        to_move=(),
        ending=ending,
        position=None,
    )
