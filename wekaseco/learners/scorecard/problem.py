"""What stays the same while a scorecard is learned."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.groups import groups_of
from wekaseco.data.stand_ins import Marker
from wekaseco.learners.scorecard.bins import binned
from wekaseco.learners.scorecard.cell_rules import SLOPE, Tester, is_joint, is_slope, is_step
from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.ramps import TOP_GRADE, Ramps
from wekaseco.learners.scorecard.twins import obscure_labels
from wekaseco.linear.credibility import Labels
from wekaseco.linear.firing import Firing
from wekaseco.linear.graded import GradedFiring
from wekaseco.rules.conditions import set_size
from wekaseco.search.cell_tests import AT_LEAST, BELOW, IN, NOT_EQUAL, Test, Tests
from wekaseco.search.columns import Columns
from wekaseco.search.room import Room

CONFLICT = 2  # in place of a sign, for a rule that no points would keep monotone

_FEWEST_QUANTILES = 8
_SHARE_DIGITS = 5  # that single precision keeps


class Shapes(NamedTuple):
    """The columns that may get slopes, and those that may get a lookup."""

    sloping: Collection[str] = ()
    labels: Mapping[str, Labels] = MappingProxyType({})


class Traits(NamedTuple):
    """What the search asks of a rule again and again."""

    size: int
    sign: int  # that its points must have, or 0 if either will do
    step_column: int  # or the number of columns, if it is no step or slope


class Problem:
    """Every row of the table counts. `directions` has 1 or −1 for each constrained column, in the order of its cells,
    and `support` is the least weight of the rows that must vouch for a rule. `dearness` is by column, and multiplies
    the price of its conditions. `marked` has, by each marker of a special code, the column of the numbers."""

    def __init__(
        self,
        table: Table,
        constants: Constants,
        room: Room,
        support: float,
        directions: Mapping[str, int],
        dearness: Floats | None = None,
        markers: Mapping[str, Marker] | None = None,
        shapes: Shapes = Shapes(),  # noqa: B008
    ) -> None:
        self.header = table.header
        self.target = table.target
        self.room = room
        self.support = support
        self.constants = constants
        self.columns = Columns.of(table)
        self._tester = Tester(self.columns)
        cells = self.columns.cells
        quantiles = min(constants.quantiles, constants.most_bins // max(cells.is_ordered.sum(), 1))
        self._obscure = obscure_labels(self.columns)
        self.bins = binned(
            self.columns,
            self.target.balanced_weights,
            max(quantiles, _FEWEST_QUANTILES),
            self._obscure,
        )
        self.directions = np.array(
            [directions.get(a.name, 0) for a in self.columns.attributes], dtype=np.int64
        )
        self.has_missing = (cells.by_column.max(axis=1) == cells.starts[1:] - 1).tolist()
        self.tests_missing = (cells.may_test_missing & self.has_missing).tolist()
        indexes = {attribute.name: index for index, attribute in enumerate(self.columns.attributes)}
        self.marked = {indexes[name]: indexes[marker.column] for name, marker in (markers or {}).items()}
        self.column_surcharges = np.zeros(cells.width) if dearness is None else dearness - 1
        self.groups = groups_of(table)
        self.sloping = {indexes[name] for name in shapes.sloping}
        self.labels = {
            indexes[name]: own._replace(dearness=1 + self.column_surcharges[indexes[name]])
            for name, own in shapes.labels.items()
        }
        self.column_surcharges[list(self.labels)] += constants.label_surcharge
        self._has_dear_columns = self.column_surcharges.any()
        self._cumulative_shares = [self._cumulative(column) for column in range(cells.width)]
        self._directions = self.directions.tolist()
        self._traits: dict[Tests, Traits] = {}
        self._common: dict[Test, bool] = {}
        self._ramps: dict[int, Ramps] = {}

    def ramps(self, column: int) -> Ramps:
        if column not in self._ramps:
            self._ramps[column] = Ramps(
                self.columns, column, self.bins, self.cell_weights(column), self.constants
            )
        return self._ramps[column]

    def firing(self, rules: Sequence[Tests]) -> Firing:
        plain = self._tester.firing([() if is_slope(rule) else rule for rule in rules])
        tests = {place: rule[0] for place, rule in enumerate(rules) if is_slope(rule)}
        grades = {place: self.ramps(test.column).grades(*test.cells) for place, test in tests.items()}
        heights = [self.height(test) / TOP_GRADE for test in tests.values()]
        return GradedFiring(plain, grades, heights) if grades else plain

    def height(self, slope: Test) -> float:
        return float(self.ramps(slope.column).height(*slope.cells))

    def traits(self, rule: Tests) -> Traits:
        if (traits := self._traits.get(rule)) is None:
            attributes = self.columns.attributes
            size = sum(
                [
                    set_size(len(test.cells), attributes[test.column]) if test.kind == IN else 1
                    for test in rule
                ]
            )
            signs = {self._direction(test) for test in rule if self._directions[test.column]} - {0}
            sign = CONFLICT if len(signs) > 1 else sum(signs)
            traits = Traits(
                size, sign, rule[0].column if is_step(rule) or is_slope(rule) else self.bins.width
            )
            self._traits[rule] = traits
        return traits

    def surcharges(self, rules: Sequence[Tests]) -> Floats:
        """What each rule costs beyond its conditions, in prices."""
        are_joint = np.array([is_joint(rule) for rule in rules])
        surcharges = self._column_surcharges(rules) + self.constants.adjustment_surcharge * are_joint
        for place, rule in enumerate(rules):
            if is_slope(rule):
                surcharges[place] += self.knot_surcharges(rule[0].column)[list(rule[0].cells)].sum()
        return surcharges

    def knot_surcharges(self, column: int) -> Floats:
        return np.array(self.constants.knot_surcharges)[self.ramps(column).fineness.astype(np.intp)]

    def _column_surcharges(self, rules: Sequence[Tests]) -> Floats:
        if not self._has_dear_columns:
            return np.zeros(len(rules))
        by_column = self.column_surcharges.tolist()
        return np.array(
            [sum(by_column[test.column] * self.traits((test,)).size for test in rule) for rule in rules],
            float,
        )

    def allows(self, rule: Tests) -> bool:
        """In an adjustment, a condition that nearly all rows meet would hide an exception behind a double negative."""
        traits = self.traits(rule)
        if traits.size > self.room.conditions or traits.sign == CONFLICT or any(map(self._is_obscure, rule)):
            return False
        return not (is_joint(rule) and any(map(self._is_common, rule)))

    def _is_obscure(self, test: Test) -> bool:
        """A set of all labels but those that another column says more plainly."""
        if test.kind != IN or not self._obscure:
            return False
        left_out = set(self.columns.known_cells(test.column)) - set(test.cells)
        return bool(left_out) and left_out <= self._obscure

    def _is_common(self, test: Test) -> bool:
        if test not in self._common:
            self._common[test] = round(self._share(test), _SHARE_DIGITS) > self.constants.most_share
        return self._common[test]

    def _share(self, test: Test) -> float:
        """Of the rows, that which passes."""
        known = self.columns.known_cells(test.column)
        below = self._cumulative_shares[test.column].item
        places = [cell - known.start for cell in test.cells]
        all_known = below(len(known))
        if test.is_cut:
            share = below(places[0]) if test.kind == BELOW else all_known - below(places[0])
        else:
            share = sum(below(place + 1) - below(place) for place in places)
            share = all_known - share * (places[0] != len(known)) if test.kind == NOT_EQUAL else share
        return share + test.or_missing * (1 - all_known)

    def _cumulative(self, column: int) -> NDArray[np.float32]:
        """The share of the rows below each cell. A column of distinct numbers has as many cells as rows."""
        shares = self.cell_weights(column).cumsum() / self.target.weights.sum()
        return np.append(0, shares).astype(np.float32)

    def signs(self, rules: Iterable[Tests]) -> Indexes:
        return np.array([self.traits(rule).sign for rule in rules])

    def _direction(self, test: Test) -> int:
        facing = 1 if test.kind in (AT_LEAST, SLOPE) else -1 if test.kind == BELOW else 0
        return self._directions[test.column] * facing

    def size(self, rules: Iterable[Tests], shared: Collection[Tests] = ()) -> int:
        """The `shared` rules are counted elsewhere."""
        return sum(self.traits(rule).size for rule in rules if rule not in shared)

    def costs(self, rules: Sequence[Tests], shared: Collection[Tests]) -> Floats:
        """In prices."""
        costs = np.array([self.traits(rule).size for rule in rules]) + self.surcharges(rules)
        return np.where([rule in shared for rule in rules], self.constants.shared_cost, costs)

    def missing_cell(self, column: int) -> int:
        return self.columns.known_cells(column).stop

    def cell_weights(self, column: int) -> Floats:
        """Of the column's cells, with the missing one last."""
        known = self.columns.known_cells(column)
        codes = self.columns.cells.by_column[column] - known.start
        return np.bincount(codes, self.target.weights, len(known) + 1).astype(np.float64)
