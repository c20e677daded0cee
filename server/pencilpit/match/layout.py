"""How a game arranges its seats: in teams, in roles, or neither."""

import logging
from functools import lru_cache
from typing import NamedTuple

from msgspec import ValidationError

from pencilpit.game.plugin import Plugin
from pencilpit.game.sides import roles_of, teams_of
from pencilpit.match.guard import GameError, guarded

logger = logging.getLogger(__name__)


class SeatLayout(NamedTuple):
    seats: int
    teams: tuple[int, ...] = ()
    """Each seat's team, counted from 0. Empty if every seat plays for itself."""
    roles: tuple[str, ...] = ()
    """Each seat's role, which seats may share. Empty if the game names none."""

    @property
    def role_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.roles))

    def seats_for(self, roles: tuple[str, ...] | None) -> tuple[int, ...]:
        """The seats open to an entry that plays these roles. None is all of them."""
        if roles is None:
            return tuple(range(self.seats))
        return tuple(seat for seat, role in enumerate(self.roles) if role in roles)


@lru_cache(maxsize=256)
def layout_of(plugin: Plugin, options: bytes, seats: int) -> SeatLayout:
    """A game that declares what cannot be used still plays, as if it had declared nothing."""
    try:
        return _declared_layout(plugin, options, seats)
    except GameError as error:
        # Options that an earlier version of the game stored are no fault of this one.
        if not isinstance(error.__cause__, ValidationError):
            logger.error("The %s plugin failed to arrange %d seats: %s", plugin.name, seats, error)
        return SeatLayout(seats)


@guarded
def _declared_layout(plugin: Plugin, options: bytes, seats: int) -> SeatLayout:
    game = plugin.decode_options(options)
    return SeatLayout(seats, teams_of(game, seats), roles_of(game, seats))
