"""From rules on cells, with whole points, to the lines of a score sheet."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.scorecard.postprocess.steps import band_starts, only_column, sums_at
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.rules import Body, tightest
from wekaseco.rules.terms import Line
from wekaseco.search.cell_conditions import condition_of, is_flag
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, IN, NOT_EQUAL, Test, Tests

_MOST_ROWS = 0.75  # a share beyond which rows are the norm, and should get no points


# Each line, with the indexes of the rules that it stands for.
Sourced = list[tuple[Line, list[int]]]


class _Layout(NamedTuple):
    """One way to say a column's rules: rows at the `reference` get no points, and the start takes those over."""

    reference: int
    parts: list[tuple[Tests, int]]
    cost: int
    share: float  # of the rows that are at the reference


class LineWriter:
    """A frugal one takes the fewest conditions, even if a column's usual values then get points."""

    def __init__(self, problem: Problem, thresholds: Mapping[int, float], is_frugal: bool) -> None:
        self._problem = problem
        self._thresholds = thresholds
        self._is_frugal = is_frugal

    def lines(
        self, output: int, rules: Sequence[Tests], points: Indexes, shares: Floats
    ) -> tuple[int, Sourced]:
        """An output's start and lines. Columns come by the points that they move, each with its bands in order, and
        then the rules on several columns. `shares` are those of the rows that each rule covers."""
        scoring = [index for index in range(1, len(rules)) if points[index]]
        spreads: dict[int, float] = {}
        for index in scoring:
            spread = abs(points[index]) * shares[index] * (1 - shares[index]) / len(rules[index])
            for test in rules[index]:
                spreads[test.column] = spreads.get(test.column, 0) + spread
        ranks = {column: rank for rank, column in enumerate(sorted(spreads, key=lambda c: (-spreads[c], c)))}
        start = int(points[0])
        parts = []
        for column in ranks:
            if own := [index for index in scoring if only_column(rules[index]) == column]:
                layout = self._best_layout(column, [rules[index] for index in own], points[own])
                start += layout.reference
                parts += [(rule, amount, own) for rule, amount in layout.parts]
        joint = []
        for index in scoring:
            if only_column(rules[index]) is None:
                rule = tuple(sorted(rules[index], key=lambda test: (ranks[test.column], -test.kind)))
                joint.append((rule, int(points[index]), [index]))
        parts += sorted(joint, key=lambda part: [(ranks[test.column], *test) for test in part[0]])
        return start, [(Line(self._body(rule), output, amount), sources) for rule, amount, sources in parts]

    def _best_layout(self, column: int, rules: list[Tests], amounts: Indexes) -> _Layout:
        problem = self._problem
        is_ordered = problem.bins.is_ordered[column]
        if is_ordered and not problem.has_bands and len(band_starts(problem, rules)) > 4:
            return _Layout(0, list(zip(rules, amounts.tolist(), strict=True)), 0, 0)
        known = problem.columns.known_cells(column)
        starts = band_starts(problem, rules) if is_ordered else np.arange(known.start, known.stop + 1)
        levels = sums_at(problem, starts, rules, amounts).astype(np.intp)
        weights = np.add.reduceat(problem.cell_weights(column), starts - known.start)
        layouts = [
            self._layout(column, starts, levels, weights, level) for level in np.unique(levels[:-1]).tolist()
        ]
        allowed = [
            one for one in layouts if all(len(rule) <= problem.room.conditions for rule, _ in one.parts)
        ]
        commonest = max(allowed, key=lambda layout: layout.share)
        if commonest.share > _MOST_ROWS and is_ordered and not self._is_frugal:
            return commonest
        if self._is_flag(column):
            return next(layout for layout in allowed if layout.reference == levels[0])
        return min(allowed, key=lambda layout: (layout.cost, -layout.share))

    def _layout(
        self, column: int, starts: Indexes, levels: Indexes, weights: Floats, reference: int
    ) -> _Layout:
        """`starts`, `levels` and `weights` are by band or label, and last for missing values."""
        amounts = levels[:-1] - reference
        if self._problem.bins.is_ordered[column]:
            parts = list(_bands(column, starts, amounts))
        else:
            parts = list(_sets(column, starts[:-1], amounts, self._problem.room.conditions))
        missing_amount = int(levels[-1] - reference) if self._problem.has_missing[column] else 0
        like = [place for place, (_, amount) in enumerate(parts) if amount == missing_amount]
        if like:
            rule = tuple(test._replace(or_missing=True) for test in parts[like[0]][0])
            parts[like[0]] = (rule, missing_amount)
        elif missing_amount:
            parts.append(((Test(column, EQUAL, (starts.item(-1),)),), missing_amount))
        cost = sum(len(test.cells) for rule, _ in parts for test in rule)
        return _Layout(reference, parts, cost, weights[levels == reference].sum() / weights.sum())

    def _is_flag(self, column: int) -> bool:
        """A constrained column keeps its comparisons, which also hold for values that training never saw."""
        return is_flag(self._problem.columns, column) and not self._problem.directions[column]

    def _body(self, rule: Tests) -> Body:
        columns = self._problem.columns
        directions = self._problem.directions
        return tightest(
            tuple(
                condition_of(test, columns, self._thresholds, bool(directions[test.column])) for test in rule
            )
        )


def _bands(column: int, starts: Indexes, amounts: Indexes) -> Iterator[tuple[Tests, int]]:
    for band, amount in enumerate(amounts.tolist()):
        lower = (Test(column, AT_LEAST, (starts.item(band),)),) if band > 0 else ()
        upper = (Test(column, BELOW, (starts.item(band + 1),)),) if band < len(amounts) - 1 else ()
        if amount:
            yield lower + upper, amount


def _sets(column: int, cells: Indexes, amounts: Indexes, largest: int) -> Iterator[tuple[Tests, int]]:
    """The labels of equal points together, the most points first."""
    for amount in np.unique(amounts[amounts != 0])[::-1].tolist():
        members = cells[amounts == amount].tolist()
        if len(members) == len(cells) - 1 > 1:
            yield (Test(column, NOT_EQUAL, (cells[amounts != amount].item(),)),), amount
            continue
        for first in range(0, len(members), largest):
            part = tuple(members[first : first + largest])
            yield (Test(column, IN if len(part) > 1 else EQUAL, part),), amount
