"""The kinds of array that the package passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]


def distinct_of(values: Floats) -> Floats:
    """Sorted. Without counts, NumPy would first import its masked arrays, which a short command would feel."""
    return np.unique(values, return_counts=True)[0]
