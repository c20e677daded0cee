"""A backup of a store that is in use.

No write spans two hash tags, so it is enough to copy each as of one instant. That holds Redis up,
so the bulk of a game, its records, is read a little at a time beforehand: they hardly
ever change.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import IO

from pencilpit.store.backup import archive
from pencilpit.store.backup.archive import Header, Item
from pencilpit.store.backup.indexes import index_items
from pencilpit.store.backup.keyspace import Keyspace
from pencilpit.store.errors import Unavailable
from pencilpit.store.hosting.bundle_files import BundleFiles
from pencilpit.store.keys import BUNDLES, PLAYERS_TAG, GameKeys, format_key
from pencilpit.store.scripts import Script

_EXPORT = Script("export")
_RECORDS_A_CALL = 500
_ATTEMPTS = 20


def save(space: Keyspace, file: IO[bytes], bundles: BundleFiles) -> list[str]:
    """The data is saved in the format that it is in, so the release that wrote it can take it.

    Returns the bundles that it names, and that are missing or damaged.
    """
    stamp = space.client.get(format_key(space.prefix))
    header = Header(int(stamp), space.prefix, datetime.now(UTC), space.ledger())
    lost: list[str] = []
    archive.write(file, header, _with_bundles(_items(space, header), bundles, lost))
    return lost


def _with_bundles(items: Iterator[Item], bundles: BundleFiles, lost: list[str]) -> Iterator[Item]:
    """A file is there before Redis names it, and none is deleted while the folder is held."""
    digests: set[str] = set()
    for item in items:
        if item.key.endswith("}:" + BUNDLES):
            digests.update(each.decode() for each in item.values)
        yield item
    for digest in sorted(digests):
        if (data := bundles.get(digest)) is None:
            lost.append(digest)
        else:
            yield Item(digest, "bundle", -1, [data])


def _items(space: Keyspace, header: Header) -> Iterator[Item]:
    # Players come last. None is ever removed, so all who are in a match are then among them.
    for tag in (*space.games(), PLAYERS_TAG):
        yield from _copy(space, GameKeys(space.prefix, tag))
    stamp = space.client.get(format_key(space.prefix))
    if (stamp, space.ledger()) != (b"%d" % header.format, header.migrations):
        raise Unavailable("the data was migrated or restored while it was being copied; retry")


def _copy(space: Keyspace, keys: GameKeys) -> Iterator[Item]:
    annulled = space.client.get(keys.annulled)
    records = _records_so_far(space, keys)
    for _ in range(_ATTEMPTS):
        starts = keys.base, keys.match(""), keys.index, keys.index_of("")
        items, names, indexed = space.client.eval(_EXPORT.text, 1, keys.revisions, *starts)
        if (annulled_now := space.client.get(keys.annulled)) != annulled:
            annulled, records = annulled_now, _records_so_far(space, keys)
            continue
        ended = [name.decode() for name in names]
        records |= _strings(space, [key for key in ended if key not in records])
        # If not, a match ended too late for the first reading and was trimmed before the second.
        if all(key in records for key in ended):
            for key, kind, expires_ms, values in items:
                yield Item(key.decode(), kind.decode(), expires_ms, values)
            for key in ended:
                yield Item(key, "string", -1, [records[key]])
            if indexed:
                of_a_match = keys.match("").encode()
                live = [values[0] for key, _, _, values in items if key.startswith(of_a_match)]
                yield from index_items(keys, [*live, *(records[key] for key in ended)])
            return
    raise Unavailable("records are trimmed faster than they can be copied; keep more, and retry")


def _records_so_far(space: Keyspace, keys: GameKeys) -> dict[str, bytes]:
    matches = set(space.scan(keys.match("")))
    # Read second: a match that was there then, and is not unfinished now, has ended for good.
    unfinished = {keys.match(each.decode()) for each in space.client.hkeys(keys.revisions)}
    return _strings(space, list(matches - unfinished))


def _strings(space: Keyspace, keys: Sequence[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for start in range(0, len(keys), _RECORDS_A_CALL):
        some = keys[start : start + _RECORDS_A_CALL]
        values = zip(some, space.client.mget(some), strict=True)
        found |= {key: value for key, value in values if value is not None}
    return found
