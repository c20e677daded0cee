"""A few random moves of a game, to show what its board and its moves look like."""

import logging
from random import Random
from time import perf_counter
from typing import Any

from msgspec import MsgspecError, Struct, json

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import Turn
from pencilpit.game.plugin import Plugin
from pencilpit.match.boards import draw_board
from pencilpit.match.position import GameError, Position, restore_move

logger = logging.getLogger(__name__)

_SEED = bytes(16)
_MOST_STEPS = 120
_LATEST_SHOWN = 20
_MOST_SECONDS = 0.25
"""Of play, not counting its slowest step, which may have loaded something."""
_TRIES = 8
_NAMES = ("ada", "bob", "cy", "di")


class Sample(Struct, frozen=True):
    board: Any = None
    """As seat 0 sees it, well into the match."""
    moves: tuple[Any, ...] = ()
    """A legal move of each type that came up."""
    position: Position | None = None
    """The one that the board shows."""


_samples: dict[Plugin, Sample] = {}


def sample(plugin: Plugin) -> Sample:
    if plugin not in _samples:
        try:
            _samples[plugin] = _play(plugin)
        except (GameError, MsgspecError, TypeError) as error:
            logger.warning("The %s plugin's page has no sample: %s", plugin.name, error)
            forgo_sample(plugin)
    return _samples[plugin]


def forgo_sample(plugin: Plugin) -> None:
    """For a game that is not safe to play just to show it."""
    _samples[plugin] = Sample()


def _play(plugin: Plugin) -> Sample:
    options, rng = encode_sorted(plugin.default), Random(0)
    positions = [Position.start(plugin, options, plugin.seats[0], _SEED)]
    by_type: dict[str, Any] = {}
    took: list[float] = []
    while isinstance(turn := positions[-1].status, Turn) and len(positions) <= _MOST_STEPS:
        seat, began = turn.seats[0], perf_counter()
        drawn = json.decode(positions[-1].legal_sample(seat, _TRIES, rng)[1])
        if not drawn:
            break
        for move in drawn:
            by_type.setdefault(str(move.get("type")) if isinstance(move, dict) else "", move)
        chosen = restore_move(plugin, json.encode(drawn[0]))
        after = positions[-1].play(seat, chosen, _SEED, len(positions))
        if isinstance(after, str):
            break
        positions.append(after)
        took.append(perf_counter() - began)
        if sum(took) - max(took) > _MOST_SECONDS:
            break
    shown = positions[min(len(positions) // 2, _LATEST_SHOWN)]
    names = [*_NAMES, *[None] * shown.seats][: shown.seats]
    board = draw_board(plugin, options, shown.view(0), 0, names)
    return Sample(json.decode(board), tuple(by_type.values()), shown)
