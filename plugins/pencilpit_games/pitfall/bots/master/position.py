"""The rules of steps and pushes again, in the form that the search can afford."""

from typing import TypeAlias

from msgspec import Struct

from pencilpit_games.pitfall.bots.master.team import Roster, Team
from pencilpit_games.pitfall.squares import ACROSS, beside
from pencilpit_games.pitfall.state import MOVES_A_TURN

Stride: TypeAlias = tuple[int, int]
"""A step: the piece's place in its team, and the way's in `Course.ways`."""


class Setting(Struct):
    """What the positions of one search share."""

    rosters: list[Roster]
    push_back: bool


class Position(Struct, gc=False):
    """The board as the seat whose turn it is sees it, until `handed_over`."""

    own: Team
    other: Team
    off_balance: int
    """A set of squares."""
    moves_left: int
    turns_left: int
    """This one included."""
    setting: Setting

    def after(self, piece: int, way: int) -> "Position | None":
        """None if the step is not legal."""
        own, other, off_balance = self.own, self.other, self.off_balance
        course, square = own.course, own.squares[piece]
        if square == ACROSS or (to := course.next[square][way]) is None:
            return None
        if own.occupied >> to & 1:
            return None
        if other.occupied >> to & 1:
            return None if off_balance >> square & 1 else self._pushed(piece, square, to)
        own = self.setting.rosters[course.seat].moved(own, piece, to)
        if off_balance >> square & 1:
            off_balance ^= 1 << square | 1 << to
        moves_left = self.moves_left - 1 if own.occupied else 0
        return Position(own, other, off_balance, moves_left, self.turns_left, self.setting)

    def _pushed(self, piece: int, square: int, to: int) -> "Position | None":
        own, other, way = self.own, self.other, to - square
        landing = beside(to, way)
        if landing is None or own.occupied >> landing & 1:
            return None
        pushers, victims = [(piece, to)], [(other.squares.index(to), landing)]
        if other.occupied >> landing & 1:
            behind, last = beside(square, -way), beside(landing, way)
            if (
                self.moves_left < MOVES_A_TURN
                or behind is None
                or last is None
                or not (own.occupied & ~self.off_balance) >> behind & 1
                or (own.occupied | other.occupied) >> last & 1
            ):
                return None
            pushers.append((own.squares.index(behind), square))
            victims.insert(0, (other.squares.index(landing), last))
        off_balance = self.off_balance & ~(1 << to)
        for victim, end in victims:
            other = self.setting.rosters[other.course.seat].moved(other, victim, end)
            off_balance |= (not self.setting.push_back) << end
        for pusher, end in pushers:
            own = self.setting.rosters[own.course.seat].moved(own, pusher, end)
        moves_left = self.moves_left - len(pushers)
        return Position(own, other, off_balance, moves_left, self.turns_left, self.setting)

    @property
    def ends_the_game(self) -> bool:
        """With this turn."""
        return not self.own.occupied or self.turns_left == 1

    def handed_over(self) -> "Position":
        off_balance = self.off_balance & self.other.occupied
        turns_left = self.turns_left - 1
        return Position(self.other, self.own, off_balance, MOVES_A_TURN, turns_left, self.setting)
