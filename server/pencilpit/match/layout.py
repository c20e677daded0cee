"""How a game arranges its seats: in teams, in roles, or neither."""

import logging
import re
from functools import lru_cache
from typing import NamedTuple

from pencilpit.game.plugin import Plugin
from pencilpit.match.guard import GameError, guarded

logger = logging.getLogger(__name__)

ROLE = re.compile(r"(?=.{1,32}\Z)[a-z][a-z0-9]*(-[a-z0-9]+)*")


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
    """This never fails. `checked_options` refuses a setup whose layout cannot be used."""
    try:
        return declared_layout(plugin, options, seats)
    except GameError as error:
        logger.error("The %s plugin failed to arrange %d seats: %s", plugin.name, seats, error)
        return SeatLayout(seats)


@guarded
def declared_layout(plugin: Plugin, options: bytes, seats: int) -> SeatLayout:
    game = plugin.decode_options(options)
    teams = game.seat_teams(seats) if plugin.defines("seat_teams") else None
    roles = game.seat_roles(seats) if plugin.defines("seat_roles") else None
    return SeatLayout(seats, _teams(teams, seats), _roles(roles, seats))


def _teams(declared: object, seats: int) -> tuple[int, ...]:
    if declared is None:
        return ()
    teams = tuple(declared) if isinstance(declared, tuple | list) else ()
    if len(teams) != seats or any(type(team) is not int for team in teams):
        raise ValueError(f"seat_teams({seats}) gave {declared!r}, not a whole number for each seat")
    count = len(set(teams))
    if set(teams) != set(range(count)) or count == 1 < seats:
        raise ValueError(
            f"seat_teams({seats}) gave {declared!r}, not two or more teams counted from 0"
        )
    return () if count == seats else teams


def _roles(declared: object, seats: int) -> tuple[str, ...]:
    if declared is None:
        return ()
    roles = tuple(declared) if isinstance(declared, tuple | list) else ()
    if len(roles) != seats or not all(isinstance(r, str) and ROLE.fullmatch(r) for r in roles):
        raise ValueError(
            f"seat_roles({seats}) gave {declared!r}, not a name for each seat, of at most 32 "
            "lower-case letters, digits and hyphens"
        )
    return tuple(map(str, roles))
