"""A scorecard from given rules."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.points import firing, logistic
from wekaseco.points.firing import Firing
from wekaseco.points.regression import Regression
from wekaseco.points.rounding import whole_points
from wekaseco.rules import Body, Points, RuleSet
from wekaseco.search import rule_counts
from wekaseco.support.errors import DataError, OptionError

MOST_RULES = 2_000  # of one class; the time grows with the cube

_RIDGE = 1.0


def warm_up() -> None:
    for kernels in (firing.KERNELS, logistic.KERNELS, rule_counts.KERNELS):
        kernels.load()


def scorecard(
    bodies: Sequence[Body], points: Points, table: Table, class_factors: Floats | None = None
) -> RuleSet:
    """These rules with these points, counted on the table. The starts have the class weights in already."""
    counted = rule_counts.count_rules(bodies, table, "best").with_points(points)
    return counted if class_factors is None else replace(counted, class_weights=tuple(class_factors.tolist()))


def counted_rows(table: Table, class_factors: Floats | None = None) -> Table:
    """The rows that have a class and any weight."""
    counts = (table.class_codes >= 0) & (table.weights > 0)
    if class_factors is not None:
        counts &= class_factors[table.class_codes] > 0
    if not counts.any():
        raise DataError(f"{table.source}: there is nothing to learn from, since the class weights are all 0")
    return table if counts.all() else table.take(np.flatnonzero(counts))


def subject_of(table: Table, target: int | None) -> int | None:
    """The one class that gets points: the target, or the rarer of two. Of equals it is the later, as 1 is after 0."""
    weights = table.class_weights()
    if target is not None and not weights[target]:
        label = table.header.classes[target]
        raise DataError(f"{table.source}: no row has the class {label!r}, so points cannot speak for it")
    present = np.flatnonzero(weights)[::-1]
    return int(present[weights[present].argmin()]) if target is None and len(present) <= 2 else target


def fit_points(
    bodies: Sequence[Body],
    heads: Sequence[int],
    table: Table,
    target: int | None = None,
    class_factors: Floats | None = None,
) -> RuleSet:
    """Each rule gives its points to the subject, or if there is none, to its head."""
    rows = counted_rows(table, class_factors)
    subject = subject_of(rows, target)
    regression = Regression(rows, subject, _RIDGE)
    # A class without rows can get no points, so the rules for it have some for the commonest.
    classes = [head if head in regression.classes else regression.reference for head in heads]
    classes = classes if subject is None else [subject] * len(bodies)
    members = {code: [index for index, own in enumerate(classes) if own == code] for code in set(classes)}
    for code, indexes in sorted(members.items()):
        if len(indexes) > MOST_RULES:
            raise OptionError(
                f"points can be fitted to {MOST_RULES} rules of a class, not {len(indexes)}; "
                "learn fewer with --max-rules, or use the learner scorecard"
            )
        start = np.append(regression.coefficients[code], np.zeros(len(indexes)))
        regression.refit(code, Firing.of([(), *(bodies[index] for index in indexes)], rows), start)
    regression.converge()
    whole = whole_points(regression)
    amounts = np.zeros(len(bodies), dtype=np.intp)
    for code, indexes in members.items():
        amounts[indexes] = whole.by_class[code][1:]
    own_starts = {code: int(own[0]) for code, own in whole.by_class.items()}
    starts = weighted_starts(own_starts, regression, whole.doubling, class_factors)
    return scorecard(
        bodies, Points(whole.doubling, starts, tuple(classes), tuple(amounts.tolist())), table, class_factors
    )


def weighted_starts(
    starts: dict[int, int], regression: Regression, doubling: int, class_factors: Floats | None
) -> tuple[int | None, ...]:
    """For every declared class, with 0 for the reference. A class weight multiplies the class's odds, and leaves
    the evidence for each rule as it is."""
    factors = np.ones(len(regression.class_weights)) if class_factors is None else class_factors
    reference = regression.reference
    shifts = {
        code: round(doubling * (math.log2(factors[code]) - math.log2(factors[reference]))) for code in starts
    }
    return tuple(
        starts[code] - starts[reference] + shifts[code] if code in starts else None
        for code in range(len(factors))
    )
