"""What one column tells of the class alone: too much, in a leak."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from wekaseco.data import Column, Floats, Indexes, Table
from wekaseco.data.groups import agreement, groups_of
from wekaseco.screening.bins import binned
from wekaseco.support.errors import warn
from wekaseco.support.options import for_shell

_SAMPLED_ROWS = 4_000
_LEAST_CLASS_ROWS = 10
_LEAST_ROWS = 40
_MOST_BINS = 50
_ROWS_PER_BIN = 5
_LEAK = 0.92  # of the class's variation. One of a few good measurements explains up to 0.9 of a tidy table's
_NUMBER_LEAK = 0.98  # of the variance of a number's ranks. A diamond's weight explains 0.94 of its price's
_DATE_LEAK = 0.5  # since when a row came about should tell little
_GIVEN_AWAY = 0.7
_MOST_BLANK_TIMES = 0.1
_WEIGHT_NAME = re.compile(r"weight|wg?t|^w$|factor", re.IGNORECASE)


class Leak(NamedTuple):
    """`explained` is Goodman and Kruskal's tau, with the classes taken as about equally common; or for a number,
    the share of its ranks' variance. `target` is what messages call the class."""

    column: Column
    explained: float
    may_be_weight: bool
    target: str

    @property
    def may_be_time(self) -> bool:
        """A date that many rows lack is that of an event, such as the outcome."""
        return (
            self.column.attribute.kind == "date" and np.isnan(self.column.values).mean() <= _MOST_BLANK_TIMES
        )

    def __str__(self) -> str:
        name = self.column.attribute.name
        if self.may_be_time:
            remedy = f"test on later rows with --time {for_shell(name)}, which also keeps it out of the rules"
            return f"the date {name!r} tells much of the {self.target}, which may be a leak; {remedy}"
        remedy = f"unless it is known when a prediction is due, leave it out with --ignore {for_shell(name)}"
        if self.may_be_weight:
            remedy = f"if it holds the rows' weights, give --weight {for_shell(name)}, or else {remedy}"
        alone = "almost " * (self.explained < 1) + "alone"
        return f"{name!r} tells the {self.target} {alone}, which may be a leak; {remedy}"


def warn_of_leaks(table: Table, names: Collection[str] | None = None) -> None:
    for leak in leaks(table, names):
        warn(f"{table.source}: {leak}")


def leaks(table: Table, names: Collection[str] | None = None) -> Iterator[Leak]:
    """Among the inputs, or those with these `names`."""
    rows = _balanced_sample(table)
    if len(rows) < _LEAST_ROWS:
        return
    classes = table.target.strata[rows]
    has_numbers = table.header.has_numbers
    ranks = _ranks(table, rows) if has_numbers else []
    for position in table.header.in_role("input"):
        attribute = table.attributes[position]
        if attribute.kind == "string" or (names is not None and attribute.name not in names):
            continue
        values = table.values[rows, position]
        bins = binned(Column(attribute, values), min(_MOST_BINS, len(rows) // _ROWS_PER_BIN))
        correlation, _, mated = agreement(bins, classes)
        explained = correlation * mated / len(rows)
        least = _DATE_LEAK if attribute.kind == "date" else _LEAK
        of_ranks = max((_correlation_ratio(bins, own) for own in ranks), default=0.0)
        if explained >= least or of_ranks >= _NUMBER_LEAK or _gives_away(bins, classes, explained):
            is_by_class = attribute.kind == "numeric" and len(np.unique(values)) <= len(np.unique(classes))
            may_be_weight = is_by_class and not has_numbers and bool(_WEIGHT_NAME.search(attribute.name))
            yield Leak(
                table.column(position),
                max(explained, of_ranks),
                may_be_weight,
                "target" if has_numbers else "class",
            )


def _ranks(table: Table, rows: Indexes) -> list[Floats]:
    """Of the numbers and of their rates, as a copy of either gives the other away."""
    target = table.number_target
    values = target.values[rows]
    ranks = []
    for own in (values, values / target.sizes[rows]):
        _, levels, counts = np.unique(own, return_inverse=True, return_counts=True)
        ranks.append((counts.cumsum() - counts / 2)[levels])
    return ranks


def _correlation_ratio(bins: Indexes, values: Floats) -> float:
    """The share of the variance that the bins explain. A row that is alone in its bin shows nothing."""
    sizes = np.bincount(bins)[bins]
    freedom = np.sum(1 - 1 / sizes)
    if not (freedom and np.ptp(values)):
        return 0.0
    within = np.sum((values - np.bincount(bins, values)[bins] / sizes) ** 2) / freedom
    return float((1 - within / values.var(ddof=1)) * np.mean(sizes > 1))


def _gives_away(bins: Indexes, classes: Indexes, explained: float) -> bool:
    """Whether most rows of the rarer of two classes lack the one value that all others have, such as 0 recovered."""
    if explained < _DATE_LEAK:
        return False
    codes, sizes = np.unique(classes, return_counts=True)
    if len(codes) > 2 or sizes.min() < _LEAST_ROWS:
        return False
    is_rarer = classes == codes[sizes.argmin()]
    commonest = np.bincount(bins[~is_rarer]).argmax()
    return bool((bins[~is_rarer] == commonest).all() and (bins[is_rarer] != commonest).mean() >= _GIVEN_AWAY)


def _balanced_sample(table: Table) -> Indexes:
    """Evenly spaced rows of each class that has enough, and of none many more than of the second commonest. A group
    has one row at most, or any column that tells the group would tell the class."""
    classes = np.where(table.is_counted, table.target.strata, -1)
    if (groups := groups_of(table)) is not None:
        classes[np.unique(groups, return_index=True)[1][groups] < np.arange(len(groups))] = -1
    sizes = np.bincount(classes + 1)[1:]
    common = np.flatnonzero(sizes >= _LEAST_CLASS_ROWS)
    if len(common) < 2:
        return np.empty(0, dtype=np.intp)
    most = min(3 * np.sort(sizes)[-2], max(_SAMPLED_ROWS // len(common), _LEAST_CLASS_ROWS))
    spaced = (np.flatnonzero(classes == code)[:: -(-sizes[code] // most)] for code in common)
    return np.concatenate(list(spaced))
