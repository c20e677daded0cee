"""Bradley-Terry ratings with 95% intervals, fitted to all of a ladder's results at once.

docs/ratings.md explains the method. There is a strength for each entry in each role that it has
played, in log odds until the last step.
"""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pencilpit.ladder.ratings.blocks import Block, Comparisons, TallyBlock
from pencilpit.ladder.ratings.estimates import Estimates
from pencilpit.ladder.ratings.matrices import (
    Floats,
    Indexes,
    SparseLayout,
    conjugate_gradients,
    dense,
)
from pencilpit.ladder.ratings.tally import ELO, Z_95

CENTRE = 1500.0
PRIOR_ELO = 500.0
"""The standard deviation of a rating before any match."""
MOST_DENSE = 500
"""Up to so many strengths, their covariance is exact."""

_PRIOR_PRECISION = (ELO / PRIOR_ELO) ** 2
_ROLE_PRIOR = 0.1
"""A role's advantage is held towards zero as it would be by this many more entries."""
_CLOSE_ENOUGH = 1 / ELO
"""After a step of Newton's method this small, the error left is a hundredth of it."""
_MOST_STEPS = 100
_TRUST = 2.0
"""The information, that of eight even matches, at which observed scatter is half believed."""
_FIELD_ROUNDS = 8
_PROBES = 32

_Number = TypeVar("_Number", bound=np.generic)


def fit(
    entries: int, blocks: Sequence[Block], anchor: int | None = None
) -> dict[str | None, Estimates]:
    """By role, and under None over all of an entry's roles.

    The anchor stands at 1500 once it has played. Until then, the mean does.
    """
    model = _Model(entries, blocks)
    strength = _strengths(model) if model.size else np.zeros(0)
    own, shared = (
        _covariance(model, strength, blocks) if model.size else (strength, np.zeros((0, 0)))
    )
    for within in model.roles.values():
        strength[within] -= strength[within].mean()
        shared[within] -= _field(own[within], shared[within])
        if within.stop - within.start == 1:
            own[within] = 1 / _PRIOR_PRECISION  # Alone in a role, it is compared with nobody.

    def over(parts: Iterable[slice]) -> Estimates:
        roles, rating, variance = np.zeros((3, entries))
        factor = np.zeros((entries, shared.shape[1]), shared.dtype)
        for within in parts:
            who = model.entry[within]
            roles[who] += 1
            rating[who] += strength[within]
            variance[who] += own[within]
            factor[who] += shared[within]
        scale = ELO / np.maximum(roles, 1)
        variance *= scale**2
        factor *= scale[:, None]
        error = np.sqrt(np.maximum(variance + np.einsum("ij,ij->i", factor, factor), 1e-8))
        half_width = Z_95 * np.where(roles, error, PRIOR_ELO)
        return Estimates(roles > 0, CENTRE + rating * scale, half_width, variance, factor)

    tables: dict[str | None, Estimates] = {None: over(model.roles.values())}
    tables |= {role: over([within]) for role, within in model.roles.items() if role}
    shift = 0 if anchor is None else CENTRE - tables[None].rating[anchor]
    return {role: each._replace(rating=each.rating + shift) for role, each in tables.items()}


class _Part:
    """A block's comparisons, with its strengths known by number."""

    def __init__(self, comparisons: Comparisons, strengths: Indexes) -> None:
        self.strengths = strengths
        _, self.design, self.weight, self.surplus, self.scatter, self.observations = comparisons
        size = np.abs(self.design)
        self.coupled = np.nonzero(np.triu(size.T @ size, 1))

    def lead(self, strength: Floats) -> Floats:
        return np.asarray(self.design @ strength[self.strengths])

    def share(self, strength: Floats) -> Floats:
        return np.asarray((1 + np.tanh(self.lead(strength) / 2)) / 2)

    def information(self, strength: Floats) -> Floats:
        share = self.share(strength)
        return np.asarray(self.weight * share * (1 - share))


class _Model:
    """The strengths that results bear on, numbered role by role."""

    def __init__(self, entries: int, blocks: Sequence[Block]) -> None:
        found = [block.comparisons() for block in blocks]
        roles = sorted({role for each in found for _, role in each.strengths})
        wanted = [
            np.stack([who + entries * roles.index(role) for who, role in each.strengths])
            for each in found
        ]
        seen = np.zeros(entries * len(roles), dtype=bool)
        for each in wanted:
            seen[each] = True
        number, played = np.cumsum(seen) - 1, np.flatnonzero(seen)
        ends = np.searchsorted(played, entries * np.arange(len(roles) + 1))
        self.size, self.entry = len(played), played % max(entries, 1)
        self.roles = {role: slice(ends[n], ends[n + 1]) for n, role in enumerate(roles)}
        self.parts = [_Part(each, number[who]) for each, who in zip(found, wanted, strict=True)]
        self._strengths = _joined(part.strengths for part in self.parts)
        self.layout = SparseLayout(self.size, *self.cells()) if self.size > MOST_DENSE else None

    def cells(self) -> tuple[Indexes, Indexes]:
        first, second = (_joined(p.strengths[p.coupled[n]] for p in self.parts) for n in (0, 1))
        return first, second

    def totals(self, by_part: Iterable[Floats]) -> Floats:
        return np.asarray(np.bincount(self._strengths, _joined(by_part), self.size), np.float64)

    def matrix(self, weights: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The cells and the diagonal of the comparisons with these weights, and of the prior."""
        both = list(zip(self.parts, weights, strict=True))
        cells = (p.design[:, p.coupled].prod(axis=1).T @ weight for p, weight in both)
        diagonal = self.totals(part.design.T**2 @ weight for part, weight in both)
        return _joined(cells), diagonal + _PRIOR_PRECISION

    def advantages(self, strength: Floats) -> Floats:
        """Where the prior centres each strength: on its role's advantage."""
        centres = np.zeros_like(strength)
        for within in self.roles.values() if len(self.roles) > 1 else ():
            centres[within] = strength[within].sum(axis=0) / (len(strength[within]) + _ROLE_PRIOR)
        return centres

    def solve(self, weights: Sequence[Floats], slope: Floats) -> Floats:
        cells, diagonal = self.matrix(weights)
        if self.layout is None:
            matrix = dense(*self.cells(), cells, diagonal)
            matrix -= _PRIOR_PRECISION * self.advantages(np.eye(self.size))
            return np.linalg.solve(matrix, slope)
        times = self.layout.product(cells, diagonal)
        return conjugate_gradients(
            lambda x: times(x) - _PRIOR_PRECISION * self.advantages(x), diagonal, slope
        )


def _strengths(model: _Model) -> Floats:
    """The most probable strengths, by Newton's method with steps halved until they help."""
    parts = model.parts
    won = model.totals(part.surplus + part.design.T @ part.weight / 2 for part in parts)

    def cost(strength: Floats) -> float:
        misfit = -won @ strength
        for part in parts:
            lead = part.lead(strength)
            misfit += (part.weight * (np.maximum(lead, 0) + np.log1p(np.exp(-np.abs(lead))))).sum()
        return float(
            misfit + _PRIOR_PRECISION / 2 * strength @ (strength - model.advantages(strength))
        )

    strength = np.zeros(model.size)
    lowest = cost(strength)
    for _ in range(_MOST_STEPS):
        due = model.totals(part.design.T @ (part.weight * part.share(strength)) for part in parts)
        slope = won - due - _PRIOR_PRECISION * (strength - model.advantages(strength))
        step = model.solve([part.information(strength) for part in parts], slope)
        while np.abs(step).max() > _CLOSE_ENOUGH and (tried := cost(strength + step)) > lowest:
            step /= 2
        strength += step
        if np.abs(step).max() <= _CLOSE_ENOUGH:
            break
        lowest = tried
    return strength


def _covariance(model: _Model, strength: Floats, blocks: Sequence[Block]) -> tuple[Floats, Floats]:
    """The sandwich estimate, in the two terms of `Estimates`."""
    information = [part.information(strength) for part in model.parts]
    noise = _noise(model, strength, information, blocks)
    cells, diagonal = model.matrix(information)
    noise_cells, noise_diagonal = model.matrix(noise)
    if model.layout is None:
        # The tiny excess keeps it positive definite in spite of rounding, whatever the stakes.
        root = np.linalg.cholesky(dense(*model.cells(), noise_cells, noise_diagonal * (1 + 1e-12)))
        return np.zeros(model.size), np.linalg.solve(dense(*model.cells(), cells, diagonal), root)
    # An error is what a strength's own results put in, which is known exactly, and what it takes
    # over from its opponents' errors. That is found by fitting made-up noise of the right size.
    rng, spreads = np.random.default_rng(0), [np.sqrt(each) for each in noise]

    def signed(sizes: Floats) -> Floats:
        return np.copysign(sizes, rng.integers(-1, 1, sizes.shape, dtype=np.int8))

    probes = np.empty((model.size, _PROBES), np.float32)
    for probe in probes.T:
        drawn = (p.design.T @ signed(each) for p, each in zip(model.parts, spreads, strict=True))
        probe[:] = model.totals(drawn) + signed(np.full(model.size, np.sqrt(_PRIOR_PRECISION)))
    single = diagonal.astype(np.float32)
    errors = conjugate_gradients(model.layout.product(cells, single), single, probes)
    errors -= probes / single[:, None]
    return noise_diagonal / diagonal**2, errors / np.float32(np.sqrt(_PROBES))


def _noise(
    model: _Model, strength: Floats, information: Sequence[Floats], blocks: Sequence[Block]
) -> list[Floats]:
    """Each comparison's variance, in which draws, stakes and seats count as they really vary."""
    parts = model.parts
    known = [part.design.T**2 @ each for part, each in zip(parts, information, strict=True)]
    scatter = [np.maximum(part.scatter(part.share(strength)), 0) for part in parts]
    if isinstance(tallies := blocks[-1], TallyBlock):
        weight, usual = tallies.stakes()
        trust = _TRUST * weight
    else:
        # The fit has bent towards these very results, so they scatter less about it than is true.
        observations = sum(part.observations for part in parts)
        bent = observations / max(observations - model.size, observations / 2)
        scatter, trust = [each * bent for each in scatter], _TRUST
        usual = (model.totals(scatter).sum() + trust) / (model.totals(known).sum() + trust)
    # A few results can show no scatter by luck. So a record's ratio of scatter to information
    # leans on that of its strengths, and theirs on the usual one.
    by_strength = (model.totals(scatter) + trust * usual) / (model.totals(known) + trust)
    noise = []
    for n, part in enumerate(parts):
        ratios = (scatter[n] + trust * by_strength[part.strengths]) / (known[n] + trust)
        say = part.design**2
        noise.append(information[n] * (say / say.sum(axis=1, keepdims=True) @ ratios))
    return noise


def _field(own: Floats, shared: Floats) -> Floats:
    """The error of a mean strength in which doubtful entries have little say."""
    alone = own + np.einsum("ij,ij->i", shared, shared)
    variance = np.ones(len(own))
    for _ in range(_FIELD_ROUNDS):
        say = 1 / (variance + median(variance.tolist()))  # numpy's own is slow to load.
        mean = (say / say.sum()).astype(shared.dtype) @ shared
        variance = np.maximum(alone - 2 * (shared @ mean) + mean @ mean, 1e-12)
    return np.asarray(mean)


def _joined(arrays: Iterable[NDArray[_Number]]) -> NDArray[_Number]:
    flat = [each.ravel() for each in arrays]
    return flat[0] if len(flat) == 1 else np.concatenate(flat or [np.zeros(0, np.intp)])
