"""From a record, as a client holds it, back to the match. `rendering.record` goes the other way."""

from datetime import UTC, datetime
from itertools import takewhile

import msgspec
from msgspec.structs import replace

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.plugin import Plugin
from pencilpit.match.advance import abort
from pencilpit.match.clock import Clock
from pencilpit.match.log import Log
from pencilpit.match.model import Forfeit, Match, Pairing, Setup
from pencilpit.match.position import GameError
from pencilpit.match.replay import at_end
from pencilpit.match.seating import arranged, invite
from pencilpit_client.shapes import Record


def restore(record: Record, plugin: Plugin) -> Match:
    """The ended match, with its timers and its ending. GameError if the rules now go otherwise."""
    recorded, result = replayable(record, plugin), record.result
    match = at_end(recorded, plugin)
    if result.payoffs is None:
        match = abort(match, result.reason)
    payoffs = None if result.payoffs is None else tuple(result.payoffs)
    ending = match.ending
    # A record does not say which forfeits came together, and so shared their payoff.
    is_shared = len(recorded.forfeits) > 1 and result.reason == "timeout"
    if not ending or ending.reason != result.reason or not (is_shared or ending.payoffs == payoffs):
        raise GameError("its moves and forfeits do not lead to its result")
    ending = replace(ending, payoffs=payoffs) if is_shared else ending
    retries = dict(enumerate(record.retries or ()))
    timers = tuple(
        each.plus_retries(retries.get(seat, 0)) for seat, each in enumerate(match.timers)
    )
    return replace(match, ending=ending, forfeits=recorded.forfeits, position=None, timers=timers)


def replayable(record: Record, plugin: Plugin) -> Match:
    """Just what `match.replay` reads of an ended match. GameError if the record is malformed."""
    seats, log = len(record.players), Log()
    if seats not in plugin.seats:
        raise GameError(f"{plugin.name} is not played by {seats}")
    forfeits = tuple(Forfeit(f.seat, f.step, f.reason, f.fault) for f in record.result.forfeits)
    for each in forfeits:
        if not 0 <= each.seat < seats:
            raise GameError(f"a forfeit is of seat {each.seat}, which the match does not have")
    try:
        setup = arranged(_setup(record), plugin, seats)
        for step, played in enumerate(record.moves):
            move = plugin.moves.read(played.move, f"$.moves[{step}].move")
            log = log.plus(played.seat, played.ms, encode_sorted(move), played.note)
    except ValueError as error:
        raise GameError(str(error)) from None
    match = invite(setup, tuple(record.players), (True,) * seats, 0, 0)
    return replace(match, step=len(record.moves), forfeits=forfeits, log=log)


def _setup(record: Record) -> Setup:
    try:
        seed = bytes.fromhex(record.seed)
    except ValueError:
        raise ValueError("its seed is not in hex") from None
    pairing = None
    if record.pair is not None:
        versions = tuple(version or "" for version in record.versions or ())
        pairing = Pairing(record.ladder or "", versions, record.pair)
    return Setup(
        record.id,
        record.version,
        msgspec.json.encode(record.options),
        Clock(record.clock.move_ms, record.clock.bank_ms),
        seed,
        record.created_at or datetime.fromtimestamp(0, UTC),
        pairing=pairing,
        opening=len(list(takewhile(lambda played: played.opening, record.moves))),
    )
