"""Finding one rule at a time, among the rows that remain."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Indexes, Table
from wekaseco.heuristics import Heuristic
from wekaseco.rules import Body, Condition
from wekaseco.search import beam, climbing, columns, scoring
from wekaseco.search.columns import Columns, exact_weights, midpoint
from wekaseco.search.counting import AT_LEAST, EQUAL
from wekaseco.search.scoring import BATCH, Scorer

_FIRST_NODES = 64


class Found(NamedTuple):
    """A rule, with the positive and negative weight that it covers among the remaining rows."""

    body: Body
    p: float
    n: float
    score: float


def load_kernels() -> None:
    for module in (columns, scoring, climbing):
        module.KERNELS.load()


class RuleFinder:
    """Top-down search on one table. `start` sets a task; `find` and `remove_last` then take turns."""

    def __init__(self, table: Table, heuristic: Heuristic, seed: int) -> None:
        self._classes = table.class_codes
        self._columns = coded = Columns(table)
        self._scorer = scorer = Scorer(heuristic)
        self._rules_found = 0
        cells, groups = len(coded.values), 2
        root_rows, rule_rows, excluded, group_of = np.empty((4, len(table) + 1), dtype=np.int32)
        root_cells, rule_cells = np.empty((2, cells), dtype=np.int32)
        self._search = beam.Search(
            **{name: getattr(coded, name) for name in ("rows", "width", "by_row", "by_column", "starts")},
            owners=coded.owners,
            ordered=coded.ordered,
            value_bits=coded.values.view(np.uint64),
            groups=groups,
            group_of=group_of,
            weights=exact_weights(table.weights),
            root_rows=root_rows,
            root_counts=np.zeros(cells * groups),
            root_cells=root_cells,
            root_totals=np.zeros(groups),
            rule_rows=rule_rows,
            rule_counts=np.zeros(cells * groups),
            rule_cells=rule_cells,
            rule_totals=np.zeros(groups),
            excluded=excluded,
            seed=int(seed),
            monotone=heuristic.monotone,
            scorer=scorer.address,
            context=scorer.context,
            batch_p=scorer.p,
            batch_n=scorer.n,
            batch_scores=scorer.scores,
            batch_keys=np.empty(BATCH + 2, dtype=np.int64),
            ints=np.zeros((_FIRST_NODES, beam.NODE_INTS), dtype=np.int64),
            floats=np.zeros((_FIRST_NODES, beam.NODE_FLOATS)),
            node_capacity=_FIRST_NODES,
        )

    def start(self, rows: Indexes, target: int) -> None:
        """Look among `rows` for rules about the class `target`."""
        search = self._search
        search.group_of[:-1] = self._classes == target
        search.root_rows[: len(rows)] = rows
        search.root_size = len(rows)
        climbing.KERNELS.count_root(search)

    @property
    def remaining(self) -> Indexes:
        return self._search.root_rows[: self._search.root_size].astype(np.intp)

    @property
    def has_positives(self) -> bool:
        return self._search.root_totals[beam.POSITIVE] > 0

    def find(self) -> Found:
        """The best rule seen on the way down from the empty rule, which may be the empty rule itself."""
        search = self._search
        climbing.KERNELS.begin(search, self._rules_found)
        self._rules_found += 1
        while (status := climbing.KERNELS.climb(search)) != climbing.DONE:
            if status == climbing.FAILED:
                raise self._scorer.failure
            if status == climbing.NEEDS_NODES:
                search.update(
                    ints=np.concatenate([search.ints] * 2),
                    floats=np.concatenate([search.floats] * 2),
                    node_capacity=2 * search.node_capacity,
                )
        node = search.best
        score, p, n = search.floats[node].tolist()
        conditions = []
        while node:
            node, test, cell, neighbour, _ = search.ints[node].tolist()
            conditions.append(self._condition(test, cell, neighbour))
        return Found(tuple(reversed(conditions)), p, n, score)

    def remove_last(self) -> None:
        """Remove the rows that the rule last found covers."""
        climbing.KERNELS.remove_best(self._search)

    def _condition(self, test: int, cell: int, neighbour: int) -> Condition:
        coded = self._columns
        attribute = coded.attributes[coded.owners.item(cell)]
        value = coded.values.item(cell)
        if test == EQUAL:
            return Condition(attribute.name, "=", attribute.labels[int(value)])
        low, high = sorted((value, coded.values.item(neighbour)))
        threshold = midpoint(low, high, whole=attribute.kind == "date")
        return Condition(attribute.name, ">=" if test == AT_LEAST else "<", threshold)
