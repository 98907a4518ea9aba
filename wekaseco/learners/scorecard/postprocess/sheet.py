"""From the rules that the search found to a score sheet within the limits."""

from collections.abc import Mapping

from wekaseco.data import Floats, Table
from wekaseco.learners.controls import SUPPORT_ROUNDING
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.postprocess.lines import Line, Wording
from wekaseco.learners.scorecard.postprocess.simplification import drop_redundant, simplify
from wekaseco.learners.scorecard.postprocess.steps import straighten
from wekaseco.learners.scorecard.postprocess.thresholds import Thresholds
from wekaseco.points.fitting import scorecard, weighted_starts
from wekaseco.points.rounding import WholePoints, whole_points
from wekaseco.rules import Points, RuleSet, body_size

# Each line, with its class.
_Sheet = list[tuple[int, Line]]


def finished(draft: Draft, price: float, table: Table, class_factors: Floats | None) -> RuleSet:
    """`table` has all rows, for the counts."""
    constants = draft.problem.constants
    thresholds = Thresholds(draft, constants.threshold_temperature * price)
    for code in draft.rules:
        simplify(draft, code, price)
        straighten(draft, code)
        thresholds.settle(code)
        straighten(draft, code)  # since cuts may have met or passed each other
        thresholds.unite_steps(code, constants.least_worth * price)
        straighten(draft, code)
        drop_redundant(draft, code, price)
        draft.drop_weak(code, constants.least_worth * price)
    while True:
        draft.regression.converge()
        signs = {code: draft.problem.signs(rules) for code, rules in draft.rules.items()}
        whole = whole_points(draft.regression, signs)
        starts, sheet = _worded(draft, whole, thresholds.by_cell)
        points = Points(
            whole.doubling,
            weighted_starts(starts, draft.regression, whole.doubling, class_factors),
            tuple(code for code, _ in sheet),
            tuple(line.amount for _, line in sheet),
        )
        rule_set = scorecard([line.body for _, line in sheet], points, table, class_factors)
        if unsupported := _unsupported(sheet, rule_set, draft.problem.limits.support):
            for code, line in unsupported.items():
                worth = draft.worth_by_condition(code)
                draft.drop(code, min(line.sources, key=worth.__getitem__))
        elif _is_too_large(draft, sheet):
            draft.drop_weakest()
        else:
            return rule_set


def _worded(
    draft: Draft, whole: WholePoints, thresholds: Mapping[int, float]
) -> tuple[dict[int, int], _Sheet]:
    """The starts and the lines, in a frugal wording only if the limits need it."""
    starts = {code: int(points[0]) for code, points in whole.by_class.items()}
    for is_frugal in (False, True):
        wording = Wording(draft.problem, thresholds, is_frugal)
        sheet = []
        for code, rules in draft.rules.items():
            rows = draft.regression.firings[code].sums(draft.problem.table.weights)
            starts[code], lines = wording.lines(rules, whole.by_class[code], rows / rows[0])
            sheet += [(code, line) for line in lines]
        if not _is_too_large(draft, sheet):
            break
    return starts, sheet


def _is_too_large(draft: Draft, sheet: _Sheet) -> bool:
    size = sum(body_size(line.body, draft.problem.table.header) for _, line in sheet)
    return size > draft.problem.limits.size or len(sheet) > draft.problem.limits.rules


def _unsupported(sheet: _Sheet, rule_set: RuleSet, support: float) -> dict[int, Line]:
    """For each class, a line with too few rows: of the class if it gives points, and of the others if it takes some."""
    found = {}
    for (code, line), rule in zip(sheet, rule_set.rules, strict=False):
        rows = rule.counts[code] if line.amount > 0 else sum(rule.counts) - rule.counts[code]
        if rows < support * (1 - SUPPORT_ROUNDING) or not any(rule.counts):
            found[code] = line
    return found
