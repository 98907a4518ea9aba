"""Putting a column's steps into the form that bands can say exactly."""

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.scorecard.cell_rules import is_step
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.ties import levelled
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, Test, Tests


def only_column(rule: Tests) -> int | None:
    columns = {test.column for test in rule}
    return columns.pop() if len(columns) == 1 else None


def sums_at(problem: Problem, cells: Indexes, rules: list[Tests], amounts: Floats | Indexes) -> Floats:
    """What rules on one column add up to, at these of its cells."""
    missing = problem.missing_cell(rules[0][0].column)
    firing = [np.all([test.passes(cells, missing) for test in rule], axis=0) for rule in rules]
    return amounts.astype(np.float64) @ np.array(firing, dtype=np.float64)


def band_starts(problem: Problem, rules: list[Tests]) -> Indexes:
    """The first cell of each band that rules on one column make, and then the missing cell."""
    known = problem.columns.known_cells(rules[0][0].column)
    return np.unique(
        [known.start, *(test.cells[0] for rule in rules for test in rule if test.is_cut), known.stop]
    )


def straighten(draft: Draft, output: int) -> None:
    """Each step gets one cut, and faces away from the band that missing values are most like. Those then have that
    band's points, unless they need a rule of their own."""
    problem = draft.problem
    coefficients = dict(zip(draft.rules[output], draft.regression.coefficients[output].tolist(), strict=True))
    for column in sorted({rule[0].column for rule in coefficients if is_step(rule)}):
        own = [rule for rule in coefficients if only_column(rule) == column]
        starts = band_starts(problem, own)
        *levels, missing_level = sums_at(
            problem, starts, own, np.array([coefficients.pop(rule) for rule in own])
        )
        anchor = int(levelled(np.abs(np.array(levels) - missing_level)).argmin())
        coefficients[()] += levels[anchor]
        for band in range(1, len(levels)):
            rise = levels[band] - levels[band - 1]
            step = Test(column, BELOW if band <= anchor else AT_LEAST, (starts.item(band),))
            coefficients[(step,)] = -rise if band <= anchor else rise
        if problem.has_missing[column] and not np.isclose(missing_level, levels[anchor]):
            coefficients[(Test(column, EQUAL, (starts.item(-1),)),)] = missing_level - levels[anchor]
    draft.put(output, list(coefficients), np.array(list(coefficients.values())))
