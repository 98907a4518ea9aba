"""From the rules that the search found to a score sheet within the limits."""

from collections.abc import Callable
from typing import NamedTuple

from wekaseco.data import Table
from wekaseco.data.stand_ins import StandIns
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.postprocess.lines import LineWriter
from wekaseco.learners.scorecard.postprocess.simplification import drop_redundant, simplify
from wekaseco.learners.scorecard.postprocess.steps import drop_zigzags, straighten
from wekaseco.learners.scorecard.postprocess.thresholds import Thresholds
from wekaseco.linear.rounding import WholePoints, whole_points
from wekaseco.rules.bands import by_column
from wekaseco.rules.sizes import card_size
from wekaseco.rules.terms import Line


class Sheet(NamedTuple):
    """`starts` are by output. `scale` points make one unit of the loss's link, and the starts lack this `fraction`."""

    lines: list[Line]
    starts: dict[int, int]
    scale: float
    fraction: float


def rounded(draft: Draft, scale: float | None = None, offset: float = 0.0) -> WholePoints:
    signs = {output: draft.problem.signs(rules) for output, rules in draft.rules.items()}
    return whole_points(draft.regression, signs, scale, offset)


def finished(
    draft: Draft,
    price: float,
    table: Table,
    stand_ins: StandIns,
    support: float,
    rounding: Callable[[Draft], WholePoints] = rounded,
) -> Sheet:
    """`table` has the real rows and columns, on which the `support` must hold."""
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
        drop_zigzags(draft, output, price)
        draft.drop_weak(output, constants.least_worth * price)
    writer = LineWriter(draft.problem, thresholds.by_cell, stand_ins, table, support)
    while True:
        draft.regression.converge()
        whole = rounding(draft)
        parts = {
            output: writer.parts(output, rules, whole.by_output[output])
            for output, rules in draft.rules.items()
        }
        lines = [line for own in parts.values() for part in own for line in part.lines]
        unsupported = {
            output: part.sources for output, own in parts.items() for part in own if not part.is_supported
        }
        for output, sources in unsupported.items():
            draft.drop(output, min(sources, key=draft.worth_by_condition(output).__getitem__))
        if unsupported:
            continue
        if draft.problem.room.holds(card_size(lines, by_column(lines), table.header), len(lines)):
            offsets = {output: sum(part.offset for part in own) for output, own in parts.items()}
            starts = {output: int(own[0]) + offsets.get(output, 0) for output, own in whole.by_output.items()}
            return Sheet(lines, starts, whole.scale, whole.fraction)
        draft.drop_weakest()
