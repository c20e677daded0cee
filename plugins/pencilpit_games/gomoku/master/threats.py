"""Proves wins in which every move is a four or an open three, so that the other side only answers.

A win that it finds is certain, as every answer is tried. It may miss one: it follows only threats
that build in a second direction, and that are in line with one of the last two.
"""

from pencilpit_games.gomoku.master.geometry import each, only
from pencilpit_games.gomoku.master.shapes import Goban, Node

_ANYWHERE = -1


class Prover:
    def __init__(self, goban: Goban) -> None:
        self._goban = goban
        self._wins: dict[int, int] = {}
        self._failures: dict[int, int] = {}
        """By position, the most threes with which no win was found."""

    def win(self, node: Node, threes: int, last: int = _ANYWHERE, earlier: int = 0) -> int | None:
        """A move that wins by any number of fours, and at most so many open threes.

        `last` and `earlier` are the stars of the two threats before it.
        """
        own, other = node.own, node.other
        if own.five:
            return own.five.bit_length() - 1
        if other.five:
            block = only(other.five)
            if block is None or not (own.open_four or own.threat & other.five):
                return None
            moves = other.five
        elif own.open_four:
            return own.open_four.bit_length() - 1
        else:
            moves = own.four
            if threes > 0:
                moves |= own.threat & (other.four if other.open_four else _ANYWHERE)
            if not (moves := moves & own.two_builds & (last | earlier)):
                return None
        if (known := self._wins.get(node.stones)) is not None:
            return known
        if self._failures.get(node.stones, -1) >= threes:
            return None

        forks, fours = moves & own.two_threats, moves & own.four
        for move in each(forks & fours, forks, fours, moves):
            is_free = (own.four | other.five) >> move & 1
            after = self._goban.place(node, move)
            star = self._goban.geometry.stars[move] | (last if other.five else 0)
            if self._is_lost(after, threes - 1 + is_free, star, 0 if last == _ANYWHERE else last):
                self._wins[node.stones] = move
                return move
        self._failures[node.stones] = threes
        return None

    def _is_lost(self, node: Node, threes: int, last: int, earlier: int) -> bool:
        own, other = node.own, node.other
        if own.five:
            return False
        if other.five:
            if only(other.five) is None:
                return True
            answers = each(other.five)
        elif other.open_four and not own.open_four:
            answers = each(other.open_four, other.four, own.four)
        else:
            return False
        for answer in answers:
            if self.win(self._goban.place(node, answer), threes, last, earlier) is None:
                return False
        return True
