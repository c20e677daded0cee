"""The commits that change a ladder, apart from the ends of its matches."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec import json, msgpack

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import DUEL_PREFIX, Counts, Entry, Ladder, Progress
from pencilpit.ladder.pairing import Seats
from pencilpit.ladder.trial import Trial
from pencilpit.store.commit import Check, Commit, Write, blob, field_is, room
from pencilpit.store.keys import GameKeys, LadderKeys
from pencilpit.store.ladders.topics import ENTRIES, pairing_topic, progress_topic


def opening(game: GameKeys, ladder: Ladder, most_open: int) -> Commit:
    assert ladder.owner is not None
    name, owned = ladder.name, game.open_ladders(ladder.owner)
    writes: list[Write] = [
        ("HSET", game.ladders, name, blob(msgpack.encode(ladder))),
        ("ZADD", owned, "0", name),
    ]
    players = ladder.players or ()
    if ladder.duel:
        lists = [game.duels, *map(game.duels_of, players)]
        writes += [("ZADD", key, "0", name.removeprefix(DUEL_PREFIX)) for key in lists]
    else:
        writes.append(("ZADD", game.ladder_names, "0", name))
    if any(player.startswith(HOUSE_PREFIX) for player in players):
        writes.append(("SADD", game.hosted, name))
    return Commit([field_is(game.ladders, name, ""), room(owned, most_open)], writes, [ENTRIES])


def entering(game: GameKeys, ladder: str, progress: Progress, entries: Sequence[Entry]) -> Commit:
    """Add or replace entries, or withdraw them."""
    keys = game.ladder(ladder)
    commit = _roster_change(keys, ladder, progress)
    for entry in entries:
        own, member = game.entered(entry.player), f"{ladder}|{entry.version}"
        commit.writes.append(("HSET", keys.entries, entry.key, blob(json.encode(entry))))
        if entry.entered:
            commit.writes += [
                ("SADD", own, member),
                ("ZADD", game.entered_versions, "0", f"{entry.version}|{entry.player}"),
                ("ZADD", keys.versions(entry.player), str(progress.roster), entry.version),
                ("HDEL", keys.strikes, entry.key),
            ]
        else:
            commit.writes.append(("SREM", own, member))
    size = max(progress.entries, *(entry.number + 1 for entry in entries))
    commit.writes.append(("HSET", keys.progress, "entries", str(size)))
    return commit


def closing(
    game: GameKeys,
    ladder: Ladder,
    progress: Progress,
    entries: Iterable[Entry],
    *,
    called_off: bool,
) -> Commit:
    assert ladder.owner is not None
    name, keys = ladder.name, game.ladder(ladder.name)
    commit = _roster_change(keys, name, progress)
    commit.wakes.append(progress_topic(name))
    commit.writes += [
        ("HSET", keys.progress, "closed", "1", "called_off", str(int(called_off))),
        ("ZREM", game.open_ladders(ladder.owner), name),
        ("SREM", game.hosted, name),
        ("DEL", keys.owed),
        *(("SREM", game.entered(each.player), f"{name}|{each.version}") for each in entries),
    ]
    return commit


def sighting(game: GameKeys, seen: Mapping[tuple[str, str], int]) -> Commit:
    """Note when entries, each given with its ladder, last asked for turns."""
    writes: list[Write] = [
        ("ZADD", game.ladder(ladder).seen, "GT", str(uptime), entry)
        for (ladder, entry), uptime in seen.items()
    ]
    return Commit([], writes, [pairing_topic(ladder) for ladder, _ in seen])


def pairing(
    keys: LadderKeys,
    progress: Progress,
    started: Sequence[Seats],
    new_pairs: int,
    owed: Mapping[int, Seats],
    served: Iterable[str],
    dropped: Iterable[str],
) -> Commit:
    """To absorb the new matches. It fails if another process has paired the ladder since."""
    writes: list[Write] = [
        ("HINCRBY", keys.progress, "epoch", "1"),
        ("HINCRBY", keys.progress, "pairs", str(new_pairs)),
        ("HINCRBY", keys.progress, "started", str(len(started))),
    ]
    for seats, count in Counter(started).items():
        writes.append(("COUNT", keys.running, " ".join(seats), str(count)))
        writes += [("SUM", keys.counts, entry, *Counts(started=count)) for entry in seats]
    writes += [("HSET", keys.owed, str(pair), " ".join(seats)) for pair, seats in owed.items()]
    writes += [("HDEL", keys.owed, pair) for pair in served]
    for pair in dropped:
        writes += [("HDEL", keys.owed, pair), ("VOID", keys.halves, pair)]
    return Commit([_still(keys, "epoch", progress.epoch)], writes)


def weighing(
    keys: LadderKeys, progress: Progress, players: Sequence[str], before: Trial, after: Trial
) -> Commit:
    """Store how far a duel's test has got, and forget the scores that it has taken."""
    pairs = range(before.taken, after.taken)
    writes: list[Write] = [
        ("HINCRBY", keys.progress, "epoch", "1"),
        ("HSET", keys.progress, "trial", blob(msgpack.encode(after))),
        *(("HDEL", keys.unweighed, *(f"{pair}|{player}" for player in players)) for pair in pairs),
    ]
    return Commit([_still(keys, "epoch", progress.epoch)], writes)


def _roster_change(keys: LadderKeys, ladder: str, progress: Progress) -> Commit:
    # Not guarded by the epoch, which on a busy ladder never stands still for long enough.
    writes: list[Write] = [("HINCRBY", keys.progress, name, "1") for name in ("epoch", "roster")]
    return Commit(
        [_still(keys, "roster", progress.roster)], writes, [ENTRIES, pairing_topic(ladder)]
    )


def _still(keys: LadderKeys, counter: str, value: int) -> Check:
    return field_is(keys.progress, counter, str(value) if value else "")
