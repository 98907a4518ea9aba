"""Keeping a tie a tie on every processor."""

import numpy as np

from wekaseco.data import Floats

_DECIMALS = 6  # far above the errors of rounding, and far below any deviance that matters
TIE = 10.0**-_DECIMALS  # the margin by which a kernel's later candidate must win


def levelled(values: Floats | float) -> Floats:
    """Without the last digits, which NumPy's routines give differently on each processor. Rank by these, so that
    the first of equals wins."""
    return np.rint(np.multiply(values, 1 / TIE)) * TIE
