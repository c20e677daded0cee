"""Playing an ended match again, from its setup, its moves and its forfeits.

Each move takes the time that it took, so the banks are as they were. A match that no longer
replays raises `GameError`.
"""

from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from pencilpit.game.plugin import Plugin
from pencilpit.match.forfeits import forfeit
from pencilpit.match.log import Logged
from pencilpit.match.model import Match
from pencilpit.match.moves import Attempt
from pencilpit.match.position import GameError, Position, restore_move
from pencilpit.match.refusal import Refusal
from pencilpit.match.seating import invite, play_opening_move, start_if_ready


def replay(ended: Match, plugin: Plugin) -> Iterator[Match]:
    """The match at step 0, at step 1 and so on, each after the forfeits that it outlived there.

    So each but the last is the match that the next move was made in. The last has a position even
    if it is over.
    """
    return (values[-1] for values in _steps(ended, plugin))


def at_step(ended: Match, plugin: Plugin, step: int, turn_of: int | None = None) -> Match:
    """One step of the replay. If a forfeit there took away a turn of `turn_of`, that turn."""
    values = next(islice(_steps(ended, plugin), step, None))
    return next((each for each in reversed(values) if turn_of in each.to_move), values[-1])


def at_end(ended: Match, plugin: Plugin) -> Match:
    """The last step, after every forfeit. It is still playing if the match was aborted."""
    match = at_step(ended, plugin, ended.step)
    if match.ending is None and (last := ended.forfeits[len(match.forfeits) :]):
        seats = [each.seat for each in last]
        if last[0].reason != "no_show" or ended.outlives_no_shows:
            return forfeit(match, seats, last[0].reason, 0, last[0].fault)
    return match


def onward(played: Match, plugin: Plugin, reached: Match | None) -> Iterator[Match]:
    """A match, ended or not, at its start and after each move and each forfeit that it outlived.

    Given one of these values, it yields only those that follow.
    """
    values = chain.from_iterable(_steps(played, plugin, reached))
    return values if reached is None else islice(values, 1, None)


def _steps(ended: Match, plugin: Plugin, reached: Match | None = None) -> Iterator[list[Match]]:
    """For each step, the match on reaching it, and then after each forfeit that it outlived."""
    players = ended.players
    # A move finds its seat by its player's name, which a record may lack or repeat.
    names = tuple(f"seat {seat}" for seat in range(len(players)))
    match = reached or invite(ended.setup, names, (True,) * len(names), 0, 0)
    match = start_if_ready(replace(match, players=names), plugin, 0)
    for logged in [*ended.log.read()[match.step :], None]:
        values = [match, *_after_forfeits(match, ended)]
        yield [replace(each, players=players) for each in values]
        if logged is not None:
            match = _after_move(values[-1], plugin, logged)


def _after_forfeits(match: Match, ended: Match) -> Iterator[Match]:
    for each in ended.forfeits[len(match.forfeits) :]:
        is_played_out = each.reason != "no_show" or ended.outlives_no_shows
        if each.step == match.step and is_played_out and match.ending is None:
            match = forfeit(match, [each.seat], each.reason, 0, each.fault)
            if match.ending is None:
                yield match


def _after_move(match: Match, plugin: Plugin, logged: Logged) -> Match:
    seat, normal, step = logged.seat, bytes(logged.move), match.step + 1
    is_opening = step <= match.setup.opening
    if match.position is None or seat not in (match.to_move[:1] if is_opening else match.to_move):
        raise GameError(f"move {step} is out of turn")
    timer, move = match.timers[seat], restore_move(plugin, normal)
    if is_opening:
        after = play_opening_move(match, plugin, normal, 0)
    else:
        attempt = Attempt(str(match.players[seat]), timer.moves, move, normal, note=logged.note)
        try:
            after = attempt.apply(match, (timer.since or 0) + logged.ms)
        except Refusal as refusal:
            raise GameError(f"move {step} is illegal: {refusal}") from None
    if after.position is None:
        final = match.position.play(seat, move, match.setup.seed, step)
        assert isinstance(final, Position)
        return replace(after, position=final)
    return after
