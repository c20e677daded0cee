"""Checks on states: how they are reached, stored, seen and ended."""

from functools import cache
from math import isfinite
from random import Random
from typing import Any

from msgspec import MsgspecError
from msgspec.json import encode

from pencilpit.game.interface import Over, Turn
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.plain import alike, contrast, plain, show
from pencilpit.game.kit.position import TracedPosition, who
from pencilpit.game.kit.traits import check_in_range, check_partners
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import Reader, Unreadable


def check_step(position: TracedPosition) -> None:
    """The step to this position, taken once from the live state and once from its stored copy."""
    before, plugin, method = position.before, position.setup.plugin, position.method
    inputs = [before and before.state, position.move if position.follows_a_move else None]
    saved, saved_state = encode([position.game, inputs]), encode(inputs[0])
    state = position.state
    if encode([position.game, inputs]) != saved:
        raise Flaw(
            "purity",
            f"{method}() changed what it was given.",
            "Build a new state, with msgspec.structs.replace, and copy any list or dict you alter.",
        )
    check_stored(plugin, state, f"{method}()")
    if (again := position.reach(before and plugin.decode_state(saved_state))) != state:
        raise Flaw(
            "determinism",
            f"{method}() gave two results for one input: {contrast(state, again)}.",
            "Draw chance from `rng` alone, and keep nothing between calls outside the state.",
        )
    check_status(position, position.status, position.resigned)


def check_views(position: TracedPosition, rng: Random) -> None:
    game, state = position.game, position.state
    for viewer in position.viewers:
        view = game.view(state, viewer)
        read_view(position.setup.plugin, view, f"The view of {who(viewer)}")
        if not alike(again := game.view(state, viewer), view):
            raise Flaw(
                "determinism",
                f"view() gave {who(viewer)} two views of one state: {contrast(view, again)}.",
                "Work the view out from the state alone.",
            )
    if (revealed := game.reveal(state)) is not None:
        read_view(position.setup.plugin, revealed, "The view from reveal()")


def read_view(plugin: Plugin, view: Any, what: str) -> Any:
    """A view as a bot gets it, after its trip through JSON."""
    cure = "Make the view match the View type, whose schema bots are promised."
    try:
        read = _view_reader(plugin).read(plain(view))
    except (Unreadable, TypeError) as error:
        raise Flaw("schemas", f"{what} does not fit its type: {error}.", cure) from None
    return read


@cache
def _view_reader(plugin: Plugin) -> Reader[Any]:
    return Reader(plugin.view_type)


def check_stored(plugin: Plugin, state: Any, source: str) -> None:
    cure = "Return a State whose every field holds just what its type says: a tuple is not a list."
    try:
        stored = plugin.decode_state(encode(state))
    except (MsgspecError, TypeError) as error:
        problem = f"The state from {source} cannot be stored and read back: {error}."
        raise Flaw("storage", problem, cure) from None
    if stored != state:
        problem = f"The state from {source} changes in storage: {contrast(state, stored)}."
        raise Flaw("storage", problem, cure)


def check_status(position: TracedPosition, status: object, resigned: frozenset[int]) -> None:
    if isinstance(status, Over):
        check_payoffs(position, status, "status()", resigned)
        return
    seats = status.seats if isinstance(status, Turn) else ()
    known = all(type(seat) is int and 0 <= seat < position.setup.seats for seat in seats)
    if not (seats and known and len(set(seats)) == len(seats)):
        raise Flaw(
            "turns",
            f"status() gave {show(status)}.",
            f"Return Over(...), or Turn(...) with different seats from 0 to "
            f"{position.setup.seats - 1} as its arguments.",
        )
    if gone := resigned.intersection(seats):
        raise Flaw(
            "forfeits",
            f"Seat {min(gone)} is to move after it has forfeited.",
            "Have forfeit() return Over(...), or a state in which that seat never moves again.",
        )


def check_payoffs(position: TracedPosition, over: Over, source: str, gone: frozenset[int]) -> None:
    numbers = all(type(payoff) in (int, float) and isfinite(payoff) for payoff in over.payoffs)
    if not numbers or len(over.payoffs) != position.setup.seats:
        raise Flaw(
            "payoffs",
            f"{source} gave {over!r} for {position.setup.seats} seats.",
            "Give Over one finite number for each seat, in seat order.",
        )
    check_in_range(position.setup, over, source)
    check_partners(position.setup, over, source, gone)
