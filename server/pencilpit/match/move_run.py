"""Many moves in a row, without making a `Match` for each.

Making one costs twice what the rules of Gomoku do. A server must, since it stores every step, but
a referee in memory needs a `Match` only when something other than a plain move happens.
"""

from collections.abc import Sequence
from itertools import starmap
from typing import Any

from pencilpit.game.chance import Chance
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import Game, Turn
from pencilpit.match.advance import advance
from pencilpit.match.guard import guarded
from pencilpit.match.log import Log, log_line
from pencilpit.match.model import Match
from pencilpit.match.position import Position


class MoveRun:
    """It lasts while one seat at a time is to move, and gives the match that `Attempt`s would.

    `seat`, `state`, `step`, `timers` and `view` are those of the turn that is due.
    """

    __slots__ = (
        *("_base", "_chance", "_clock", "_goes_by_legal", "_legal", "_moves", "_now", "_seats"),
        *("game", "is_open", "match_id", "seat", "state", "step", "timers", "view"),
    )

    @staticmethod
    def can_follow(match: Match) -> bool:
        return len(match.to_move) == 1 and not match.forfeits

    def __init__(self, match: Match) -> None:
        assert match.position is not None
        self.game, self.match_id = match.position.game, match.setup.id
        self.seat, self.step = match.to_move[0], match.step
        self.timers = list(match.timers)
        self.is_open = True
        """False once a move has ended the game, or has put several seats to move."""
        self._base, self._clock, self.state = match, match.setup.clock, match.position.state
        self._seats = [(seat,) for seat in range(len(match.players))]
        self._chance = Chance(match.setup.seed, 0)
        self._moves: list[tuple[int, int, bytes, str | None]] = []
        self._now: tuple[Any, int] = self.state, 0
        """The state and the number of moves as one value, so that another thread may read it."""
        self._goes_by_legal = type(self.game).why_not is Game.why_not
        self._legal: Sequence[Any] = ()
        """This turn's moves, if they have been listed and `why_not` would only list them again."""
        self._look()

    @guarded
    def play(self, move: Any, normal: bytes, ms: int, note: str | None) -> bool:
        """False, with nothing changed, if the move is illegal."""
        game, seat, state = self.game, self.seat, self.state
        if move not in self._legal and game.why_not(state, seat, move) is not None:
            return False
        step, self._legal = self.step + 1, ()
        self._chance = chance = self._chance.at(step)
        state = game.play(state, seat, move, chance)
        status = game.status(state)
        if type(status) is Turn and (seats := status.seats) in self._seats:
            self.seat = self._seats.index(seats)
            self.view = game.view(state, self.seat)
        else:
            self.is_open = False
        self.timers[seat] = self.timers[seat].charge(self._clock, ms)
        self._moves.append((seat, ms, normal, note))
        self.step, self.state, self._now = step, state, (state, len(self._moves))
        return True

    @guarded
    def encoded(self, most_legal: int | None) -> tuple[bytes, int | None, bytes | None]:
        """The view, and unless `most_legal` is None what `Position.legal` gives."""
        view = encode_sorted(self.view)
        if most_legal is None or (moves := self.game.legal(self.state, self.seat)) is None:
            return view, None, None
        if (count := len(moves)) > most_legal:
            return view, count, None
        if self._goes_by_legal:
            self._legal = moves
        return view, count, encode_sorted(moves if type(moves) is list else list(moves))

    def match(self) -> Match:
        base, (state, count) = self._base, self._now
        if not (moves := self._moves[:count]):
            return base
        now = (base.timers[base.to_move[0]].since or 0) + sum([move[1] for move in moves])
        log = Log(bytes(base.log) + b"".join(starmap(log_line, moves)))
        return advance(base, self._position(state), list(self.timers), now, base.step + count, log)

    @guarded
    def _look(self) -> None:
        self.view = self.game.view(self.state, self.seat)

    @guarded
    def _position(self, state: Any) -> Position:
        return Position(self.game, len(self._seats), state, self.match_id)
