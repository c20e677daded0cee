"""What waits for a player: turns, news and invitations."""

from collections.abc import Iterable

from msgspec import Struct, msgpack

from pencilpit.match.filters import EntryFilter
from pencilpit.store.game import GameStore
from pencilpit.store.labels import id_of
from pencilpit.store.scripts import Script

_INBOX = Script("inbox")


class Inbox(Struct):
    turns: dict[str, int]
    """Match ids with their revisions, most urgent first."""
    news: dict[str, int]
    """Match ids with their revisions, oldest first. Empty without a cursor."""
    invitations: list[str]
    """Ids of matches that wait for the player to join. Empty with a cursor."""
    cursor: int
    more_news: bool
    missed: bool


async def read_inbox(
    store: GameStore,
    player: str,
    entry_filter: EntryFilter,
    skip: Iterable[tuple[str, int]],
    cursor: int | None,
    limit: int,
) -> Inbox:
    keys = store.keys
    skipped = {f"{match_id}|{turn}": True for match_id, turn in skip}
    position = -1 if cursor is None else cursor
    turns, news, invited, position, unread, missed = await store.connection.run(
        _INBOX,
        (keys.turns(player), keys.news(player), keys.news_dropped, keys.invited(player)),
        msgpack.encode((limit, entry_filter.ladder, entry_filter.version, skipped, position)),
    )
    return Inbox(
        turns={match_id: int(revision) for match_id, _, revision, _, _ in _items(turns)},
        news={
            match_id: int(revision)
            for match_id, revision, ladder, version in _items(news)
            if entry_filter.admits(ladder, version)
        },
        invitations=[
            id_of(label) for label in invited.decode().split() if entry_filter.admits("", "")
        ],
        cursor=position,
        more_news=unread > 0,
        missed=bool(missed),
    )


def _items(lines: bytes) -> list[list[str]]:
    return [line.split("|") for line in lines.decode().split()]
