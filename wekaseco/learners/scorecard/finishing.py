"""From the rules that the search found to a score sheet within the limits."""

from collections.abc import Mapping

from wekaseco.data import Floats, Table
from wekaseco.learners.controls import SUPPORT_ROUNDING
from wekaseco.learners.scorecard.card import Card
from wekaseco.learners.scorecard.simplifying import drop_redundant, simplify
from wekaseco.learners.scorecard.steps import straighten
from wekaseco.learners.scorecard.thresholds import Thresholds
from wekaseco.learners.scorecard.wording import Line, Wording
from wekaseco.points.fitting import scorecard, weighted_starts
from wekaseco.points.rounding import WholePoints, whole_points
from wekaseco.rules import Points, RuleSet, body_size

# Each line, with its class.
_Sheet = list[tuple[int, Line]]


def finished(card: Card, price: float, table: Table, class_factors: Floats | None) -> RuleSet:
    """`table` has all rows, for the counts."""
    constants = card.task.constants
    thresholds = Thresholds(card, constants.threshold_temperature * price)
    for code in card.rules:
        simplify(card, code, price)
        straighten(card, code)
        thresholds.settle(code)
        straighten(card, code)  # since cuts may have met or passed each other
        thresholds.unite_steps(code, constants.least_worth * price)
        straighten(card, code)
        drop_redundant(card, code, price)
        card.drop_weak(code, constants.least_worth * price)
    while True:
        card.regression.converge()
        signs = {code: card.task.signs(rules) for code, rules in card.rules.items()}
        whole = whole_points(card.regression, signs)
        starts, sheet = _worded(card, whole, thresholds.by_cell)
        points = Points(
            whole.doubling,
            weighted_starts(starts, card.regression, whole.doubling, class_factors),
            tuple(code for code, _ in sheet),
            tuple(line.amount for _, line in sheet),
        )
        rule_set = scorecard([line.body for _, line in sheet], points, table, class_factors)
        if unsupported := _unsupported(sheet, rule_set, card.task.limits.support):
            for code, line in unsupported.items():
                worth = card.worth_by_condition(code)
                card.drop(code, min(line.sources, key=worth.__getitem__))
        elif _is_too_large(card, sheet):
            card.drop_weakest()
        else:
            return rule_set


def _worded(card: Card, whole: WholePoints, thresholds: Mapping[int, float]) -> tuple[dict[int, int], _Sheet]:
    """The starts and the lines, in a frugal wording only if the limits need it."""
    starts = {code: int(points[0]) for code, points in whole.by_class.items()}
    for is_frugal in (False, True):
        wording = Wording(card.task, thresholds, is_frugal)
        sheet = []
        for code, rules in card.rules.items():
            rows = card.regression.firings[code].sums(card.task.table.weights)
            starts[code], lines = wording.lines(rules, whole.by_class[code], rows / rows[0])
            sheet += [(code, line) for line in lines]
        if not _is_too_large(card, sheet):
            break
    return starts, sheet


def _is_too_large(card: Card, sheet: _Sheet) -> bool:
    size = sum(body_size(line.body, card.task.table.header) for _, line in sheet)
    return size > card.task.limits.size or len(sheet) > card.task.limits.rules


def _unsupported(sheet: _Sheet, rule_set: RuleSet, support: float) -> dict[int, Line]:
    """For each class, a line with too few rows: of the class if it gives points, and of the others if it takes some."""
    found = {}
    for (code, line), rule in zip(sheet, rule_set.rules, strict=False):
        rows = rule.counts[code] if line.amount > 0 else sum(rule.counts) - rule.counts[code]
        if rows < support * (1 - SUPPORT_ROUNDING) or not any(rule.counts):
            found[code] = line
    return found
