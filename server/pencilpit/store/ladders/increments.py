"""A ladder's increments, as a commit."""

from struct import pack

from msgspec import msgpack

from pencilpit.ladder.groups import Group
from pencilpit.ladder.lineups import LineupIncrement
from pencilpit.ladder.results import Increments, TallyIncrement
from pencilpit.store.commit import Commit, Write, blob
from pencilpit.store.game import GameStore
from pencilpit.store.keys import LadderKeys
from pencilpit.store.ladders.change_log import noting
from pencilpit.store.ladders.topics import pairing_topic, progress_topic

_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(Group).decode


def encode_group(group: Group) -> bytes:
    return b"%d %b" % (group.revision, _encode(group))


def decode_group(stored: bytes) -> Group:
    return _decode(stored.partition(b" ")[2])


def adding(store: GameStore, ladder: str, increments: Increments) -> Commit:
    keys, commit = store.keys.ladder(ladder), Commit()
    writes = commit.writes
    for number, revision in increments.read.items():
        commit.checks.append(("revision", keys.groups, f"{number}", f"{revision} "))
    for number, group in increments.groups.items():
        commit.groups[ladder, number] = group
        if group is None:
            writes.append(("HDEL", keys.groups, f"{number}"))
        else:
            writes.append(("HSET", keys.groups, f"{number}", blob(encode_group(group))))
    for name, number in (
        ("groups", increments.new_groups),
        ("started", increments.started),
        ("ended", increments.ended),
        ("aborted", increments.aborted),
        ("recounts", 0 if increments.ended else len(increments.tallies) + len(increments.lineups)),
    ):
        if number:
            writes.append(("HINCRBY", keys.progress, name, f"{number}"))
    writes += [("SUM", keys.counts, entry, counts) for entry, counts in increments.counts.items()]
    writes += noting(keys, increments.counts, increments.groups)
    cleared = set()
    for entry, struck in increments.strikes:
        if struck is not None:
            cleared.discard(entry)
            writes.append(("HINCRBY", keys.strikes, entry, "1"))
            writes.append(("HSET", keys.struck, entry, f"{struck}"))
        elif entry not in cleared:
            cleared.add(entry)
            writes.append(("HDEL", keys.strikes, entry))
    writes += [_tallying(keys, tally) for tally in increments.tallies]
    writes += [_lining_up(keys, lineup) for lineup in increments.lineups]
    if increments.ended or increments.aborted:
        commit.wakes += [progress_topic(ladder), pairing_topic(ladder)]
    return commit


def _tallying(keys: LadderKeys, tally: TallyIncrement) -> Write:
    games = keys.games(f"{tally.first} {tally.second}")
    where = keys.tallies, keys.offsets, keys.entries, games, keys.starts
    return ("TALLY", *where, tally.first, tally.second, tally.sums, *_seen(tally))


def _lining_up(keys: LadderKeys, lineup: LineupIncrement) -> Write:
    name = lineup.name
    where = keys.lineups, keys.offsets, keys.entries, keys.games(name), keys.starts
    pattern = lineup.pattern_name, blob(lineup.pattern.record())
    sums = blob(pack(f"<{len(lineup.sums)}d", *lineup.sums))
    return ("LINEUP", *where, name, *pattern, lineup.entries, sums, *_seen(lineup))


def _seen(added: TallyIncrement | LineupIncrement) -> tuple[list[str], list[str]]:
    """As text, since Lua would write a number back with too few digits."""
    return [f"{game}" for game in added.games], [f"{n}" for pair in added.starts for n in pair]
