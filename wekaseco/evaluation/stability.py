"""Which rules turn up again when the training rows change."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.folds import Split
from wekaseco.learners.base import Learner
from wekaseco.learners.wrappers.wrapper import check_has_classes
from wekaseco.model import Model
from wekaseco.rules import fires
from wekaseco.support.errors import OptionError

LIKENESS = 0.75


def recurrences(model: Model, learner: Learner, table: Table, splits: Sequence[Split]) -> Indexes:
    """For each rule but the default, in how many of the splits' models there is a like rule.

    Two rules are alike if they predict the same class and, of the table's rows of that class that either fires
    on, both fire on at least three quarters. Their conditions may differ.
    """
    check_has_classes(table, "stability")
    ours = _hits(model, table)
    counts = np.zeros(len(ours), dtype=np.intp)
    for split in splits:
        other = learner.fit(table.take(split.train))
        if not isinstance(other, Model):
            raise OptionError(
                "stability needs a learner that gives rules, such as seco, or weka J48 --as-rules"
            )
        theirs = _hits(other, table)
        both = (ours * table.weights) @ theirs.T
        either = np.add.outer(ours @ table.weights, theirs @ table.weights) - both
        counts += ((both >= LIKENESS * either) & (both > 0)).any(axis=1)
    return counts


def _hits(model: Model, table: Table) -> Floats:
    """Rules × rows: 1 where the rule fires on a row of its class, or if it takes points, on one of another."""
    codes = table.header.class_attribute.codes
    hits = []
    for rule in model.rules[:-1]:
        is_of_class = table.class_codes == codes.get(rule.label, -2)
        takes_points = rule.points is not None and rule.points < 0
        hits.append(fires(table, rule.conditions) & (is_of_class != takes_points))
    return np.array(hits, dtype=np.float32).reshape(len(hits), len(table))  # type: ignore[return-value]
