"""Making a match for players, and seating them."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct, msgpack

from pencilpit.game.interface import AnyGame
from pencilpit.game.reading import quote
from pencilpit.match import seating
from pencilpit.match.clock import Clock
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal
from pencilpit.service.limits import no_room
from pencilpit.service.players import Players, is_house, key_reused
from pencilpit.service.referee import Referee, look
from pencilpit.service.settings import Settings
from pencilpit.service.setups import Setups
from pencilpit.store import lists
from pencilpit.store.batching import Batcher, Coalescer
from pencilpit.store.changes import commit_of
from pencilpit.store.commit import Check, Commit, room
from pencilpit.store.creations import Creation
from pencilpit.store.game import GameStore, WrongTime


class _Request(Struct, frozen=True):
    creator: str
    players: tuple[str | None, ...]
    options: bytes
    clock: Clock
    creation: Creation | None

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
        self._counts = Coalescer(partial(lists.count, store))

    async def create(
        self,
        creator: str,
        names: Sequence[str | None],
        game: AnyGame,
        clock: Clock,
        idempotency_key: str | None,
    ) -> Match:
        options = self._setups.checked_options(game, len(names))
        players = tuple([name and await self.player(name) for name in names])
        if creator not in players:
            raise Refusal("invalid_setup", f"The players must include you, {creator}")
        if twice := next((each for each in players if each and players.count(each) > 1), None):
            detail = f"{twice} is named twice; a player takes one seat, so register another"
            raise Refusal("invalid_setup", detail)
        creation = None
        if idempotency_key is not None:
            creation = Creation(creator, idempotency_key, msgpack.encode((players, options, clock)))
        request = _Request(creator, players, options, clock, creation)
        (made,) = await self._batcher.submit([request])
        if isinstance(made, Match):
            return made
        if creation is not None and (earlier := await creation.earlier(self._store)):
            match_id, same_request = earlier
            if not same_request:
                raise key_reused()
            return await self._referee.apply(match_id, look)
        if made[0] != "room":
            raise Refusal("unavailable", "The match could not be made; send the request again")
        limits = [self._room_to_play(creator)]
        if not all(request.joined):
            limits.append(self._room_to_invite(creator))
        raise await no_room(self._store, creator, limits, made)

    async def join(self, match_id: str, player: str) -> Match:
        store = self._store
        check = self._room_to_play(player)
        has_room = await self._counts.ask(store.keys.live_of(player)) < int(check[2])
        full = (
            None if has_room or is_house(player) else await no_room(store, player, [check], check)
        )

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

    async def _make_batch(self, requests: list[_Request]) -> list[Match | Check]:
        however_late = False
        while True:
            now = self._store.uptime.now()
            commits = [self._commit(request, now) for request in requests]
            try:
                failed = await self._store.commit(commits, now, however_late=however_late)
            except WrongTime:
                however_late = True
                continue
            return [check or each.matches[0] for each, check in zip(commits, failed, strict=True)]

    def _commit(self, request: _Request, now: int) -> Commit:
        store, settings, clock = self._store, self._settings, request.clock
        setup = self._setups.new(request.options, clock, now, request.creator)
        lapse = now + max(settings.invitation_seconds * 1000, clock.move_ms + clock.bank_ms)
        match = seating.invite(setup, request.players, request.joined, now, lapse)
        try:
            match = seating.start_if_ready(match, store.plugin, now)
        except GameError as error:
            match = self._referee.failed(match, error)
        commit = commit_of(store.keys, [(None, match)])
        commit.checks.append(self._room_to_play(request.creator))
        if match.status == "waiting":
            commit.checks.append(self._room_to_invite(request.creator))
        if request.creation is not None:
            commit.absorb(request.creation.claim(store, setup.id))
        return commit

    def _room_to_play(self, player: str) -> Check:
        return room(self._store.keys.live_of(player), self._settings.max_open_matches)

    def _room_to_invite(self, player: str) -> Check:
        return room(self._store.keys.inviting(player), self._settings.max_invitations)
