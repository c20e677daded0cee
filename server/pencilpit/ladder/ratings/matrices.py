"""Symmetric positive definite systems: solved outright if small, and by iteration if large."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Indexes: TypeAlias = NDArray[np.intp]

_CELLS_A_BAND = 16_384
"""So that what a band gathers stays in the processor's cache."""
_TOLERANCE = 1e-3
_MOST_ITERATIONS = 2000


def dense(first: Indexes, second: Indexes, values: Floats, diagonal: Floats) -> Floats:
    """The matrix with these cells on either side of its diagonal. Repeated ones add up."""
    size = len(diagonal)
    half = np.bincount(first * size + second, values, size * size).reshape(size, size)
    return np.asarray(half + half.T + np.diag(diagonal))


class SparseLayout:
    """Where a matrix's cells are. Rows of like length form a band, which is one array product."""

    def __init__(self, size: int, first: Indexes, second: Indexes) -> None:
        cells, self._cell = np.unique(
            np.minimum(first, second) * size + np.maximum(first, second), return_inverse=True
        )
        self._cells = count = len(cells)
        rows = np.concatenate(np.divmod(cells, size))
        by_row, lengths = np.argsort(rows), np.bincount(rows, minlength=size)
        starts, longest_first = np.cumsum(lengths) - lengths, np.argsort(-lengths, kind="stable")
        self._bands: list[tuple[Indexes, Indexes, NDArray[np.int32]]] = []
        done = 0
        while done < size and (length := lengths[longest_first[done]]):
            band = longest_first[done : done + max(1, _CELLS_A_BAND // length)]
            done += len(band)
            within = np.arange(length)
            at = by_row.take(starts[band, None] + within, mode="clip")
            cell = np.where(within < lengths[band, None], at % count, count)
            self._bands.append((band, rows[(at + count) % (2 * count)], cell.astype(np.int32)))

    def product(self, values: Floats, diagonal: Floats) -> Callable[[Floats], Floats]:
        """Multiplies by that matrix, one vector or several, in the precision of `diagonal`."""
        merged = np.bincount(self._cell, values, self._cells + 1).astype(diagonal.dtype)
        bands = [(rows, columns, merged[cell]) for rows, columns, cell in self._bands]

        def times(x: Floats) -> Floats:
            out = np.asarray((x.T * diagonal).T)
            for rows, columns, cells in bands:
                gathered = x.take(columns, axis=0)
                if x.ndim == 1:
                    out[rows] += np.einsum("ij,ij->i", cells, gathered)
                else:
                    out[rows] += (cells[:, None] @ gathered)[:, 0]
            return out

        return times


def conjugate_gradients(
    times: Callable[[Floats], Floats], diagonal: Floats, target: Floats
) -> Floats:
    """The x for which `times(x)` is the target. Several columns are solved side by side."""

    def dot(a: Floats, b: Floats) -> Floats:
        return np.asarray(np.einsum("i...,i...->...", a, b) + np.finfo(a.dtype).tiny)

    inverse = 1 / diagonal.reshape((-1,) + (1,) * (target.ndim - 1))
    x, residual = np.zeros_like(target), target.copy()
    direction = residual * inverse
    error = dot(residual, direction)
    enough = error * _TOLERANCE**2 + 2 * np.finfo(target.dtype).tiny
    for _ in range(_MOST_ITERATIONS):
        if (error <= enough).all():
            break
        image = times(direction)
        stride = error / dot(direction, image)
        residual -= np.multiply(image, stride, out=image)
        x += np.multiply(direction, stride, out=image)
        np.multiply(residual, inverse, out=image)
        before, error = error, dot(residual, image)
        direction *= error / before
        direction += image
    return x
