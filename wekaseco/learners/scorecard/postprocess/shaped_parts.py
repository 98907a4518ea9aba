"""From a draft's slopes and lookups, with whole points, to their lines."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Attribute, Floats, Indexes
from wekaseco.learners.scorecard.postprocess.lines import Part
from wekaseco.learners.scorecard.postprocess.staircases import Staircase
from wekaseco.learners.scorecard.postprocess.steps import passing_cells
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.rules import PRESENCE_OPERATORS, Condition
from wekaseco.rules.shape_lines import lookup_lines, slope_lines
from wekaseco.rules.terms import Line
from wekaseco.search.cell_tests import Tests


def with_slope(
    parts: Sequence[Part], attribute: Attribute, output: int, staircase: Staircase, weights: Floats
) -> list[Part]:
    """`weights` are by cell. The search took blanks and special codes for the median. Their points go where they take
    the fewest lines."""
    slope, points, by_cell = staircase
    lines = [
        Line((Condition(attribute.name, "=", code),), output, points.blank)
        for code in attribute.usage.special
        if points.blank or not slope.centre
    ]
    offset = 0
    presence = next((part for part in parts if _tests_presence_alone(part, attribute)), None)
    if presence is not None:
        known, blank = (line.points for line in presence.lines)
        offset = presence.offset + known
        points = points._replace(blank=points.blank + blank - known)
    steps = slope_lines(attribute, output, slope, points)
    lines += steps if slope.steps > 1 else [line._replace(shape=None) for line in steps]
    return [
        *(part for part in parts if part is not presence),
        Part(lines, [], offset, _deviation(by_cell, weights), True),
    ]


def _tests_presence_alone(part: Part, attribute: Attribute) -> bool:
    tests = [(test.attribute, test.operator) for line in part.lines for test in line.body]
    return tests == [(attribute.name, operator) for operator in reversed(PRESENCE_OPERATORS)]


def lookup_part(
    problem: Problem, column: int, output: int, entries: Indexes, rules: dict[Tests, int]
) -> Part:
    """The column's own `rules`, with their points, become part of its `entries`, which are by cell."""
    attribute = problem.columns.attributes[column]
    weights = problem.cell_weights(column)
    offset = 0
    if rules:
        cells = problem.columns.known_cells(column).start + np.arange(len(entries))
        levels = np.array(list(rules.values())) @ passing_cells(problem, cells, list(rules)).astype(np.intp)
        distinct, counts = np.unique(levels[weights > 0], return_counts=True)
        offset = int(distinct[counts.argmax()])
        entries = entries + (levels - offset) * (weights > 0)
    lines = lookup_lines(
        attribute, output, dict(zip([*attribute.labels, None], entries.tolist(), strict=True))
    )
    return Part(lines if entries.any() else [], [], offset, _deviation(entries, weights), True)


def _deviation(points: Indexes, weights: Floats) -> float:
    shares = weights / weights.sum()
    return float(shares @ np.abs(points - shares @ points))
