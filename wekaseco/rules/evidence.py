"""How much each rule's rows say about its class, and how surely."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.rules import RuleSet
from wekaseco.rules.figures import counts_by_class

_Z_95 = 1.959963984540054


class Evidence(NamedTuple):
    """By rule: the weight of its `rows`, their share of all rows, and the `rate` of its class in `classes` among
    those that have a class. `base_rate` is that class's share of the whole table, and `sample` the number of rows
    that the rate is worth. `total` and `total_sample` are the same for the whole table, with and without the rows
    that have no class. What is undefined is NaN."""

    classes: Indexes
    rows: Floats
    coverage: Floats
    rate: Floats
    base_rate: Floats
    sample: Floats
    total: float
    total_sample: float

    @property
    def lift(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.rate / self.base_rate

    @property
    def interval(self) -> tuple[Floats, Floats]:
        return wilson_interval(self.rate, self.sample)


def evidence(rule_set: RuleSet, table: Table | None = None) -> Evidence:
    """On a table, or else on the training rows. Rates are of the subject, or else of each rule's own class."""
    subject = rule_set.subject
    classes = rule_set.outcomes if subject is None else np.full(len(rule_set.rules), subject)
    counts = counts_by_class(rule_set, table)
    rows = counts.sum(axis=1)
    labelled = counts[:, :-1].sum(axis=1)
    class_counts = np.array(rule_set.class_counts) if table is None else table.class_weights()
    all_rows = class_counts.sum() if table is None else table.weights.sum()
    sample = labelled
    total = all_rows
    total_sample = class_counts.sum()
    with np.errstate(invalid="ignore"):
        if table is not None and rule_set.relative_weights:
            # Kish's effective sample size, since such weights are no counts.
            squared = replace(table, weights=table.weights**2)
            sample = np.nan_to_num(labelled**2 / counts_by_class(rule_set, squared)[:, :-1].sum(axis=1))
            total = np.nan_to_num(total**2 / squared.weights.sum())
            total_sample = np.nan_to_num(total_sample**2 / squared.class_weights().sum())
        rate = counts[np.arange(len(counts)), classes] / labelled
        base_rate = class_counts[classes] / class_counts.sum()
        return Evidence(
            classes, rows, rows / all_rows, rate, base_rate, sample, float(total), float(total_sample)
        )


def wilson_interval(rate: Floats, sample: Floats, z: Floats | float = _Z_95) -> tuple[Floats, Floats]:
    """Wilson's score interval, which unlike the usual one holds for few rows and for rates near 0 and 1."""
    with np.errstate(invalid="ignore", divide="ignore"):
        centre = (sample * rate + z**2 / 2) / (sample + z**2)
        half = z * np.sqrt(sample * rate * (1 - rate) + z**2 / 4) / (sample + z**2)
    return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)
