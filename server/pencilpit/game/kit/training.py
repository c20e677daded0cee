"""Checks on what a game declares for training: its actions and its observation array."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.plain import plain, show
from pencilpit.game.kit.position import GameSetup, TracedPosition
from pencilpit.game.kit.probes import some
from pencilpit.game.reading import Unreadable

_SAMPLED = 16
_LONG_LIST = 5000
"""A list of more actions than this is sampled, since it may be lazy."""
_ONE_SHAPE = "Return nested lists of one shape for every view and seat. Pad with zeros."


def check_training(position: TracedPosition, rng: Random) -> None:
    plugin = position.setup.plugin
    if plugin.defines("actions"):
        _check_actions(position, rng)
    if plugin.defines("observation"):
        _check_observation(position, rng.randrange(position.setup.seats))


def _check_actions(position: TracedPosition, rng: Random) -> None:
    game, state = position.game, position.state
    if (actions := game.actions(position.setup.seats) if position.step == 0 else None) is not None:
        _check_list(position.setup, actions, rng)
    if not position.to_move or (known := _known(position.setup)) is None:
        return
    actions, encoded = known
    seat = rng.choice(position.to_move)
    if (legal := game.legal(state, seat)) is None:
        if all(game.why_not(state, seat, action) is not None for action in actions):
            problem = f"Seat {seat} is to move, and why_not() refuses every one of actions()."
            raise Flaw("actions", problem, "Add a move that is legal here, or return None.")
        return
    for move in some(legal, 1 if encoded is None else _SAMPLED, rng):
        if not (move in actions if encoded is None else encode_sorted(move) in encoded):
            problem = f"legal() offers {show(move)}, which actions() leaves out."
            raise Flaw("actions", problem, "List every move that can ever be legal.")


@lru_cache(maxsize=4)
def _known(setup: GameSetup) -> tuple[Sequence[Any], Container[bytes] | None] | None:
    """The actions, and their JSON unless they are many."""
    if (actions := setup.game.actions(setup.seats)) is None:
        return None
    if len(actions) > _LONG_LIST:
        return actions, None
    counts = Counter(map(encode_sorted, actions))
    if len(counts) < len(actions):
        twice = counts.most_common(1)[0][0].decode()
        raise Flaw("actions", f"actions() lists {twice} twice.", "List each move once.")
    return actions, counts


def _check_list(setup: GameSetup, actions: object, rng: Random) -> None:
    if not isinstance(actions, Sequence) or not len(actions):
        problem = f"actions() returned {actions!r:.60}."
        raise Flaw("actions", problem, "Return a sequence of moves, or None.")
    earlier, _ = _known(setup) or ((), None)
    for number in some(range(len(actions)), _SAMPLED, rng):
        if len(earlier) != len(actions) or earlier[number] != actions[number]:
            problem = "actions() gave two different lists for the same options and seats."
            raise Flaw("determinism", problem, "List the moves in a fixed order.")
        try:
            setup.plugin.moves.read(plain(actions[number]))
        except (Unreadable, TypeError) as error:
            problem = f"actions() lists {show(actions[number])}, which is not a Move: {error}."
            raise Flaw("actions", problem, "List only moves of that type.") from None


def _check_observation(position: TracedPosition, seat: int) -> None:
    game = position.game
    view = game.view(position.state, seat)
    saved = encode_sorted(view)
    array = game.observation(view, seat)
    if encode_sorted(view) != saved:
        cure = "Copy a list or dict before you sort or alter it."
        raise Flaw("purity", "observation() changed the view that it was given.", cure)
    shape = _shape(array)
    first = _shape(game.observation(game.view(position.history()[0].state, 0), 0))
    if shape != first:
        problem = f"observation() has the shape {shape} for seat {seat}, and {first} at the start."
        raise Flaw("observation", problem, _ONE_SHAPE)
    if array != game.observation(view, seat):
        problem = "observation() gave two different arrays for one view."
        raise Flaw("determinism", problem, "Work it out from the view and the seat alone.")


def _shape(array: object) -> tuple[int, ...] | None:
    """The shape of nested lists, whose numbers must lie from 0 to 1."""
    if array is None:
        return None
    shape: list[int] = []
    level: list[Any] = [array]
    while (kinds := set(map(type, level))) <= {list, tuple}:
        if len(lengths := set(map(len, level))) > 1 or 0 in lengths:
            problem = f"observation() has rows of the lengths {sorted(lengths)}."
            raise Flaw("observation", problem, _ONE_SHAPE)
        shape += lengths
        level = [item for row in level for item in row]
    if not shape or not kinds <= {bool, int, float}:
        names = ", ".join(sorted(kind.__name__ for kind in kinds))
        raise Flaw("observation", f"observation() gave {names} in place of numbers.", _ONE_SHAPE)
    if outside := [number for number in set(level) if not 0 <= number <= 1]:
        problem = f"observation() holds {outside[0]}."
        raise Flaw("observation", problem, "Scale every number to lie from 0 to 1.")
    return tuple(shape)
