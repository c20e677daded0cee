"""Checks on the names that a game gives its moves."""

from random import Random

from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.plain import alike, show
from pencilpit.game.kit.position import TracedPosition
from pencilpit.game.kit.probes import some
from pencilpit.game.kit.states import read_view

_MOST_NAMED = 24


def check_names(position: TracedPosition, rng: Random) -> None:
    game, plugin, state = position.game, position.setup.plugin, position.state
    if not plugin.defines("name_move"):
        return
    view = read_view(plugin, game.view(state, None), "A view")
    for seat in position.to_move:
        moves = game.legal(state, seat) or [game.sample(state, seat, rng) for _ in range(4)]
        named: dict[str, object] = {}
        for move in some(moves, _MOST_NAMED, rng):
            name: object = game.name_move(view, seat, move)
            if name is None:
                continue
            if not isinstance(name, str) or not name.strip() or "\n" in name:
                problem = f"name_move() gave {name!r} for {show(move)}."
                raise Flaw("names", problem, "Return one line of text, or None.")
            if not alike(other := named.setdefault(name, move), move):
                problem = f"name_move() calls both {show(other)} and {show(move)} {name!r}."
                raise Flaw("names", problem, "Give each legal move a name of its own.")
