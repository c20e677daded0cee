"""The version of the stored data."""

from pencilpit.store import keys
from pencilpit.store.connection import Connection
from pencilpit.store.errors import CannotOpen, Unavailable


async def check_format(connection: Connection, prefix: str, *, create: bool) -> None:
    key = keys.format_key(prefix)
    try:
        stored = await connection.call("GET", key)
        if stored is None and create:
            await connection.call("SET", key, keys.FORMAT)
            return
    except Unavailable as error:
        raise CannotOpen(f"Cannot use Redis: {error}") from None
    if stored is None:
        raise CannotOpen(f"This Redis holds no pencilpit data under the prefix {prefix}")
    if stored == keys.RESTORING:
        raise CannotOpen("A restore of this data has not finished; wait for it, or run it again")
    if stored != b"%d" % keys.FORMAT:
        raise CannotOpen(
            f"The data is in format {stored.decode(errors='replace')}, and this pencilpit reads "
            f"format {keys.FORMAT}. Upgrade pencilpit; nothing was changed."
        )
