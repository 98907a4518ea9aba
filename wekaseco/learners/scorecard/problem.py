"""What stays the same while a scorecard is learned."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.groups import groups_of
from wekaseco.data.stand_ins import Marker
from wekaseco.learners.scorecard.bins import binned, cell_sums
from wekaseco.learners.scorecard.coarse_cells import cell_edges
from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.pool import ColumnFacts, Pool, Tariff, Traits, add_rules, new_pool
from wekaseco.learners.scorecard.ramps import height, ramps_of
from wekaseco.learners.scorecard.sample import row_lots
from wekaseco.learners.scorecard.tester import firing_of
from wekaseco.learners.scorecard.twins import obscure_labels
from wekaseco.linear.credibility import Labels
from wekaseco.linear.firing import Firing
from wekaseco.search.cell_tests import Test, Tests
from wekaseco.search.columns import Columns
from wekaseco.search.room import Room
from wekaseco.support.timers import timed

_FEWEST_QUANTILES = 8

_size_of = Traits.getter("size")
_cost_of = Traits.getter("cost")
_sign_of = Traits.getter("sign")


class Shapes(NamedTuple):
    """The columns that may get slopes, and those that may get a lookup."""

    sloping: Collection[str] = ()
    labels: Mapping[str, Labels] = MappingProxyType({})


class Problem:
    """Every row of the table counts. `directions` has 1 or −1 for each constrained column, in the order of its cells,
    and `support` is the least weight of the rows that must vouch for a rule. `dearness` is by column, and multiplies
    the price of its conditions. `marked` has, by each marker of a special code, the column of the numbers."""

    @timed("coding")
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
        self.total_weight = float(self.target.weights.sum())
        self.room = room
        self.support = support
        self.constants = constants
        self.groups = groups_of(table)
        balanced_weights = self.target.balanced_weights
        self.columns = Columns.of(table, cell_edges(table, balanced_weights), by_row=False)
        cells = self.columns.cells
        attributes = self.columns.attributes
        indexes = {attribute.name: index for index, attribute in enumerate(attributes)}
        self.largest_set = min(room.conditions, room.size // 2, constants.largest_set)
        self.most_labels = max(len(attribute.labels) for attribute in attributes)
        self.directions = np.array([directions.get(name, 0) for name in indexes], dtype=np.int64)
        self.marked = {indexes[name]: indexes[marker.column] for name, marker in (markers or {}).items()}
        dearness = np.ones(cells.width) if dearness is None else dearness
        self.labels = {
            indexes[name]: own._replace(dearness=dearness[indexes[name]])
            for name, own in shapes.labels.items()
        }

        sums = cell_sums(cells, self.target.weights, balanced_weights)
        is_obscure = obscure_labels(self.columns, sums)
        quantiles = min(constants.quantiles, constants.most_bins // max(cells.is_ordered.sum(), 1))
        self.bins = binned(self.columns, sums, max(quantiles, _FEWEST_QUANTILES), is_obscure)
        self.ramps = ramps_of(cells, sums, self.bins, [indexes[name] for name in shapes.sloping], constants)
        self.lots = row_lots(cells, self.target)
        self._cell_weights = sums["weight"].copy()
        self.has_missing = sums["rows"][cells.starts[1:] - 1] > 0
        self.tests_missing = (cells.may_test_missing & self.has_missing).tolist()

        facts = np.empty(cells.width, dtype=ColumnFacts.dtype)
        facts["direction"] = self.directions
        facts["surcharge"] = dearness - 1
        facts["surcharge"][list(self.labels)] += constants.label_surcharge
        facts["has_missing"] = self.has_missing
        facts["tests_missing"] = self.tests_missing
        facts["obscure_labels"] = np.add.reduceat(is_obscure, cells.starts[:-1], dtype=np.int64)
        self.tariff = Tariff(
            cells=cells,
            ramps=self.ramps,
            columns=facts,
            weights_below=np.append(0, self._cell_weights.cumsum() / self.total_weight),
            longest_rule=constants.longest_rule,
            largest_rule=room.conditions,
            most_share=constants.most_share,
            adjustment_surcharge=constants.adjustment_surcharge,
        )
        self._observations: dict[int, Floats] = {}
        self._traits: dict[Tests, tuple[float, ...]] = {}

    def pool(self, rules: Sequence[Tests], others: Sequence[Tests] = ()) -> Pool:
        """Of distinct rules, with room for the others."""
        pool = new_pool(self.tariff, [*rules, *others])
        add_rules(pool, rules)
        self.remember(pool, rules, range(len(rules)))
        return pool

    def remember(self, pool: Pool, rules: Iterable[Tests], places: Iterable[int]) -> None:
        """The traits of these rules, which have these places."""
        self._traits.update(zip(rules, map(pool.traits.item, places), strict=True))

    def firing(self, rules: Sequence[Tests]) -> Firing:
        return firing_of(self.pool(rules), range(len(rules)), self.columns.cells.by_column)

    def _traits_of(self, rules: Sequence[Tests]) -> Iterable[tuple[float, ...]]:
        if unknown := [rule for rule in rules if rule not in self._traits]:
            self.pool(list(dict.fromkeys(unknown)))
        return map(self._traits.__getitem__, rules)

    def signs(self, rules: Sequence[Tests]) -> Indexes:
        """That each rule's points must have, or 0 if either will do."""
        return np.array(list(map(_sign_of, self._traits_of(rules))))

    def costs(self, rules: Sequence[Tests]) -> Floats:
        """In prices."""
        return np.array(list(map(_cost_of, self._traits_of(rules))))

    def size(self, rules: Sequence[Tests]) -> int:
        return sum(map(_size_of, self._traits_of(rules)))

    def height(self, slope: Test) -> float:
        return height(self.ramps, slope.column, *slope.cells)

    def bounds(self, slope: Test) -> tuple[float, float]:
        low, high = slope.cells
        return self.ramps.knots.item(slope.column, low), self.ramps.knots.item(slope.column, high)

    def weighted_observations(self, output: int) -> Floats:
        """By row. The last are kept."""
        if output not in self._observations:
            self._observations = {output: self.target.weights * self.target.observed(output)}
        return self._observations[output]

    def missing_cell(self, column: int) -> int:
        return self.columns.known_cells(column).stop

    def cell_weights(self, column: int) -> Floats:
        """Of the column's cells, with the missing one last."""
        known = self.columns.known_cells(column)
        return self._cell_weights[known.start : known.stop + 1]
