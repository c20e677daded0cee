"""A figure for each entry, with all that is known of its error."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pencilpit.ladder.ratings.matrices import Floats


class Estimates(NamedTuple):
    """By entry. The errors' covariance is `diag(own) + shared @ shared.T`."""

    rated: NDArray[np.bool_]
    rating: Floats
    half_width: Floats
    """The 95% interval reaches this far to either side."""
    own: Floats
    shared: Floats

    def chance_stronger(self, entry: int, other: int) -> float | None:
        if not (self.rated[entry] and self.rated[other]):
            return None
        apart = self.shared[entry] - self.shared[other]
        variance = float(self.own[entry] + self.own[other] + apart @ apart)
        lead = float(self.rating[entry] - self.rating[other])
        return (1 + math.erf(lead / math.sqrt(max(2 * variance, 1e-300)))) / 2
