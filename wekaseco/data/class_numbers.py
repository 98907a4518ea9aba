"""Whole numbers in the class's column, which may be labels, or a count or a grade."""

import numpy as np

from wekaseco.data import Column, Floats
from wekaseco.support.errors import warn

MOST_IN_A_FILE = 30
MOST_IN_A_FRAME = 100  # where classes are more often numbered


def are_class_numbers(numbers: Floats, most: float = MOST_IN_A_FILE) -> bool:
    """Whether these are a few whole numbers, which stand for classes."""
    distinct = np.unique(numbers[~np.isnan(numbers)])
    return len(distinct) <= most and bool((distinct == np.floor(distinct)).all())


def warn_of_class_numbers(column: Column, source: str, option: str) -> None:
    """Two values are no count or grade."""
    distinct = np.unique(column.values[~np.isnan(column.values)])
    if len(distinct) > 2:
        warn(
            f"{source}: read the class {column.attribute.name!r} as {len(distinct)} labels, from {distinct[0]:.0f} to "
            f"{distinct[-1]:.0f}; to predict it as a count or a grade with scorecard, give {option}, or else name it "
            "as nominal"
        )
