"""One round of a Swiss. An entry is known here by its rank, from 0."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations, groupby
from random import Random
from typing import NamedTuple, TypeAlias

_Pair: TypeAlias = tuple[int, int]

_NEAR = 24
"""In a large field, opponents are first sought only this far from the ideal one."""
_POINTS_WEIGHT = 10**7
"""More than any sum of the distances in rank, which only part those on equal points."""
_ROUNDS_AHEAD = 6
_TRIES = 30


class SwissField(NamedTuple):
    points: list[float]
    """The most first."""
    byes: list[int]
    met: Counter[tuple[int, ...]]
    """How often each two have, either way round."""


def pair_off(field: SwissField, rounds_left: int) -> list[tuple[int, ...]]:
    """The closest pairs that have not met, or none if that leaves out more than a bye."""
    count = len(field.points)
    size = count + count % 2
    costs = _costs(field, _NEAR)
    if (pairs := _cheapest(size, costs)) is None:
        pairs = _cheapest(size, costs := _costs(field, size))
    if pairs and 1 < rounds_left <= _ROUNDS_AHEAD:
        pairs = _leaving_room(field, size, pairs, rounds_left - 1)
    return [pair for pair in pairs or () if count not in pair]


def seat_at_tables(field: SwissField, seats: int) -> list[tuple[int, ...]]:
    """Neighbours in rank sit together, but change places where that spares a second meeting."""
    ranks = range(len(field.points))
    resting = sorted(ranks, key=lambda rank: (field.byes[rank], -rank))[: len(ranks) % seats]
    order = [rank for rank in ranks if rank not in resting]
    count = len(order) // seats
    if not field.met:
        return [tuple(order[first::count]) for first in range(count)]  # The seeds are kept apart.
    tables = [order[at : at + seats] for at in range(0, len(order), seats)]
    while _spare_a_meeting(tables, field.met):
        pass
    return sorted(tuple(sorted(table)) for table in tables)


def _costs(field: SwissField, reach: int) -> dict[_Pair, int]:
    """Of each pair that may meet. Among equals, the top half plays the bottom half.

    In an odd field, the rank after the last stands for the bye.
    """
    points, count, costs = field.points, len(field.points), {}
    for _, equals in groupby(range(count), points.__getitem__):
        half = len(ranks := list(equals)) // 2
        for one in ranks:
            near = (
                *range(one + 1, one + 1 + reach),
                *range(one + half - reach, one + half + reach),
            )
            for other in near:
                if one < other < count and not field.met[one, other]:
                    gap = points[one] - points[other]
                    apart = other - one if gap else abs(other - one - half)
                    costs[one, other] = _gap_cost(gap) + apart
    fewest = min(field.byes)
    for rank in range(count) if count % 2 else ():
        if field.byes[rank] == fewest:
            costs[rank, count] = _gap_cost(2 * (points[rank] - points[-1])) + (count - rank) * count
    return costs


def _gap_cost(gap: float) -> int:
    return round(gap * 100) ** 2 * _POINTS_WEIGHT


def _cheapest(size: int, costs: Mapping[_Pair, int]) -> list[_Pair] | None:
    """The perfect matching of least cost, if there is any."""
    import rustworkx  # It loads numpy, which only a Swiss should wait for.

    graph, most = rustworkx.PyGraph[None, int](), max(costs.values(), default=0) + 1
    graph.add_nodes_from([None] * size)
    graph.add_edges_from([(*pair, most - cost) for pair, cost in costs.items()])
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(each), max(each)) for each in found) if 2 * len(found) == size else None


def _leaving_room(field: SwissField, size: int, best: list[_Pair], rounds: int) -> list[_Pair]:
    """In a small field, the closest pairs may leave none for one of the `rounds` after this."""
    met = Counter(one for one, _ in field.met)
    # While each may still meet half of the field there is always a matching, by Dirac's theorem.
    if max(met.values(), default=0) + 1 + rounds < size // 2:
        return best
    costs, rng = _costs(field, size), Random(0)
    if next(_ways_on(size, [each for each in costs if each not in best], rounds, rng), None):
        return best
    options = (pairs for way in _ways_on(size, list(costs), rounds + 1, rng) for pairs in way)
    return min(options, key=lambda pairs: sum(map(costs.__getitem__, pairs)), default=best)


def _ways_on(
    size: int, allowed: list[_Pair], rounds: int, rng: Random
) -> Iterator[list[list[_Pair]]]:
    """Some ways to fill so many rounds, found by trial."""
    for _ in range(_TRIES):
        costs, way = {pair: rng.randrange(size * size) for pair in allowed}, list[list[_Pair]]()
        while len(way) < rounds and (pairs := _cheapest(size, costs)):
            way.append(pairs)
            for pair in pairs:
                del costs[pair]
        if len(way) == rounds:
            yield way


def _spare_a_meeting(tables: list[list[int]], met: Counter[tuple[int, ...]]) -> bool:
    """Makes each swap that helps, with the nearest table that allows one. False if none does."""

    def meetings(rank: int, table: list[int], instead_of: int) -> int:
        return sum(met[rank, each] for each in table if each != instead_of)

    swapped = False
    for at, table in enumerate(tables):
        for other in sorted(range(len(tables)), key=lambda each: abs(each - at))[1 : _NEAR + 1]:
            if not any(met[pair] for pair in combinations(table, 2)):
                break
            others = tables[other]
            gain, _, one, two = min(
                (
                    meetings(one, others, two)
                    + meetings(two, table, one)
                    - meetings(one, table, one)
                    - meetings(two, others, two),
                    abs(one - two),
                    one,
                    two,
                )
                for one in table
                for two in others
            )
            if gain < 0:
                table[table.index(one)], others[others.index(two)], swapped = two, one, True
    return swapped
