"""Every migration, in the order in which they run. Add at the end, and never rename one."""

from collections.abc import Collection

from pencilpit.store import keys
from pencilpit.store.errors import CannotOpen
from pencilpit.store.migrations.entered_versions import ENTERED_VERSIONS
from pencilpit.store.migrations.ladder_groups import LADDER_GROUPS
from pencilpit.store.migrations.match_indexes import MATCH_INDEXES
from pencilpit.store.migrations.migration import Migration

MIGRATIONS: list[Migration] = [LADDER_GROUPS, MATCH_INDEXES, ENTERED_VERSIONS]

_UPGRADE = "Upgrade pencilpit; nothing was changed."


def pending(ledger: Collection[str]) -> list[Migration]:
    return [migration for migration in MIGRATIONS if migration.name not in ledger]


def unknown(ledger: Collection[str]) -> str:
    """The names in a ledger that only a newer release knows, for a message."""
    return ", ".join(sorted(set(ledger) - {migration.name for migration in MIGRATIONS}))


def is_current(prefix: str, stamp: bytes | None, ledger: Collection[str]) -> bool:
    """Whether data with this format key and ledger needs no migration. Raises if none will do."""
    if stamp is None:
        raise CannotOpen(f"This Redis holds no pencilpit data under the prefix {prefix}")
    if stamp == keys.RESTORING:
        raise CannotOpen("A restore of this data has not finished; wait for it, or run it again")
    if stamp not in [b"%d" % number for number in range(1, keys.FORMAT + 1)]:
        raise CannotOpen(
            f"The data is in format {stamp.decode(errors='replace')}, and this pencilpit reads "
            f"format {keys.FORMAT}. {_UPGRADE}"
        )
    if names := unknown(ledger):
        raise CannotOpen(f"A newer pencilpit has run the migration {names} here. {_UPGRADE}")
    return int(stamp) == keys.FORMAT and not pending(ledger)
