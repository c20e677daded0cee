"""Calls `forfeit` and `board`, each with the further parameters that a game asks for by name."""

import inspect
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

from pencilpit.game.board import Board
from pencilpit.game.interface import AnyGame

EXTRAS = {"forfeit": ("rng",), "board": ("names", "picks", "rng", "forfeited")}


@cache
def extras_of(cls: type[AnyGame], method: str) -> tuple[str, ...]:
    try:
        parameters = inspect.signature(getattr(cls, method)).parameters
    except TypeError:
        return ()
    asked = [parameters[name] for name in EXTRAS.get(method, ()) if name in parameters]
    # A released game may have an optional `rng` of its own, and its records must replay without.
    return tuple(p.name for p in asked if p.name != "rng" or p.default is p.empty)


def after_forfeit(game: AnyGame, state: Any, seat: int, rng: Random) -> Any:
    if extras_of(type(game), "forfeit"):
        return game.forfeit(state, seat, rng=rng)
    return game.forfeit(state, seat)


def board_of(
    game: AnyGame,
    view: Any,
    seat: int | None,
    names: Sequence[str],
    picks: Sequence[str],
    rng: Random,
    forfeited: Sequence[int] = (),
) -> Board | None:
    given = {
        "names": tuple(names),
        "picks": tuple(picks),
        "rng": rng,
        "forfeited": tuple(forfeited),
    }
    return game.board(view, seat, **{name: given[name] for name in extras_of(type(game), "board")})


def seat_names(players: Sequence[str | None]) -> tuple[str, ...]:
    """What a board calls each seat. No two are alike, though a house bot may fill several."""
    return tuple(
        f"Seat {seat}" if not name else name if players.count(name) == 1 else f"{name} {seat}"
        for seat, name in enumerate(players)
    )
