"""Putting a column's steps into the form that bands can say exactly, and a reader believe."""

import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.scorecard.cell_rules import is_slope, is_step, only_column
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.ties import levelled
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, Test, Tests


def passing_cells(problem: Problem, cells: Indexes, rules: list[Tests]) -> Floats:
    """Rules on one column × these of its cells."""
    missing = problem.missing_cell(rules[0][0].column)
    return np.array([np.all([test.passes(cells, missing) for test in rule], axis=0) for rule in rules], float)


def band_starts(problem: Problem, rules: list[Tests]) -> Indexes:
    """The first cell of each band that rules on one column make, and then the missing cell."""
    known = problem.columns.known_cells(rules[0][0].column)
    cuts = {test.cells[0] for rule in rules for test in rule if test.is_cut}
    return np.array(sorted({known.start, *cuts, known.stop}))


def straighten(draft: Draft, output: int) -> None:
    """Each step gets one cut, and faces away from the band that missing values are most like. Those then have that
    band's points, unless they need a rule of their own."""
    problem = draft.problem
    coefficients = draft.by_rule(output)
    for column in sorted({rule[0].column for rule in coefficients if is_step(rule)}):
        own = [rule for rule in coefficients if only_column(rule) == column and not is_slope(rule)]
        if len(own) == 1 == len(own[0]) and not own[0][0].or_missing:
            continue  # a lone cut, which is as it should be
        starts = band_starts(problem, own)
        *levels, missing_level = [coefficients.pop(rule) for rule in own] @ passing_cells(
            problem, starts, own
        )
        anchor = int(levelled(np.abs(np.array(levels) - missing_level)).argmin())
        coefficients[()] += levels[anchor]
        for band in range(1, len(levels)):
            rise = levels[band] - levels[band - 1]
            step = Test(column, BELOW if band <= anchor else AT_LEAST, (starts.item(band),))
            coefficients[(step,)] = -rise if band <= anchor else rise
        if problem.has_missing[column] and not math.isclose(missing_level, levels[anchor], abs_tol=1e-8):
            coefficients[(Test(column, EQUAL, (starts.item(-1),)),)] = missing_level - levels[anchor]
    draft.put_by_rule(output, coefficients)


def drop_zigzags(draft: Draft, output: int, price: float) -> None:
    """Where a column's points rise and fall, each rise and each fall must be sure; the more so if they turn twice."""
    constants = draft.problem.constants
    while runs := list(_runs(draft, output)):
        wald = draft.wald(output)
        demands = [constants.turn_evidence * min(turns, 2) + price for _, turns in runs]
        margins = levelled(np.array([wald.contrast_worth(rises) for rises, _ in runs]) / demands)
        if margins.min() >= 1:
            return
        rises, _ = runs[margins.argmin()]
        draft.drop(output, int(np.where(rises != 0, draft.worth_by_condition(output), np.inf).argmin()))


def _runs(draft: Draft, output: int) -> Iterator[tuple[Floats, int]]:
    """Of the columns that turn: each run of steps and slopes in one direction, as the factors that sum its
    coefficients to its rise; and the column's turns."""
    rules = draft.rules[output]
    facing = np.array([_facing(draft.problem, rule) for rule in rules])
    is_rise = facing * draft.regression.coefficients[output] > 0
    steps = sorted(np.flatnonzero(facing).tolist(), key=lambda at: _position(draft.problem, rules[at]))
    for _, own in groupby(steps, lambda at: rules[at][0].column):
        runs = [list(run) for _, run in groupby(own, is_rise.item)]
        if len(runs) > 1:
            yield from ((facing * np.bincount(run, minlength=len(rules)), len(runs) - 1) for run in runs)


def _facing(problem: Problem, rule: Tests) -> float:
    """How far the rule's coefficient of 1 raises the total, as its column rises."""
    if is_slope(rule):
        return problem.height(rule[0])
    return (1.0 if rule[0].kind == AT_LEAST else -1.0) if is_step(rule) else 0.0


def _position(problem: Problem, rule: Tests) -> tuple[int, float]:
    test = rule[0]
    return test.column, sum(problem.bounds(test)) / 2 if is_slope(rule) else problem.columns.value(
        test.cells[0]
    )
