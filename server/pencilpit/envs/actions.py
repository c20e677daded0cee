"""A game's moves, numbered: as it declares them, by its schema, or as met in seeded play."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, TypeAlias

import msgspec
import numpy as np
from msgspec import inspect as mi
from numpy.typing import NDArray

from pencilpit.envs.seeded_play import seeded_positions
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.reading import Unreadable, quote
from pencilpit.sim.errors import SimulationError
from pencilpit.sim.rulebook import Rulebook

Mask: TypeAlias = NDArray[np.int8]

_MOST_DERIVED = 20_000
_QUIET_POSITIONS = 2000
"""Seeded play has met every move once so many positions in a row have shown no new one."""
_MOST_POSITIONS = 20_000
_LONG_LIST = 256
_MOST_MASKS = 8
_DEEPEST = 8


class Actions:
    def __init__(self, rules: Rulebook) -> None:
        self._rules = rules
        game = rules.game
        declared = game.actions(rules.seats) if rules.plugin.defines("actions") else None
        self.moves = tuple(declared or _of_schema(rules) or _of_play(rules))
        self._key: Callable[[Any], Hashable] | None = None
        """None if the moves are their own keys."""
        try:
            self._numbers = {move: number for number, move in enumerate(self.moves)}
        except TypeError:
            self._key = encode_sorted
            self._numbers = {encode_sorted(move): n for n, move in enumerate(self.moves)}
        self._masks: dict[int, tuple[Sequence[Any], Mask]] = {}
        """Of long lists that the game hands out again and again, by their identity."""

    def mask(self, state: Any, seat: int) -> Mask:
        game = self._rules.game
        if (legal := game.legal(state, seat)) is None:
            allowed = [game.why_not(state, seat, move) is None for move in self.moves]
            if not any(allowed):
                raise _cannot_number(self._rules, "none of its actions is legal in some position")
            return np.array(allowed, np.int8)
        if type(legal) is list or len(legal) < _LONG_LIST:
            return self.mask_of(legal)
        if (known := self._masks.get(id(legal))) is None:
            if len(self._masks) == _MOST_MASKS:
                self._masks.clear()
            known = self._masks[id(legal)] = legal, self.mask_of(legal)
        return known[1].copy()

    def mask_of(self, legal: Iterable[Any]) -> Mask:
        mask, numbers = bytearray(len(self.moves)), self._numbers
        try:
            for key in legal if self._key is None else map(self._key, legal):
                mask[numbers[key]] = 1
        except KeyError:
            move = key.decode() if isinstance(key, bytes) else quote(key)
            raise _cannot_number(self._rules, f"{move} is legal, and has no number") from None
        return np.frombuffer(mask, np.int8)

    def number(self, move: Any) -> int | None:
        return self._numbers.get(move if self._key is None else self._key(move))


actions_of = lru_cache(maxsize=16)(Actions)


class _TooMany(Exception):
    pass


def _of_schema(rules: Rulebook) -> list[Any]:
    moves = {}
    with suppress(_TooMany):
        for value in _values(mi.type_info(rules.plugin.move_type), 0):
            with suppress(Unreadable):
                move = rules.plugin.moves.read(value)
                moves[encode_sorted(move)] = move
    return list(moves.values())


def _values(info: mi.Type, depth: int) -> list[Any]:
    """Every JSON value of a type, in the order of its declaration."""

    def combinations(types: Iterable[mi.Type]) -> list[list[Any]]:
        choices = [_values(each, depth + 1) for each in types]
        if prod(map(len, choices)) > _MOST_DERIVED:
            raise _TooMany
        return list(map(list, product(*choices)))

    if depth > _DEEPEST:
        raise _TooMany
    match info:
        case mi.Metadata():
            return _values(info.type, depth)
        case mi.NoneType():
            return [None]
        case mi.BoolType():
            return [False, True]
        case mi.LiteralType():
            return list(info.values)
        case mi.EnumType():
            return [member.value for member in info.cls]
        case mi.IntType():
            least = info.ge if info.gt is None else info.gt + 1
            most = info.le if info.lt is None else info.lt - 1
            if least is not None and most is not None and most - least < _MOST_DERIVED:
                return list(range(least, most + 1))
        case mi.UnionType():
            return [value for member in info.types for value in _values(member, depth + 1)]
        case mi.TupleType():
            return combinations(info.item_types)
        case mi.StructType(array_like=False) | mi.DataclassType() | mi.TypedDictType():
            is_tagged = isinstance(info, mi.StructType) and info.tag_field is not None
            tag = {getattr(info, "tag_field", ""): getattr(info, "tag", "")} if is_tagged else {}
            names = [field.encode_name for field in info.fields]
            rows = combinations(field.type for field in info.fields)
            return [tag | dict(zip(names, row, strict=True)) for row in rows]
    raise _TooMany


def _of_play(rules: Rulebook) -> list[Any]:
    """Sorted, so that a number does not depend on when its move was met."""
    met: dict[bytes, Any] = {}
    last_news, last_list = 0, None
    for position, (state, seats) in enumerate(seeded_positions(rules)):
        for seat in seats:
            if (legal := rules.game.legal(state, seat)) is None:
                raise _cannot_number(rules, "legal() lists none, and the Move type has no bounds")
            if len(legal) > _MOST_DERIVED or len(met) > _MOST_DERIVED:
                raise _cannot_number(rules, f"there are more than {_MOST_DERIVED:,}")
            if legal is not last_list:
                before, last_list = len(met), legal
                met.update((encode_sorted(move), move) for move in legal)
                last_news = position if len(met) > before else last_news
        if position > last_news + _QUIET_POSITIONS:
            break
        if position > _MOST_POSITIONS:
            raise _cannot_number(rules, "random play keeps meeting new ones")
    return [met[text] for text in sorted(met, key=lambda text: _order(msgspec.json.decode(text)))]


def _order(value: Any) -> tuple[str, Any]:
    if isinstance(value, dict | list):
        return "list", list(map(_order, value.values() if isinstance(value, dict) else value))
    return ("number", value) if isinstance(value, int | float) else ("text", str(value))


def _cannot_number(rules: Rulebook, reason: str) -> SimulationError:
    plugin = rules.plugin
    return SimulationError(
        f"The moves of {plugin.name} cannot be numbered: {reason}. Give {plugin.cls.__name__} a "
        "`def actions(self, seats)` that lists every move that can be legal, or bound each field "
        "of its Move type, as in `Annotated[int, Meta(ge=0, le=8)]`. Free text has no numbers"
    )
