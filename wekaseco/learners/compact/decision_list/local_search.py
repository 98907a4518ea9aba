"""New rules and better ones, each in the context of the whole list."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.compact.config import Settings
from wekaseco.learners.compact.decision_list.list_selection import ListSelection, Rates
from wekaseco.learners.compact.decision_list.splitter import Scanner
from wekaseco.learners.compact.pool import merged
from wekaseco.learners.compact.sample import TARGET
from wekaseco.learners.compact.selection import Insertion
from wekaseco.search.cell_tests import EQUAL, IN, Test, Tests, without
from wekaseco.search.columns import Columns

_LEAST_IMPURITY = 1  # Gini's, in rows: about one stray row is no reason for a rule


class Refitter:
    def __init__(
        self, selection: ListSelection, scanner: Scanner, columns: Columns, settings: Settings
    ) -> None:
        self._selection = selection
        self._pool = selection.pool
        self._scanner = scanner
        self._columns = columns
        self._settings = settings
        self._settled: set[tuple[int, float, int]] = set()

    def grow(self) -> None:
        """Put rules into the pool that would part a class from the others at some position, where it is most mixed
        with them."""
        selection = self._selection
        candidates = self._pool.candidates
        constants = self._settings.constants
        class_count = selection.criterion.class_count
        deciding = selection.deciding[: candidates.real_rows].astype(np.intp)
        pairs, pair_of = np.unique(deciding * class_count + candidates.classes, return_inverse=True)
        positions, labels = np.divmod(pairs, class_count)
        weights = np.bincount(pair_of, candidates.weights)
        impurities = weights * (1 - weights / np.bincount(deciding, candidates.weights)[positions])
        is_wanted = (impurities > _LEAST_IMPURITY) & (
            (labels == TARGET) | (not selection.criterion.needs_lift)
        )
        count = min(max(constants.least_grown, class_count), constants.most_grown)
        for pair in _best(np.where(is_wanted, impurities, -np.inf), count):
            position = positions.item(pair)
            rows = np.flatnonzero(selection.deciding == position).astype(np.int32)
            self._grow(
                selection.rates(labels.item(pair), rows, position).raised(constants.odds_ratio), position
            )

    def _grow(self, rates: Rates, position: int) -> None:
        """The best condition for the rates, and then the rates under that condition, in turns, until the rule is
        pure."""
        selection = self._selection
        constants = self._settings.constants
        rule: Tests = ()
        for _ in range(min(self._settings.longest, constants.grown_length)):
            rows = selection.row_gains(rates, position, self._scanner.gains)
            (gains,) = self._scanner.scan(rule, rows, selection.price, len(rule))
            tests = (self._scanner.test(len(rule), column) for column in _best(gains, constants.alternatives))
            longer = [merged((*rule, test)) for test in tests]
            if not longer:
                return
            rule = longer[0]
            added = self._pool.add([(tests, rates.label) for tests in longer], with_prefixes=False)
            weights, p = self._pool.real_weights
            if p[added[0]] == weights[added[0]]:
                return
            rates = selection.rates(rates.label, self._pool.rows(added[0]), position)

    def refit(self) -> None:
        """One pass over the list. A rule is tried again only once something about it has changed."""
        for rule in self._selection.chosen.tolist():
            if (context := self._context(rule)) not in self._settled:
                self._settled.add(context)
                self._selection.replace(rule, partial(self._best_variant, rule))
        if self._settings.sets:
            for rules, label, tests in list(self._unions()):
                self._try_union(rules, label, tests)

    def _context(self, rule: int) -> tuple[int, float, int]:
        """The rule, the price, and a hash of which rules decide the rows of its class."""
        selection = self._selection
        own_rows = np.flatnonzero(self._pool.candidates.classes == self._pool.labels[rule])
        deciders = np.append(selection.chosen, -1)[selection.deciding[own_rows]]
        return rule, selection.price, hash(deciders.tobytes())

    def _best_variant(self, rule: int, position: int) -> Insertion:
        """Or the rule itself. The others do not stay in the pool, since many fire on very many rows."""
        pool = self._pool
        label = int(pool.labels[rule])
        count = len(pool)
        variants = pool.add([(tests, label) for tests in self._variants(rule, position)], with_prefixes=False)
        best = self._selection.best_of(np.concatenate([[rule], variants]))
        tests = pool.tests(best.candidate)
        pool.truncate(count)
        if best.candidate < count:
            return best
        return best._replace(candidate=pool.add([(tests, label)], with_prefixes=False).item())

    def _variants(self, rule: int, position: int) -> list[Tests]:
        """The rule less each condition, with the best conditions in its stead, and with one more."""
        selection = self._selection
        label = int(self._pool.labels[rule])
        tests = self._pool.tests(rule)
        rates = selection.rates(label, self._pool.rows(rule), position)
        rows = selection.row_gains(rates, position, self._scanner.gains)
        gains = self._scanner.scan(tests, rows, selection.price)
        variants = [without(tests, test) for test in tests]
        for place, by_column in enumerate(gains[: self._settings.longest]):
            for column in _best(by_column, self._settings.constants.alternatives):
                variants.append(
                    merged((*tests[:place], self._scanner.test(place, column), *tests[place + 1 :]))
                )
        return [variant for variant in dict.fromkeys(variants) if variant and variant != tests]

    def _unions(self) -> Iterator[tuple[list[int], int, Tests]]:
        """Rules that are alike but for the labels that they name of one column, their class, and their union."""
        families: dict[tuple[int, int, frozenset[Test]], list[tuple[int, Test]]] = defaultdict(list)
        for rule in self._selection.chosen.tolist():
            tests = self._pool.tests(rule)
            for test in tests:
                if test.kind in (EQUAL, IN) and test.cells[0] in self._columns.known_cells(test.column):
                    key = (int(self._pool.labels[rule]), test.column, frozenset(without(tests, test)))
                    families[key].append((rule, test))
        for (label, column, _), siblings in families.items():
            cells = tuple(sorted({cell for _, test in siblings for cell in test.cells}))
            if len(siblings) > 1 and 1 < len(cells) < len(self._columns.known_cells(column)):
                first, own = siblings[0]
                union = Test(column, IN, cells, any(test.or_missing for _, test in siblings))
                tests = tuple(union if test == own else test for test in self._pool.tests(first))
                yield [rule for rule, _ in siblings], label, tests

    def _try_union(self, rules: list[int], label: int, tests: Tests) -> None:
        """Put one rule in the place of the first of these, and drop the others, if that pays."""
        selection = self._selection
        kept = selection.chosen
        if not set(rules) <= set(kept.tolist()):
            return
        (union,) = self._pool.add([(tests, label)], with_prefixes=False).tolist()
        if self._pool.sizes[union] > selection.room.conditions:
            return
        first, *others = rules
        before = selection.objective
        selection.adopt(
            np.where(kept == first, union, kept)[(kept == first) | ~np.isin(kept, [*others, union])]
        )
        if selection.objective >= before:
            selection.adopt(kept)


def _best(scores: Floats, count: int) -> list[int]:
    return [at for at in (-scores).argsort(kind="stable")[:count].tolist() if scores[at] > -np.inf]
