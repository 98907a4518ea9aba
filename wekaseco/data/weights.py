"""Row weights that are no counts: those of a survey, or of boosting."""

from dataclasses import replace

from wekaseco.data import Floats, Table
from wekaseco.support.errors import warn

_HARMLESS_FACTOR = 2  # between the mean weight and 1


def _counted(table: Table) -> Floats:
    return table.weights[table.is_counted]


def averaging_one(table: Table) -> Table:
    """The same rows, whose weights now add up to their number. Equal weights become exactly 1."""
    largest = _counted(table).max()
    shares = replace(table, weights=table.weights.clip(max=largest) / largest)
    return replace(table, weights=shares.weights / _counted(shares).mean())


def at_effective_size(table: Table) -> Table:
    """Weights that add up to Kish's effective sample size, which uneven ones make smaller than the rows' number."""
    weights = _counted(table)
    return replace(table, weights=table.weights * (weights.sum() / (weights @ weights)))


def warn_if_no_counts(table: Table) -> None:
    """Counts are whole, and in all but tiny tables some row occurs once."""
    if (table.weights == 1).all():
        return
    weights = _counted(table)
    may_be_counts = weights.min() == 1 and not (weights % 1).any()
    if weights.mean() < 1 / _HARMLESS_FACTOR:
        harm = "small ones teach little"
    elif weights.mean() >= _HARMLESS_FACTOR and not may_be_counts:
        harm = "large ones make chance look sure"
    else:
        return
    warn(
        f"{table.source}: a row's weight counts as that many rows, so these {harm}; if they are survey or "
        "boosting weights, give --relative-weights (relative_weights=True in Python)"
    )
