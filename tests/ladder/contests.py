"""Whole contests on the pure core, between bots that are plain functions."""

from datetime import UTC, datetime
from random import Random
from typing import ClassVar

from msgspec import Struct

from pencilpit import Game, OpenGame, Over, Turn
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import seat_players, start_match
from pencilpit.ladder.model import MAIN_CLOCK, DuelTerms, Entry, Ladder
from pencilpit.ladder.openings import checked_openings
from pencilpit.ladder.scoring import summarise
from pencilpit.local.ladder import LocalLadder
from pencilpit.match.forfeits import resign
from pencilpit.match.moves import Attempt

THEN = datetime(2026, 1, 1, tzinfo=UTC)


class Contest:
    """A bot takes the game, the state, its seat and an rng. It gives a move, or None to resign."""

    def __init__(
        self, game, matches, *, duel=False, openings=0, same_deals=False, concurrency=8, **bots
    ):
        self.plugin, self.bots, self.played = Plugin(type(game)), bots, []
        options = encode_sorted(game)
        opened, book = checked_openings(self.plugin, options, 2, openings, same_deals)
        terms = DuelTerms(20, concurrency) if duel else None
        self.terms = Ladder(
            "duel-1", "a", options, MAIN_CLOCK, THEN, (*bots,), matches, terms, opened
        )
        entries = [Entry(name, "1", n, THEN, concurrency) for n, name in enumerate(bots)]
        self.ladder = LocalLadder(self.plugin, self.terms, entries, book, 1, same_deals)
        self._rng = Random(1)

    def play(self, fixture):
        seated = seat_players(fixture, self.terms, self.plugin, 0, THEN)
        match = start_match(seated, fixture, self.plugin, 0)
        while match.ending is None:
            seat, position = self._rng.choice(match.to_move), match.position
            player = match.players[seat]
            move = self.bots[player](position.game, position.state, seat, self._rng)
            if move is None:
                match = resign(match, player, 0)
            else:
                turn = match.timers[seat].moves
                match = Attempt(player, turn, move, encode_sorted(move)).apply(match, 0)
        self.played.append(match)
        self.ladder.count(summarise(match, self.plugin))

    def run(self):
        while fixtures := self.ladder.next():
            for fixture in fixtures:
                self.play(fixture)
        return self

    @property
    def duel(self):
        return self.ladder.duel_state()

    @property
    def rows(self):
        return {row.entry.player: row for row in self.ladder.standings().rows}


def dice(game, state, seat, rng):
    return game.sample(state, seat, rng)


def first(game, state, seat, rng):
    return game.legal(state, seat)[0]


def last(game, state, seat, rng):
    return game.legal(state, seat)[-1]


class Fingers(Game[tuple[int, int], int, int], frozen=True):
    """Both show one finger or two at once. Two beats one."""

    name: ClassVar[str] = "fingers"

    def start(self, seats, rng):
        return (0, 0)

    def status(self, state):
        if not all(state):
            return Turn(*(seat for seat in (0, 1) if not state[seat]))
        return Over(state[0] - state[1], state[1] - state[0])

    def legal(self, state, seat):
        return [1, 2]

    def play(self, state, seat, move, rng):
        return (move, state[1]) if seat == 0 else (state[0], move)

    def view(self, state, seat):
        return 0 if seat is None else state[seat]


class Throws(Struct, frozen=True):
    points: tuple[int, int]
    made: int


class Race(OpenGame[Throws, str], frozen=True):
    """Each throws a die three times, and is paid the difference."""

    name: ClassVar[str] = "race"

    def start(self, seats, rng):
        return Throws((0, 0), 0)

    def status(self, state):
        lead = state.points[0] - state.points[1]
        return Turn(state.made % 2) if state.made < 6 else Over(lead, -lead)

    def legal(self, state, seat):
        return ["throw"]

    def play(self, state, seat, move, rng):
        points = list(state.points)
        points[seat] += rng.randint(1, 6)
        return Throws(tuple(points), state.made + 1)
