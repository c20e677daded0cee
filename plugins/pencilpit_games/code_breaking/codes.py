"""Codes, how a guess is answered, and which secrets a run of answers leaves possible."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import permutations, product
from math import perm
from operator import eq
from random import Random
from typing import TypeAlias

Clue: TypeAlias = tuple[str, int, int]
"""A guess, with how many of its symbols are in the right place and how many in a wrong one."""

CodeSet: TypeAlias = int
"""A set of codes: bit `i` stands for code number `i`.

One operation on such an integer treats every code at once, so that applying a clue to all 151,200
codes of six digits takes a fraction of a millisecond.
"""


def score(secret: str, guess: str) -> Clue:
    """Answer a guess. Each symbol of the secret is matched at most once."""
    unmatched = secret
    for symbol in guess:
        unmatched = unmatched.replace(symbol, "", 1)
    placed = sum(map(eq, secret, guess))
    return guess, placed, len(secret) - len(unmatched) - placed


class CodeIndex:
    """Some codes of one length, numbered so that sets of them are a `CodeSet`."""

    def __init__(self, symbols: str, length: int, count: int) -> None:
        self.symbols = symbols
        self.length = length
        self.count = count

    def code(self, number: int) -> str:
        return self._joined[number * self.length : (number + 1) * self.length]

    def members(self, codes: CodeSet) -> Iterator[str]:
        bits = f"{codes:b}"[::-1]
        number = -1
        while (number := bits.find("1", number + 1)) >= 0:
            yield self.code(number)

    def choice(self, codes: CodeSet, rng: Random) -> str:
        """One code of the set, each as likely as any other."""
        skip = rng.randrange(codes.bit_count())
        number = 0
        while codes > 1:
            half = codes.bit_length() // 2
            lower = codes & ((1 << half) - 1)
            if skip < (count := lower.bit_count()):
                codes = lower
            else:
                codes, skip, number = codes >> half, skip - count, number + half
        return self.code(number)

    @cached_property
    def placing(self) -> list[dict[str, CodeSet]]:
        """`[place][symbol]` holds the codes that have the symbol in that place."""

        def having(symbol: str, column: str) -> CodeSet:
            bits = {ord(other): "1" if other == symbol else "0" for other in self.symbols}
            return int(column.translate(bits)[::-1], 2)

        columns = (self._joined[place :: self.length] for place in range(self.length))
        return [{symbol: having(symbol, column) for symbol in self.symbols} for column in columns]

    @cached_property
    def _joined(self) -> str:
        """All codes end to end, in a tenth of the memory of a list."""
        raise NotImplementedError


class Codes(CodeIndex):
    """Every code of one length, numbered in order. Nothing is computed until it is needed."""

    def __init__(self, symbols: str, length: int, *, repeats: bool) -> None:
        count = len(symbols) ** length if repeats else perm(len(symbols), length)
        super().__init__(symbols, length, count)
        self.repeats = repeats

    def __contains__(self, code: str) -> bool:
        used = set(code)
        return (
            len(code) == self.length
            and used.issubset(self.symbols)
            and (self.repeats or len(used) == self.length)
        )

    def fitting(self, clues: Iterable[Clue]) -> CodeSet:
        """The secrets that would have given all of these answers."""
        secrets = (1 << self.count) - 1
        for guess, placed, misplaced in clues:
            by_placed, by_shared = self._tallies(secrets, guess)
            secrets = by_placed[placed] & by_shared[placed + misplaced]
        return secrets

    def split(self, secrets: CodeSet, guess: str) -> dict[Clue, CodeSet]:
        """The secrets, grouped by the answer that each would give to a guess."""
        by_placed, by_shared = self._tallies(secrets, guess)
        return {
            (guess, placed, shared - placed): group
            for placed in range(self.length + 1)
            for shared in range(placed, self.length + 1)
            if (group := by_placed[placed] & by_shared[shared])
        }

    def _tallies(self, secrets: CodeSet, guess: str) -> tuple[list[CodeSet], list[CodeSet]]:
        """The secrets by how many places, and by how many symbols, they share with a guess."""
        placed = (self.placing[place][symbol] for place, symbol in enumerate(guess))
        shared = (
            self._holding[symbol][guess.count(symbol, 0, place)]
            for place, symbol in enumerate(guess)
        )
        return _tally(secrets, placed), _tally(secrets, shared)

    @cached_property
    def _joined(self) -> str:
        if self.repeats:
            return "".join(map("".join, product(self.symbols, repeat=self.length)))
        return "".join(map("".join, permutations(self.symbols, self.length)))

    @cached_property
    def _holding(self) -> dict[str, list[CodeSet]]:
        """`[symbol][n]` holds the codes that have the symbol more than `n` times."""
        holding = {}
        for symbol in self.symbols:
            exactly = _tally(self.fitting(()), (place[symbol] for place in self.placing))
            holding[symbol] = [sum(exactly[n + 1 :]) for n in range(self.length)]
        return holding


def _tally(codes: CodeSet, tests: Iterable[CodeSet]) -> list[CodeSet]:
    """`[n]` holds those of the codes that are in exactly `n` of the tests."""
    groups = [codes]
    for test in tests:
        promoted = 0
        for n, group in enumerate(groups):
            passed = group & test
            groups[n], promoted = group ^ passed | promoted, passed
        groups.append(promoted)
    return groups
