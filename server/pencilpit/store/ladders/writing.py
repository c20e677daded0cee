"""The commits that open, change and close a ladder."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import json, msgpack
from msgspec.structs import astuple, replace

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import DUEL_PREFIX, MAIN, Counts, Entry, Ladder, Progress, is_held
from pencilpit.ladder.openings import Book
from pencilpit.ladder.schedules.schedule import Plan
from pencilpit.store.commit import Check, Commit, Write, blob, field_is, room
from pencilpit.store.game import GameStore
from pencilpit.store.keys import GameKeys, LadderKeys
from pencilpit.store.ladders import hosted_entries, members, timetable
from pencilpit.store.ladders.change_log import noting
from pencilpit.store.ladders.history import appending
from pencilpit.store.ladders.increments import adding
from pencilpit.store.ladders.topics import LADDERS, entries_topic, pairing_topic, progress_topic

_SIGHTINGS_A_WRITE = 1000


def opening(store: GameStore, ladder: Ladder, book: Book) -> Commit:
    assert ladder.owner is not None
    game, name = store.keys, ladder.name
    commit = _storing(game, ladder)
    writes = commit.writes
    writes.append(("ZADD", game.open_ladders(ladder.owner), "0", name))
    if book:
        writes.append(("SET", game.ladder(name).book, blob(msgpack.encode(book))))
    if any(player.startswith(HOUSE_PREFIX) for player in ladder.players or ()):
        writes.append(("SADD", game.hosted, name))
    writes += members.showing(game, ladder, [ladder.owner, *(ladder.players or ())])
    if is_held(ladder, Progress()) or ladder.closes_at is not None:
        commit.absorb(timetable.at_once(store, name))
    return commit


def entering(
    store: GameStore,
    terms: Ladder,
    progress: Progress,
    entries: Sequence[Entry],
    most_versions: int | None = None,
) -> Commit:
    """Add or replace entries, or withdraw them. Their `number` is ignored: Redis gives it.

    Nothing is checked that another player's entering changes, so a crowd never has to retry.
    """
    ladder = terms.name
    game, keys, commit = store.keys, store.keys.ladder(ladder), Commit()
    known_versions = game.hidden_versions if terms.admission.hidden else game.entered_versions
    commit.checks.append(_still(keys, "rulings", progress.rulings))
    commit.wakes.append(pairing_topic(ladder))
    if is_held(terms, progress):
        commit.absorb(timetable.at_once(store, ladder))
    if any(entry.entered for entry in entries):
        commit.checks.append(field_is(keys.progress, "closed", ""))
    for entry in entries:
        own, member = game.entered(entry.player), f"{ladder}|{entry.version}"
        versions, fields = keys.versions(entry.player), astuple(entry)
        if most_versions is not None and entry.entered:
            commit.checks.append(room(versions, most_versions, "max_versions"))
        around = blob(json.encode(fields[:2])[:-1] + b","), blob(b"," + json.encode(fields[3:])[1:])
        where = keys.entries, keys.progress, versions if entry.entered else ""
        commit.writes.append(("ENTRY", *where, entry.key, entry.version, *around))
        commit.wakes.append(entries_topic(entry.player))
        if entry.entered:
            commit.writes += [
                ("SADD", own, member),
                ("ZADD", known_versions, "0", f"{entry.version}|{entry.player}"),
                ("HDEL", keys.strikes, entry.key),
            ]
        else:
            commit.writes.append(("SREM", own, member))
        if entry.hosted:
            commit.absorb(hosted_entries.attending(store, ladder, entry))
        if not entry.player.startswith(HOUSE_PREFIX):
            commit.writes.append(("HSET", keys.progress, "visited", "1"))
    commit.writes += noting(keys, (entry.key for entry in entries))
    return commit


def choosing(store: GameStore, ladder: str, entry: Entry, before: Entry | None) -> Commit:
    """Make this its player's one entry, in place of `before`."""
    keys, player = store.keys.ladder(ladder), entry.player
    commit = Commit([field_is(keys.chosen, player, before.version if before else "")])
    commit.writes.append(("HSET", keys.chosen, player, entry.version))
    if before is None:
        commit.writes.append(("HINCRBY", keys.progress, "entrants", "1"))
    return commit


def beginning(
    store: GameStore, ladder: Ladder, progress: Progress, entries: Iterable[Entry]
) -> Commit:
    """Let play start, and settle who plays in a tournament."""
    field = [replace(each, fielded=True) for each in entries if ladder.tournament and each.may_play]
    commit, keys = _ruling(store, ladder.name, progress, field), store.keys.ladder(ladder.name)
    commit.writes.append(("HSET", keys.progress, "begun", "1"))
    if ladder.tournament:
        # It must be scheduled even if nobody asks for turns, or the absent would block it.
        commit.writes.append(("SADD", store.keys.hosted, ladder.name))
    return commit


def judging(
    store: GameStore, ladder: Ladder, progress: Progress, entries: Sequence[Entry]
) -> Commit:
    """Store all of one player's entries, some of which have been disqualified or reinstated."""
    commit, keys = _ruling(store, ladder.name, progress, entries), store.keys.ladder(ladder.name)
    commit.writes.append(("HINCRBY", keys.progress, "recounts", "1"))
    is_barred = any(each.disqualified for each in entries)
    commit.writes.append(("HSET", keys.barred, entries[0].player, f"{is_barred:d}"))
    if is_held(ladder, progress):
        commit.absorb(timetable.at_once(store, ladder.name))
    return commit


def same_entries(store: GameStore, ladder: str, progress: Progress) -> Commit:
    """It fails if any entry has changed since `progress`."""
    return Commit([_still(store.keys.ladder(ladder), "roster", progress.roster)])


def same_entrants(store: GameStore, ladder: str, progress: Progress) -> Commit:
    """It fails if another player has entered since `progress`."""
    return Commit([_still(store.keys.ladder(ladder), "entrants", progress.entrants)])


def closing(
    store: GameStore, ladder: Ladder, progress: Progress, entries: Collection[Entry]
) -> Commit:
    """`progress` is as it was read, but for how the ladder is to end."""
    assert ladder.owner is not None
    game, name, keys = store.keys, ladder.name, store.keys.ladder(ladder.name)
    commit = _roster_change(keys, name, progress)
    commit.wakes += [progress_topic(name), *(entries_topic(each.player) for each in entries)]
    commit.writes += [
        ("HSET", keys.progress, "closed", "1", "called_off", f"{progress.called_off:d}"),
        ("HSET", keys.progress, "aborted_by_owner", f"{progress.aborted_by_owner:d}"),
        ("ZREM", game.open_ladders(ladder.owner), name),
        ("SREM", game.hosted, name),
        ("SADD", game.closing, name),
        *(("SREM", game.entered(each.player), f"{name}|{each.version}") for each in entries),
    ]
    return commit


def planned(store: GameStore, ladder: str, progress: Progress, plan: Plan) -> Commit:
    """To absorb the new matches. It fails if another plan has been carried out since `progress`."""
    keys, commit = store.keys.ladder(ladder), adding(store, ladder, plan.increments)
    if plan.sprt is not None:
        commit.writes.append(("HSET", keys.progress, "sprt", blob(msgpack.encode(plan.sprt))))
        if plan.sprt.verdict is not None:
            commit.wakes.append(progress_topic(ladder))
    commit.writes += appending(keys, plan.events)
    if commit.writes:
        commit.checks.append(_still(keys, "epoch", progress.epoch))
        commit.writes.append(("HINCRBY", keys.progress, "epoch", "1"))
    return commit


def sighting(store: GameStore, seen: Mapping[tuple[str, str], int], *, arriving: bool) -> Commit:
    """Note when entries, each given with its ladder, last asked for turns."""
    commit, by_ladder = Commit(), defaultdict[str, list[str]](list)
    for (ladder, entry), uptime in seen.items():
        by_ladder[ladder] += str(uptime), entry
    for ladder, items in by_ladder.items():
        keys = store.keys.ladder(ladder)
        commit.wakes.append(pairing_topic(ladder))
        for start in range(0, len(items), 2 * _SIGHTINGS_A_WRITE):
            some = items[start : start + 2 * _SIGHTINGS_A_WRITE]
            commit.writes.append(("ZADD", keys.seen, "GT", *some))
        if arriving:
            commit.writes += noting(keys, items[1::2])
    return commit


async def tidy(store: GameStore, ladder: Ladder, duel_status: str) -> None:
    """Drop what only play needs of a finished ladder, and file a duel under how it ended."""
    game = store.keys
    writes = await _forgetting_play(store, ladder.name)
    for player in (None, *(ladder.players or ())) if ladder.duel else ():
        duel_id = ladder.name.removeprefix(DUEL_PREFIX)
        writes.append(("ZREM", game.duels_by_status("open", player), duel_id))
        writes.append(("ZADD", game.duels_by_status(duel_status, player), "0", duel_id))
    await store.erase([*writes, ("SREM", game.closing, ladder.name)])


def same_rules(store: GameStore, known: int) -> Commit:
    """It fails if another version of the game has been served since the `known` one."""
    return Commit([field_is(store.keys.rules, "version", str(known or ""))])


def serving_rules(store: GameStore, known: int) -> Commit:
    """Note the installed version of the game, in place of the `known` one."""
    commit = same_rules(store, known)
    commit.writes.append(("HSET", store.keys.rules, "version", str(store.plugin.version)))
    return commit


async def restarting_main(
    store: GameStore,
    progress: Progress,
    before: Iterable[Entry],
    counts: Mapping[str, Counts],
    carried: Sequence[Entry],
    archive: Ladder | None,
) -> Commit:
    """Start `main` again with the `carried` entries, and keep its standings as `archive`."""
    game, keys = store.keys, store.keys.ladder(MAIN)
    commit = _roster_change(keys, MAIN, progress)
    writes = commit.writes
    if archive is not None:
        commit.absorb(_storing(game, archive))
        kept = game.ladder(archive.name)
        writes += [
            ("COPY", keys.entries, kept.entries),
            ("COPY", keys.tallies, kept.tallies),
            ("COPY", keys.lineups, kept.lineups),
            ("COPY", keys.progress, kept.progress),
            # Its unfinished matches are aborted, by whichever server next looks at them.
            ("HSET", kept.progress, "closed", "1", "started", str(progress.ended)),
            ("HSET", kept.progress, "ended", str(progress.ended)),
        ]
        for key, each in counts.items():
            writes.append(("SUM", kept.counts, key, tuple(each._replace(started=each.ended))))
    for entry in before:
        if archive is not None:
            writes.append(("COPY", keys.versions(entry.player), kept.versions(entry.player)))
        if entry.player.startswith(HOUSE_PREFIX):
            writes.append(("SREM", game.entered(entry.player), f"{MAIN}|{entry.version}"))
            writes.append(("DEL", keys.versions(entry.player)))
    writes += await _forgetting_play(store, MAIN)
    writes += [
        ("DEL", keys.entries, keys.counts, keys.tallies, keys.lineups, keys.offsets),
        ("HDEL", keys.progress, "started", "ended", "aborted"),
        ("HSET", keys.progress, "entries", str(len(carried))),
        *(("HSET", keys.entries, each.key, blob(json.encode(each))) for each in carried),
    ]
    return commit


async def _forgetting_play(store: GameStore, ladder: str) -> list[Write]:
    keys = store.keys.ladder(ladder)
    met = await store.connection.call("HKEYS", keys.offsets)
    writes: list[Write] = [("UNLINK", keys.games(both.decode())) for both in met]
    writes += [("UNLINK", keys.change_log), ("HDEL", store.keys.news_dropped, keys.change_log)]
    return [*writes, ("UNLINK", keys.groups, keys.starts, keys.book, keys.strikes, keys.struck)]


def _storing(game: GameKeys, ladder: Ladder) -> Commit:
    name = ladder.name
    writes: list[Write] = [("HSET", game.ladders, name, blob(msgpack.encode(ladder)))]
    if ladder.duel:
        lists = [game.duels_by_status("open", each) for each in (None, *(ladder.players or ()))]
        writes += [("ZADD", key, "0", name.removeprefix(DUEL_PREFIX)) for key in lists]
    elif not ladder.admission.hidden:
        writes.append(("ZADD", game.ladder_names, "0", name))
    return Commit([field_is(game.ladders, name, "")], writes, [LADDERS])


def _ruling(store: GameStore, ladder: str, progress: Progress, entries: Sequence[Entry]) -> Commit:
    keys = store.keys.ladder(ladder)
    commit = _roster_change(keys, ladder, progress)
    commit.wakes.append(progress_topic(ladder))
    commit.writes.append(("HINCRBY", keys.progress, "rulings", "1"))
    commit.writes += [("HSET", keys.entries, e.key, blob(json.encode(e))) for e in entries]
    if progress.status != "finished":
        commit.writes += noting(keys, (entry.key for entry in entries))
    return commit


def _roster_change(keys: LadderKeys, ladder: str, progress: Progress) -> Commit:
    # Not guarded by the epoch, which on a busy ladder never stands still for long enough.
    writes: list[Write] = [("HINCRBY", keys.progress, name, "1") for name in ("epoch", "roster")]
    return Commit(
        [_still(keys, "roster", progress.roster)], writes, [LADDERS, pairing_topic(ladder)]
    )


def _still(keys: LadderKeys, counter: str, value: int) -> Check:
    return field_is(keys.progress, counter, str(value) if value else "")
