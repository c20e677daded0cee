"""A record's states, by the referee's own replay."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from pencilpit.api.shapes.restoring import replayable, restore
from pencilpit.game.interface import AnyGame, Over
from pencilpit.match.position import GameError
from pencilpit.match.replay import replay
from pencilpit.sim.errors import SimulationError
from pencilpit.sim.rulebook import Rulebook, find_plugin, find_rulebook, require_version
from pencilpit_client.shapes import Record


class RecordedStep(NamedTuple):
    rules: Rulebook
    state: Any
    seed: bytes
    step: int
    over: Over | None
    """The record's payoffs, at its last step, since a forfeit may have settled them."""


def steps_of(
    record: Record | Mapping[str, Any], game: type[AnyGame] | None = None
) -> Iterator[RecordedStep]:
    """One before each move, and one at the end."""
    if not isinstance(record, Record):
        try:
            record = msgspec.convert(record, Record)
        except msgspec.ValidationError as error:
            raise SimulationError(f"This is not the record of a match: {error}") from None
    require_version(find_plugin(game or record.game), record.version, f"Match {record.id} is of")
    rules = find_rulebook(game or record.game, len(record.players), record.options)
    payoffs = record.result.payoffs
    try:
        ended = replayable(record, rules.plugin)
        for match in replay(ended, rules.plugin):
            assert match.position is not None
            over = None
            if match.step == ended.step and payoffs is not None:
                if match.ending is None or match.ending.payoffs != tuple(payoffs):
                    restore(record, rules.plugin)  # Raises unless forfeits explain the result.
                over = Over(*payoffs)
            yield RecordedStep(rules, match.position.state, ended.setup.seed, match.step, over)
    except GameError as error:
        raise SimulationError(f"The record of {record.id} does not replay: {error}") from None
