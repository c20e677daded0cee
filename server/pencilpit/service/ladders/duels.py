"""Duels. Each is a ladder of two players that closes when its test decides."""

from msgspec.structs import astuple, replace

from pencilpit.game.reading import quote
from pencilpit.ladder.model import DUEL_PREFIX, DuelTerms, Ladder, Openings
from pencilpit.ladder.openings import Book
from pencilpit.ladder.schedules.duel import DuelSnapshot, DuelStatus, snapshot_of
from pencilpit.ladder.schedules.seatings import group_size
from pencilpit.match.layout import layout_of
from pencilpit.match.refusal import Refusal
from pencilpit.service.idempotency import IdempotentCreate
from pencilpit.service.ladders.closing import LadderCloser
from pencilpit.service.ladders.entries import Entries, EntryRequest
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.players import is_house
from pencilpit.service.setups import Setups
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading

_FORMAT_1_FIELDS = 8
_FORMAT_1_TERMS = 3


class Duels:
    def __init__(
        self,
        store: GameStore,
        setups: Setups,
        ladders: Ladders,
        entries: Entries,
        closer: LadderCloser,
    ) -> None:
        self._store = store
        self._setups = setups
        self._ladders = ladders
        self._entries = entries
        self._closer = closer

    async def propose(
        self, draft: Ladder, book: Book, terms: DuelTerms, version: str, idempotency_key: str | None
    ) -> DuelSnapshot:
        store, owner, players = self._store, str(draft.owner), draft.players or ()
        if owner not in players and not all(map(is_house, players)):
            detail = f"The players must include you, {owner}, unless both are house bots"
            raise Refusal("invalid_setup", detail)
        if terms.roles is not None:
            terms = replace(terms, roles=self._entries.checked_roles(draft, terms.roles))
        ladder = replace(draft, duel=terms)
        size = group_size(ladder, layout_of(store.plugin, draft.options, draft.seats))
        if (draft.max_matches or 0) < size:
            detail = f"A duel of {draft.seats} seats plays groups of {size}; raise max_matches"
            raise Refusal("invalid_setup", detail)
        asked = astuple(replace(draft, created_at=None))
        # With no later fields it is as format 1 had it, so a repeat is known across that upgrade.
        is_plain = (draft.openings, draft.seats) == (Openings(), 2)
        how = terms if terms.roles else astuple(terms)[:_FORMAT_1_TERMS]
        request = (asked[:_FORMAT_1_FIELDS] if is_plain else asked, how, version)
        once = IdempotentCreate(store, owner, idempotency_key, request)
        duel_id = self._setups.new_id(store.uptime.now())
        ladder = replace(ladder, name=DUEL_PREFIX + duel_id)
        commit = self._ladders.opening(ladder, book, version)
        commit.absorb(once.claim(duel_id))
        (conflict,) = await store.commit([commit])
        if (made := await once.earlier(conflict) if conflict else duel_id) is None:
            raise self._ladders.no_room()
        return await self.get(made)

    async def accept(self, duel_id: str, player: str, version: str) -> DuelSnapshot:
        duel = await self.get(duel_id)
        if any((each.player, each.version) == (player, version) for each in duel.entries):
            return duel
        assert duel.ladder.duel is not None
        request = EntryRequest(player, version, duel.ladder.duel.concurrency)
        await self._entries.enter(duel.ladder.name, request)
        return await self.get(duel_id)

    async def call_off(self, duel_id: str, player: str) -> DuelSnapshot:
        await self._closer.close((await self._ladder(duel_id)).name, player)
        return await self.get(duel_id)

    async def abort(self, duel_id: str, player: str) -> DuelSnapshot:
        await self._closer.abort((await self._ladder(duel_id)).name, player)
        return await self.get(duel_id)

    async def get(self, duel_id: str) -> DuelSnapshot:
        ladder = await self._ladder(duel_id)
        state = await reading.state(self._store, ladder.name, groups=False)
        if state.progress.closed and state.sprt.verdict is None:
            state = await self._closer.settle(ladder)
        entries, _ = await reading.roster(self._store, ladder.name)
        return snapshot_of(self._store.plugin, ladder, state, entries)

    async def page(
        self, player: str | None, status: DuelStatus | None, before: str | None, limit: int
    ) -> tuple[list[DuelSnapshot], str | None]:
        """Newest first."""
        found: list[DuelSnapshot] = []
        while duel_ids := await reading.duel_ids(self._store, player, status, before, limit + 1):
            for duel_id in duel_ids:
                duel = await self.get(duel_id)
                if status in (None, duel.status):
                    if len(found) == limit:
                        return found, found[-1].id
                    found.append(duel)
            before = duel_ids[-1]
        return found, None

    async def _ladder(self, duel_id: str) -> Ladder:
        ladder, _ = await self._ladders.find(DUEL_PREFIX + duel_id) or (None, None)
        if ladder is None:
            raise Refusal("not_found", f"{self._store.plugin.name} has no duel {quote(duel_id)}")
        return ladder
