"""Given slopes and lookups in a regression. A slope keeps its bounds and its unit, and a lookup only its column."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Indexes, Table
from wekaseco.data.column_values import amounts_of
from wekaseco.data.groups import groups_of
from wekaseco.linear.firing import Grades
from wekaseco.linear.regression import Regression
from wekaseco.linear.rounding import Stairs, looked_up
from wekaseco.rules.bands import by_column
from wekaseco.rules.constraints import Directions
from wekaseco.rules.shape_lines import SlopePoints, lookup_lines, slope_lines
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.terms import Line
from wekaseco.search.labels import labels_of

_SWEEPS = 4  # of fitting lookups and rules by turns


class _GivenSlope(NamedTuple):
    """`place` is that of its first line. Blanks count as so many steps, or with None have a term of their own."""

    place: int
    column: str
    slope: Slope
    blank_steps: int | None


class GivenShapes:
    """Those among these lines that speak for one output. Their terms follow its `first` ones, which are plain."""

    def __init__(
        self, lines: Sequence[Line], output: int, first: int, rows: Table, directions: Directions
    ) -> None:
        self._output = output
        self._rows = rows
        self._directions = directions
        self._slopes: dict[int, _GivenSlope] = {}  # by term
        self._lookups: dict[int, str] = {}  # by the place of its first line
        self.grades: dict[int, Grades] = {}
        for column, _, places, shape in (own for own in by_column(lines) if own.output == output):
            match shape:
                case Slope():
                    blank_steps = _blank_steps([lines[at] for at in places], shape)
                    self._add(first + len(self.grades), _GivenSlope(places[0], column, shape, blank_steps))
                case Lookup():
                    self._lookups[places[0]] = column
                case None:
                    pass
                case _:
                    assert_never(shape)

    def _add(self, term: int, given: _GivenSlope) -> None:
        attribute, values = self._rows.column(self._rows.header.positions[given.column])
        amounts = amounts_of(values, attribute)
        centre = given.slope.centre
        steps = np.where(np.isnan(amounts), centre, np.searchsorted(given.slope.edges, amounts, side="right"))
        if given.blank_steps is None and not np.isnan(values).any():
            given = given._replace(blank_steps=int(np.median(steps)))
        self._slopes[term] = given
        steps[np.isnan(values)] = centre if given.blank_steps is None else given.blank_steps
        self.grades[term] = steps.astype(np.uint8)
        if given.blank_steps is None:
            self.grades[term + 1] = np.isnan(values).astype(np.uint8)

    def fit_lookups(self, regression: Regression) -> None:
        groups = groups_of(self._rows)
        labels = {place: labels_of(self._rows, column, groups) for place, column in self._lookups.items()}
        for place, own in list(labels.items()) * _SWEEPS:
            regression.put_lookup(self._output, place, regression.effects(self._output, place, own, own.size))

    def stairs(self, regression: Regression, point: float) -> dict[int, Stairs]:
        """By term."""
        return {term: Stairs(self.grades[term], self._each(regression, term, point)) for term in self._slopes}

    def _each(self, regression: Regression, term: int, point: float) -> int:
        each = round(regression.coefficients[self._output].item(term) / point)
        return each if each * self._directions.get(self._slopes[term].column, 0) >= 0 else 0

    def lines(
        self, regression: Regression, points: Indexes, point: float
    ) -> Iterator[tuple[int, list[Line]]]:
        """Of each shape, with the place of its first given line. `points` are by term."""
        header = self._rows.header
        for term, (place, column, slope, blank_steps) in self._slopes.items():
            each = self._each(regression, term, point)
            blank = points.item(term + 1) if blank_steps is None else each * (blank_steps - slope.centre)
            yield place, slope_lines(header[column], self._output, slope, SlopePoints(each, blank))
        for place, column in self._lookups.items():
            entries = looked_up(regression.lookups[self._output][place], point).tolist()
            by_label = dict(zip([*header[column].labels, None], entries, strict=True))
            yield place, lookup_lines(header[column], self._output, by_label) if any(entries) else []


def _blank_steps(lines: Sequence[Line], slope: Slope) -> int | None:
    bound = next(line.body[0] for line in lines if line.body[0].passes_missing)
    if bound.operator == "is missing":
        return None
    return 0 if bound.operator == "<" else int(np.searchsorted(slope.edges, bound.threshold, side="right"))
