"""Rosters, and joining a ladder with a code."""

import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from pencilpit.game.reading import quote
from pencilpit.ladder.model import Ladder, Progress
from pencilpit.ladder.roster import Place, new_places, plain_code
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.access import Access
from pencilpit.service.ladders.ladders import Handover, Ladders
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import members, reading


class Members:
    def __init__(self, store: GameStore, ladders: Ladders, access: Access) -> None:
        self._store = store
        self._ladders = ladders
        self._access = access

    async def join(self, name: str, player: str, code: str) -> tuple[Ladder, Progress]:
        """Joining is for good, and harmless when repeated. A closed ladder can still be joined."""
        store = self._store
        while True:
            found = await self._ladders.find(name)
            if found is None:
                raise self._no_such(name)
            ladder, _ = found
            if not ladder.admission.needs_code:
                if await self._access.unreadable(player, [ladder.name]):
                    raise self._no_such(name)
                return found
            place = await self._place(name, ladder, player, plain_code(code))
            joined = await members.joined(store, ladder.name, [player])
            if place is not None and place.player not in (None, player):
                raise Refusal(
                    "not_a_player",
                    f"That code has been used by the player {place.player}; if that is you, play "
                    f"under that name, and if not, tell {ladder.owner}",
                )
            if player in joined:
                if place is None or place.player == player:
                    return found
                detail = f"{player} has the place of {quote(joined[player])} on {ladder.name}"
                raise Refusal("not_a_player", f"{detail}; use this code under another name")
            await store.commit([members.joining(store, ladder, player, place)])

    async def roster(self, name: str, owner: str) -> tuple[Ladder, list[Place], dict[str, str]]:
        """With the version that each player has entered, the newest if it has several."""
        ladder, _ = await self._access.owned(name, owner, "read its roster")
        places = await members.places(self._store, ladder.name)
        entries = (await reading.roster(self._store, ladder.name))[0] if places else ()
        return ladder, places, {each.player: each.version for each in entries if each.entered}

    async def extend(self, name: str, owner: str, names: Sequence[str]) -> None:
        """Add those who are not on the roster yet."""
        ladder, _ = await self._access.owned(name, owner, "add to its roster")
        if not ladder.admission.roster_digest:
            raise Refusal("invalid_setup", f"{ladder.name} was opened without a roster")
        while True:
            known = await members.places(self._store, ladder.name)
            if not (new := new_places(names, known, ladder.admission.code is None)):
                return
            await self._store.commit([members.adding(self._store, ladder.name, new)])

    async def roster_names(self, ladder: Ladder, players: Sequence[str]) -> dict[str, str | None]:
        source = ladder.name if ladder.admission.roster_digest else ladder.admission.source
        return await members.joined(self._store, source, players) if source else {}

    async def taking_over(self, draft: Ladder, name: str) -> tuple[Ladder, Handover]:
        """Let a new ladder's players bring their hosted bots from another of its owner's."""
        earlier, _ = await self._access.owned(name, str(draft.owner), "take over its entries")
        if not draft.players:
            raise Refusal("invalid_setup", f"Name the players to take from {earlier.name}")
        source = earlier.admission.source or earlier.name
        entries, _ = await reading.roster(self._store, earlier.name)
        newest = {each.player: each for each in entries if each.may_play}
        hosted = [newest[p] for p in draft.players if p in newest and newest[p].hosted]
        readers = [*(earlier.players or ()), *await members.everyone(self._store, source)]
        draft = replace(draft, admission=replace(draft.admission, source=source))
        return draft, Handover(hosted, readers)

    async def _place(self, name: str, ladder: Ladder, player: str, code: str) -> Place | None:
        """The place that the code is for, or None if it is right and there is no roster."""
        shared = ladder.admission.code
        if shared is None:
            if place := await members.place(self._store, ladder.name, code):
                return place
        elif secrets.compare_digest(code.encode(), plain_code(shared).encode()):
            if not ladder.admission.roster_digest:
                return None
            if place := await members.place(self._store, ladder.name, player.lower()):
                return place
            detail = f"{player} is not on the roster of {ladder.name}; play under your name there"
            raise Refusal("not_a_player", detail)
        if await self._access.unreadable(player, [ladder.name]):
            raise self._no_such(name)
        raise Refusal("not_a_player", f"That is not a code of {ladder.name}; ask {ladder.owner}")

    def _no_such(self, name: str) -> Refusal:
        detail = f"{self._store.plugin.name} has no ladder named {quote(name)} that takes this code"
        return Refusal("not_found", f"{detail}; check both")
