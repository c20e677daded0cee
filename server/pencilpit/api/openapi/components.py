"""The named schemas of the OpenAPI document.

The API's own types are described once. Each that holds a game's options, move or view is then
copied for every game, under the game's prefix: `Match` gives `PitfallMatch`. So installing a
plugin only ever adds to the document.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from pencilpit.api.shapes.fields import GAME_PREFIX
from pencilpit.game.board import Board
from pencilpit.game.plugin import Plugin
from pencilpit.game.schemas import Schema, game_schemas, portable, referred_to

T = TypeVar("T")

_HERE = "#/components/schemas/"
_TEMPLATE = _HERE + "{name}"
_REFERENCE = re.compile(re.escape(_HERE) + '([^"]+)"')
_ROLES = ("Options", "Move", "View")


class Components:
    def __init__(self, types: Iterable[Any]) -> None:
        types = list(dict.fromkeys(types))
        (board, *found), named = msgspec.json.schema_components(
            [Board, *types], ref_template=_TEMPLATE
        )
        board_parts = referred_to(board, named, _TEMPLATE)

        def name_of(name: str) -> str:
            if name not in named:
                return name
            if name in board_parts:
                return "Board" + name
            holds = referred_to(named[name], named, _TEMPLATE)
            prefix = GAME_PREFIX if any(each.startswith(GAME_PREFIX) for each in holds) else ""
            return prefix + re.sub(r"^Page_(\w+)_$", r"\1Page", name)

        self.of_type: dict[Any, Schema] = dict(zip(types, _renamed(found, name_of), strict=True))
        self._named = _all_renamed(portable(named), name_of)
        self._named["Board"] = _renamed(board, name_of)

    def shared(self) -> dict[str, Schema]:
        return {name: each for name, each in self._named.items() if GAME_PREFIX not in name}

    def of_game(self, plugin: Plugin) -> dict[str, Schema]:
        prefix = prefix_of(plugin)
        copied = for_game({n: each for n, each in self._named.items() if GAME_PREFIX in n}, plugin)
        roots, named = game_schemas(plugin, _TEMPLATE)
        # A Struct that is the game's options, move or view goes by that role's name.
        roles = {
            roots[role.lower()].get("$ref", "").removeprefix(_HERE): role
            for role in reversed(_ROLES)
        }
        taken = {*copied, *self._named, *(prefix + role for role in _ROLES)}

        def name_of(name: str) -> str:
            if name in roles:
                return prefix + roles[name]
            return f"{prefix}Own{name}" if prefix + name in taken else prefix + name

        by_role = {prefix + role: _renamed(roots[role.lower()], name_of) for role in _ROLES}
        schemas = copied | by_role | _all_renamed(named, name_of)
        return {name: schema | {"title": name} for name, schema in schemas.items()}


def prefix_of(plugin: Plugin) -> str:
    """`tic-tac-toe` is `TicTacToe`, and `connect-4`, unlike `connect4`, is `Connect_4`."""
    words = plugin.name.split("-")
    return "".join(word.capitalize() if word[0].isalpha() else f"_{word}" for word in words)


def for_game(value: T, plugin: Plugin) -> T:
    text = msgspec.json.encode(value).decode()
    copy: T = msgspec.json.decode(text.replace(GAME_PREFIX, prefix_of(plugin)))
    return copy


def _renamed(value: T, name_of: Callable[[str], str]) -> T:
    text = msgspec.json.encode(value).decode()
    copy: T = msgspec.json.decode(_REFERENCE.sub(lambda ref: f'{_HERE}{name_of(ref[1])}"', text))
    return copy


def _all_renamed(named: dict[str, Schema], name_of: Callable[[str], str]) -> dict[str, Schema]:
    return {
        name_of(name): _renamed(schema, name_of) | {"title": name_of(name)}
        for name, schema in named.items()
    }
