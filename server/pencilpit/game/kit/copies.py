"""Finds the move at which a view starts to copy a secret, however well `imagine` keeps to that.

One move earlier `imagine` still varies the secret. So the move is made again in several imagined
states, to see whether some part of the view always comes out equal to a part of the state.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

from pencilpit.game.kit.flaw import Doubt
from pencilpit.game.kit.plain import Path, leaves, plain, spell
from pencilpit.game.kit.position import TracedPosition

_GLANCE = 5
_PROOF = 48
_FEWEST = 16
"""Of the proof's states, those in which the move can be made. In fewer, chance could fool it."""


def check_new_copies(position: TracedPosition, seat: int, rng: Random) -> None:
    # A simultaneous move is rightly shown when its round is complete.
    if not position.follows_a_move or position.was_simultaneous:
        return
    if not _copy(position, seat, list(_imagined(position, seat, _GLANCE, rng))):
        return
    befores = list(_imagined(position, seat, _PROOF, rng))
    if len(befores) >= _FEWEST and (found := _copy(position, seat, befores)):
        shown, hidden = found
        raise Doubt(
            f"After the last move, `{spell(shown) or 'all'}` in the view of seat {seat} copies "
            f"`{spell(hidden) or 'all'}` of the state, which was hidden from it until then.",
            "Keep it out of the view. If the rules do show it, define disguise(state, seat, rng) "
            "to say what stays secret.",
        )


def _imagined(position: TracedPosition, seat: int, tries: int, rng: Random) -> Iterator[Any]:
    """States that the seat could not tell apart before the last move, and that allow it."""
    game, before = position.game, position.before
    assert before is not None
    view = game.view(before.state, seat)
    for _ in range(tries):
        state = game.imagine(view, seat, rng)
        is_due = game.status(state) == before.status
        if is_due and game.why_not(state, position.seat, position.move) is None:
            yield state


def _copy(position: TracedPosition, seat: int, befores: list[Any]) -> tuple[Path, Path] | None:
    """A part of the view, and the hidden part of the state that it equals in all of these."""
    views = [position.game.view(position.reach(state), seat) for state in befores]
    shown = {values: path for path, values in _columns(views)}
    for path, values in _columns(befores):
        # With two values it is only the answer to a question, such as whether a shot hit.
        if values in shown and len(set(values)) > 2:
            return shown[values], path
    return None


def _columns(values: list[Any]) -> Iterator[tuple[Path, tuple[Any, ...]]]:
    """Each place that all of these have, with what each holds there."""
    rows = [dict(leaves(plain(value))) for value in values]
    for path in rows[0] if rows else ():
        if all(path in row for row in rows):
            yield path, tuple(row[path] for row in rows)
