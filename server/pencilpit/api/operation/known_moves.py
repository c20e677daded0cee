"""Reading a move. A game has few different ones, so each is read once and then remembered."""

from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from pencilpit.api.operation import parsing
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.plugin import Plugin

_MOST_KNOWN = 16_384
_LONGEST = 128

_encode = msgspec.json.Encoder().encode


def read_move(plugin: Plugin, sent: object, path: str) -> tuple[Any, bytes]:
    """The move at `path`.move in the game's own type, and as JSON in its normal form."""
    known, text = known_moves(plugin), _encode(sent)
    if (found := known.get(text)) is not None:
        return found

    def read(value: object, path: str) -> tuple[tuple[Any, bytes], bool]:
        move = plugin.moves.read(value, path)
        return (move, encode_sorted(move)), len(text) <= _LONGEST and _is_frozen(move)

    found, is_worth_keeping = parsing.read_by_plugin(plugin, read, sent, f"{path}.move")
    if is_worth_keeping:
        if len(known) >= _MOST_KNOWN:
            known.clear()
        known[text] = found
    return found


@cache
def known_moves(plugin: Plugin) -> dict[bytes, tuple[Any, bytes]]:
    """What `read_move` has returned, by the JSON that it was given."""
    return {}


def _is_frozen(move: object) -> bool:
    """Matches must not share a move that the rules could change."""
    with suppress(Exception):
        hash(move)
        return type(move).__hash__ is not object.__hash__
    return False
