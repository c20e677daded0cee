"""A game's teams and roles, checked. What cannot be used raises `ValueError`."""

from functools import cache
from typing import Any

from pencilpit.game.interface import AnyGame
from pencilpit.game.traits import declares
from pencilpit.game.vetting import LONGEST_NAME, NAME

_declares = cache(declares)


def teams_of(game: AnyGame, seats: int) -> tuple[int, ...]:
    """Empty if every seat plays for itself."""
    if not _declares(type(game), "seat_teams") or (given := game.seat_teams(seats)) is None:
        return ()
    teams = _one_a_seat(given, seats)
    if not teams or any(type(team) is not int for team in teams):
        raise ValueError(f"seat_teams({seats}) gave {given!r}, not a whole number for each seat")
    count = len(set(teams))
    if set(teams) != set(range(count)) or count == 1 < seats:
        raise ValueError(f"seat_teams({seats}) gave {given!r}, not two or more teams from 0 up")
    return () if count == seats else teams


def roles_of(game: AnyGame, seats: int) -> tuple[str, ...]:
    """Empty if the game names none."""
    if not _declares(type(game), "seat_roles") or (given := game.seat_roles(seats)) is None:
        return ()
    roles = _one_a_seat(given, seats)
    if not roles or not all(map(_is_role, roles)):
        raise ValueError(
            f"seat_roles({seats}) gave {given!r}, not a name for each seat, of at most "
            f"{LONGEST_NAME} lower-case letters, digits and hyphens"
        )
    return tuple(map(str, roles))


def opponents(game: AnyGame, seats: int, seat: int) -> list[int]:
    teams = teams_of(game, seats) or range(seats)
    return [other for other in range(seats) if teams[other] != teams[seat]]


def _one_a_seat(given: object, seats: int) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, tuple | list) and len(given) == seats else ()


def _is_role(name: object) -> bool:
    return isinstance(name, str) and len(name) <= LONGEST_NAME and bool(NAME.fullmatch(name))
