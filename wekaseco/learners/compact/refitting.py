"""Improving the rules of a list, each in the context of all the others."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats
from wekaseco.heuristics.families import heuristic_named
from wekaseco.learners.compact.listing import ListSelection
from wekaseco.learners.compact.pool import Tests
from wekaseco.learners.compact.settings import Settings
from wekaseco.learners.compact.wording import merged
from wekaseco.search import finder
from wekaseco.search.columns import Columns, Rows
from wekaseco.search.coverage import Coverage
from wekaseco.search.steps import EQUAL, NOT_EQUAL

_MIN_SET_LABELS = 4  # with fewer, a single = or != says whatever a set can
_MAX_SET_LABELS = 63  # with more, the best set mostly fits noise


class _Sibling(NamedTuple):
    """A rule, as its tests of other attributes and the labels of one that it excludes."""

    rule: int
    other_tests: Tests
    excluded: set[int]


class Refitter:
    def __init__(self, selection: ListSelection, columns: Columns, settings: Settings) -> None:
        self._selection = selection
        self._pool = selection.pool
        self._columns = columns
        self._with_sets = settings.sets
        self._max_conditions = settings.max_conditions or math.inf
        # It finds the one condition that keeps most of the rows where a rule gains, and fewest where it loses.
        self._finder = finder.RuleFinder(
            columns,
            np.zeros(columns.cells.rows, dtype=np.intp),
            np.ones(columns.cells.rows),
            heuristic_named("accuracy"),
            finder.Settings(seed=None, negations=settings.negations, max_conditions=1),
        )
        self._coverage = Coverage(self._finder.counter)

    def refit(self) -> None:
        """One pass over the list."""
        for rule in self._selection.chosen:
            label = self._pool.labels[rule]
            variants = self._variants(
                merged(self._pool.tests(rule), self._columns), self._selection.row_gains(rule)
            )
            proposals = self._pool.add([(variant, label) for variant in variants], with_prefixes=False)
            self._selection.replace(rule, proposals[self._pool.sizes[proposals] <= self._max_conditions])
        if self._with_sets:
            for rules, label, tests in list(self._unions()):
                self._try_union(rules, label, tests)

    def _variants(self, tests: Tests, gains: Floats) -> list[Tests]:
        """The rule less each condition, with the best condition in its stead, and with one more."""
        self._finder.reset(np.abs(gains))
        self._finder.aim_at_rows(gains > 0)
        affected = np.flatnonzero(self._finder.weights).astype(np.int32)
        may_grow = len(tests) < self._max_conditions
        variants = []
        for place in range(len(tests) + may_grow):
            before = tests[:place]
            after = tests[place + 1 :]
            self._finder.start(self._coverage.rows(before + after, affected))
            best = tuple((step.test, step.cell) for step in self._finder.find().steps)
            variants += [before + after, before + best + after]
        for attribute in self._nominal_attributes(tests) if self._with_sets else ():
            others = self._without(attribute, tests)
            variants.append(others + self._best_set(attribute, self._coverage.rows(others, affected), gains))
        return [variant for variant in dict.fromkeys(variants) if variant and variant != tests]

    def _best_set(self, attribute: int, rows: Rows, gains: Floats) -> Tests:
        """Tests that exclude each label on which the rule would not gain."""
        cells = self._columns.known_cells(attribute)
        if not _MIN_SET_LABELS <= len(cells) <= _MAX_SET_LABELS:
            return ()
        codes = self._columns.cells.by_column[attribute, rows] - cells.start
        by_label = np.bincount(codes, gains[rows], len(cells))[: len(cells)]
        if by_label.max() <= 0:
            return ()
        return tuple((NOT_EQUAL, cells[code]) for code in np.flatnonzero(by_label <= 0))

    def _unions(self) -> Iterator[tuple[list[int], int, Tests]]:
        """Rules that are alike but for the labels that they allow of one attribute, their class, and their union."""
        families: dict[tuple[int, int, frozenset[tuple[int, int]]], list[_Sibling]] = defaultdict(list)
        for rule in self._selection.chosen:
            tests = self._pool.tests(rule)
            for attribute in sorted(self._nominal_attributes(tests)):
                cells = self._columns.known_cells(attribute)
                if len(cells) <= _MAX_SET_LABELS:
                    sibling = _Sibling(rule, self._without(attribute, tests), _excluded(cells, tests))
                    families[int(self._pool.labels[rule]), attribute, frozenset(sibling.other_tests)].append(
                        sibling
                    )
        for (label, _, _), siblings in families.items():
            excluded_by_all = set.intersection(*(sibling.excluded for sibling in siblings))
            union = siblings[0].other_tests + tuple((NOT_EQUAL, cell) for cell in sorted(excluded_by_all))
            if len(siblings) > 1 and union:
                yield [sibling.rule for sibling in siblings], label, union

    def _try_union(self, rules: list[int], label: int, tests: Tests) -> None:
        """Put one rule in the place of the first of these, and drop the others, if that pays."""
        selection = self._selection
        kept = selection.chosen
        if not set(rules) <= set(kept):
            return
        (union,) = self._pool.add([(tests, label)], with_prefixes=False).tolist()
        if self._pool.sizes[union] > self._max_conditions:
            return
        first, *others = rules
        before = selection.objective
        selection.adopt([union if rule == first else rule for rule in kept if rule not in (*others, union)])
        if selection.objective >= before:
            selection.adopt(kept)

    def _nominal_attributes(self, tests: Tests) -> set[int]:
        return {self._columns.owner(cell) for test, cell in tests if test in (EQUAL, NOT_EQUAL)}

    def _without(self, attribute: int, tests: Tests) -> Tests:
        return tuple((test, cell) for test, cell in tests if self._columns.owner(cell) != attribute)


def _excluded(cells: range, tests: Tests) -> set[int]:
    """Those of one nominal attribute's cells that fail the tests."""
    excluded: set[int] = set()
    for test, cell in tests:
        if cell in cells:
            excluded |= {cell} if test == NOT_EQUAL else set(cells) - {cell}
    return excluded
