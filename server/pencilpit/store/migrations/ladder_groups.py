"""Format 1 kept a pair in four hashes: `running`, `owed`, `halves` and a duel's `unweighed`.

Each becomes one Group. Tallies and counts gain columns, and duels are listed by status. Everything
is spelled out here, so that later changes to those types leave this as it is.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import msgpack

from pencilpit.store.migrations.migration import Command, GameData, Migration, unit_by_unit

_OLD_TALLY, _NEW_TALLY = struct.Struct("<13d"), struct.Struct("<26d")
_BY_SEAT = (0,) * 10
_NEW_COUNTS_BYTES = 3 * 8
_NO_RESULT: list[Any] = []


def _ladders(game: GameData) -> list[str]:
    return ["main", *(name.decode() for name in game.redis.hkeys(game.keys.ladders))]


def _convert(game: GameData, name: str) -> Iterator[Command]:
    redis, base, ladder = game.redis, game.keys.base, f"{game.keys.base}ladder:{name}:"
    progress = redis.hgetall(ladder + "progress")
    terms = redis.hget(base + "ladders", name)
    *_, players, _, duel = msgpack.decode(terms)[:8] if terms else ([], None, None)
    entries = [key.decode() for key in redis.hkeys(ladder + "entries")]

    groups = _groups(game, name, entries, players if duel else None)
    for number, group in groups.items():
        yield "HSET", ladder + "groups", number, b"1 " + msgpack.encode(group)
    yield from _widened(redis, ladder)
    for old, new in ((b"pairs", "groups"), (b"trial", "sprt")):
        if old in progress:
            yield "HSET", ladder + "progress", new, progress[old]
            yield "HDEL", ladder + "progress", old
    if not all(entry.startswith("house-") for entry in entries):
        yield "HSET", ladder + "progress", "visited", 1
    if b"closed" in progress:
        yield "SADD", base + "closing", name
    if duel:
        for player in ("", *players):
            yield "ZADD", f"{base}duels:open:{player}", 0, name.removeprefix("duel-")
        yield "DEL", base + "duels", *(f"{base}duels-of:{player}" for player in players)
    yield "DEL", *(ladder + each for each in ("running", "owed", "halves", "unweighed"))


def _widened(redis: Any, ladder: str) -> Iterator[Command]:
    """Nothing is known of how the old games went, so each counts as a distinct one."""
    if tallies := redis.get(ladder + "tallies"):
        rows = _OLD_TALLY.iter_unpack(tallies)
        widened = (
            _NEW_TALLY.pack(*row[:7], *_BY_SEAT, *row[7:], sum(row[2:5]), sum(row[2:5]), 0)
            for row in rows
        )
        yield "SET", ladder + "tallies", b"".join(widened)
    for both, offset in redis.hgetall(ladder + "offsets").items():
        yield "HSET", ladder + "offsets", both, int(offset) // _OLD_TALLY.size * _NEW_TALLY.size
    for entry, counts in redis.hgetall(ladder + "counts").items():
        yield "HSET", ladder + "counts", entry, counts + bytes(_NEW_COUNTS_BYTES)


def _groups(
    game: GameData, name: str, entries: list[str], duellists: list[str] | None
) -> dict[int, list[Any]]:
    redis, ladder = game.redis, f"{game.keys.base}ladder:{name}:"
    slots = defaultdict[int, dict[tuple[str, ...], Any]](dict)
    """By pair and then by seating: a match's id, its Result, or None if it is owed."""
    if redis.exists(ladder + "running"):
        for pair, seating, match_id in _running(game, name):
            slots[pair][seating] = match_id
    for pair, seats in redis.hgetall(ladder + "owed").items():
        slots[int(pair)][tuple(seats.decode().split())] = None
    if duellists:
        for half, scored in redis.hgetall(ladder + "unweighed").items():
            pair, leader = half.decode().split("|")
            seating = tuple(sorted(entries, key=lambda entry: not entry.startswith(f"{leader}|")))
            slots[int(pair)][seating] = _result(int(pair), *map(float, scored.split() or (0, 0)))
    halves = redis.hgetall(ladder + "halves")
    groups = {}
    for pair, known in slots.items():
        seating = next(iter(known))
        swapped = seating[::-1]
        if isinstance(known[seating], list):
            known.setdefault(swapped, _NO_RESULT)
        elif swapped not in known:
            # Its other half has ended, scored for the entry that sorts first, or was never played.
            won, lost = struct.unpack("<dd", halves.get(b"%d" % pair, bytes(16)))
            score = (won, lost) if swapped[0] < swapped[1] else (lost, won)
            known[swapped] = _result(pair, *score)
        groups[pair] = [pair, seating, [known[seating], known[swapped]], b"", bool(duellists), 1]
    return groups


def _result(pair: int, won: float, lost: float) -> list[Any]:
    """A Result of no match in particular, whose payoffs give the first seat this score."""
    payoffs = [won - lost, lost - won]
    return ["", pair, payoffs, payoffs] if won or lost else _NO_RESULT


def _running(game: GameData, name: str) -> Iterator[tuple[int, tuple[str, ...], str]]:
    for label in game.redis.zrange(game.keys.base + "live", 0, -1):
        match_id, _, ladder = label.decode().split("|")[:3]
        if ladder == name and (stored := game.redis.get(f"{game.keys.base}match:{match_id}")):
            setup, _, _, players, *_ = msgpack.decode(stored[1:])
            _, versions, pair, *_ = setup[7]
            yield pair, tuple(map("|".join, zip(players, versions, strict=True))), match_id


LADDER_GROUPS = Migration("ladder-groups", unit_by_unit(_ladders, _convert))
