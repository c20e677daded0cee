"""Ghost's word list as Hangman needs it: as moves, and as the words that fit a pattern."""

from collections.abc import Sequence
from functools import cache, cached_property
from string import ascii_lowercase
from typing import overload

from pencilpit_games.code_breaking.codes import CodeIndex, CodeSet
from pencilpit_games.ghost.words import starting_with, words
from pencilpit_games.hangman.position import BLANK, Move, Word


def is_listed(word: str) -> bool:
    return starting_with(word) == word


class WordMoves(Sequence[Move]):
    """Any moves that are given, and then one for each word, made when it is read."""

    def __init__(self, first: Sequence[Move] = ()) -> None:
        self._first = first

    def __len__(self) -> int:
        return len(self._first) + len(words())

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(at := range(len(self))[index], range):
            return [self[each] for each in at]
        return self._first[at] if at < len(self._first) else Word(words()[at - len(self._first)])

    def __contains__(self, move: object) -> bool:
        return is_listed(move.word) if isinstance(move, Word) else move in self._first


class WordIndex(CodeIndex):
    """The words of one length."""

    def __init__(self, length: int) -> None:
        self._joined = "".join(word for word in words() if len(word) == length)
        super().__init__(ascii_lowercase, length, len(self._joined) // length)

    def fitting(self, pattern: str, misses: str) -> CodeSet:
        fitting = (1 << self.count) - 1
        for letter in misses:
            fitting &= ~self.holding[letter]
        shown = set(pattern) - {BLANK}
        for placing, letter in zip(self.placing, pattern, strict=True):
            fitting &= ~sum(placing[each] for each in shown) if letter == BLANK else placing[letter]
        return fitting

    @cached_property
    def holding(self) -> dict[str, CodeSet]:
        """The words that have each letter anywhere."""
        holding = dict.fromkeys(self.symbols, 0)
        for placing in self.placing:
            for letter, having in placing.items():
                holding[letter] |= having
        return holding


@cache
def words_of(length: int) -> WordIndex:
    return WordIndex(length)
