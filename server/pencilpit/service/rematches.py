"""Playing again. However many of its players ask, and whenever, they meet in one match."""

from pencilpit.game.interface import AnyGame
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal
from pencilpit.service.invitations import Invitations
from pencilpit.store import rematches
from pencilpit.store.commit import Commit, Conflict
from pencilpit.store.game import GameStore

_DAY_SECONDS = 86_400


class Rematches:
    def __init__(self, store: GameStore, invitations: Invitations) -> None:
        self._store = store
        self._invitations = invitations

    async def latest(self, ended: Match) -> Match:
        """The last in the series of rematches that began with this one, which may be itself."""
        match = ended
        while match.ending and (next_id := await rematches.id_after(self._store, match.setup.id)):
            (following,) = await self._store.read([next_id], with_positions=False)
            if following is None:
                break
            match = following
        return match

    async def offer_or_accept(self, ended: Match, player: str, game: AnyGame) -> Match:
        """The seats move round by one after each match that began. `game` holds its options."""
        ended.require_seat(player)
        match = await self.latest(ended)
        if match.ending is not None:
            seats = match.players
            seats = (*seats[1:], seats[0]) if all(match.joined) else seats
            once = _OneRematch(self._store, match)
            match = await self._invitations.create(player, seats, game, match.setup.clock, once)
        return await self._invitations.join(match.setup.id, player)


class _OneRematch:
    def __init__(self, store: GameStore, ended: Match) -> None:
        self._store = store
        self._ended = ended.setup

    def claim(self, made_id: str) -> Commit:
        # An invitation may last as long as a move.
        clock = self._ended.clock
        seconds = _DAY_SECONDS + (clock.move_ms + clock.bank_ms) // 1000
        return rematches.claim(self._store, self._ended.id, made_id, seconds)

    async def earlier(self, conflict: Conflict) -> str | None:
        made_id = await rematches.id_after(self._store, self._ended.id)
        if made_id is None and conflict == "stale":
            raise Refusal("unavailable", "It could not be made; send the request again")
        return made_id
