"""Whether a game can be played with these options and this many seats."""

import logging

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import AnyGame
from pencilpit.game.plugin import Plugin
from pencilpit.match.position import GameError, why_not_setup
from pencilpit.match.refusal import Refusal

logger = logging.getLogger(__name__)


def checked_options(plugin: Plugin, game: AnyGame, seats: int) -> bytes:
    """The options as they are stored, if the game can be played so."""
    if seats not in plugin.seats:
        allowed = " or ".join(map(str, plugin.seats))
        raise Refusal("invalid_setup", f"{plugin.name} takes {allowed} players, not {seats}")
    try:
        reason = why_not_setup(game, seats)
    except GameError as error:
        logger.error("The %s plugin failed to check a setup", plugin.name, exc_info=error)
        reason = "The game's plugin failed on these options"
    if reason is not None:
        raise Refusal("invalid_setup", str(reason))
    return encode_sorted(game)
