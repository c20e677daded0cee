"""Hangman's picture: the gallows, the word so far and a keyboard."""

from collections.abc import Sequence
from string import ascii_lowercase

from pencilpit import Board, Button, Buttons, Drawing, Field, Line, Text
from pencilpit_games.hangman.position import BLANK, GUESSER, MOST_LIVES, SETTER, Guess, View

_HEAD = ((14.2, 4.5), (14.7, 5.7), (14.2, 6.9), (13, 7.4), (11.8, 6.9), (11.3, 5.7), (11.8, 4.5))
_STROKES = (
    Line(5, 17, 15, 17),
    Line(7, 17, 7, 1),
    Line(7, 1, 13, 1),
    Line(13, 1, 13, 4),
    Line(13, 4, 13, 4, seat=GUESSER, through=_HEAD),
    Line(13, 7.4, 13, 12, seat=GUESSER),
    Line(13, 8.5, 10.8, 10.5, seat=GUESSER),
    Line(13, 8.5, 15.2, 10.5, seat=GUESSER),
    Line(13, 12, 11.2, 15, seat=GUESSER),
    Line(13, 12, 14.8, 15, seat=GUESSER),
)


def draw(view: View, viewer: int | None, names: Sequence[str]) -> Board:
    if not view.pattern:
        if viewer != SETTER:
            return [Text(f"{names[SETTER]} is choosing a word.")]
        label = f"A word for {names[GUESSER]} to guess, of four letters or more"
        return [Field(label, {"type": "word", "word": "$0"}, 40, "pencil", "Set")]
    lives = f"{view.lives} {'life' if view.lives == 1 else 'lives'} left"
    missed = f" Missed: {' '.join(view.misses.upper())}" if view.misses else ""
    tried, is_unsolved = view.pattern + view.misses, BLANK in view.pattern
    guesser_has = "You have" if viewer == GUESSER else f"{names[GUESSER]} has"
    parts: list[Drawing | Text | Buttons] = [
        Text(" ".join(view.pattern.upper()), "large", monospaced=True),
        *([Text(f"The word is {view.word.upper()}.")] if view.word and is_unsolved else []),
        Drawing(22, 18, _STROKES[: MOST_LIVES - view.lives], label=f"The gallows: {lives}"),
        Text(f"{guesser_has} {lives}.{missed}"),
    ]
    if viewer == GUESSER:
        # A used key stays, inert, or the second half of a double tap would land on its neighbour.
        keys = [Button(k.upper(), None if k in tried else Guess(k)) for k in ascii_lowercase]
        parts.append(Buttons(keys))
    return parts
