"""Making a match for players, and seating them."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from pencilpit.game.interface import AnyGame
from pencilpit.game.reading import quote
from pencilpit.match import seating
from pencilpit.match.clock import Clock
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal
from pencilpit.service.idempotency import IdempotentCreate, Once
from pencilpit.service.limits import no_room
from pencilpit.service.players import Players, is_house
from pencilpit.service.referee import Referee, look
from pencilpit.service.settings import Settings
from pencilpit.service.setups import Setups
from pencilpit.store import limits
from pencilpit.store.batching import Batcher, Coalescer
from pencilpit.store.changes import commit_of
from pencilpit.store.commit import Commit, Conflict, Limit
from pencilpit.store.game import GameStore, Moment


class _Request(Struct, frozen=True):
    creator: str
    players: tuple[str | None, ...]
    options: bytes
    clock: Clock
    once: Once

    @property
    def joined(self) -> tuple[bool, ...]:
        return tuple(bool(p and (p == self.creator or is_house(p))) for p in self.players)


class Invitations:
    def __init__(
        self,
        store: GameStore,
        referee: Referee,
        setups: Setups,
        players: Players,
        settings: Settings,
    ) -> None:
        self._store = store
        self._referee = referee
        self._setups = setups
        self._players = players
        self._settings = settings
        self._batcher = Batcher(self._make_batch)
        self._counts = Coalescer(partial(limits.count, store, "max_open_matches"))

    async def create(
        self,
        creator: str,
        names: Sequence[str | None],
        game: AnyGame,
        clock: Clock,
        once: Once | str | None,
    ) -> Match:
        """`once` is most often the request's idempotency key."""
        options = self._setups.checked_options(game, len(names))
        players = tuple([name and await self.player(name) for name in names])
        if creator not in players:
            raise Refusal("invalid_setup", f"The players must include you, {creator}")
        guests = [each for each in players if each and not is_house(each)]
        if twice := next((each for each in guests if guests.count(each) > 1), None):
            detail = f"{twice} is named twice; a player takes one seat, so register another"
            raise Refusal("invalid_setup", detail)
        if once is None or isinstance(once, str):
            once = IdempotentCreate(self._store, creator, once, (players, options, clock))
        request = _Request(creator, players, options, clock, once)
        (made,) = await self._batcher.submit([request])
        if isinstance(made, Match):
            return made
        if (match_id := await once.earlier(made)) is not None:
            return await self._referee.apply(match_id, look)
        raise await no_room(self._store, creator, self._limits(not all(request.joined)), made)

    async def join(self, match_id: str, player: str) -> Match:
        store, full = self._store, None
        if (
            not is_house(player)
            and await self._counts.ask(player) >= self._settings.max_open_matches
        ):
            full = await no_room(store, player, self._limits(invites=False), "max_open_matches")

        def join(match: Match, now: int) -> Match:
            joined = seating.join(match, player)
            if full is not None and joined is not match:
                raise full
            return seating.start_if_ready(joined, store.plugin, now)

        return await self._referee.apply(match_id, join)

    async def player(self, name: str) -> str:
        """The registered spelling of a player who can play this game."""
        plugin = self._store.plugin
        if is_house(name) and name.lower() not in plugin.bots:
            detail = (
                f"{name} does not play {plugin.name}; its house bots are {', '.join(plugin.bots)}"
            )
            raise Refusal("invalid_setup", detail)
        if (player := await self._players.spelling(name)) is None:
            cure = "this server runs no house bots" if is_house(name) else "it must register first"
            raise Refusal("invalid_setup", f"No player is named {quote(name)}; {cure}")
        return player

    async def _make_batch(self, requests: list[_Request]) -> list[Match | Conflict]:
        async def make(moment: Moment) -> list[Match | Conflict]:
            commits = [self._commit(request, moment.now()) for request in requests]
            conflicts = await self._store.commit(commits, moment)
            return [why or each.matches[0] for each, why in zip(commits, conflicts, strict=True)]

        return await self._store.in_time(make)

    def _commit(self, request: _Request, now: int) -> Commit:
        store, settings, clock = self._store, self._settings, request.clock
        setup = self._setups.new(request.options, clock, now, request.creator)
        setup = seating.arranged(setup, store.plugin, len(request.players))
        lapse = now + max(settings.invitation_seconds * 1000, clock.move_ms + clock.bank_ms)
        match = seating.invite(setup, request.players, request.joined, now, lapse)
        try:
            match = seating.start_if_ready(match, store.plugin, now)
        except GameError as error:
            match = self._referee.failed(match, error)
        commit = commit_of(store, [(None, match)])
        for limit, most in self._limits(match.status == "waiting").items():
            commit.absorb(limits.needing_room(store, limit, request.creator, most))
        commit.absorb(request.once.claim(setup.id))
        return commit

    def _limits(self, invites: bool) -> dict[Limit, int]:
        allowed: dict[Limit, int] = {"max_open_matches": self._settings.max_open_matches}
        if invites:
            allowed["max_invitations"] = self._settings.max_invitations
        return allowed
