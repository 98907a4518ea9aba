"""Putting a column's slopes side by side, so that no value is on two of them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from wekaseco.learners.scorecard.cell_rules import is_slope
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.linear.newton import evaluate, newton, ridges_for
from wekaseco.linear.ties import levelled
from wekaseco.linear.wald import Wald
from wekaseco.search.cell_tests import Test, Tests

_FAINT = 0.01  # a share of the ridge


def untangle(draft: Draft, output: int) -> None:
    """Overlapping slopes are cut at each other's bounds, which changes no total."""
    coefficients: dict[Tests, float] = {}
    rules = draft.rules[output]
    slopes = [rule[0] for rule in rules if is_slope(rule)]
    for rule, coefficient in draft.by_rule(output).items():
        if not is_slope(rule):
            coefficients[rule] = coefficient
            continue
        (whole,) = rule
        low, high = whole.cells
        knots = {knot for test in slopes if test.column == whole.column for knot in test.cells}
        for cells in pairwise(sorted(knot for knot in knots if low <= knot <= high)):
            part = whole._replace(cells=cells)
            share = _steepness(draft, whole) / _steepness(draft, part)
            coefficients[(part,)] = coefficients.get((part,), 0) + share * coefficient
    draft.put_by_rule(output, coefficients)


def unite_slopes(draft: Draft, output: int, price: float) -> None:
    """Neighbours become one, unless the difference in their steepness is worth a condition."""
    while pairs := _neighbours(draft.rules[output]):
        rules = draft.rules[output]
        wald = draft.wald(output)
        worth = []
        for lower, upper in pairs:
            contrast = np.zeros(len(rules))
            contrast[[lower, upper]] = _steepness(draft, rules[lower][0]), -_steepness(draft, rules[upper][0])
            worth.append(wald.contrast_worth(contrast))
        if min(worth) >= price:
            return
        lower, upper = pairs[levelled(np.array(worth)).argmin()]
        (first,), (second,) = rules[lower], rules[upper]
        united = first._replace(cells=(first.cells[0], second.cells[1]))
        coefficients = draft.by_rule(output)
        rise = sum(coefficients.pop((test,)) * draft.problem.height(test) for test in (first, second))
        coefficients[(united,)] = rise / draft.problem.height(united)
        draft.put_by_rule(output, coefficients)


def drop_props(draft: Draft, output: int, price: float) -> None:
    """Beside a strong cut, a slope may pay merely by spreading the ridge's penalty. So it must pay without that."""
    while (prop := next(_props(draft, output, price), None)) is not None:
        draft.drop(output, prop)


def _props(draft: Draft, output: int, price: float) -> Iterator[int]:
    """Wald's statistic clears most slopes quickly, but fails where the target is all but settled."""
    regression = draft.regression
    rules = draft.rules[output]
    cut = {test.column for rule in rules for test in rule if test.is_cut}
    suspects = [at for at, rule in enumerate(rules) if is_slope(rule) and rule[0].column in cut]
    if not suspects:
        return
    penalties: dict[int, float] = defaultdict(float)  # by column, if its coefficients had to double
    for rule, coefficient in draft.by_rule(output).items():
        for test in rule:
            penalties[test.column] += regression.ridge * (2 * coefficient) ** 2
    worth = levelled(draft.wald(output).worth)
    if not (suspects := [at for at in suspects if worth[at] < price + penalties[rules[at][0].column]]):
        return
    faint = regression.current(output)._replace(ridges=ridges_for(len(rules), _FAINT * regression.ridge))
    loss = regression.loss(output)
    offset = regression.offsets[output]
    tolerance = draft.problem.constants.fit_tolerance * price
    faint = newton(regression.firings[output], loss, faint, offset, tolerance, regression.gram(output)).fit
    worth = levelled(Wald(faint, regression.firings[output].gram(faint.curvatures)).worth)
    for at in sorted((at for at in suspects if worth[at] < price), key=worth.item):
        firing = draft.problem.firing(rules[:at] + rules[at + 1 :])
        start = evaluate(firing, loss, np.delete(faint.coefficients, at), faint.ridges[:-1], offset)
        if newton(firing, loss, start, offset, tolerance).fit.objective < faint.objective + price:
            yield at


def _neighbours(rules: list[Tests]) -> list[tuple[int, int]]:
    slopes = {at: rule[0] for at, rule in enumerate(rules) if is_slope(rule)}
    by_start = {(test.column, test.cells[0]): at for at, test in slopes.items()}
    ends = {at: (test.column, test.cells[1]) for at, test in slopes.items()}
    return [(at, by_start[end]) for at, end in ends.items() if end in by_start]


def _steepness(draft: Draft, test: Test) -> float:
    low, high = draft.problem.bounds(test)
    return float(draft.problem.height(test) / (high - low))
