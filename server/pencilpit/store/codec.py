"""A match as stored bytes: one letter for the kind, then MessagePack.

An unfinished match is stored without its moves, which have a key of their own. An ended one is a
single record, moves included, compressed. Add a field only at the end, with a default.
"""

import logging
import zlib

from msgspec import DecodeError, Struct, msgpack

from pencilpit.game.plugin import Plugin
from pencilpit.match.clock import Timer
from pencilpit.match.hosting import Hosting
from pencilpit.match.log import Log
from pencilpit.match.model import Ending, Forfeit, Match, Setup, Status
from pencilpit.match.position import GameError, Position

logger = logging.getLogger(__name__)

_UNFINISHED = b"U"
_RECORD = b"R"


class _Stored(Struct, array_like=True):
    setup: Setup
    revision: int
    status: Status
    players: tuple[str | None, ...]
    joined: tuple[bool, ...]
    timers: tuple[Timer, ...]
    began: int
    deadline: int | None
    step: int
    to_move: tuple[int, ...]
    forfeits: tuple[Forfeit, ...]
    ending: Ending | None
    body: bytes
    """The state while playing, and the moves once ended."""
    hosting: Hosting | None = None
    attended: tuple[int, ...] = ()
    walk_ins: tuple[int, ...] = ()


_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(_Stored).decode


def encode(match: Match) -> bytes:
    state = match.position.stored if match.position else b""
    packed = _encode(
        _Stored(
            match.setup,
            match.revision,
            match.status,
            match.players,
            match.joined,
            match.timers,
            match.began,
            match.deadline,
            match.step,
            match.to_move,
            match.forfeits,
            match.ending,
            bytes(match.log) if match.ending else state,
            match.hosting,
            match.attended,
            match.walk_ins,
        )
    )
    if match.ending is None:
        return _UNFINISHED + packed
    # Setting up zlib's usual tables takes longer than compressing a record.
    packer = zlib.compressobj(level=1, wbits=13, memLevel=5)
    return _RECORD + packer.compress(packed) + packer.flush()


def decode(plugin: Plugin | None, data: bytes, log: bytes | None) -> Match | None:
    """None if the bytes are damaged, which must not cost the matches that are read with it.

    Without a plugin the match has no position.
    """
    try:
        stored = _decode(zlib.decompress(data[1:]) if data.startswith(_RECORD) else data[1:])
    except (ValueError, DecodeError, zlib.error) as error:
        logger.error(
            "A stored match of %s is damaged: %s", plugin.name if plugin else "a game", error
        )
        return None
    return Match(
        stored.setup,
        stored.revision,
        stored.status,
        stored.players,
        stored.joined,
        stored.timers,
        stored.began,
        stored.deadline,
        stored.step,
        stored.to_move,
        stored.forfeits,
        stored.ending,
        Log(stored.body if stored.ending else log or b""),
        _position(plugin, stored) if plugin else None,
        stored.hosting,
        stored.attended,
        stored.walk_ins,
    )


def _position(plugin: Plugin, stored: _Stored) -> Position | None:
    setup = stored.setup
    if stored.status != "playing" or setup.game_version != plugin.version:
        return None
    try:
        return Position.restore(
            plugin, setup.options, len(stored.players), stored.body, match_id=setup.id
        )
    except GameError as error:
        logger.error("%s cannot read the state of match %s: %s", plugin.name, setup.id, error)
        return None
