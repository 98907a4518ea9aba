"""From rules on cells, with whole points, to a card's bands and adjustments on the real columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute, Floats, Indexes, Mask, Table
from wekaseco.data.column_values import amounts_of
from wekaseco.data.stand_ins import StandIns
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.rules import PRESENCE_OPERATORS, Body, Condition, fires, tightest
from wekaseco.rules.band_bodies import bands_of
from wekaseco.rules.bands import by_column
from wekaseco.rules.pieces import Piece, passes, pieces_of
from wekaseco.rules.real_conditions import real_condition
from wekaseco.rules.terms import Line
from wekaseco.search.cell_conditions import condition_of
from wekaseco.search.cell_tests import EQUAL, Tests
from wekaseco.search.room import SUPPORT_ROUNDING
from wekaseco.support.threads import in_threads, thread_count

_FEW_BLANKS = 20
_FEW_BLANKS_SHARE = 0.01


class Part(NamedTuple):
    """A characteristic or an adjustment, with the indexes of the rules that it stands for. Its `offset` goes to the
    start. Its `deviation` is the mean absolute one of the rows' points."""

    lines: list[Line]
    sources: list[int]
    offset: int
    deviation: float
    is_supported: bool


class LineWriter:
    """`table` has the real rows, of which so many must vouch for a line's points as `support` says."""

    def __init__(
        self,
        problem: Problem,
        thresholds: Mapping[int, float],
        stand_ins: StandIns,
        table: Table,
        support: float,
    ) -> None:
        self._problem = problem
        self._thresholds = thresholds
        self._stand_ins = stand_ins
        self._table = table
        self._weights = table.target.weights * table.target.is_known
        self._total_weight = self._weights.sum()
        self._observed = lru_cache(maxsize=1)(table.target.observed)
        self._support = support

    def parts(self, output: int, rules: Sequence[Tests], points: Indexes) -> list[Part]:
        written = [
            (at, body) for at in range(1, len(rules)) if points[at] for body in self._bodies(rules[at])
        ]
        lines = [Line(body, output, int(points[at])) for at, body in written]
        columns = by_column(lines)
        banded = {place for own in columns for place in own.places}
        parts = [*(own.places for own in columns), *((at,) for at in range(len(lines)) if at not in banded)]

        def part(places: tuple[int, ...]) -> Part:
            if places[0] in banded:
                return self._characteristic([lines[at] for at in places], [written[at][0] for at in places])
            return self._adjustment(lines[places[0]], written[places[0]][0])

        return in_threads(part, parts, thread_count(len(self._table) * len(parts)))

    def _bodies(self, rule: Tests) -> Iterator[Body]:
        """A stand-in's blanks are the rows of all its markers."""
        problem = self._problem
        column, kind, cells, _ = rule[0]
        markers = [marker for marker, marked in problem.marked.items() if marked == column]
        if markers and (kind, cells) == (EQUAL, (problem.missing_cell(column),)):
            names = (problem.columns.attributes[marker].name for marker in markers)
            yield from ((real_condition(self._stand_ins, Condition(name, "=")),) for name in names)
            return
        conditions = (
            condition_of(test, problem.columns, self._thresholds, bool(problem.directions[test.column]))
            for test in sorted(rule, key=lambda test: (test.column, -test.kind))
        )
        body = [real_condition(self._stand_ins, condition) for condition in conditions]
        refusing = {test.attribute for test in body if not test.passes_missing}
        yield tightest(
            tuple(replace(test, or_missing=False) if test.attribute in refusing else test for test in body)
        )

    def _adjustment(self, line: Line, source: int) -> Part:
        share = self._weights @ fires(self._table, line.body) / self._total_weight
        deviation = 2 * abs(line.points) * share * (1 - share)
        return Part([line], [source], 0, deviation, share > 0 and self._is_supported(line))

    def _characteristic(self, steps: Sequence[Line], sources: list[int]) -> Part:
        """The commonest band gets 0; for classes, only if the others then have their support. So do values that no
        training row has."""
        name = steps[0].body[0].attribute
        attribute = self._table.header[name]
        has_numbers = self._table.header.has_numbers
        bodies = [step.body for step in steps]
        pieces = pieces_of(attribute, [_naming_one(body, attribute) for body in bodies])
        levels = np.array([step.points for step in steps]) @ passes(bodies, attribute, pieces)
        weights = self._piece_weights(name, pieces)
        ranked = sorted(
            set(levels[weights > 0].tolist()), key=lambda level: (-weights @ (levels == level), level)
        )
        for place, piece in enumerate(pieces):
            if piece.kind == "other" and not (attribute.is_ordered or attribute.usage.ordered):
                levels[place] = ranked[0] if has_numbers else _of_most_labels(pieces, levels, ranked)
            elif piece.kind not in ("range", "labels") and not weights[place]:
                levels[place] = ranked[0]
        # The points of a few blanks would be an accident of how the steps were written.
        are_few_blanks = weights[-1] < min(_FEW_BLANKS, _FEW_BLANKS_SHARE * self._total_weight)
        if are_few_blanks and not any(body[0].operator in PRESENCE_OPERATORS for body in bodies):
            levels[-1] = ranked[0]
        deviation = float(weights @ np.abs(levels - np.average(levels, weights=weights)) / weights.sum())
        for reference in ranked[:1] if has_numbers else ranked:
            amounts = levels - reference
            lines = bands_of(attribute, pieces, amounts.tolist(), (-amounts).tolist(), steps[0].output)
            if all(map(self._is_supported, lines)):
                return Part(lines * (len(ranked) > 1), sources, reference, deviation, True)
        return Part(lines, sources, reference, deviation, False)

    def _piece_weights(self, name: str, pieces: Sequence[Piece]) -> Floats:
        attribute, values = self._table.column(self._table.header.positions[name])
        if not attribute.is_ordered:
            codes = np.where(np.isnan(values), len(attribute.labels), values).astype(np.intp)
            by_code = np.bincount(codes, self._weights, len(attribute.labels) + 1)
            weights = [
                by_code[[attribute.codes[label] for label in piece.labels]].sum() for piece in pieces[:-1]
            ]
            return np.array([*weights, by_code[-1]], dtype=np.float64)
        amounts = amounts_of(values, attribute)
        return np.array([self._weights @ _rows_in(piece, pieces, values, amounts) for piece in pieces])

    def _is_supported(self, line: Line) -> bool:
        if not (self._support and line.points):
            return True
        covered = np.flatnonzero(fires(self._table, line.body))
        weights = self._weights.take(covered)
        observed = np.nan_to_num(self._observed(line.output).take(covered))
        for_more, for_less = self._table.target.support(weights.sum(), weights @ observed)
        return bool((for_more if line.points > 0 else for_less) >= self._support * (1 - SUPPORT_ROUNDING))


def _rows_in(piece: Piece, pieces: Sequence[Piece], values: Floats, amounts: Floats) -> Mask:
    """Of a column of numbers, whose `amounts` lack the special codes."""
    match piece.kind:
        case "range":
            return (amounts >= piece.value) & (piece.high is None or amounts < piece.high)
        case "missing":
            return np.isnan(values)
        case "other":
            return ~np.isnan(amounts) & ~np.isin(
                amounts, [own.value for own in pieces if own.kind == "number"]
            )
        case _:
            return values == piece.value


def _naming_one(body: Body, attribute: Attribute) -> Body:
    """Of a flag's bands, that of 1 is named, and 0 is the other."""
    is_zero = body[0].operator == "=" and body[0].value == 0 and 0 not in attribute.usage.special
    return (Condition(attribute.name, "=", 1.0),) if is_zero else body


def _of_most_labels(pieces: Sequence[Piece], levels: Indexes, ranked: Sequence[int]) -> int:
    """Unseen labels go with the largest set, which then need not be spelled out."""
    sizes = np.array([len(piece.labels) for piece in pieces])
    return max(ranked, key=lambda level: sizes @ (levels == level))


def in_order(parts: Sequence[Part]) -> list[Part]:
    """Those that move most points lead."""
    return sorted(parts, key=lambda part: (-round(part.deviation, 6), repr(part.lines[:2])))
