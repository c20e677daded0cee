"""A fixture is one match to be played."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from random import Random

from msgspec import Struct

from pencilpit.game.plugin import Plugin
from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import Ladder, player_of
from pencilpit.ladder.openings import Book, Opening, draw_opening
from pencilpit.match import seating
from pencilpit.match.layout import SeatLayout, layout_of
from pencilpit.match.model import Match, Pairing, Setup

_SEED_BYTES = 16


class Fixture(Struct, frozen=True, array_like=True, gc=False):
    id: str
    entries: tuple[str, ...]
    """In seat order, each as `player|version`."""
    group: int
    opening: Opening
    seed: bytes
    round: int = 0


@dataclass
class FixtureMaker:
    """Gives a ladder's groups and matches their ids, seeds and openings."""

    plugin: Plugin
    ladder: Ladder
    new_id: Callable[[], str]
    secret_rng: Random
    """For seeds, so it must not be one that bots could predict."""
    book: Book = ()
    seed: int | None = None
    """Makes every seed follow from it, and from nothing that depends on timing."""
    same_deals: bool = False

    @property
    def layout(self) -> SeatLayout:
        return layout_of(self.plugin, self.ladder.options, self.ladder.seats)

    def group_seed(self, number: int) -> bytes:
        return self._seed(f"{number}") if self.ladder.openings.moves or self.same_deals else b""

    def fixtures(self, group: Group, slots: list[int]) -> list[Fixture]:
        opening, made = self._opening(group), []
        for slot in slots:
            entries = group.seating(slot)
            seed = group.seed if self.same_deals else self._match_seed(group, slot)
            made.append(Fixture(self.new_id(), entries, group.number, opening, seed))
        return made

    def _opening(self, group: Group) -> Opening:
        ladder = self.ladder
        if self.book:
            return self.book[group.number % len(self.book)]
        if not (length := ladder.openings.moves):
            return ()
        return draw_opening(
            self.plugin, ladder.options, ladder.seats, length, group.seed, self.same_deals
        )

    def _match_seed(self, group: Group, slot: int) -> bytes:
        if self.seed is None or group.seatings:
            return self._seed(f"{group.number}|slot {slot}")
        leader, players = group.entries[slot], self.ladder.players
        player = player_of(leader)
        known_as = players.index(player) if players and player in players else leader
        return self._seed(f"{group.number}|{known_as}")

    def _seed(self, purpose: str) -> bytes:
        if self.seed is None:
            return self.secret_rng.randbytes(_SEED_BYTES)
        return blake2b(f"{self.seed}|{purpose}".encode(), digest_size=_SEED_BYTES).digest()


def seat_players(
    fixture: Fixture, ladder: Ladder, plugin: Plugin, now: int, created_at: datetime
) -> Match:
    """The fixture's match with everyone seated, before any of the game's code has run."""
    players, _, versions = zip(*[entry.partition("|") for entry in fixture.entries], strict=True)
    setup = Setup(
        fixture.id,
        plugin.version,
        ladder.options,
        ladder.clock,
        fixture.seed,
        created_at,
        pairing=Pairing(ladder.name, versions, fixture.group),
        opening=len(fixture.opening),
    )
    setup = seating.arranged(setup, plugin, len(players))
    return seating.invite(setup, players, (True,) * len(players), now, now)


def start_match(seated: Match, fixture: Fixture, plugin: Plugin, now: int) -> Match:
    """The match after its opening. On a `GameError`, abort `seated`."""
    match = seating.start_if_ready(seated, plugin, now)
    for move in fixture.opening:
        match = seating.play_opening_move(match, plugin, move, now)
    return match
