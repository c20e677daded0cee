"""Who may read what. To all but its members, a hidden ladder and its matches do not exist."""

from collections.abc import Iterable

from pencilpit.ladder.model import DUEL_PREFIX, MAIN, Ladder, Progress
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.matches import Matches
from pencilpit.service.referee import no_such_match
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import members, reading

_MOST_KNOWN = 16_384


class Access:
    """Ladders are never deleted, their terms never change and members stay, so little is asked."""

    def __init__(self, store: GameStore, ladders: Ladders, matches: Matches) -> None:
        self._store = store
        self._ladders = ladders
        self._matches = matches
        self._is_hidden: dict[str, bool] = {}
        self._readers: set[tuple[str, str | None]] = set()
        """Hidden ladders, each with a player who may read it."""
        store.connection.on_new_history += [self._is_hidden.clear, self._readers.clear]

    async def ladder(self, name: str, caller: str | None) -> tuple[Ladder, Progress]:
        ladder, progress = await self._ladders.get(name)
        if ladder.admission.hidden and await self.unreadable(caller, [ladder.name]):
            raise self._ladders.no_such(name)
        return ladder, progress

    async def require(self, name: str, caller: str | None) -> None:
        """Refuse as `ladder` does, but ask Redis only once."""
        key = name.lower()
        if self._is_hidden.get(key, True) and (key, caller) not in self._readers:
            ladder, _ = await self.ladder(name, caller)
            self._note({key: ladder.admission.hidden})

    async def owned(self, name: str, player: str, verb: str) -> tuple[Ladder, Progress]:
        ladder, progress = await self.ladder(name, player)
        if player != ladder.owner:
            raise Refusal("not_a_player", f"Only the player who opened {name} may {verb}")
        return ladder, progress

    async def match(self, match_id: str, caller: str | None) -> Match:
        match = await self._matches.get(match_id)
        pairing = match.setup.pairing
        is_onlooker = caller is None or caller not in match.players
        if pairing and is_onlooker and await self.unreadable(caller, [pairing.ladder]):
            raise no_such_match(self._store, match_id)
        return match

    async def refusal(self, match_id: str, player: str, refused: Refusal) -> Refusal:
        """What to tell a player whose act on a match was refused."""
        if refused.code in ("not_a_player", "match_full", "match_over"):
            try:
                await self.match(match_id, player)
            except Refusal as unknown:
                return unknown
        return refused

    async def unreadable(self, caller: str | None, ladders: Iterable[str]) -> set[str]:
        """Those of these ladders that are hidden from the caller. "" stands for no ladder."""
        names = {n for n in ladders if n and n != MAIN and not n.startswith(DUEL_PREFIX)}
        is_hidden = {name: self._is_hidden[name] for name in names & self._is_hidden.keys()}
        if unknown := list(names - is_hidden.keys()):
            found = zip(unknown, await reading.ladders(self._store, unknown), strict=True)
            is_hidden |= {name: ladder.admission.hidden for name, (ladder, _) in found if ladder}
            self._note(is_hidden)
        hidden = {n for n, it_is in is_hidden.items() if it_is and (n, caller) not in self._readers}
        if hidden and caller is not None:
            shown = await members.shown_to(self._store, caller, list(hidden))
            if len(self._readers) >= _MOST_KNOWN:
                self._readers.clear()
            self._readers.update((name, caller) for name in shown)
            hidden -= shown
        return hidden

    def _note(self, is_hidden: dict[str, bool]) -> None:
        if len(self._is_hidden) >= _MOST_KNOWN:
            self._is_hidden.clear()
        self._is_hidden |= is_hidden
