"""Opening and reading ladders."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from random import SystemRandom
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.game.interface import AnyGame
from pencilpit.game.reading import quote
from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.model import (
    DUEL_PREFIX,
    MAIN,
    MAIN_CLOCK,
    Entry,
    Ladder,
    Progress,
    house_concurrency,
    house_players,
)
from pencilpit.ladder.openings import Book, checked_openings
from pencilpit.ladder.roster import SHORTEST_CODE, new_places, plain_code
from pencilpit.ladder.tournament.terms import TournamentTerms, check_shape
from pencilpit.match.clock import Clock
from pencilpit.match.refusal import Refusal
from pencilpit.service.invitations import Invitations
from pencilpit.service.long_poll import LongPoll
from pencilpit.service.players import is_house
from pencilpit.service.settings import Settings
from pencilpit.service.setups import Setups
from pencilpit.store import limits
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import members, reading, writing
from pencilpit.store.ladders.topics import progress_topic

T = TypeVar("T")

_RETRY_AT_LIMIT_SECONDS = 60
_NAME = re.compile(r"[\w-]{1,32}", re.ASCII)


class Handover(Struct, frozen=True):
    """What a new ladder takes from an earlier one."""

    entries: Sequence[Entry] = ()
    readers: Sequence[str] = ()
    """Who may see it, if it is hidden, though they do not play."""


_NOTHING = Handover()


class Ladders:
    def __init__(
        self, store: GameStore, setups: Setups, invitations: Invitations, settings: Settings
    ) -> None:
        self._store = store
        self._setups = setups
        self._invitations = invitations
        self._settings = settings
        self.main: Ladder | None = None
        with suppress(Refusal):
            seats = self._usual_seats(store.plugin.default)
            options = setups.checked_options(store.plugin.default, seats)
            self.main = Ladder(MAIN, None, options, MAIN_CLOCK, None, seats=seats)

    async def find(self, name: str) -> tuple[Ladder, Progress] | None:
        # A name from a path is any text at all, and must not get into a key.
        found = await self._read([name.lower()]) if _NAME.fullmatch(name) else []
        return found[0] if found else None

    async def get(self, name: str) -> tuple[Ladder, Progress]:
        if found := await self.find(name):
            return found
        raise self.no_such(name)

    def no_such(self, name: str) -> Refusal:
        detail = f"{self._store.plugin.name} has no ladder named {quote(name)}"
        return Refusal("not_found", f"{detail}; its ladders route lists them")

    async def page(
        self, reader: str | None, after: str, limit: int
    ) -> tuple[list[tuple[Ladder, Progress]], str | None]:
        """`main`, then the others by name. Duels are left out."""
        names = [MAIN] if self.main and not after else []
        names += await reading.names(
            self._store, reader, None if after == MAIN else after, limit + 1
        )
        return await self._read(names[:limit]), names[limit - 1] if len(names) > limit else None

    async def all(self) -> list[tuple[Ladder, Progress]]:
        """Duels too, but not `main`."""
        return await self._read(await reading.all_names(self._store))

    async def draft(
        self,
        name: str,
        owner: str,
        game: AnyGame,
        clock: Clock,
        names: Sequence[str] | None,
        max_matches: int | None,
        seats: int | None = None,
    ) -> Ladder:
        """A ladder whose options and players can go together."""
        seats = self._usual_seats(game) if seats is None else seats
        options = self._setups.checked_options(game, seats)
        players = None
        if names is not None:
            players = tuple([await self._invitations.player(each) for each in names])
            if twice := next((each for each in players if players.count(each) > 1), None):
                detail = f"{twice} is named twice; a player never meets itself, so register another"
                raise Refusal("invalid_setup", detail)
        now = datetime.now(UTC)
        return Ladder(name.lower(), owner, options, clock, now, players, max_matches, seats=seats)

    def _usual_seats(self, game: AnyGame) -> int:
        """Two if two can play with these options, and otherwise the fewest who can."""
        plugin = self._store.plugin
        for seats in (plugin.main_seats, *sorted(plugin.seats)):
            with suppress(Refusal):
                self._setups.checked_options(game, seats)
                return seats
        return plugin.main_seats

    def with_openings(
        self, draft: Ladder, wanted: int | Sequence[Sequence[Any]]
    ) -> tuple[Ladder, Book]:
        openings, book = checked_openings(self._store.plugin, draft.options, draft.seats, wanted)
        return replace(draft, openings=openings), book

    async def open(
        self, ladder: Ladder, book: Book, roster: Sequence[str] = (), handover: Handover = _NOTHING
    ) -> tuple[Ladder, Progress]:
        if ladder.name == MAIN or ladder.name.startswith(DUEL_PREFIX):
            detail = f"{MAIN}, and names that start with {DUEL_PREFIX}, are reserved"
            raise Refusal("name_taken", detail)
        places = new_places(roster, (), ladder.admission.code is None)
        if places:
            digest = sha256("\n".join(place.name for place in places).encode()).digest()
            ladder = replace(ladder, admission=replace(ladder.admission, roster_digest=digest))
        _check_admission(ladder)
        if ladder.tournament:
            _check_tournament(ladder, ladder.tournament, len(places))
        if ladder.closes_at is not None and not await self.find(ladder.name):
            _check_times(ladder.starts_at, ladder.closes_at)
        commit = self.opening(ladder, book, carried=handover.entries)
        commit.writes += members.showing(self._store.keys, ladder, handover.readers)
        if places:
            commit.absorb(members.adding(self._store, ladder.name, places))
        if await self._store.commit([commit]) == ["max_open_ladders"]:
            raise self.no_room()
        stored, progress = await self.get(ladder.name)
        if replace(stored, created_at=None) != replace(ladder, created_at=None):
            raise Refusal("name_taken", f"There is a ladder named {ladder.name}; choose another")
        return stored, progress

    def opening(
        self,
        ladder: Ladder,
        book: Book,
        own_version: str | None = None,
        carried: Sequence[Entry] = (),
    ) -> Commit:
        """The commit that opens a ladder with its house bots entered, and its owner if so asked."""
        store, now = self._store, datetime.now(UTC)
        assert ladder.owner is not None
        commit = writing.opening(store, ladder, book)
        most_open = self._settings.max_open_ladders
        commit.absorb(limits.needing_room(store, "max_open_ladders", ladder.owner, most_open))
        for_house = house_concurrency(ladder.clock, ladder.seats)
        concurrency = ladder.duel.concurrency if ladder.duel else for_house
        entries = [
            Entry(
                each.player,
                each.version,
                n,
                now,
                each.concurrency,
                hosted=each.hosted,
                roles=None if ladder.tournament else each.roles,
            )
            for n, each in enumerate(carried)
        ]
        for player in dict.fromkeys(
            (*(ladder.players or ()), *house_players(ladder, store.plugin))
        ):
            if is_house(player):
                version, most = str(store.plugin.version), min(concurrency, for_house)
                entries.append(Entry(player, version, len(entries), now, most))
            elif player == ladder.owner and own_version is not None:
                roles = ladder.duel.roles if ladder.duel else None
                entries.append(
                    Entry(player, own_version, len(entries), now, concurrency, roles=roles)
                )
        if entries:
            commit.absorb(writing.entering(store, ladder, Progress(), entries))
        for entry in entries if ladder.admission.one_entry else ():
            commit.absorb(writing.choosing(store, ladder.name, entry, None))
        return commit

    def no_room(self) -> Refusal:
        return Refusal(
            "limit_reached",
            f"You have {self._settings.max_open_ladders} open ladders and duels in "
            f"{self._store.plugin.name}, the most allowed (max_open_ladders); close a ladder or "
            "call off a duel",
            retry_after=_RETRY_AT_LIMIT_SECONDS,
        )

    def maker(self, ladder: Ladder, book: Book = ()) -> FixtureMaker:
        def new_id() -> str:
            return self._setups.new_id(self._store.uptime.now())

        terms = ladder.duel or ladder.tournament
        seed = terms.seed if terms else None
        return FixtureMaker(self._store.plugin, ladder, new_id, SystemRandom(), book, seed)

    async def wait_for(
        self,
        name: str,
        read: Callable[[], Awaitable[T]],
        is_ready: Callable[[T], bool],
        long_poll: LongPoll,
    ) -> T:
        with self._store.topics.watch(progress_topic(name.lower())) as watch:
            found = await read()
            while not is_ready(found) and await long_poll.wait(watch):
                watch.clear()
                found = await read()
        return found

    async def _read(self, names: Sequence[str]) -> list[tuple[Ladder, Progress]]:
        stored = zip(names, await reading.ladders(self._store, names), strict=True)
        found = [(self.main if name == MAIN else each, now) for name, (each, now) in stored]
        return [(ladder, progress) for ladder, progress in found if ladder]


def _check_admission(ladder: Ladder) -> None:
    players, seats, admission = ladder.players, ladder.seats, ladder.admission
    if admission.code is not None and len(plain_code(admission.code)) < SHORTEST_CODE:
        detail = f"A code needs at least {SHORTEST_CODE} characters besides spaces and dashes"
        raise Refusal("invalid_setup", detail)
    if admission.needs_code:
        return
    if admission.hidden and not players:
        detail = "Nobody could join a hidden ladder that has no roster, code or players; give one"
        raise Refusal("invalid_setup", detail)
    if players and len(players) < (min(seats, 2) if any(map(is_house, players)) else seats):
        raise Refusal(
            "invalid_setup",
            f"{', '.join(players)} cannot fill {seats} seats; name more players"
            + (", or a house bot, which may fill several" if seats > 2 else ""),
        )


def _check_tournament(ladder: Ladder, terms: TournamentTerms, places: int) -> None:
    named: int | None = len(ladder.players or ()) + places
    if not named or (terms.format == "gauntlet" and not ladder.players):
        named = None
    elif ladder.admission.needs_code:
        named = max(named, ladder.seats)  # More may come.
    check_shape(terms, ladder.seats, named, ladder.max_matches)


def _check_times(starts_at: datetime | None, closes_at: datetime) -> None:
    closing = f"It would close at {closes_at:%Y-%m-%d %H:%M:%S} UTC"
    if closes_at <= datetime.now(UTC):
        raise Refusal("invalid_setup", f"{closing}, which has passed")
    if starts_at is not None and closes_at <= starts_at:
        raise Refusal("invalid_setup", f"{closing}, which is not after its start")
