"""The rules of Battleship."""

from collections.abc import Mapping, Sequence
from itertools import compress
from random import Random
from typing import ClassVar, Literal, TypeVar

from msgspec.structs import replace

from pencilpit import Board, Game, Over, Strategy, Turn
from pencilpit_games.battleship.board import draw
from pencilpit_games.battleship.bots import admiral, hunter
from pencilpit_games.battleship.fleets import berths, fleet_that_fits, in_order, rest_of_fleet
from pencilpit_games.battleship.position import (
    HIT,
    LENGTHS,
    MISS,
    SIZE,
    SUNK,
    UNTRIED,
    Fire,
    Fleet,
    Move,
    Place,
    Ship,
    State,
    View,
    Waters,
    is_sunk,
)
from pencilpit_games.grids import planes, square_name, written
from pencilpit_games.rules_pages import rules_page_of

_Item = TypeVar("_Item")

_SHOTS = tuple(Fire(row, column) for row in range(SIZE) for column in range(SIZE))
_ONE_IF_UNTRIED = bytes(code == ord(UNTRIED) for code in range(256))
_TO_FIRE = (Turn(0), Turn(1))


class Battleship(Game[State, Move, View], frozen=True):
    """Hide five ships, and sink your opponent's before they sink yours."""

    name: ClassVar[str] = "battleship"

    def start(self, seats: int, rng: Random) -> State:
        calm = (UNTRIED * SIZE,) * SIZE
        return State(((), ()), (calm, calm), (None, None), shots=0, winner=None)

    def status(self, state: State) -> Turn | Over:
        if state.winner is not None:
            return Over(-1, 1) if state.winner else Over(1, -1)
        if not state.shots and not all(ready := _ready(state)):
            return Turn(*(seat for seat in (0, 1) if not ready[seat]))
        return _TO_FIRE[state.shots % 2]

    def legal(self, state: State, seat: int) -> list[Fire] | None:
        if not _ready(state)[seat]:
            return None
        untried = "".join(state.waters[1 - seat]).encode().translate(_ONE_IF_UNTRIED)
        return list(compress(_SHOTS, untried))

    def sample(self, state: State, seat: int, rng: Random) -> Move:
        if shots := self.legal(state, seat):
            return rng.choice(shots)
        return Place(rest_of_fleet(state.fleets[seat], rng))

    def why_not(self, state: State, seat: int, move: Move) -> str | None:
        if isinstance(move, Place):
            if _ready(state)[seat]:
                return 'your fleet is already placed; send a move of type "fire"'
            return _why_not_ships(state.fleets[seat], move.ships)
        if not _ready(state)[seat]:
            return 'place all five ships before you fire; send a move of type "place"'
        if state.waters[1 - seat][move.row][move.column] != UNTRIED:
            return f"you have already fired at {_where(move)}; choose another square"
        return None

    def play(self, state: State, seat: int, move: Move, rng: Random) -> State:
        if isinstance(move, Place):
            fleet = in_order(state.fleets[seat] + move.ships)
            return replace(state, fleets=_with(state.fleets, seat, fleet))
        owner = 1 - seat
        fleet = state.fleets[owner]
        waters = _after_shot(state.waters[owner], fleet, move.row, move.column)
        return State(
            state.fleets,
            _with(state.waters, owner, waters),
            _with(state.last, owner, move),
            state.shots + 1,
            seat if all(is_sunk(ship, waters) for ship in fleet) else None,
        )

    def view(self, state: State, seat: int | None) -> View:
        view = self.reveal(state)
        if state.winner is not None:
            return view
        first, second = (state.fleets[n] if n == seat else _sunk(state, n) for n in (0, 1))
        return replace(view, fleets=(first, second))

    def reveal(self, state: State) -> View:
        ready = _ready(state)
        phase: Literal["placing", "firing"] = "firing" if all(ready) else "placing"
        return View(
            phase if state.winner is None else "over", ready, state.fleets, state.waters, state.last
        )

    def is_secret(self, move: Move) -> bool:
        return isinstance(move, Place)

    def imagine(self, view: View, seat: int, rng: Random) -> State:
        other = 1 - seat
        fleet = view.ready[other] and fleet_that_fits(view.waters[other], view.fleets[other], rng)
        shots = sum(SIZE - row.count(UNTRIED) for waters in view.waters for row in waters)
        return State(_with(view.fleets, other, fleet or ()), view.waters, view.last, shots, None)

    def disguise(self, state: State, seat: int, rng: Random) -> State:
        other = 1 - seat
        fleet = fleet_that_fits(state.waters[other], _sunk(state, other), rng)
        return replace(state, fleets=_with(state.fleets, other, fleet[: len(state.fleets[other])]))

    def payoff_range(self, seats: int) -> tuple[float, float]:
        return -1, 1

    def actions(self, seats: int) -> Sequence[Move]:
        return [*_SHOTS, *(Place((ship,)) for name in LENGTHS for ship in berths(name))]

    def observation(self, view: View, seat: int) -> list[list[list[bool]]]:
        """For this seat's grid and then the other: misses, hits, and each ship that is known."""
        grids = []
        for owner in (seat, 1 - seat):
            grids += planes(view.waters[owner], MISS + HIT + SUNK)
            lying = {ship.name: ship.squares() for ship in view.fleets[owner]}
            for name in LENGTHS:
                grids.append(plane := [[False] * SIZE for _ in range(SIZE)])
                for row, column in lying.get(name, ()):
                    plane[row][column] = True
        return grids

    def name_move(self, view: View, seat: int, move: Move) -> str:
        if isinstance(move, Fire):
            return square_name(move.row, move.column)
        return ", ".join(
            f"{ship.name} {square_name(ship.row, ship.column)} {ship.direction}"
            for ship in move.ships
        )

    def board(
        self, view: View, seat: int | None, names: Sequence[str], picks: Sequence[str], rng: Random
    ) -> Board:
        return draw(view, seat, names, picks, rng)

    def bots(self) -> Mapping[str, Strategy[View, Move]]:
        return {"hunter": hunter, "admiral": admiral}

    rules = rules_page_of(__package__)


def _ready(state: State) -> tuple[bool, bool]:
    return len(state.fleets[0]) == len(LENGTHS), len(state.fleets[1]) == len(LENGTHS)


def _sunk(state: State, owner: int) -> Fleet:
    return tuple(ship for ship in state.fleets[owner] if is_sunk(ship, state.waters[owner]))


def _with(pair: tuple[_Item, _Item], seat: int, item: _Item) -> tuple[_Item, _Item]:
    return (pair[0], item) if seat else (item, pair[1])


def _after_shot(waters: Waters, fleet: Fleet, row: int, column: int) -> Waters:
    square = 1 << row * SIZE + column
    ship = next((ship for ship in fleet if berths(ship.name)[ship] & square), None)
    waters = written(waters, row, column, MISS if ship is None else HIT)
    if ship is not None and all(waters[r][c] == HIT for r, c in ship.squares()):
        for each in ship.squares():
            waters = written(waters, *each, SUNK)
    return waters


def _why_not_ships(placed: Fleet, ships: Fleet) -> str | None:
    for ship in ships:
        if (squares := berths(ship.name).get(ship)) is None:
            return (
                f"the {ship.name} is {LENGTHS[ship.name]} squares long, and would run off the "
                f"grid going {ship.direction} from {_where(ship)}"
            )
        if any(other.name == ship.name for other in placed):
            return f"the {ship.name} is placed twice; a fleet has one of each ship"
        for other in placed:
            if shared := squares & berths(other.name)[other]:
                where = _where(_SHOTS[shared.bit_length() - 1])
                return f"the {ship.name} overlaps the {other.name} at {where}"
        placed = (*placed, ship)
    return None


def _where(at: Fire | Ship) -> str:
    return f"{square_name(at.row, at.column)} (row {at.row}, column {at.column})"
