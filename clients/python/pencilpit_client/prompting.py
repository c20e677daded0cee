"""`match.prompt()`: a turn in words, for a language model. It is built from the API alone."""

import re
from collections.abc import Iterator
from typing import Any

from pencilpit_client.board_text import board_text
from pencilpit_client.encoding import encode
from pencilpit_client.legal import SampledMoves
from pencilpit_client.match import Match
from pencilpit_client.shapes import Game, PlayedMove

MOST_SHOWN = 64
"""A longer list of legal moves gives way to a few examples and the schema."""
SQUARE = re.compile(r"[a-z]{1,2}[0-9]{1,2}(-[a-z]{1,2}[0-9]{1,2})?", re.IGNORECASE)
"""The name of a square, or of the line between two points."""

_EXAMPLES = 4
_LATEST_MOVES = 60
_ELEMENTS = ("polygons", "lines", "dots")


def prompt(match: Match, game: Game, board: list[Any], moves: list[PlayedMove]) -> str:
    # What never changes comes first, since servers of models cache a prompt's beginning.
    is_due, drawn = match.turn is not None, board_text(board)
    sections = {
        f"The rules of {game.title}": game.rules.strip(),
        "This match": "\n".join(_terms(match, drawn)),
        "The moves so far": "\n".join(_history(match, moves)),
        "The board": _fenced(drawn),
        "Your view, as JSON": _json(match.view),
        "Your move": "\n".join(_how_to_answer(match, game, board)) if is_due else "",
        "Your refused answers": "\n".join(_refusals(match)),
    }
    return "\n\n".join(f"# {title}\n\n{text}" for title, text in sections.items() if text)


def _terms(match: Match, board: str) -> Iterator[str]:
    """Players' names are others' text, and would sway a model, so only the board's are given."""
    seat, seats = match.seat, len(match.players)
    you = "a spectator" if seat is None else f"seat {seat}"
    role = f", the {match.role}" if match.role else ""
    yield f"You are {you}{role}." + (f" The seats are 0 to {seats - 1}." if seats > 1 else "")
    if match.teams and seat is not None:
        own = [str(each) for each, team in enumerate(match.teams) if team == match.teams[seat]]
        yield f"The seats of your team: {', '.join(own)}."
    for each, name in enumerate(match.players):
        shown = f"{name}" if match.players.count(name) == 1 else f"{name} {each}"
        if name and re.search(rf"(?<![\w-]){re.escape(shown)}(?![\w-])", board):
            yield f"On the board, seat {each} is called {shown}."
    if match.options:
        yield f"Options: {_json(match.options)}"


def _history(match: Match, moves: list[PlayedMove]) -> Iterator[str]:
    if not moves:
        yield "None yet."
    if (left_out := len(moves) - _LATEST_MOVES) > 0:
        yield f"(The first {left_out} are left out.)"
    for number, played in list(enumerate(moves, 1))[-_LATEST_MOVES:]:
        who = f"Seat {played.seat}" + (" (you)" if played.seat == match.seat else "")
        what = "a secret move" if played.move is None else _json(played.move)
        yield f"{number}. {who}: {what}" + (f" ({played.name})" if played.name else "")


def _how_to_answer(match: Match, game: Game, board: list[Any]) -> Iterator[str]:
    legal, named = match.legal_moves, dict(squares(board))

    def line(move: Any) -> str:
        return f"{text} ({named[text]})" if (text := _json(move)) in named else text

    if isinstance(legal, SampledMoves) or len(legal) > MOST_SHOWN:
        yield f"A move is JSON that fits this schema: {_json(game.schemas['move'])}\n"
        count = "" if isinstance(legal, SampledMoves) else f" of the {len(legal):,}"
        yield f"Some{count} legal moves, as examples only:"
        places = (each * (len(legal) - 1) // (_EXAMPLES - 1) for each in range(_EXAMPLES))
        yield from dict.fromkeys(line(legal[place]) for place in places)
    else:
        yield "Your legal moves:"
        yield from map(line, legal)
    yield "\nChoose your best move. You may think first. End your answer with that move, as JSON."


def squares(board: list[Any]) -> Iterator[tuple[str, str]]:
    """Moves, each with the square that makes it, where a board names its columns by letters."""
    for drawing in (part for part in board if part.get("type") == "drawing"):
        for each in (each for kind in _ELEMENTS for each in drawing.get(kind, ())):
            if each.get("move") is not None and SQUARE.fullmatch(each.get("label", "")):
                yield _json(each["move"]), each["label"]
    for grid in (part for part in board if part.get("type") == "grid"):
        for rank, row in zip(grid.get("row_labels", ()), grid["rows"], strict=False):
            for file, cell in zip(grid.get("column_labels", ()), row, strict=False):
                if cell.get("move") is not None and file.isalpha():
                    yield _json(cell["move"]), f"{file}{rank}"


def _refusals(match: Match) -> Iterator[str]:
    for each in match.refusals:
        yield f"You answered:\n{_fenced(each.answer) or '(nothing)'}\nRefused: {each.reason}\n"
    if match.refusals:
        yield "Answer again, and end with one legal move, as JSON."


def _fenced(text: str) -> str:
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}\n{text}\n{fence}" if text.strip() else ""


def _json(value: object) -> str:
    return encode(value).decode()
