"""The picture of a view."""

from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile
from typing import Literal

from msgspec.structs import replace

from pencilpit import Board, Button, Buttons, Cell, Field, Grid, Over, Table, Text, Turn
from pencilpit_games.pitfall.moves import ACCEPT, CALL_GAME, CHALLENGE, PASS, Hide, Move, Step
from pencilpit_games.pitfall.squares import FILES, HOME, SIZE, SQUARES, letter_of, piece_of
from pencilpit_games.pitfall.view import Piece, View, known_state

SEATS = ("Seat 0", "Seat 1")

_NAMES = {PASS: "pass", CALL_GAME: 'call "Game"', ACCEPT: "accept", CHALLENGE: "challenge"}
_BUTTONS = (
    Button("Pass", PASS),
    Button("Game", CALL_GAME),
    Button("Accept", ACCEPT),
    Button("Challenge", CHALLENGE),
)
_WORD = Field(
    label="Click or type four of your pieces. The first hides the red marble.",
    move={"type": "hide", "red": "$1", "green": ["$2", "$3", "$4"]},
    length=4,
    example="FACE",
    button="Hide",
)
_KEY = Text(
    "R is the red marble (10 points) and G a green one (5); an empty piece scores 2. "
    "A faded piece has stood on a hole. A tilted one is off balance, and cannot push.",
    size="small",
)
_STAKES = Text(
    '"Game" claims the win. If you are challenged, you play on to win 2 or lose 3.', size="small"
)
_GAMES = {1: "a single", 2: "a double", 3: "a triple"}


def draw(
    view: View,
    seat: int | None,
    names: Sequence[str],
    holes: Collection[str],
    status: Turn | Over,
    moves: Sequence[Move],
) -> Board:
    """`moves` are the viewer's legal moves: none for a spectator, or off turn."""
    who = ["You" if each == seat else name for each, name in enumerate(names)]
    choosing = view.phase == "hiding" and bool(moves)
    buttons = [button for button in _BUTTONS if button.move in moves]
    return [
        Text(_news(view, seat, who, status)),
        _grid(view, seat, names, holes, moves, choosing=choosing),
        *([_WORD] if choosing else []),
        *([Buttons(buttons)] if buttons else []),
        *([_STAKES] if CALL_GAME in moves else []),
        _score_sheet(view, seat, who),
        _KEY,
    ]


def name_of(view: View, seat: int, move: Move) -> str:
    if isinstance(move, Hide):
        return f"red under {move.red}, green under {', '.join(move.green)}"
    if not isinstance(move, Step):
        return _NAMES[move]
    state, to = known_state(view), SQUARES[move.to]
    way = to - state.squares[piece_of(seat, move.piece)]
    line = takewhile(state.squares.__contains__, (to, to + way))
    pushed = [letter_of(state.squares.index(square)) for square in line]
    if pushed:
        return f"{move.piece} to {move.to}, pushing {' and '.join(pushed)}"
    return f"{move.piece} {'across at' if to in HOME[1 - seat] else 'to'} {move.to}"


def _news(view: View, viewer: int | None, who: Sequence[str], status: Turn | Over) -> str:
    if isinstance(status, Over):
        if not (stake := int(max(status.payoffs))):
            return "A draw."
        return f"{who[status.payoffs.index(stake)]} won {_GAMES[stake]} game."
    if view.phase == "hiding":
        return "Hide your marbles." if viewer in status.seats else "Marbles are being hidden."
    mover = who[view.turns % 2]
    if view.phase == "answering":
        return (
            f'{mover} called "Game". Accepting gives the caller 1. After a challenge, '
            "the caller plays for 2 and the challenger for 3."
        )
    news = f"{mover} {'have' if view.turns % 2 == viewer else 'has'} {view.moves_left} "
    news += "move left." if view.moves_left == 1 else "moves left."
    if view.caller is not None:
        news += f' {who[view.caller]} called "Game": 2 to the caller, or 3 against.'
    return news


def _grid(
    view: View,
    seat: int | None,
    names: Sequence[str],
    holes: Collection[str],
    moves: Sequence[Move],
    *,
    choosing: bool,
) -> Grid:
    steps: dict[str, dict[str, Step]] = {}
    for move in moves:
        if isinstance(move, Step):
            steps.setdefault(move.piece, {})[move.to] = move
    recent = {(p.seat, p.move.piece) for p in view.previous if isinstance(p.move, Step)}

    standing = {}
    for piece in view.pieces:
        if piece.square is not None:
            cell = _piece(piece, seat, names, recent=(piece.seat, piece.letter) in recent)
            if piece.seat == seat:
                types = piece.letter if choosing else ""
                cell = replace(cell, moves_to=steps.get(piece.letter), types=types)
            standing[piece.square] = cell

    # Each seat sits behind its own starting rank.
    turned = -1 if seat == 1 else 1
    files = list(FILES)[::turned]
    ranks = [str(rank) for rank in range(SIZE, 0, -1)][::turned]
    rows = [[_square(file + rank, standing, holes) for file in files] for rank in ranks]
    return Grid(rows, column_labels=files, row_labels=ranks)


def _square(name: str, standing: Mapping[str, Cell], holes: Collection[str]) -> Cell:
    if name not in holes:
        return replace(standing.get(name, Cell(label="empty")), name=name)
    if name not in standing:
        return Cell(name=name, label="hole", ground="hole")
    cell = standing[name]
    return replace(cell, name=name, label=f"{cell.label}, on a hole", ground="hole")


def _piece(piece: Piece, viewer: int | None, names: Sequence[str], *, recent: bool = False) -> Cell:
    owner = "your" if piece.seat == viewer else f"{names[piece.seat]}'s"
    words = [f"{owner} {piece.letter}"]
    marks: list[Literal["recent", "faded", "tilted"]] = ["recent"] if recent else []
    cell = Cell(text=piece.letter, seat=piece.seat, shape="square" if piece.seat else "disc")
    if piece.marble in ("red", "green"):
        words.append(f"{piece.marble} marble")
        cell = replace(cell, badge=piece.marble[0].upper(), colour=piece.marble)
    if piece.emptied:
        words.append("emptied")
        marks.append("faded")
    if piece.off_balance and piece.square is not None:
        words.append("off balance")
        marks.append("tilted")
    return replace(cell, label=", ".join(words), marks=tuple(marks))


def _score_sheet(view: View, viewer: int | None, who: Sequence[str]) -> Table:
    rows: list[list[str | list[Cell]]] = []
    for seat in (0, 1):
        across = [
            replace(_piece(piece, viewer, who), name=f"across {seat}{piece.letter}")
            for piece in view.pieces
            if piece.seat == seat and piece.square is None
        ]
        rows.append([who[seat], str(view.scores[seat]), across])
    return Table(header=["Player", "Points", "Across"], rows=rows, title="Score")
