"""`match.parse(text)`: the move in a language model's reply."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from pencilpit_client.encoding import encode
from pencilpit_client.errors import ParseError
from pencilpit_client.legal import LazyMoves, SampledMoves
from pencilpit_client.loose_json import values_in
from pencilpit_client.match import Match
from pencilpit_client.move_schema import Misfit, MoveKind, MoveSchema, Schema, has_tag, quoted
from pencilpit_client.prompting import MOST_SHOWN, SQUARE, squares

_THINKING = re.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*$", re.DOTALL | re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"( \([^()]{1,20}\))?[ ,]*(\r?\n)?[ \t\d.*-]*")
"""A small model often copies out the list of legal moves, which is no choice of the last."""
_MARKED = re.compile(
    r"\\boxed\{(?:\\text\w*\{)?([^{}]{1,200})\}|<(?:answer|move)>([^<]{1,200})</", re.IGNORECASE
)
_DECORATION = " \t*_`'\".!()\ufeff"
_MOST_NAMED = 12
_DEEPEST = 4


def parse(match: Match, text: str, schema: Schema, board: Callable[[], list[Any]]) -> Any:
    """`board` may cost a request, so it is called only for what looks like a square's name."""
    legal = match.legal_moves
    is_whole = not isinstance(legal, LazyMoves | SampledMoves)
    known = json.loads(encode([legal[0], legal[-1]] if isinstance(legal, LazyMoves) else legal))
    try:
        move = _Reader(MoveSchema(schema), known, cache(board)).move_in(_THINKING.sub("", text))
        return _among(legal, known, move) if is_whole else move
    except Misfit as misfit:
        raise ParseError(f"{misfit} {_advice(known, is_whole)}", text) from None


class _Reader:
    def __init__(
        self, schema: MoveSchema, known: list[Any], board: Callable[[], list[Any]]
    ) -> None:
        self._schema, self._board = schema, board
        in_play = [
            kind
            for kind in schema.kinds
            if any(isinstance(move, dict) and has_tag(move, kind) for move in known)
        ]
        self._likely = in_play or schema.kinds
        """The kinds that a move with no tag may be."""

    def move_in(self, text: str) -> Any:
        """The last one in a code fence, or else the last one at all, or else a bare last line."""
        for part in (*reversed(text.split("```")[1::2]), text):
            moves: list[Any] = []
            for before, value in reversed(list(values_in(part))):
                moves += self._moves_within(value)
                if moves and not _BETWEEN_ITEMS.fullmatch(before):
                    break
            if any(move != moves[0] for move in moves):
                raise Misfit("Your answer ends with several moves; choose one.")
            if moves:
                return self._schema.fit(moves[0])
        lines = [line for line in text.splitlines() if line.strip(_DECORATION)]
        marked = [(boxed or tagged).strip() for boxed, tagged in _MARKED.findall(text)]
        for line in (*marked[-1:], *lines[-1:]):
            if bare := list(self._bare(line)):
                return bare[0]
        raise Misfit("Your answer holds no move.")

    def _moves_within(self, value: Any, depth: int = 0) -> Iterator[Any]:
        """It may be wrapped, as in {"reason": ..., "move": ...}."""
        if (move := self._as_move(value)) is not None:
            yield move
        elif depth < _DEEPEST and isinstance(value, list):
            for item in value:
                yield from self._moves_within(item, depth + 1)
        elif depth < _DEEPEST and isinstance(value, dict):
            named = [item for name, item in value.items() if name.lower() == "move"]
            if named and isinstance(named[0], str | int):
                written = [each for _, each in values_in(str(named[0]))]
                yield from self._moves_within(written, depth + 1)
                yield from () if written else list(self._bare(str(named[0])))[:1]
            else:
                yield from self._moves_within(named or list(value.values()), depth + 1)

    def _as_move(self, value: Any) -> Any:
        """The value, with its tag, if it is meant as a move. It may still not fit."""
        if not isinstance(value, dict) or not self._schema.kinds:
            with suppress(Misfit):
                return self._schema.fit(value) if isinstance(value, dict | list) else None
            return None
        if any(has_tag(value, kind) for kind in self._schema.kinds):
            return value
        names = {name.lower() for name in value}
        kinds = [kind for kind in self._likely if names & {name.lower() for name in kind.fields}]
        if len(kinds) > 1:
            kinds = [kind for kind in kinds if names >= {name.lower() for name in kind.fields}]
        return kinds[0].tag | value if len(kinds) == 1 else None

    def _bare(self, line: str) -> Iterator[Any]:
        """Such as `4`, `Move: row 7, column 8`, `challenge` or `h8`."""
        label, _, line = line.rpartition(":")
        line = line.strip(_DECORATION)
        words = re.findall(r"[^\s,=*`\"()]+", line)
        moves = [move for kind in self._schema.kinds for move in self._spelt(kind, words, label)]
        if len(moves) == 1:
            yield moves[0]
        elif not moves and len(words) == 1:
            with suppress(Misfit):
                yield self._schema.fit(line)
        if not moves:
            yield from self._on_square(words)

    def _on_square(self, words: list[str]) -> Iterator[Any]:
        tags = {str(tag).lower() for kind in self._likely for tag in kind.tag.values()}
        name = " ".join(word for word in map(str.lower, words) if word not in tags)
        if SQUARE.fullmatch(name):
            moves = [move for move, square in squares(self._board()) if square.lower() == name]
            if len(moves) == 1:
                yield json.loads(moves[0])

    def _spelt(self, kind: MoveKind, words: list[str], label: str) -> Iterator[Any]:
        tags = {str(tag).lower() for tag in kind.tag.values()}
        is_named = any(word.lower() in tags for word in (*words, label.strip(_DECORATION)))
        fillers = tags | {name.lower() for name in kind.fields}
        values = [word for word in words if word.lower() not in fillers]
        fields = [word.lower() for word in words if word.lower() in kind.fields]
        order = fields if sorted(fields) == sorted(kind.fields) else kind.fields
        is_implied = values and kind in self._likely and not kind.takes_any_text
        if len(values) == len(order) and (is_named or is_implied):
            with suppress(Misfit):
                yield self._schema.fit(kind.tag | dict(zip(order, values, strict=True)))


def _among(legal: Sequence[Any], known: list[Any], move: Any) -> Any:
    """`known` has the legal moves as JSON values."""
    if move in known:
        return legal[known.index(move)]
    if not any(_is_alike(move, each) for each in known):
        raise Misfit(f"{quoted(move)} is not a legal move here.")
    return move  # Only the rules know whether the difference matters.


def _is_alike(move: Any, legal: Any) -> bool:
    """But for case, the order in a list, and fields that the move leaves to their defaults."""
    if isinstance(move, dict) and isinstance(legal, dict):
        return all(name in legal and _is_alike(item, legal[name]) for name, item in move.items())
    if isinstance(move, list) and isinstance(legal, list):
        return sorted(map(_folded, move)) == sorted(map(_folded, legal))
    return _folded(move) == _folded(legal)


def _folded(value: Any) -> str:
    return str(value).casefold()


def _advice(known: list[Any], is_whole: bool) -> str:
    if is_whole and len(known) <= _MOST_NAMED:
        return f"End your answer with one of these, as JSON: {', '.join(map(quoted, known))}"
    listed = " from the list" if is_whole and len(known) <= MOST_SHOWN else ""
    example = json.dumps(known[0], ensure_ascii=False)
    return f"End your answer with one legal move{listed}, as JSON, such as {example}"
