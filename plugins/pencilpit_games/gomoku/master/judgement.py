"""Which moves are worth trying, and how good a quiet position is."""

from collections.abc import Iterator
from operator import mul

from pencilpit_games.gomoku.master.geometry import each
from pencilpit_games.gomoku.master.shapes import Node, Shapes

# For each of `_counts`: its worth to the seat that is to move, and its cost if the other has it.
# They are a logistic regression on the results of the master's matches against itself.
_OWN = (19, 12, 15, 48, 35, 150, 0)
_OTHER = (14, 13, 11, 16, 67, 59, 149)


def evaluate(node: Node) -> int:
    own: int = sum(map(mul, _OWN, _counts(node.own)))
    other: int = sum(map(mul, _OTHER, _counts(node.other)))
    return own - other


def _counts(shapes: Shapes) -> tuple[int, ...]:
    return (
        shapes.threat.bit_count(),
        shapes.four.bit_count(),
        shapes.two_builds.bit_count(),
        (shapes.threat & shapes.two_builds).bit_count(),
        (shapes.four & shapes.two_builds).bit_count(),
        shapes.two_threats.bit_count(),
        (shapes.four & shapes.two_threats).bit_count(),
    )


def candidates(node: Node, first: int = 0) -> Iterator[int]:
    """The likeliest moves first, after the set `first`. Neither seat may have a four."""
    own, other = node.own, node.other
    if other.open_four:
        answers = other.four | own.four
        return each(first & answers, other.open_four, other.four, own.four & own.two_builds)
    attacks, dangers = own.threat & own.two_builds, other.threat & other.two_builds
    threes = own.threat & ~own.four
    return each(
        first,
        own.two_threats,
        other.two_threats & other.four,
        other.two_threats,
        attacks & other.build,
        dangers & own.build,
        attacks,
        threes & other.threat,
        own.two_builds & (other.threat | other.two_builds),
        dangers,
        other.threat & own.build,
        threes & other.build,
        own.two_builds & other.build,
        other.two_builds & own.build,
        own.two_builds,
        threes,
        other.threat,
        own.build & other.build,
        other.two_builds,
        own.build,
        other.build,
    )
