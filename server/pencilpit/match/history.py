"""What a list of moves learns by playing its match again: the moves' names, and who has seen them.

Nothing of this is stored, so a move costs no more. A page asks after every move, so each reading
carries on from the last. If the game fails, later moves go unnamed and secrets stay secret.
"""

import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from pencilpit.game.plugin import Plugin
from pencilpit.match.log import Logged
from pencilpit.match.model import Match
from pencilpit.match.position import GameError, is_secret
from pencilpit.match.replay import onward

logger = logging.getLogger(__name__)

_MOST_READINGS = 256

_Facts: TypeAlias = dict[int, Any]
"""By the index of a move."""
_Note: TypeAlias = Callable[[_Facts, list[Logged], Match, Match], None]
"""Adds to the facts, given the match before and after a move or a forfeit."""


class _Reading(NamedTuple):
    facts: _Facts
    reached: Match | None = None
    has_failed: bool = False


_readings: dict[object, _Reading] = {}


def move_names(plugin: Plugin, match: Match) -> Mapping[int, str]:
    """By each move's index. Show a name only to those who may see its move."""

    def note(names: _Facts, log: list[Logged], before: Match, after: Match) -> None:
        if after.step > before.step and before.position is not None:
            played = log[before.step]
            if name := before.position.name_move(plugin, played.seat, bytes(played.move)):
                names[before.step] = name

    return _read(plugin, match, "names", note) if plugin.defines("name_move") else {}


def secret_moves(
    plugin: Plugin, match: Match, viewer: int | None, moves: Iterable[tuple[int, Logged]]
) -> dict[int, int | None]:
    """Of these moves, the indexes of those that were kept from the viewer when they were made.

    Each comes with the step at which the rules then revealed it, or None if they have not.
    """
    secret = [index for index, played in moves if _is_kept(plugin, match, played, viewer)]
    steps = _revelations(plugin, match, viewer) if secret and plugin.defines("is_revealed") else {}
    return {index: steps.get(index) for index in secret}


def _is_kept(plugin: Plugin, match: Match, played: Logged, viewer: int | None) -> bool:
    setup, move = match.setup, bytes(played.move)
    return played.seat != viewer and is_secret(plugin, setup.options, move, match_id=setup.id)


def _revelations(plugin: Plugin, match: Match, viewer: int | None) -> Mapping[int, int | None]:
    def note(steps: _Facts, log: list[Logged], before: Match, after: Match) -> None:
        if after.step > before.step and _is_kept(plugin, match, log[before.step], viewer):
            steps[before.step] = None
        hidden = {index: log[index] for index, step in steps.items() if step is None}
        if hidden and after.position is not None:
            shown = after.position.revealed_moves(plugin, hidden, viewer)
            steps.update(dict.fromkeys(shown, after.step))

    return _read(plugin, match, viewer, note)


def _read(plugin: Plugin, match: Match, subject: object, note: _Note) -> _Facts:
    setup = match.setup
    if setup.game_version != plugin.version or not match.step:
        return {}
    key = (plugin, setup.id, setup.seed, subject)
    last = _readings.pop(key, None)
    if last is None or (last.reached is not None and not _leads_to(last.reached, match)):
        last = _Reading({})
    reading = last if last.has_failed else _continued(last, plugin, match, note)
    _readings[key] = reading
    if len(_readings) > _MOST_READINGS:
        with suppress(KeyError, RuntimeError):  # The local referee reads on several threads.
            del _readings[next(iter(_readings))]
    return reading.facts


def _continued(last: _Reading, plugin: Plugin, match: Match, note: _Note) -> _Reading:
    facts, reached, log = dict(last.facts), last.reached, match.log.read()
    try:
        for after in onward(match, plugin, reached):
            if reached is not None:
                note(facts, log, reached, after)
            reached = after
    except GameError as error:
        logger.error(
            "The %s plugin failed to list match %s: %s", plugin.name, match.setup.id, error
        )
        return _Reading(facts, reached, has_failed=True)
    return _Reading(facts, reached)


def _leads_to(earlier: Match, match: Match) -> bool:
    """It may not, since a reader can hold an older copy, and a failover can lose moves."""
    gone = [[(each.seat, each.step) for each in m.forfeits] for m in (earlier, match)]
    return bytes(match.log).startswith(bytes(earlier.log)) and gone[0] == gone[1][: len(gone[0])]
