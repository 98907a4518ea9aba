"""Finding one rule at a time, among the rows that remain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.heuristics.families import Heuristic
from wekaseco.rules import Body, Condition
from wekaseco.search import beam, climbing, columns
from wekaseco.search.columns import Columns, exact_weights, midpoint
from wekaseco.search.context import BATCH
from wekaseco.search.counting import AT_LEAST, EQUAL, NOT_EQUAL
from wekaseco.search.scoring import Scorer
from wekaseco.support import progress

Rows = NDArray[np.int32]

_FIRST_NODES = 64
_WEIGHTLESS = 2  # a third group, so that rows of weight zero still occupy their cells


class Step(NamedTuple):
    """A condition on cells. `neighbour` is the cell on the other side of a threshold."""

    test: int
    cell: int
    neighbour: int


class Found(NamedTuple):
    """A rule, with the positive and negative weight that it covers among the remaining rows."""

    steps: tuple[Step, ...]
    p: float
    n: float
    score: float


@dataclass(frozen=True, kw_only=True)
class Style:
    """How a learner wants rules found. The defaults are SeCo's."""

    seed: int | None = 1  # of the lots that settle ties; with None, the first condition wins
    beam_width: int = 1
    at_values: bool = False  # thresholds are observed values, with <= and >=, not midpoints with < and >=
    any_class: bool = False  # a rule is about the class that it covers most of
    removes_negatives: bool = True
    negates: bool = False
    attribute_share: float = 1.0
    least_p: float = 0.0
    most_conditions: int | None = None
    least_winner: float = 0.0
    least_error: float = 0.0
    least_ratio: float = 0.0


def load_kernels(heuristic: Heuristic) -> None:
    columns.KERNELS.load()
    climbing.KERNELS.load()
    Scorer(heuristic)


class RuleFinder:
    """Top-down search on one table. `aim` and `start` set a task; `find` and `remove_last` then take turns."""

    def __init__(
        self, coded: Columns, classes: Indexes, weights: Floats, heuristic: Heuristic, style: Style
    ) -> None:
        self.columns = coded
        self.weights = exact_weights(weights)
        self._classes, self._style = classes, style
        self._scorer = scorer = Scorer(heuristic)
        self._rules_found = 0
        self._weightless = np.flatnonzero(weights == 0) if style.at_values else np.empty(0, dtype=np.intp)
        groups = max(2, int(classes.max()) + 1) if style.any_class else 2 + (len(self._weightless) > 0)
        cells = len(coded.values)
        root_rows, rule_rows, excluded, group_of = np.empty((4, coded.rows + 1), dtype=np.int32)
        root_cells, rule_cells = np.empty((2, cells), dtype=np.int32)
        root_totals, rule_totals, totals = np.zeros((3, groups))
        batch_keys, waiting_keys, waiting_groups = np.empty((3, BATCH + 2), dtype=np.int64)
        waiting_p, waiting_n = np.empty((2, BATCH + 2))
        self._search = beam.Search(
            **{name: getattr(coded, name) for name in ("rows", "width", "by_row", "by_column", "starts")},
            owners=coded.owners,
            ordered=coded.ordered,
            value_bits=coded.values.view(np.uint64),
            groups=groups,
            group_of=group_of,
            weights=self.weights + (weights == 0) if len(self._weightless) else self.weights,
            root_rows=root_rows,
            root_counts=np.zeros(cells * groups),
            root_cells=root_cells,
            root_totals=root_totals,
            rule_rows=rule_rows,
            rule_counts=np.zeros(cells * groups),
            rule_cells=rule_cells,
            rule_totals=rule_totals,
            excluded=excluded,
            is_removed=np.zeros(coded.rows, dtype=np.uint8),
            scorer=scorer.address,
            context=scorer.context,
            batch_p=scorer.p,
            batch_n=scorer.n,
            batch_scores=scorer.scores,
            batch_keys=batch_keys,
            waiting_p=waiting_p,
            waiting_n=waiting_n,
            waiting_keys=waiting_keys,
            waiting_groups=waiting_groups,
            running=np.zeros(2 * groups),
            totals=totals,
            ints=np.zeros((_FIRST_NODES, beam.NODE_INTS), dtype=np.int64),
            floats=np.zeros((_FIRST_NODES, beam.NODE_FLOATS)),
            node_capacity=_FIRST_NODES,
            seed=int(style.seed or 0),
            draws_lots=style.seed is not None,
            beam_width=int(style.beam_width),
            any_group=style.any_class,
            at_values=style.at_values,
            # A wider beam has room for thresholds that are not the best.
            only_boundaries=heuristic.monotone and style.beam_width == 1 and groups == 2,
            is_bounded=heuristic.monotone and not heuristic.relative,
            is_relative=heuristic.relative,
            prefers_p=not heuristic.relative,
            negates=style.negates,
            attribute_share=style.attribute_share,
            least_p=max(style.least_p, math.ulp(0.0)),
            most_depth=min(style.most_conditions or 2**62, 2**62),
            least_winner=style.least_winner,
            least_error=style.least_error,
            least_ratio=style.least_ratio,
        )
        if style.any_class:
            group_of[:-1] = self._classes

    @classmethod
    def on(cls, table: Table, heuristic: Heuristic, style: Style) -> "RuleFinder":
        return cls(Columns(table), table.class_codes, table.weights, heuristic, style)

    def reset(self, weights: Floats, first_rule: int = 0) -> None:
        """Go on with other weights, and draw lots as from this rule's number."""
        self.weights[:] = exact_weights(weights)
        self._rules_found = first_rule

    def aim_at_rows(self, positive: Mask) -> None:
        self._search.group_of[:-1] = positive
        self._search.group_of[self._weightless] = _WEIGHTLESS

    def aim(self, target: int) -> None:
        """Take the rows of this class as the positive ones."""
        self.aim_at_rows(self._classes == target)

    def start(self, rows: Rows) -> None:
        """Look for rules among these rows, which must have a class."""
        self._search.root_rows[: len(rows)] = rows
        climbing.KERNELS.count_root(self._search, len(rows))

    @property
    def remaining(self) -> Rows:
        return self._search.root_rows[: self._search.root_size].copy()

    @property
    def positives(self) -> float:
        """The weight that is still to be covered."""
        totals = self._search.root_totals
        return totals.sum() if self._style.any_class else totals[beam.POSITIVE]

    @property
    def has_positives(self) -> bool:
        return self.positives > 0

    def find(self, keeps_totals: bool = False, depth: int = 0) -> Found:
        """The best rule seen on the way down from the empty rule, which may be the empty rule itself.

        The heuristic's P and N are those of the remaining rows, or on request those of the last search.
        `depth` is the number of conditions that the rule has already.
        """
        search = self._search
        climbing.KERNELS.begin(search, self._rules_found, keeps_totals, depth)
        self._rules_found += 1
        progress.searches += 1
        while (status := climbing.KERNELS.climb(search)) != climbing.DONE:
            if status == climbing.FAILED:
                raise self._scorer.failure
            if status == climbing.NEEDS_NODES:
                self._add_nodes()
        node, ints = search.best, search.ints
        score, p, n = search.floats[node].tolist()
        steps = []
        while node:
            node, test, cell, neighbour, _, _ = ints[node].tolist()
            steps.append(Step(test, cell, neighbour))
        return Found(tuple(reversed(steps)), p, n, score)

    def remove_last(self) -> None:
        """Remove the rows that the rule last found covers."""
        climbing.KERNELS.remove_best(self._search, not self._style.removes_negatives)

    def trace(self, steps: Sequence[tuple[int, ...]], rows: Rows) -> tuple[list[list[float]], Rows]:
        """Among any rows: (p, n) for each prefix of a rule, and the rows that all of it covers.

        This forgets the rule last found.
        """
        search = self._search
        while len(steps) >= len(search.ints):
            self._add_nodes()
        search.rule_rows[: len(rows)] = rows
        ints = search.ints.ravel()
        for at, step in enumerate(steps):
            ints[2 * at], ints[2 * at + 1] = step[0], step[1]
        size = climbing.KERNELS.trace(search, len(steps), len(rows))
        return search.floats.ravel()[: 2 * len(steps) + 2].reshape(-1, 2).tolist(), search.rule_rows[
            :size
        ].copy()

    def body(self, steps: Sequence[Step]) -> Body:
        return tuple(self._condition(*step) for step in steps)

    def _add_nodes(self) -> None:
        search = self._search
        ints, floats = np.concatenate([search.ints] * 2), np.concatenate([search.floats] * 2)
        search.update(ints=ints, floats=floats, node_capacity=len(ints))

    def _condition(self, test: int, cell: int, neighbour: int) -> Condition:
        coded = self.columns
        attribute = coded.attributes[coded.owners.item(cell)]
        value = coded.values.item(cell)
        if test in (EQUAL, NOT_EQUAL):
            return Condition(attribute.name, "=" if test == EQUAL else "!=", attribute.labels[int(value)])
        if self._style.at_values:
            return Condition(attribute.name, ">=" if test == AT_LEAST else "<=", value)
        low, high = sorted((value, coded.values.item(neighbour)))
        threshold = midpoint(low, high, whole=attribute.kind == "date")
        return Condition(attribute.name, ">=" if test == AT_LEAST else "<", threshold)
