"""Rules that might improve an output's part of the scorecard."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.bins import histograms
from wekaseco.learners.scorecard.cell_rules import is_slope, is_step, refined
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.slope_candidates import slope_proposals
from wekaseco.learners.scorecard.splitter import Scanned, View
from wekaseco.linear.newton import Fit
from wekaseco.linear.ties import levelled
from wekaseco.search.cell_tests import BELOW, Test, Tests, without


def proposals(
    problem: Problem,
    output: int,
    rules: Sequence[Tests],
    hopefuls: Sequence[Tests],
    fit: Fit,
    price: float,
    ridge: float,
) -> list[Tests]:
    """The model's rules come first. Then come those with a condition less, more or changed, extensions of the
    hopeful rules, and new steps between old ones."""
    plain = {rule: fit.coefficients[at] for at, rule in enumerate(rules) if not is_slope(rule)}
    shortened = [(without(rule, test), rule) for rule in plain for test in rule]
    others = [*(parent for parent, _ in shortened), *(rule for rule in hopefuls if not is_slope(rule))]
    parents = list(dict.fromkeys([*plain, *others]))
    places = {parent: place for place, parent in enumerate(parents)}
    longest = min(problem.constants.longest_rule, problem.room.conditions)
    extended = [parent for parent in parents if len(parent) < longest]
    views = [(places[parent], -1, 0.0, parent in plain, problem.traits(parent).sign) for parent in extended]
    views += [
        (places[parent], places[rule], plain[rule], parent in plain, problem.traits(parent).sign)
        for parent, rule in shortened
    ]
    sums = histograms(problem.bins, problem.firing(parents), fit)
    scanned = Scanned(problem, output, sums, np.array(views, dtype=View.dtype), price, ridge)

    pool = [*rules, *parents, *_steps_between(problem, rules, sums[0], ridge)]
    pool += slope_proposals(
        problem, rules, fit.coefficients, sums[0], levelled(scanned.gains[0]), price, ridge
    )
    for view, column in _best_extensions(problem, extended, scanned, price):
        pool += _with_either_side(problem, extended[view], scanned.test(view, column))
    gains = levelled(scanned.gains[len(extended) :])
    best_columns = np.argsort(-gains, axis=1, kind="stable")[:, : problem.constants.replacements].tolist()
    for place, ((parent, _), columns) in enumerate(zip(shortened, best_columns, strict=True)):
        found = (column for column in columns if gains[place, column] > -np.inf)
        pool += [refined(parent, scanned.test(len(extended) + place, column)) for column in found]
    distinct = list(dict.fromkeys(pool))
    return [*rules, *(rule for rule in distinct[len(rules) :] if problem.allows(rule))]


def _best_extensions(
    problem: Problem, parents: Sequence[Tests], scanned: Scanned, price: float
) -> Iterator[tuple[int, int]]:
    """Views and columns, by gain for each condition of the new rule."""
    sizes = np.array([problem.traits(parent).size + 1 for parent in parents]) + problem.surcharges(parents)
    costs = sizes[:, np.newaxis] + problem.column_surcharges
    merits = levelled((scanned.gains[: len(parents)] + price) / costs).ravel()
    best = np.sort(np.argsort(-merits, kind="stable")[: problem.constants.extensions])
    return (divmod(place, problem.bins.width) for place in best[merits[best] > 0].tolist())


def _with_either_side(problem: Problem, parent: Tests, test: Test) -> list[Tests]:
    """The two sides of a cut gain alike only as long as their parent stays in the model."""
    sides = [test, test.opposite(problem.tests_missing[test.column])] if parent and test.is_cut else [test]
    return [refined(parent, side) for side in sides]


def _steps_between(
    problem: Problem, rules: Sequence[Tests], histogram: Floats, ridge: float
) -> Iterator[Tests]:
    """The best cut of each band. Against all rows it would seem weak, but the steps around it will adjust."""
    bins = problem.bins
    cuts: dict[int, list[int]] = {}
    for rule in filter(is_step, rules):
        cuts.setdefault(rule[0].column, []).extend(test.cells[0] for test in rule)
    for column, cells in cuts.items():
        first = bins.starts[column]
        first_cells = bins.first_cells[first : bins.starts[column + 1] - 2]
        edges = [0, *np.searchsorted(first_cells, sorted(cells)).tolist(), len(first_cells)]
        for start, end in pairwise(edges):
            if end - start < 2:
                continue
            residuals, curvatures = (
                histogram[2 * (first + start) : 2 * (first + end)].reshape(-1, 2).cumsum(axis=0).T
            )
            shares = curvatures[:-1] / (curvatures[-1] + ridge)
            gains = (residuals[:-1] - shares * residuals[-1]) ** 2 / (curvatures[:-1] * (1 - shares) + ridge)
            yield (Test(column, BELOW, (first_cells.item(start + 1 + levelled(gains).argmax()),)),)
