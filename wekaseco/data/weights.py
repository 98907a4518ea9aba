"""What row weights mean, and how much evidence rows hold whose weights are no counts, or which come in groups."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.data.groups import Design
from wekaseco.data.row_hashes import row_hashes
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
    counted = table.is_counted
    weights = table.weights[counted]
    if (weights == 1).all():
        return "counts"
    are_whole = not (weights % 1).any()
    if are_whole and len(weights) < _LEAST_ROWS:
        return "counts"
    if _depend_on_class_alone(table):
        return "sampling"
    if are_whole and (_spread_as_counts(weights) or is_cross_tabulation(table)):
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


def is_cross_tabulation(table: Table) -> bool:
    """Each combination of values has one row, and many have."""
    positions = [*table.header.in_role("input"), table.header.class_index]
    combinations = math.prod(len(np.unique(table.values[:, at])) for at in positions)
    hashes = row_hashes(table, (table.attributes[at].name for at in positions))
    return combinations <= len(table) / _LEAST_FILLED_SHARE and len(np.unique(hashes)) == len(table)


def weighed(table: Table, weighing: Weighing) -> Table:
    """The table to count on, with the worth of its rows. Relative weights then average 1."""
    table = _averaging_one(table) if weighing == "relative" else table
    if weighing == "counts":
        return table if table.worth is None else replace(table, worth=None)
    return _of_worth(table, _kish_worth(table))


def _of_worth(table: Table, worth: Floats) -> Table:
    return replace(table, worth=None if (worth == 1).all() else worth)


def _discounted(table: Table, effects: Floats) -> Table:
    return _of_worth(table, (1 if table.worth is None else table.worth) / effects)


def for_rules(table: Table, tested: Iterable[str]) -> Table:
    """With the worth that any groups leave its rows, for rules that test these columns."""
    design = Design.of(table)
    return table if design is None else _discounted(table, design.effects_for(tested))


def for_search(table: Table) -> tuple[Table, Floats | None]:
    """With the worth that any groups leave its rows for the input that varies most within them. And by input, how many
    times more a condition must then save, as its evidence is that much less."""
    if (design := Design.of(table)) is None:
        return table, None
    names = [
        attribute.name for attribute in table.attributes if attribute is not table.header.class_attribute
    ]
    clusterings = list(map(design.clustering, names))
    least = design.effects(min(clusterings, default=1.0))
    rows = _discounted(table, least)
    weights = as_evidence(rows).weights
    return rows, np.array([np.average(design.effects(own) / least, weights=weights) for own in clusterings])


def _kish_worth(table: Table) -> Floats:
    """Each class's weights are worth Kish's effective sample size, which under sampling is its number of rows."""
    classes = table.class_codes + 1
    largest = table.weights.max()
    shares = table.weights / largest  # whose squares cannot overflow
    squares = np.bincount(classes, shares**2) * largest
    return np.divide(np.bincount(classes, shares), squares, out=np.ones(len(squares)), where=squares > 0)[
        classes
    ]


def _averaging_one(table: Table) -> Table:
    """The same rows, whose weights now add up to their number. Equal weights become exactly 1."""
    counted = table.is_counted
    largest = table.weights[counted].max()
    shares = table.weights.clip(max=largest) / largest
    return replace(table, weights=shares / shares[counted].mean())


def as_evidence(table: Table) -> Table:
    """Each row weighs as many independent rows as it is worth."""
    return table if table.worth is None else replace(table, weights=table.weights * table.worth, worth=None)


def witness_weights(table: Table) -> Floats:
    """By class, the weight that one independent row has. So it turns the odds of the evidence into the table's."""
    if table.worth is None:
        return np.ones(len(table.header.classes))
    witnesses = as_evidence(table).class_weights()
    return np.divide(table.class_weights(), witnesses, out=np.ones(len(witnesses)), where=witnesses > 0)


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
    remedy = "if they are survey or boosting weights, "
    remedy += (
        "give --relative-weights (relative_weights=True in Python)"
        if has_option
        else "scale them to average 1"
    )
    if weighing == "sampling":
        remedy = (
            "they depend on the class alone, as after undersampling, which scorecard and compact allow for"
        )
    warn(f"{table.source}: a row's weight counts as that many rows, so these {harm}; {remedy}")


def warn_if_cells_are_split(table: Table) -> None:
    """For an evaluation that splits the table."""
    if (
        table.weights.mean() >= _HARMLESS_FACTOR
        and not (table.weights % 1).any()
        and is_cross_tabulation(table)
    ):
        warn(
            f"{table.source}: each row counts a combination of values, and a split holds out whole rows, as in Weka; "
            "so the figures are of combinations never seen, and may be far too low; give each case a row of its own"
        )
