"""Reading ladders. Each function's reply is as of one instant, unless it says otherwise."""

import struct
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

from msgspec import Struct, convert, json, msgpack

from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import Counts, Entry, EntryState, Ladder, Progress, player_of
from pencilpit.ladder.openings import Book, Opening
from pencilpit.ladder.ratings.sprt import Sprt
from pencilpit.ladder.ratings.tally import Tally
from pencilpit.ladder.schedules.schedule import LadderState
from pencilpit.store.commit import Write
from pencilpit.store.game import GameStore
from pencilpit.store.keys import LadderKeys
from pencilpit.store.ladders.increments import decode_group
from pencilpit.store.scripts import Script

_SNAPSHOT, _CHANGES = Script("snapshot"), Script("ladder_changes")
_COUNTS = struct.Struct(f"<{len(Counts._fields)}d")
_TALLY = struct.Struct(f"<{len(Tally._fields)}d")
_PROGRESS = Progress.__struct_fields__
_LADDERS_A_CALL = 256

_decode_ladder = msgpack.Decoder(Ladder).decode
decode_entry = json.Decoder(Entry).decode
_decode_sprt = msgpack.Decoder(Sprt).decode


class Attendee(Struct, frozen=True, gc=False):
    state: EntryState | None
    """None if there is no such entry."""
    seen: int
    """When it last asked for turns. Zero is never."""
    open_matches: int
    """Its player's, in the whole game."""


class LadderChanges(Struct, frozen=True):
    cursor: int
    more: bool
    """Whether the log goes on beyond the cursor."""
    state: LadderState
    """Without its groups."""
    groups: dict[int, Group | None]
    entries: dict[str, Attendee]
    lapsed: list[str]
    present: int
    rules_version: int


async def snapshot(store: GameStore, *reads: Write) -> Any:
    if not reads:
        return []
    return await store.connection.run(_SNAPSHOT, [store.keys.ladders], msgpack.encode(reads))


async def ladders(store: GameStore, names: Sequence[str]) -> list[tuple[Ladder | None, Progress]]:
    """The built-in ladder's terms are not stored, so it reads as None."""
    found = []
    for start in range(0, len(names), _LADDERS_A_CALL):
        some = names[start : start + _LADDERS_A_CALL]
        reads = [("HMGET", store.keys.ladder(name).progress, *_PROGRESS) for name in some]
        terms, *progress = await snapshot(store, ("HMGET", store.keys.ladders, *some), *reads)
        found += [
            (t and _decode_ladder(t), _progress(p)) for t, p in zip(terms, progress, strict=True)
        ]
    return found


async def names(store: GameStore, reader: str | None, after: str | None, most: int) -> list[str]:
    """Of the stored ladders that this player, or with None anyone, may see. Duels are left out."""
    lower = f"({after}" if after else "-"
    keys = [store.keys.ladder_names, *([store.keys.hidden_of(reader)] if reader else [])]
    reads = [("ZRANGE", key, lower, "+", "BYLEX", "LIMIT", "0", str(most)) for key in keys]
    return sorted(each for reply in await snapshot(store, *reads) for each in _texts(reply))[:most]


async def all_names(store: GameStore) -> list[str]:
    """Of all stored ladders, duels included."""
    return _texts(await store.connection.call("HKEYS", store.keys.ladders))


async def duel_ids(
    store: GameStore, player: str | None, status: str | None, before: str | None, most: int
) -> list[str]:
    """Newest first. Any that is not yet tidied may have another status."""
    filed = [each for each in ("finished", "called_off") if status in (None, each)]
    upper, limit = f"({before}" if before else "+", ("LIMIT", "0", str(most))
    keys = [store.keys.duels_by_status(each, player) for each in ("open", *filed)]
    reads = [("ZRANGE", key, upper, "-", "BYLEX", "REV", *limit) for key in keys]
    found = [each for reply in await snapshot(store, *reads) for each in _texts(reply)]
    return sorted(found, reverse=True)[:most]


async def untidied(store: GameStore, most: int) -> list[str]:
    """Some of the closed ladders that have yet to be tidied."""
    return _texts(await store.connection.call("SRANDMEMBER", store.keys.closing, most))


async def book(store: GameStore, ladder: str) -> Book:
    stored = await store.connection.call("GET", store.keys.ladder(ladder).book)
    return msgpack.decode(stored, type=list[Opening]) if stored else ()


async def rules_version(store: GameStore) -> int:
    """The newest version of the game that has been served, or 0 if none has been noted."""
    return int(await store.connection.call("HGET", store.keys.rules, "version") or 0)


async def versions(store: GameStore, ladder: str, player: str) -> list[str]:
    """The one entered last comes last."""
    key = store.keys.ladder(ladder).versions(player)
    return _texts(await store.connection.call("ZRANGE", key, 0, -1))


async def ever_entered(store: GameStore, player: str, names: Sequence[str]) -> list[str]:
    """Those of these ladders that the player has entered a version on."""
    reads = [("ZCARD", store.keys.ladder(name).versions(player)) for name in names]
    return list(compress(names, await snapshot(store, *reads)))


async def chosen(store: GameStore, ladder: str, players: Sequence[str]) -> dict[str, str]:
    """The version of each of these players' one entry, if it has one."""
    found = await store.connection.call("HMGET", store.keys.ladder(ladder).chosen, *players)
    return {player: each.decode() for player, each in zip(players, found, strict=True) if each}


async def disqualified(store: GameStore, ladder: str, players: Sequence[str]) -> set[str]:
    """Those of these players who have a disqualified entry."""
    marks = await store.connection.call("HMGET", store.keys.ladder(ladder).barred, *players)
    return {player for player, mark in zip(players, marks, strict=True) if mark == b"1"}


async def hosted(store: GameStore) -> list[str]:
    return _texts(await store.connection.call("SMEMBERS", store.keys.hosted))


async def entered(store: GameStore, players: Sequence[str]) -> list[list[tuple[str, str]]]:
    """For each player, the ladder and version of each entry that it has not withdrawn."""
    replies = await snapshot(store, *(("SMEMBERS", store.keys.entered(p)) for p in players))
    return [[_two(member, "|") for member in reply] for reply in replies]


async def entry_states(
    store: GameStore, ladder: str, entries: Sequence[str]
) -> dict[str, EntryState]:
    reads = _entry_reads(store.keys.ladder(ladder), entries)
    return _entry_states(entries, await snapshot(store, *reads))


async def attendees(store: GameStore, ladder: str, entries: Sequence[str]) -> dict[str, Attendee]:
    keys, count = store.keys.ladder(ladder), len(entries)
    replies = await snapshot(
        store,
        *(("ZSCORE", keys.seen, entry) for entry in entries),
        *(("ZCARD", store.keys.live_of(player_of(entry))) for entry in entries),
        *_entry_reads(keys, entries),
    )
    return _attendees(entries, replies[2 * count :], replies[:count], replies[count : 2 * count])


async def version_counts(store: GameStore, ladder: str, players: Sequence[str]) -> list[int]:
    keys = store.keys.ladder(ladder)
    return list(await snapshot(store, *(("ZCARD", keys.versions(each)) for each in players)))


async def present(store: GameStore, ladder: str, since: int) -> list[str]:
    """The entries that have asked for turns since this uptime."""
    key = store.keys.ladder(ladder).seen
    return _texts(await store.connection.call("ZRANGE", key, since, "+inf", "BYSCORE"))


async def outline(store: GameStore, ladder: str, since: int) -> tuple[int, list[int], list[str]]:
    """The end of its change log, the numbers of its groups, and the entries that are present."""
    keys = store.keys.ladder(ladder)
    dropped, kept, numbers, entries = await snapshot(
        store,
        ("HGET", store.keys.news_dropped, keys.change_log),
        ("LLEN", keys.change_log),
        ("HKEYS", keys.groups),
        ("ZRANGE", keys.seen, str(since), "+inf", "BYSCORE"),
    )
    return int(dropped or 0) + kept, list(map(int, numbers)), _texts(entries)


async def changes(
    store: GameStore,
    ladder: str,
    cursor: int,
    most: int,
    numbers: Sequence[int],
    entries: Sequence[str],
    since: tuple[int, int],
) -> LadderChanges | None:
    """These groups and entries, and up to `most` with those changed after the cursor.

    `since` is when presence was counted from at the last read, and when it is now. Returns None if
    the log no longer holds the cursor's place.
    """
    game, keys = store.keys, store.keys.ladder(ladder)
    reads = [
        ("ZRANGE", keys.seen, str(since[0]), f"({since[1]}", "BYSCORE"),
        ("ZCOUNT", keys.seen, str(since[1]), "+inf"),
        ("HGET", game.rules, "version"),
        *_state_reads(keys, groups=False),
    ]
    reply = await store.connection.run(
        _CHANGES,
        (keys.change_log, game.news_dropped, keys.groups, keys.seen, *_entry_hashes(keys)),
        msgpack.encode((cursor, most, list(map(str, numbers)), entries, game.live_of(""), reads)),
    )
    if not reply:
        return None
    cursor, unread, numbers, stored, names, columns, seen, live, replies = reply
    lapsed, count, version, *rest = replies
    return LadderChanges(
        cursor,
        unread > 0,
        _state(*rest),
        {int(n): each and decode_group(each) for n, each in zip(numbers, stored, strict=True)},
        _attendees(_texts(names), columns, seen, live),
        _texts(lapsed),
        count,
        int(version or 0),
    )


async def state(store: GameStore, ladder: str, *, groups: bool = True) -> LadderState:
    return _state(*await snapshot(store, *_state_reads(store.keys.ladder(ladder), groups)))


async def groups(
    store: GameStore, wanted: Sequence[tuple[str, int]]
) -> dict[tuple[str, int], Group]:
    """Those that exist of these groups, each given as its ladder and its number."""
    reads = [("HGET", store.keys.ladder(ladder).groups, f"{number}") for ladder, number in wanted]
    found = zip(wanted, await snapshot(store, *reads), strict=True)
    return {which: decode_group(stored) for which, stored in found if stored}


async def roster(store: GameStore, ladder: str) -> tuple[list[Entry], dict[str, Counts]]:
    """Every entry, in order of number."""
    keys = store.keys.ladder(ladder)
    entries, counts = await snapshot(store, ("HVALS", keys.entries), ("HGETALL", keys.counts))
    ordered = sorted(map(decode_entry, entries), key=lambda entry: entry.number)
    return ordered, {key.decode(): _counts(packed) for key, packed in _items(counts)}


async def last_seen(store: GameStore, entries: Sequence[tuple[str, str]]) -> list[int]:
    """When each entry, given with its ladder, last asked for turns. Zero is never."""
    reads = [("ZSCORE", store.keys.ladder(ladder).seen, entry) for ladder, entry in entries]
    return [int(seen or 0) for seen in await snapshot(store, *reads)]


async def sparing(store: GameStore) -> list[tuple[str, str]]:
    """The entries that have spared losses, each with its ladder."""
    return [_two(each, "|") for each in await store.connection.call("SMEMBERS", store.keys.sparing)]


def _state_reads(keys: LadderKeys, groups: bool) -> list[Write]:
    reads: list[Write] = [
        ("HMGET", keys.progress, "sprt", *_PROGRESS),
        ("GETRANGE", keys.tallies, "0", str(_TALLY.size - 1)),
    ]
    return [*reads, ("HVALS", keys.groups)] if groups else reads


def _state(progress: list[bytes | None], tally: bytes, groups: Sequence[bytes] = ()) -> LadderState:
    return LadderState(
        _progress(progress[1:]),
        {group.number: group for group in map(decode_group, groups)},
        _decode_sprt(progress[0]) if progress[0] else Sprt(),
        Tally._make(_TALLY.unpack(tally)) if tally else Tally(0, 0),
    )


def _entry_hashes(keys: LadderKeys) -> tuple[str, ...]:
    return keys.entries, keys.counts, keys.strikes, keys.struck


def _entry_reads(keys: LadderKeys, entries: Sequence[str]) -> list[Write]:
    return [("HMGET", key, *entries) for key in _entry_hashes(keys) if entries]


def _attendees(
    entries: Sequence[str], columns: list[list[Any]], seen: list[Any], live: list[int]
) -> dict[str, Attendee]:
    states = _entry_states(entries, columns)
    return {
        key: Attendee(states.get(key), int(when or 0), count)
        for key, when, count in zip(entries, seen, live, strict=True)
    }


def _entry_states(entries: Sequence[str], columns: list[list[Any]]) -> dict[str, EntryState]:
    return {
        key: EntryState(decode_entry(entry), _counts(counts), int(strikes or 0), int(struck or 0))
        for key, entry, counts, strikes, struck in zip(entries, *columns, strict=True)
        if entry
    }


def _progress(values: list[bytes | None]) -> Progress:
    stored = {name: int(value) for name, value in zip(_PROGRESS, values, strict=True) if value}
    return convert(stored, Progress, strict=False)


def _counts(packed: bytes | None) -> Counts:
    return Counts(*_COUNTS.unpack(packed)) if packed else Counts()


def _items(flat: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    return zip(flat[::2], flat[1::2], strict=True)


def _texts(values: Sequence[bytes]) -> list[str]:
    return [value.decode() for value in values]


def _two(value: bytes, between: str) -> tuple[str, str]:
    first, _, second = value.decode().partition(between)
    return first, second
