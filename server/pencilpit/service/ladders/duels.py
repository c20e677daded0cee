"""Duels. Each is a ladder of two players that closes when its test decides."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import replace

from pencilpit.game.reading import quote
from pencilpit.ladder.model import DUEL_PREFIX, Duel, Entry, Ladder, Progress
from pencilpit.ladder.tally import Tally
from pencilpit.ladder.trial import Trial
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.entries import Entries, EntryRequest
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.players import is_house, key_reused
from pencilpit.service.setups import Setups
from pencilpit.store.creations import Creation
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading

DuelStatus: TypeAlias = Literal["waiting", "playing", "finished", "called_off"]


class DuelState(Struct, frozen=True):
    ladder: Ladder
    terms: Duel
    players: Sequence[str]
    progress: Progress
    entries: list[Entry | None]
    """One a player; None until it accepts."""
    trial: Trial
    tally: Tally | None

    @property
    def id(self) -> str:
        return self.ladder.name.removeprefix(DUEL_PREFIX)

    @property
    def status(self) -> DuelStatus:
        if self.trial.verdict is not None:
            return "finished" if self.progress.status == "finished" else "playing"
        if self.progress.called_off:
            return "called_off"
        return "playing" if all(self.entries) else "waiting"

    @property
    def outcomes(self) -> tuple[int, int, int]:
        """The first player's wins, draws and losses."""
        tally, entry = self.tally, self.entries[0]
        if tally is None or entry is None:
            return 0, 0, 0
        wins, draws, losses = int(tally.wins), int(tally.draws), int(tally.losses)
        return (wins, draws, losses) if tally.first == entry.number else (losses, draws, wins)


class Duels:
    def __init__(
        self, store: GameStore, setups: Setups, ladders: Ladders, entries: Entries
    ) -> None:
        self._store = store
        self._setups = setups
        self._ladders = ladders
        self._entries = entries

    async def propose(
        self, draft: Ladder, terms: Duel, version: str, idempotency_key: str | None
    ) -> DuelState:
        store, owner, players = self._store, str(draft.owner), draft.players or ()
        if owner not in players and not all(map(is_house, players)):
            detail = f"The players must include you, {owner}, unless both are house bots"
            raise Refusal("invalid_setup", detail)
        duel_id = self._setups.new_id(store.uptime.now())
        ladder = replace(draft, name=DUEL_PREFIX + duel_id, duel=terms)
        commit = self._ladders.opening(ladder, terms.concurrency, version)
        creation = None
        if idempotency_key is not None:
            request = msgpack.encode((replace(draft, created_at=None), terms, version))
            creation = Creation(owner, idempotency_key, request)
            commit.absorb(creation.claim(store, duel_id))
        (failed,) = await store.commit([commit])
        if failed is None:
            return await self.get(duel_id)
        if creation is not None and (earlier := await creation.earlier(store)):
            duel_id, same_request = earlier
            if not same_request:
                raise key_reused()
            return await self.get(duel_id)
        if failed[0] == "room":
            raise self._ladders.no_room(failed)
        raise Refusal("unavailable", "The duel could not be made; send the request again")

    async def accept(self, duel_id: str, player: str, version: str) -> DuelState:
        duel = await self.get(duel_id)
        if any(each and (each.player, each.version) == (player, version) for each in duel.entries):
            return duel
        await self._entries.enter(
            duel.ladder.name, EntryRequest(player, version, duel.terms.concurrency)
        )
        return await self.get(duel_id)

    async def call_off(self, duel_id: str, player: str) -> DuelState:
        await self._ladders.close((await self.get(duel_id)).ladder.name, player)
        return await self.get(duel_id)

    async def get(self, duel_id: str) -> DuelState:
        ladder, _ = await self._ladders.find(DUEL_PREFIX + duel_id) or (None, None)
        if ladder is None or ladder.duel is None or ladder.players is None:
            raise Refusal("not_found", f"{self._store.plugin.name} has no duel {quote(duel_id)}")
        bout = await reading.bout(self._store, ladder.name)
        # The pairs that end after a duel has reached its cap are weighed only here.
        trial = bout.trial if bout.progress.called_off else bout.trial.weigh(bout.unweighed, ladder)
        by_player = {entry.player: entry for entry in bout.entries}
        entries = [by_player.get(player) for player in ladder.players]
        return DuelState(
            ladder, ladder.duel, ladder.players, bout.progress, entries, trial, bout.tally
        )

    async def page(
        self, player: str | None, status: DuelStatus | None, before: str | None, limit: int
    ) -> tuple[list[DuelState], str | None]:
        """Newest first."""
        found: list[DuelState] = []
        while duel_ids := await reading.duel_ids(self._store, player, before, limit + 1):
            for duel_id in duel_ids:
                duel = await self.get(duel_id)
                if status in (None, duel.status):
                    if len(found) == limit:
                        return found, found[-1].id
                    found.append(duel)
            before = duel_ids[-1]
        return found, None
