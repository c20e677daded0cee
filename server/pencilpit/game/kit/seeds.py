"""Finds a generator of the game's own that is seeded alike in every match.

Such a game is pure and deterministic, so only watching a generator being seeded can tell.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from types import FrameType
from typing import Any

from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.position import TracedPosition

_LUCKS = 6


def check_seeds(position: TracedPosition, rng: Random) -> None:
    """A seed that comes from `rng`, at once or by way of the state, differs with the luck."""
    if seeds := _seeds_of(position):
        lucks = (_with_luck(position, rng.getrandbits(64)) for _ in range(_LUCKS))
        if all(twin is not None and _seeds_of(twin) == seeds for twin in lucks):
            raise _fixed(position.method, seeds)
    plugin = position.setup.plugin
    for method in filter(plugin.defines, ("sample", "draw_opening_move")):
        if position.to_move and (method == "sample" or not position.step):
            draw = partial(getattr(position.game, method), position.state, position.to_move[0])
            draw(Random(0))  # What it builds once and caches is not chance.
            seeds = _seeds_in(partial(draw, Random(1)))
            if seeds and seeds == _seeds_in(partial(draw, Random(2))):
                raise _fixed(method, seeds)


def _fixed(method: str, seeds: list[object]) -> Flaw:
    return Flaw(
        "chance",
        f"{method}() draws from a generator that it seeds with {seeds[0]!r}, whatever `rng` "
        "gives. Every match gets the same luck, which a bot can learn.",
        "Draw from `rng`. Build what is meant to be the same in every match only once, behind "
        "functools.cache.",
    )


def _seeds_of(position: TracedPosition) -> list[object]:
    return _seeds_in(partial(position.reach, position.before and position.before.state))


def _with_luck(position: TracedPosition, seed: int) -> TracedPosition | None:
    """The same moves in another match, if they can be made there."""
    twin = TracedPosition(position.setup, seed)
    for made in position.history()[1:]:
        if not twin.allows(made.seat, made.move):
            return None
        twin = twin.after(made.seat, made.move)
    return twin


def _seeds_in(call: Callable[[], object]) -> list[object]:
    seeds: list[object] = []

    def watch(frame: FrameType, event: str, argument: object) -> None:
        if event == "call" and frame.f_code is Random.seed.__code__:
            seeds.append(frame.f_locals["a"])

    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        with _watching_numpy(seeds):
            call()
    finally:
        sys.setprofile(profiler)
    return [seed for seed in seeds if seed is not None]


@contextmanager
def _watching_numpy(seeds: list[object]) -> Iterator[None]:
    """Its functions are compiled, so a profiler does not see them called."""
    module = sys.modules.get("numpy.random")
    originals = {name: getattr(module, name) for name in ("default_rng", "seed") if module}

    def watched(original: Callable[[Any], Any], seed: Any = None) -> Any:
        if isinstance(seed, int):
            seeds.append(seed)
        return original(seed)

    for name, original in originals.items():
        setattr(module, name, partial(watched, original))
    try:
        yield
    finally:
        for name, original in originals.items():
            setattr(module, name, original)
