"""From the rules that the search found to a score sheet within the limits."""

from collections.abc import Mapping
from typing import NamedTuple

from wekaseco.data import Table
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.postprocess.lines import LineWriter, Sourced
from wekaseco.learners.scorecard.postprocess.simplification import drop_redundant, simplify
from wekaseco.learners.scorecard.postprocess.steps import straighten
from wekaseco.learners.scorecard.postprocess.thresholds import Thresholds
from wekaseco.linear.rounding import WholePoints, whole_points
from wekaseco.rules import body_size, fires
from wekaseco.rules.terms import Line
from wekaseco.search.room import SUPPORT_ROUNDING


class Sheet(NamedTuple):
    """`starts` are by output. `scale` points make one unit of the loss's link."""

    lines: list[Line]
    starts: dict[int, int]
    scale: int


def finished(draft: Draft, price: float, table: Table, support: float) -> Sheet:
    """`table` has the real rows, on which the `support` must hold."""
    constants = draft.problem.constants
    thresholds = Thresholds(draft, constants.threshold_temperature * price)
    for output in draft.rules:
        simplify(draft, output, price)
        straighten(draft, output)
        thresholds.settle(output)
        straighten(draft, output)  # since cuts may have met or passed each other
        thresholds.unite_steps(output, constants.least_worth * price)
        straighten(draft, output)
        drop_redundant(draft, output, price)
        draft.drop_weak(output, constants.least_worth * price)
    while True:
        draft.regression.converge()
        signs = {output: draft.problem.signs(rules) for output, rules in draft.rules.items()}
        whole = whole_points(draft.regression, signs)
        starts, lines = _written(draft, whole, thresholds.by_cell)
        if unsupported := _unsupported(lines, table, support):
            for output, sources in unsupported.items():
                worth = draft.worth_by_condition(output)
                draft.drop(output, min(sources, key=worth.__getitem__))
        elif _fit_the_room(draft, lines):
            return Sheet([line for line, _ in lines], starts, whole.scale)
        else:
            draft.drop_weakest()


def _written(
    draft: Draft, whole: WholePoints, thresholds: Mapping[int, float]
) -> tuple[dict[int, int], Sourced]:
    """The starts and the lines, which are frugal only if the limits need it."""
    starts = {output: int(points[0]) for output, points in whole.by_output.items()}
    for is_frugal in (False, True):
        writer = LineWriter(draft.problem, thresholds, is_frugal)
        lines = []
        for output, rules in draft.rules.items():
            rows = draft.regression.firings[output].sums(draft.problem.target.weights)
            starts[output], own = writer.lines(output, rules, whole.by_output[output], rows / rows[0])
            lines += own
        if _fit_the_room(draft, lines):
            break
    return starts, lines


def _fit_the_room(draft: Draft, lines: Sourced) -> bool:
    size = sum(body_size(line.body, draft.problem.header) for line, _ in lines)
    return draft.problem.room.holds(size, len(lines))


def _unsupported(lines: Sourced, table: Table, support: float) -> dict[int, list[int]]:
    """For each output, the sources of a line that too few rows vouch for."""
    target = table.target
    weights = target.weights * target.is_known
    found = {}
    for line, sources in lines:
        rows = fires(table, line.body) & (weights > 0)
        covered = weights[rows]
        for_more, for_less = target.support(covered.sum(), covered @ target.observed(line.output)[rows])
        vouching = for_more if line.points > 0 else for_less
        if not rows.any() or (support and vouching < support * (1 - SUPPORT_ROUNDING)):
            found[line.output] = sources
    return found
