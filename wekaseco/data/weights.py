"""What row weights mean: counts of rows, rates of sampling, or relative importance."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.data.row_hashes import row_hashes
from wekaseco.data.witnesses import with_worth
from wekaseco.support.errors import warn

# Under sampling, each class was thinned at a rate of its own. Relative weights are a survey's or boosting's.
Weighing = Literal["counts", "sampling", "relative"]

_HARMLESS_FACTOR = 2  # between the mean weight and 1
_LEAST_ROWS = 30  # whole weights on fewer show nothing
_LEAST_SINGLE_SHARE = 0.01  # of rows that occur once, in a table of counts
_LEAST_HEAVY_ROWS = 10
_FEW_TIMES = 5
_LEAST_FILLED_SHARE = 0.1  # of all combinations of values, in a cross-tabulation
_SAME = 1e-6  # the share by which weights may differ that were rounded


def weighing_of(table: Table) -> Weighing:
    """What the weights plainly are. Where they could be counts, they are."""
    if (table.weights == 1).all():  # as most are, which every fit asks
        return "counts"
    weights = table.weights[table.is_counted]
    if (weights == 1).all():
        return "counts"
    are_whole = not (weights % 1).any()
    if are_whole and len(weights) < _LEAST_ROWS:
        return "counts"
    if table.header.has_numbers:  # a row with a weight of 50 is then most often an average, and one witness
        return "counts" if are_whole and _is_cross_tabulation(table) else "relative"
    if _depend_on_class_alone(table):
        return "sampling"
    if are_whole and (_spread_as_counts(weights) or _is_cross_tabulation(table)):
        return "counts"
    return "relative"


def _spread_as_counts(weights: Floats) -> bool:
    """Some rows occur once, and if many occur oftener, then some of those only a few times. A survey's strata leap."""
    heavier = weights[weights > 1]
    leaps = len(heavier) >= _LEAST_HEAVY_ROWS and heavier.min() > _FEW_TIMES
    return bool((weights == 1).mean() >= _LEAST_SINGLE_SHARE and not leaps)


def _depend_on_class_alone(table: Table) -> bool:
    counted = table.is_counted
    weights = table.weights[counted]
    _, firsts, classes = np.unique(table.class_codes[counted], return_index=True, return_inverse=True)
    by_class = weights[firsts]
    differ = by_class.max() > by_class.min() * (1 + _SAME)
    return bool(differ and np.allclose(weights, by_class[classes], rtol=_SAME, atol=0))


def _is_cross_tabulation(table: Table) -> bool:
    """Each combination of values has one row, and many have."""
    positions = [*table.header.in_role("input"), table.header.class_index]
    combinations = math.prod(len(np.unique(table.values[:, at])) for at in positions)
    hashes = row_hashes(table, (table.attributes[at].name for at in positions))
    return combinations <= len(table) / _LEAST_FILLED_SHARE and len(np.unique(hashes)) == len(table)


def weighed(table: Table, weighing: Weighing) -> Table:
    """The table to count on, with the worth of its rows. Relative weights then average 1."""
    table = _averaging_one(table) if weighing == "relative" else table
    if weighing == "counts" or table.header.has_numbers:  # whose dispersion allows for uneven weights
        return table if table.worth is None else replace(table, worth=None)
    return with_worth(table, _kish_worth(table))


def _kish_worth(table: Table) -> Floats:
    """Each class's weights are worth Kish's effective sample size, which under sampling is its number of rows."""
    classes = table.class_codes + 1
    largest = table.weights.max()
    shares = table.weights / largest  # whose squares cannot overflow
    squares = np.bincount(classes, shares**2) * largest
    by_class = np.divide(np.bincount(classes, shares), squares, out=np.ones(len(squares)), where=squares > 0)
    return by_class[classes]


def _averaging_one(table: Table) -> Table:
    """The same rows, whose weights now add up to their number. Equal weights become exactly 1."""
    counted = table.is_counted
    largest = table.weights[counted].max()
    shares = table.weights.clip(max=largest) / largest
    return replace(table, weights=shares / shares[counted].mean())


def warn_if_no_counts(table: Table, has_option: bool = True) -> None:
    """For a learner that searches as if they were."""
    if (weighing := weighing_of(table)) == "counts":
        return
    mean = table.weights[table.is_counted].mean()
    if mean < 1 / _HARMLESS_FACTOR:
        harm = "small ones teach little"
    elif mean >= _HARMLESS_FACTOR:
        harm = "large ones make chance look sure"
    else:
        return
    option = "give --relative-weights (relative_weights=True in Python)"
    remedy = f"if they are survey or boosting weights, {option if has_option else 'scale them to average 1'}"
    if weighing == "sampling":
        remedy = "they depend on the class alone, as in undersampling, which scorecard and compact allow for"
    warn(f"{table.source}: a row's weight counts as that many rows, so these {harm}; {remedy}")


def warn_if_cells_are_split(table: Table) -> None:
    """For an evaluation that splits the table."""
    are_large_counts = table.weights.mean() >= _HARMLESS_FACTOR and not (table.weights % 1).any()
    if are_large_counts and _is_cross_tabulation(table):
        warn(
            f"{table.source}: each row counts a combination of values, and a split holds out whole rows, as in Weka; "
            "so the figures are of combinations never seen, and may be far too low; give each case a row of its own"
        )
