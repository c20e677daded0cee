"""Battleship's picture: a fleet that is built by clicks, and then two grids."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeAlias

from msgspec.structs import replace

from pencilpit import Board, Button, Buttons, Cell, Grid, Text
from pencilpit_games.battleship.fleets import berths, covered, rest_of_fleet
from pencilpit_games.battleship.position import (
    HIT,
    LENGTHS,
    MISS,
    SIZE,
    SUNK,
    UNTRIED,
    Fire,
    Fleet,
    Place,
    Ship,
    View,
    is_sunk,
    missing,
)
from pencilpit_games.grids import column_names, row_names, square_name

_Square: TypeAlias = tuple[int, int]

_AT_RANDOM = "random"
_RESULTS = {MISS: "missed", HIT: "hit", SUNK: "sank a ship"}
_SQUARES = {square_name(r, c): (r, c) for r in range(SIZE) for c in range(SIZE)}


def draw(
    view: View, viewer: int | None, names: Sequence[str], picks: Sequence[str], rng: Random
) -> Board:
    if viewer is not None and not view.ready[viewer]:
        return _placing(view, viewer, picks, rng)
    owners = (1, 0) if viewer == 0 else (0, 1)
    grids = [
        _grid(
            "Your fleet" if owner == viewer else f"{names[owner]}'s fleet",
            _painter(view, owner, view.fleets[owner], is_target=viewer == 1 - owner),
        )
        for owner in owners
    ]
    shots = [_last_shot(view, owner, names[1 - owner]) for owner in owners]
    return [
        Text(" ".join(filter(None, shots)) or "No shot has been fired."),
        *grids,
        *(Text(_standing(view, owner, names[owner]), "small") for owner in owners),
    ]


def _last_shot(view: View, owner: int, gunner: str) -> str | None:
    if (shot := view.last[owner]) is None:
        return None
    result = _RESULTS[view.waters[owner][shot.row][shot.column]]
    return f"{gunner} {result} at {square_name(shot.row, shot.column)}."


def _standing(view: View, owner: int, name: str) -> str:
    if not view.ready[owner]:
        return f"{name} is placing ships."
    sunk = tuple(ship for ship in view.fleets[owner] if is_sunk(ship, view.waters[owner]))
    afloat = ", ".join(f"{ship} ({LENGTHS[ship]})" for ship in missing(sunk))
    return f"{name} has {afloat or 'no ship'} afloat."


def _grid(title: str, cell: Callable[[_Square], Cell]) -> Grid:
    rows = [[cell((row, column)) for column in range(SIZE)] for row in range(SIZE)]
    return Grid(rows, column_names(SIZE), row_names(SIZE), title)


def _painter(view: View, owner: int, fleet: Fleet, *, is_target: bool) -> Callable[[_Square], Cell]:
    ships = {square: ship.name for ship in fleet for square in ship.squares()}
    last = view.last[owner]

    def cell(at: _Square) -> Cell:
        name, mark, ship = square_name(*at), view.waters[owner][at[0]][at[1]], ships.get(at)
        if mark == UNTRIED and ship is None:
            return Cell(name=name, move=Fire(*at) if is_target else None)
        if mark == UNTRIED:
            length = str(LENGTHS[ships[at]])
            return Cell(length, name=name, label=ships[at], seat=owner, shape="square")
        if mark == MISS:
            shot = Cell("•", name=name, label="miss")
        elif mark == HIT:
            label = f"hit on the {ship}" if ship else "hit"
            shot = Cell("X", name=name, label=label, seat=1 - owner, wash=owner)
        else:
            shot = Cell("#", name=name, label=f"sunk {ship}", shape="square", colour="grey")
        return replace(shot, marks=["recent"]) if Fire(*at) == last else shot

    return cell


def _placing(view: View, seat: int, picks: Sequence[str], rng: Random) -> Board:
    """Each ship takes two clicks: one of its ends, and then any other square that it covers."""
    placed = view.fleets[seat]
    draft, end = _draft(placed, picks, rng)
    paint = _painter(view, seat, placed + draft, is_target=False)
    if not (left := missing(placed + draft)):
        buttons = [Button("Deploy the fleet", Place(draft)), Button("Shuffle", pick=_AT_RANDOM)]
        return [Text("Your fleet is ready."), _grid("Your fleet", paint), Buttons(buttons)]
    ships = _choices(placed + draft, end)
    offered = {at for ship in ships for at in (ship.squares() if end else _ends(ship))}

    def cell(at: _Square) -> Cell:
        name = square_name(*at)
        if at == end:
            label = f"end of the {left[0]}"
            return Cell(str(LENGTHS[left[0]]), name, label, seat, "square", marks=["recent"])
        if at not in offered:
            return paint(at)
        return Cell(name=name, pick=name, wash=seat if end else None)

    step = "choose the way that it runs" if end else "choose a square for one end"
    return [
        Text(f"Your {left[0]}, {LENGTHS[left[0]]} squares long: {step}."),
        _grid("Your fleet", cell),
        Buttons([Button("Place the rest at random", pick=_AT_RANDOM)]),
    ]


def _draft(placed: Fleet, picks: Sequence[str], rng: Random) -> tuple[Fleet, _Square | None]:
    """The ships that the picks have laid out, and the first end of the next."""
    chosen: Fleet = ()
    drawn: Fleet = ()
    end = None
    for pick in picks:
        if pick == _AT_RANDOM:
            drawn, end = rest_of_fleet(placed + chosen, rng), None
        elif end is None:
            end = _SQUARES[pick]
        else:
            ship = next(s for s in _choices(placed + chosen, end) if _SQUARES[pick] in s.squares())
            chosen, end = (*chosen, ship), None
    return chosen + drawn, end


def _choices(fleet: Fleet, end: _Square | None) -> list[Ship]:
    """Where the next ship can lie."""
    taken = covered(fleet)
    free = (ship for ship, squares in berths(missing(fleet)[0]).items() if not squares & taken)
    return [ship for ship in free if end is None or end in _ends(ship)]


def _ends(ship: Ship) -> tuple[_Square, _Square]:
    squares = ship.squares()
    return squares[0], squares[-1]
