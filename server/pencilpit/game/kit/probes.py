"""Moves that fit the schema but may break the rules, such as a careless bot would send."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from msgspec import inspect as mi

from pencilpit.game.kit.plain import leaves, plain
from pencilpit.game.kit.position import TracedPosition
from pencilpit.game.kit.setups import notable
from pencilpit.game.reading import Unreadable

_TRIES = 24
_RECENT = 8
_DEEPEST = 6

_type_info = cache(mi.type_info)


def some(moves: Sequence[Any], most: int, rng: Random) -> list[Any]:
    """All of a short list; of a long and maybe lazy one, its ends and a sample."""
    if len(moves) <= most:
        return list(moves)
    inner = {rng.randrange(len(moves)) for _ in range(most - 2)}
    return [moves[index] for index in sorted({0, len(moves) - 1} | inner)]


def probes(position: TracedPosition, seat: int, rng: Random) -> list[Any]:
    """Recent moves, and moves made up from the schema and from the values in the state."""
    plugin = position.setup.plugin
    moves = [position.game.sample(position.state, seat, rng)]
    earlier: TracedPosition | None = position
    while earlier is not None and len(moves) < _RECENT:
        if earlier.follows_a_move:
            moves.append(earlier.move)
        earlier = earlier.before
    known = list(dict.fromkeys(leaf for _, leaf in leaves(plain([moves, position.state]))))
    for _ in range(_TRIES):
        with suppress(Unreadable):
            moves.append(plugin.moves.read(_invent(_type_info(plugin.move_type), known, rng, 0)))
    return moves


def _invent(info: mi.Type, known: list[Any], rng: Random, depth: int) -> Any:
    def inner(part: mi.Type) -> Any:
        return _invent(part, known, rng, depth + 1) if depth < _DEEPEST else None

    if rng.random() < 0.3 and (values := notable(info)):
        return rng.choice(values)
    match info:
        case mi.Metadata():
            return _invent(info.type, known, rng, depth)
        case mi.UnionType():
            return _invent(rng.choice(info.types), known, rng, depth)
        case mi.StructType() | mi.DataclassType() | mi.TypedDictType() | mi.NamedTupleType():
            tag = {info.tag_field: info.tag} if isinstance(info, mi.StructType) and info.tag else {}
            fields = tag | {field.encode_name: inner(field.type) for field in info.fields}
            in_order = isinstance(info, mi.NamedTupleType) or getattr(info, "array_like", False)
            return list(fields.values()) if in_order else fields
        case mi.TupleType():
            return [inner(item) for item in info.item_types]
        case mi.CollectionType():
            fewest = info.min_length or 0
            most = min(fewest + 4, info.max_length or fewest + 4)
            return [inner(info.item_type) for _ in range(rng.randint(fewest, most))]
        case mi.IntType() | mi.FloatType():
            numbers = [value for value in known if type(value) is int]
            return rng.choice([*numbers, 0, rng.randrange(10)]) + rng.choice((-1, 0, 0, 1))
        case mi.StrType():
            return _misspelt([value for value in known if isinstance(value, str)] or [""], rng)
    return rng.choice(notable(info) or [None])


def _misspelt(texts: list[str], rng: Random) -> str:
    text = rng.choice(texts)
    at, letter = rng.randrange(len(text) + 1), rng.choice("".join(texts) or "a")
    return rng.choice((text, text, text[:at] + letter + text[at + 1 :], text[:-1]))
