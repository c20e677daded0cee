"""One seat's pieces, summed up. A search meets each arrangement often, and sums it up once."""

from collections.abc import Mapping
from math import sqrt
from typing import NamedTuple

from msgspec import Struct

from pencilpit import Budget
from pencilpit_games.pitfall.bots.master.course import Course
from pencilpit_games.pitfall.squares import ACROSS, PIECES, SIZE
from pencilpit_games.pitfall.state import NOTHING, POINTS, State

_EMPTIED = 128
"""Added to a piece's square in its code."""
_SQUARE_OF_CODE = bytes(code % _EMPTIED for code in range(256))
_SECONDS_A_TEAM = 20e-6

_BANKED = 0.39
"""What a scored point is worth beyond one that is only expected."""
_OWN_STEP, _OPPOSING_STEP = 0.2, 0.085
_IN_LINE = 0.34
"""A preference for advancing together, so that the pieces cover each other."""
_DECOY = 0.74
"""The worth of an own piece that has no marble, while nobody can tell."""


class Marble(NamedTuple):
    """What a piece is believed to hold."""

    chance: float
    bonus: float
    """The points that this is expected to add."""


class Team(Struct, gc=False):
    course: Course
    is_own: bool
    """Whether it is the searcher's."""
    key: int
    """A byte for each piece: its code."""
    squares: bytes
    occupied: int
    scored: float
    points: float
    """Those scored, and those to come if every piece gets across as it is."""
    steps: float
    posture: float
    """Advantages that are not points, but tend to bring them."""
    runners: list[tuple[float, float, float]]
    """For each piece on the board: its points a step, points and steps to go. Least first."""
    marbles: dict[int, float]
    """The bonus on each square that may have one."""
    alarms: int
    """Where an opposing piece may be a turn from pushing one of those in."""
    pressure: bytes
    """On an opposing marble, by its square."""


class _Piece(NamedTuple):
    """A piece's part in a `Team`."""

    occupied: int
    scored: float
    points: float
    steps: float
    posture: float
    pressure: int
    runner: tuple[float, float, float] | None
    bonus: float


class Roster:
    """Makes the teams of one seat for one search."""

    def __init__(
        self,
        course: Course,
        state: State,
        marbles: Mapping[int, Marble],
        budget: Budget,
        *,
        is_own: bool,
    ) -> None:
        self.course = course
        self._is_own = is_own
        self._budget = budget
        pieces = PIECES[course.seat]
        self._marbles = [marbles.get(piece) for piece in pieces]
        self._teams: dict[int, Team] = {}
        self._pieces: list[dict[int, _Piece]] = [{} for _ in pieces]
        self._score = state.scores[course.seat]
        codes = [state.squares[p] + _EMPTIED * (state.emptied >> p & 1) for p in pieces]
        for known, code in zip(self._pieces, codes, strict=True):
            if code % _EMPTIED == ACROSS:
                known[code] = _Piece(0, 0, 0, 0, 0, 0, None, 0)
        self.first = self._team(int.from_bytes(codes, "little"))

    def moved(self, team: Team, piece: int, to: int) -> Team:
        if to in self.course.holes:
            change = to + _EMPTIED - (team.key >> 8 * piece & 255)
        else:
            change = (to if self.course.terrain.straight[to] else ACROSS) - team.squares[piece]
        key = team.key + (change << 8 * piece)
        return self._teams.get(key) or self._team(key)

    def _team(self, key: int) -> Team:
        self._budget.spend(_SECONDS_A_TEAM)
        codes = key.to_bytes(SIZE, "little")
        pieces = [
            known.get(code) or self._piece(piece, code)
            for piece, known, code in zip(range(SIZE), self._pieces, codes, strict=True)
        ]
        occupied, scored, points, steps, posture, pressure, runners, bonuses = zip(
            *pieces, strict=True
        )
        squares, marbles, alarms = codes.translate(_SQUARE_OF_CODE), {}, 0
        for square, bonus in zip(squares, bonuses, strict=True):
            if bonus:
                marbles[square] = bonus
                alarms |= self.course.alarms[square]
        score = self._score + sum(scored)
        self._teams[key] = team = Team(
            self.course,
            self._is_own,
            key,
            squares,
            sum(occupied),
            score,
            score + sum(points),
            sum(steps),
            sum(posture) + _BANKED * score,
            sorted(filter(None, runners)),
            marbles,
            alarms,
            sum(pressure).to_bytes(ACROSS, "little"),
        )
        return team

    def _piece(self, piece: int, code: int) -> _Piece:
        terrain, square = self.course.terrain, code % _EMPTIED
        marble = self._marbles[piece]
        if marble is None or code >= _EMPTIED or not (square == ACROSS or terrain.passable[square]):
            marble = Marble(0, 0)
        points = POINTS[NOTHING] + marble.bonus
        if square == ACROSS:
            made = _Piece(0, points, 0, 0, 0, 0, None, 0)
        else:
            straight = terrain.straight[square]
            steps = straight + marble.chance * (terrain.around[square] - straight)
            posture = _IN_LINE * sqrt(steps)
            posture -= steps * (_OWN_STEP if self._is_own else _OPPOSING_STEP)
            if self._is_own and code < _EMPTIED and not marble.bonus:
                posture += _DECOY
            pressure, runner = self.course.pressure[square], (points / steps, points, steps)
            made = _Piece(1 << square, 0, points, steps, posture, pressure, runner, marble.bonus)
        self._pieces[piece][code] = made
        return made
