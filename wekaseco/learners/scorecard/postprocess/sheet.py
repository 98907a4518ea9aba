"""From the rules that the search found to a score sheet within the limits."""

from collections.abc import Callable
from typing import NamedTuple

from wekaseco.data import Header, Table
from wekaseco.data.stand_ins import StandIns
from wekaseco.learners.scorecard.cell_rules import only_column
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.lookups import refit_lookups
from wekaseco.learners.scorecard.postprocess.lines import LineWriter, Part, in_order
from wekaseco.learners.scorecard.postprocess.shaped_parts import lookup_part, with_slope
from wekaseco.learners.scorecard.postprocess.simplification import drop_redundant, simplify
from wekaseco.learners.scorecard.postprocess.slopes import drop_props, unite_slopes, untangle
from wekaseco.learners.scorecard.postprocess.staircases import Staircases
from wekaseco.learners.scorecard.postprocess.steps import drop_zigzags, straighten
from wekaseco.learners.scorecard.postprocess.thresholds import Thresholds
from wekaseco.linear.rounding import WholePoints, looked_up, whole_points
from wekaseco.rules.bands import banded, by_column
from wekaseco.rules.sizes import card_size, entry_count
from wekaseco.rules.terms import Line
from wekaseco.support.timers import timed


class Sheet(NamedTuple):
    """`starts` are by output. `scale` points make one unit of the loss's link, and the starts lack this `fraction`."""

    lines: list[Line]
    starts: dict[int, int]
    scale: float
    fraction: float


def rounded(
    draft: Draft, staircases: Staircases, scale: float | None = None, offset: float = 0.0
) -> WholePoints:
    signs = {output: draft.problem.signs(rules) for output, rules in draft.rules.items()}
    return whole_points(draft.regression, signs, scale, offset, staircases.stairs)


@timed("finishing")
def finished(
    draft: Draft,
    price: float,
    table: Table,
    stand_ins: StandIns,
    support: float,
    rounding: Callable[[Draft, Staircases], WholePoints] = rounded,
) -> Sheet:
    """`table` has the real rows and columns, on which the `support` must hold."""
    thresholds = Thresholds(draft, draft.problem.constants.threshold_temperature * price)
    for output in draft.rules:
        simplify(draft, output, price)
    thresholds.settle_shared()
    for output in draft.rules:
        _tidy(draft, output, thresholds, price)
    writer = LineWriter(draft.problem, thresholds.by_cell, stand_ins, table, support)
    while True:
        for output in draft.rules:
            refit_lookups(draft, output)
        draft.regression.converge()
        staircases = Staircases(draft, price)
        whole = rounding(draft, staircases)
        parts = {
            output: _parts(draft, output, whole, staircases, writer, table.header) for output in draft.rules
        }
        unsupported = {
            output: part.sources for output, own in parts.items() for part in own if not part.is_supported
        }
        for output, sources in unsupported.items():
            draft.drop(output, min(sources, key=draft.worth_by_condition(output).__getitem__))
        if unsupported:
            continue
        lines = banded([line for own in parts.values() for part in own for line in part.lines], table.header)
        found = by_column(lines)
        if draft.problem.room.holds(
            card_size(lines, found, table.header) + entry_count(lines, found), len(lines)
        ):
            offsets = {output: sum(part.offset for part in own) for output, own in parts.items()}
            starts = {output: int(own[0]) + offsets.get(output, 0) for output, own in whole.by_output.items()}
            return Sheet(lines, starts, whole.scale, whole.fraction)
        draft.drop_weakest()


def _tidy(draft: Draft, output: int, thresholds: Thresholds, price: float) -> None:
    least_worth = draft.problem.constants.least_worth * price
    untangle(draft, output)
    unite_slopes(draft, output, price)
    straighten(draft, output)
    thresholds.settle(output)
    straighten(draft, output)  # since cuts may have met or passed each other
    thresholds.unite_steps(output, least_worth)
    straighten(draft, output)
    drop_props(draft, output, price)
    drop_redundant(draft, output, price)
    drop_zigzags(draft, output, price)
    draft.drop_weak(output, least_worth)


def _parts(
    draft: Draft, output: int, whole: WholePoints, staircases: Staircases, writer: LineWriter, header: Header
) -> list[Part]:
    problem = draft.problem
    rules = draft.rules[output]
    points = whole.by_output[output].copy()
    point = draft.regression.loss(output).link.unit / whole.scale
    parts = []
    for column, effects in draft.regression.lookups[output].items():
        places = [place for place, rule in enumerate(rules) if only_column(rule) == column]
        own = {rules[place]: points.item(place) for place in places}
        parts.append(lookup_part(problem, column, output, looked_up(effects, point), own))
        points[places] = 0
    parts += writer.parts(output, rules, points)
    for place, staircase in staircases.nearest(output, point).items():
        if staircase.points.each:
            column = rules[place][0].column
            attribute = header[problem.columns.attributes[column].name]
            parts = with_slope(parts, attribute, output, staircase, problem.cell_weights(column))
    return in_order(parts)
