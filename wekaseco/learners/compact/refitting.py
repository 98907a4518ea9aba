"""Variants of a rule that may do better in its place in the list."""

from collections.abc import Iterator, Mapping

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.compact.pool import Tests
from wekaseco.search.columns import Columns
from wekaseco.search.counting import AT_LEAST, NOT_EQUAL
from wekaseco.search.finder import Rows, RuleFinder

_MOST_LABELS_IN_SETS = 64


def variants(
    finder: RuleFinder, tests: Tests, stakes: Floats, with_sets: bool, most_conditions: float
) -> list[Tests]:
    """The rule less each condition, with the best condition in its stead, and with one more. `finder` looks for
    single conditions by accuracy, among the rows on which the rule wins or loses its `stakes`."""
    finder.reset(np.abs(stakes))
    finder.aim_at_rows(stakes > 0)
    at_stake, found = np.flatnonzero(finder.weights).astype(np.int32), []
    for place in range(len(tests) + (len(tests) < most_conditions)):
        before, after = tests[:place], tests[place + 1 :]
        finder.start(finder.trace(before + after, at_stake)[1])
        found += [before + after, before + tuple(step[:2] for step in finder.find().steps) + after]
    owners = finder.columns.owners
    for attribute in {owners[cell] for test, cell in tests if test < AT_LEAST and with_sets}:
        others = tuple((test, cell) for test, cell in tests if owners[cell] != attribute)
        found.append(others + _best_set(finder, attribute, finder.trace(others, at_stake)[1], stakes))
    return [variant for variant in dict.fromkeys(found) if variant and variant != tests]


def _best_set(finder: RuleFinder, attribute: int, rows: Rows, stakes: Floats) -> Tests:
    """Tests that exclude each label on which the rule would not win."""
    first, end = finder.columns.starts[attribute : attribute + 2].tolist()
    if not 4 < end - first <= _MOST_LABELS_IN_SETS:
        return ()
    won = np.bincount(finder.columns.by_column[attribute, rows] - first, stakes[rows], end - first)[:-1]
    return (
        tuple((NOT_EQUAL, first + code) for code in np.flatnonzero(won <= 0).tolist())
        if won.max() > 0
        else ()
    )


def unions(rules: Mapping[int, tuple[Tests, int]], columns: Columns) -> Iterator[tuple[list[int], Tests]]:
    """Groups of rules that are alike but for the labels that they allow of one attribute, each with its union."""
    groups: dict[tuple[int, int, frozenset[tuple[int, int]]], list[tuple[int, Tests, set[int]]]] = {}
    for rule, (tests, label) in rules.items():
        for attribute in sorted({columns.owners.item(cell) for test, cell in tests if test < AT_LEAST}):
            cells = range(columns.starts[attribute], columns.starts[attribute + 1] - 1)
            if len(cells) < _MOST_LABELS_IN_SETS:
                others = tuple(step for step in tests if step[1] not in cells)
                own = [(test, cell) for test, cell in tests if cell in cells]
                excluded = {c for c in cells if any((c == cell) == (test == NOT_EQUAL) for test, cell in own)}
                groups.setdefault((label, attribute, frozenset(others)), []).append((rule, others, excluded))
    for members in groups.values():
        numbers, (others, *_), exclusions = zip(*members, strict=True)
        tests = others + tuple((NOT_EQUAL, cell) for cell in sorted(set.intersection(*exclusions)))
        if len(members) > 1 and tests:
            yield list(numbers), tests
