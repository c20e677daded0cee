"""Ghost's picture: the score, the fragment and a keyboard."""

from collections.abc import Sequence

from pencilpit import Board, Button, Buttons, Cell, Table, Text
from pencilpit_games.ghost.position import Add, Move, Position

_ENDINGS = {
    "word": "{loser} lost the last round by completing {fragment}.",
    "bluff": "{loser} lost the last round: no word begins with {fragment}.",
    "wrong_challenge": "{loser} lost the last round by challenging {fragment}, as in {word}.",
    "too_long": "{loser} lost the last round: no word is as long as {fragment}.",
}


def draw(
    view: Position, viewer: int | None, names: Sequence[str], moves: Sequence[Move], lives: int
) -> Board:
    who = ["You" if seat == viewer else name for seat, name in enumerate(names)]
    letters = [Button(move.letter.upper(), move) for move in moves if isinstance(move, Add)]
    others = [Button("Challenge", move) for move in moves if not isinstance(move, Add)]
    scores = [[who[seat], *_score(view, seat, lives)] for seat in range(len(view.losses))]
    return [
        Table(["Player", "Rounds lost", "Lives left"], scores),
        *_last_round(view, who),
        Text(f"{view.fragment.upper()}…", "large"),
        Buttons(letters + others),
    ]


def _score(view: Position, seat: int, lives: int) -> list[str | Sequence[Cell]]:
    lost = view.losses[seat]
    letters = [Cell(letter, seat=seat) for letter in "GHOST"[:lost]]
    letters += [Cell("_", label="blank", marks=["faded"])] * (lives - lost)
    return [letters, "out" if seat in view.out else str(lives - lost)]


def _last_round(view: Position, who: Sequence[str]) -> list[Text]:
    if (last := view.last_round) is None:
        return []
    fragment, word = last.fragment.upper(), (last.word or "").upper()
    return [Text(_ENDINGS[last.reason].format(loser=who[last.loser], fragment=fragment, word=word))]
