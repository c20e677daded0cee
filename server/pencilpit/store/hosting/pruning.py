"""Deleting the bundles that nothing will play again.

An upload and a handover of entries hold the folder, so meanwhile a bundle only moves on: from a
pending submission to an entry, and from an entry to a match. Each step is stored before the last is
undone, and a plan for a withdrawn entry fails. So reading the three in that order misses none.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from pencilpit.ladder.model import MAIN
from pencilpit.store import codec
from pencilpit.store.backup.keyspace import Keyspace
from pencilpit.store.errors import CannotOpen
from pencilpit.store.hosting.bundle_files import BundleFiles
from pencilpit.store.hosting.submissions import decode_submission
from pencilpit.store.keys import GameKeys
from pencilpit.store.ladders.reading import decode_entry

_READ_A_CALL = 500


class Pruned(NamedTuple):
    deleted: int
    freed_bytes: int
    kept: int


def prune(space: Keyspace, files: BundleFiles, before: datetime) -> Pruned:
    """Of those last submitted before then. The caller holds the folder alone.

    A file that this store does not name is left, as it may be another's.
    """
    games = [GameKeys(space.prefix, game) for game in space.games()]
    named = {
        keys: {each.decode() for each in space.client.smembers(keys.bundles)} for keys in games
    }
    known: set[str] = set().union(*named.values())
    if known and not any(map(files.has, known)):
        cure = "pass the server's --bundles. Nothing was changed."
        raise CannotOpen(f"{files.folder} has none of the hosted bots; {cure}")
    unused = known.difference(*(_needed(space, keys, before) for keys in games if named[keys]))
    freed = 0
    for digest in unused:
        # The file goes first, so that a second run finishes one that was cut short.
        freed += files.delete(digest)
        for keys in games:
            if digest in named[keys]:
                space.client.srem(keys.bundles, digest)
    return Pruned(len(unused), freed, len(known) - len(unused))


def _needed(space: Keyspace, keys: GameKeys, before: datetime) -> Iterator[str]:
    client = space.client
    for _, stored in client.hscan_iter(keys.submissions, count=_READ_A_CALL):
        submission = decode_submission(stored)
        if submission.status == "pending" or submission.created_at >= before:
            yield submission.bot.bundle
    for ladder in (MAIN, *(each.decode() for each in client.hkeys(keys.ladders))):
        for entry in map(decode_entry, client.hvals(keys.ladder(ladder).entries)):
            if entry.hosted and (entry.entered or entry.fielded):
                yield entry.hosted.bundle
    unfinished = [keys.match(each.decode()) for each in client.hkeys(keys.revisions)]
    for start in range(0, len(unfinished), _READ_A_CALL):
        for stored in filter(None, client.mget(unfinished[start : start + _READ_A_CALL])):
            if (match := codec.decode(None, stored, None)) and match.hosting:
                yield from (bot.bundle for bot in match.hosting.bots if bot)
