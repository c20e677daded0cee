"""The options and numbers of seats that a game is tried with."""

from contextlib import suppress
from typing import Any

from msgspec import inspect as mi

from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.plain import plain
from pencilpit.game.kit.position import GameSetup
from pencilpit.game.plugin import Plugin
from pencilpit.game.reading import Unreadable


def setups(plugin: Plugin) -> list[GameSetup]:
    """The defaults at every number of seats; then each option's samples, alone and together."""
    info = mi.type_info(plugin.cls)
    assert isinstance(info, mi.StructType)
    defaults = plain(plugin.default)
    samples = {
        field.encode_name: values
        for field in info.fields
        if (values := notable(field.type, defaults.get(field.encode_name)))
    }
    choices = [{name: value} for name, values in samples.items() for value in values]
    choices += [{name: values[end] for name, values in samples.items()} for end in (0, -1)]
    found = _allowed(plugin, {})
    if not found:
        raise Flaw(
            "setup",
            "why_not_setup() refuses the default options at every number of seats.",
            "Choose defaults that it accepts: the main ladder plays with them.",
        )
    for index, choice in enumerate(choices):
        if allowed := _allowed(plugin, choice):
            setup = allowed[index % len(allowed)]
            if all(setup.game != known.game for known in found):
                found.append(setup)
    return found


def notable(info: mi.Type, usual: Any = None) -> list[Any]:
    """The JSON values of a type that are worth a try: its examples, its choices and its limits."""
    match info:
        case mi.Metadata():
            examples = plain((info.extra_json_schema or {}).get("examples", []))
            return [*notable(info.type, usual), *examples]
        case mi.UnionType():
            return [value for member in info.types for value in notable(member, usual)]
        case mi.IntType() | mi.FloatType():
            return _limits(info, usual)
        case mi.BoolType():
            return [False, True]
        case mi.LiteralType():
            return list(info.values)
        case mi.EnumType():
            return [member.value for member in info.cls]
        case mi.NoneType():
            return [None]
        case mi.CollectionType():
            return [[]]
    return []


def _limits(info: mi.IntType | mi.FloatType, usual: Any) -> list[Any]:
    lowest = info.ge if info.gt is None else info.gt + 1
    highest = info.le if info.lt is None else info.lt - 1
    beside = usual + 1 if isinstance(usual, int | float) else None
    return [value for value in (lowest, beside, highest) if value is not None]


def _allowed(plugin: Plugin, options: dict[str, Any]) -> list[GameSetup]:
    with suppress(Unreadable):
        game = plugin.options.read(options)
        return [GameSetup(plugin, game, n) for n in plugin.seats if game.why_not_setup(n) is None]
    return []
