"""Checks that a board's clicks, picks and field make legal moves, and can make every one."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, TypeAlias

from pencilpit.game.board import Field, Part
from pencilpit.game.clicks import MOST_PICKS, clickable_moves, offered_picks
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.kit.fields import filled, places, texts_for
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.moves import check_offer
from pencilpit.game.kit.plain import plain, show
from pencilpit.game.kit.position import TracedPosition
from pencilpit.game.kit.probes import some
from pencilpit.game.reading import Unreadable

_MOST_CLICKS = 64
_MOST_WANTED = 128
_SAMPLES = 12
_MOST_PREVIEWS = 32
_MOST_WALKS = 50

Draw: TypeAlias = Callable[[Sequence[str]], list[Part]]
"""From picks to the board that previews them."""


def check_controls(position: TracedPosition, seat: int, draw: Draw, rng: Random) -> None:
    game, state = position.game, position.state
    legal = game.legal(state, seat)
    wanted = [game.sample(state, seat, rng) for _ in range(_SAMPLES if legal is None else 0)]
    wanted += some(legal or (), _MOST_WANTED, rng)
    controls = _Controls(position, seat, wanted, rng)
    if controls.explore(draw):
        missed = [move for move in wanted if not controls.make(move)]
    else:
        # Too many moves can be built to look for a given one, so one of its kind will do.
        for _ in range(_MOST_WALKS):
            controls.wander(draw)
            if controls.kinds.issuperset(map(type, wanted)):
                break
        missed = [move for move in wanted if type(move) not in controls.kinds]
    if missed:
        raise Flaw(
            "board",
            f"Seat {seat} may play {show(missed[0])}, but no click or field of its board makes it.",
            "Offer it as some element's `move`, or through a Field that is long enough for it.",
        )


class _Controls:
    """The moves that the boards seen so far can make."""

    def __init__(self, position: TracedPosition, seat: int, wanted: list[Any], rng: Random) -> None:
        self._position, self._seat, self._wanted, self._rng = position, seat, wanted, rng
        self._clicked: dict[bytes, Any] = {}
        self._fields: list[Field] = []
        self.kinds: set[type] = set()

    def explore(self, draw: Draw) -> bool:
        """Look at every board that picks lead to. False if there are too many."""
        unseen: list[tuple[str, ...]] = [()]
        for seen in range(1, _MOST_PREVIEWS + 1):
            picks = unseen.pop()
            unseen += [(*picks, pick) for pick in self._look_at(draw(picks))]
            if not 0 < len(unseen) <= _MOST_PREVIEWS - seen:
                break
        return not unseen

    def wander(self, draw: Draw) -> None:
        picks: list[str] = []
        while (offered := self._look_at(draw(picks))) and len(picks) < MOST_PICKS:
            picks.append(self._rng.choice(offered))

    def make(self, move: Any) -> bool:
        if encode_sorted(move) in self._clicked:
            return True
        if any(_can_type(self._position, field, move) for field in self._fields):
            return True
        # A board may offer a move in another spelling than its normal one.
        read = self._position.setup.plugin.moves.read
        with suppress(Unreadable):
            return any(read(each) == move for each in self._clicked.values())
        return False

    def _look_at(self, board: list[Part]) -> list[str]:
        offered = {encode_sorted(move): move for move in clickable_moves(board)}
        new = [move for json, move in offered.items() if json not in self._clicked]
        self._clicked |= offered
        # One of each kind is among those checked, however many there are of another.
        kinds = {str(move.get("type")) if isinstance(move, dict) else "": move for move in new}
        for move in (*kinds.values(), *some(new, _MOST_CLICKS, self._rng)):
            self.kinds.add(type(check_offer(self._position, self._seat, move, "board", "board()")))
        for field in board:
            if isinstance(field, Field) and field not in self._fields:
                self._fields.append(field)
                self._check_field(field)
        return offered_picks(board)

    def _check_field(self, field: Field) -> None:
        position, spots = self._position, places(field).values()
        if not spots:
            raise _misfit(field, "has no place for what is typed")
        if field.length and (needed := max(*spots, len(field.example))) > field.length:
            raise _misfit(field, f"needs {needed} characters, and its length is {field.length}")
        if field.example:
            example = filled(field, field.example)
            try:
                position.setup.plugin.moves.read(example)
            except Unreadable as error:
                fault = f"sends its example as {show(example)}, which does not fit the Move type"
                raise _misfit(field, f"{fault}: {error}") from None
            check_offer(position, self._seat, example, "board", "board()")
        typed = [move for move in self._wanted if _can_type(position, field, move)]
        self.kinds.update(map(type, typed))
        tries = [letter * size for letter in "1aA" for size in (1, max(spots), field.length)]
        if not (typed or field.example or _sent(position, field, tries)):
            raise _misfit(field, "does not fit the Move type, whatever is typed")


def _misfit(field: Field, fault: str) -> Flaw:
    return Flaw(
        "board",
        f"The Field's move {show(field.move)} {fault}.",
        'Put "$0", or "$1" to "$9", where the text goes, each as a whole string. Set numeric=True '
        "to send a number, and give an `example` that is legal.",
    )


def _can_type(position: TracedPosition, field: Field, move: Any) -> bool:
    return move in _sent(position, field, texts_for(field, plain(move)))


def _sent(position: TracedPosition, field: Field, texts: Iterable[str]) -> list[Any]:
    """The moves that these texts make, of those that fit the Move type."""
    moves = []
    for text in texts:
        with suppress(Unreadable):
            moves.append(position.setup.plugin.moves.read(filled(field, text)))
    return moves
