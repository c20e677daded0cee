"""A view as an array: as the game declares it, or laid out from the views of seeded play."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count, islice
from typing import Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from pencilpit.envs.seeded_play import seeded_positions
from pencilpit.game.encoding import encode_sorted
from pencilpit.sim.errors import SimulationError
from pencilpit.sim.rulebook import Rulebook

Observation: TypeAlias = NDArray[np.float32]
_Path: TypeAlias = tuple[str | int, ...]

_POSITIONS = 1000
_FEW_VALUES = 32
"""A field that takes no more values than this gets a place for each."""
_MOST_PLACES = 20_000


class Observations:
    def __init__(self, rules: Rulebook) -> None:
        game = rules.game
        first = game.view(next(seeded_positions(rules))[0], 0)
        is_declared = rules.plugin.defines("observation") and game.observation(first, 0) is not None
        self._numbers: Callable[[Any, int], Any] = (
            game.observation if is_declared else _DerivedLayout(rules).numbers
        )
        self.shape: tuple[int, ...] = self.of(first, 0).shape

    def of(self, view: Any, seat: int) -> Observation:
        return np.array(self._numbers(view, seat), np.float32)


observations_of = lru_cache(maxsize=16)(Observations)


class _DerivedLayout:
    """The seat, and then places for each value that a view's JSON can hold.

    A number is scaled to the range that was met. Text of many values goes letter by letter.
    """

    def __init__(self, rules: Rulebook) -> None:
        met = defaultdict[_Path, set[Any]](set)
        for step, (state, seats) in enumerate(islice(seeded_positions(rules), _POSITIONS)):
            for seat in {*seats, step % rules.seats}:
                for path, value in _leaves(_plain(rules.game.view(state, seat)), ()):
                    met[path].add(value)
        places = count(rules.seats)
        self._flags: dict[tuple[_Path, Any], int] = {}
        self._scales: dict[_Path, tuple[int, float, float]] = {}
        self._spelt: set[_Path] = set()
        for path in sorted(met, key=repr):
            texts = {value for value in met[path] if isinstance(value, str)}
            numbers = met[path] - texts - {None}
            if len(texts) > _FEW_VALUES:
                self._spelt.add(path)
                texts = {letter for text in texts for letter in _letters(text)}
            if len(numbers) > 1:
                self._scales[path] = next(places), min(numbers), max(numbers) - min(numbers)
            flagged = numbers if len(numbers) <= _FEW_VALUES else set()
            for value in [*sorted(flagged), *sorted(texts), *met[path] & {None}]:
                self._flags[path, value] = next(places)
        self._size = next(places)
        if self._size > _MOST_PLACES:
            raise SimulationError(
                f"The views of {rules.plugin.name} would take {self._size:,} numbers. Give "
                f"{rules.plugin.cls.__name__} a `def observation(self, view, seat)` that returns "
                "nested lists of numbers from 0 to 1, of one shape"
            )

    def numbers(self, view: Any, seat: int) -> Observation:
        array = np.zeros(self._size, np.float32)
        array[seat] = 1
        for path, value in _leaves(_plain(view), ()):
            is_text = isinstance(value, str)
            for each in _letters(value) if is_text and path in self._spelt else (value,):
                if (place := self._flags.get((path, each))) is not None:
                    array[place] = 1
            if path in self._scales and not is_text and value is not None:
                place, least, span = self._scales[path]
                array[place] = min(max((value - least) / span, 0), 1)
        return array


def _plain(view: Any) -> Any:
    return msgspec.json.decode(encode_sorted(view))


def _letters(text: str) -> Iterator[str]:
    return (f"{place}{letter!r}" for place, letter in enumerate(text))


def _leaves(value: Any, path: _Path) -> Iterator[tuple[_Path, Any]]:
    """A list's length stands at the list's own path."""
    if isinstance(value, dict | list):
        if isinstance(value, list):
            yield path, len(value)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, key))
    else:
        yield path, value
