"""Many matches on one connection: waiting for a player's turns and news."""

from collections.abc import Collection

from msgspec import Struct

from pencilpit.match.filters import EntryFilter
from pencilpit.match.model import Match
from pencilpit.service.long_poll import LongPoll
from pencilpit.service.referee import Referee, look
from pencilpit.store.game import GameStore
from pencilpit.store.inbox import Inbox, read_inbox
from pencilpit.store.wakeups import player_topic


class TurnsQuery(Struct, frozen=True):
    player: str
    entry_filter: EntryFilter
    skip: Collection[tuple[str, int]]
    """Match ids with the turn that the bot is still thinking about."""
    cursor: int | None
    limit: int


class Turns(Struct):
    turns: list[Match]
    news: list[Match]
    cursor: int
    missed: bool


class TurnService:
    def __init__(self, store: GameStore, referee: Referee) -> None:
        self._store = store
        self._referee = referee

    async def fetch(self, query: TurnsQuery, ended: list[Match], long_poll: LongPoll) -> Turns:
        """`ended` holds the matches that the request's own moves ended."""
        store, player, cursor = self._store, query.player, query.cursor
        ended = [match for match in ended if _is_admitted(query, match)] if cursor is None else []
        first_cursor = None
        with store.topics.watch(player_topic(player)) as watch:
            while True:
                watch.clear()
                inbox = await read_inbox(
                    store, player, query.entry_filter, query.skip, cursor, query.limit
                )
                turns, news = await self._open(query, inbox)
                if cursor is None:
                    # The first, so that what ends during the wait is in the next request's news.
                    first_cursor = inbox.cursor if first_cursor is None else first_cursor
                else:
                    cursor = inbox.cursor
                if turns or news or ended or inbox.missed:
                    break
                if not inbox.more_news and not await long_poll.wait(watch):
                    break
        if first_cursor is None:
            return Turns(turns, news, inbox.cursor, inbox.missed)
        invitations = await store.load(inbox.invitations) if inbox.invitations else []
        pending = [match for match in invitations if match and match.status == "waiting"]
        return Turns(turns, pending + ended, first_cursor, False)

    async def _open(self, query: TurnsQuery, inbox: Inbox) -> tuple[list[Match], list[Match]]:
        known = await self._store.recall(inbox.news | inbox.turns)
        turns, unreadable = [], []
        for match_id, revision in inbox.turns.items():
            if (match := known.get(match_id)) is None:
                continue
            if self._referee.is_unreadable(match):
                unreadable.append((match_id, look))
            elif match.revision == revision or _is_wanted(query, match):
                turns.append(match)
        if unreadable:
            await self._referee.apply_all(unreadable)
        return turns, [known[match_id] for match_id in inbox.news if match_id in known]


def _is_wanted(query: TurnsQuery, match: Match) -> bool:
    """Whether a match that has moved on since the inbox was read still holds a turn."""
    seat = match.require_seat(query.player)
    return seat in match.to_move and (match.setup.id, match.turn_of(seat)) not in query.skip


def _is_admitted(query: TurnsQuery, match: Match) -> bool:
    pairing, seat = match.setup.pairing, match.seat_of(query.player)
    if seat is None:
        return False
    return query.entry_filter.admits(
        *((pairing.ladder, pairing.versions[seat]) if pairing else ("", ""))
    )
