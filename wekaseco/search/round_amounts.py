"""From lines with very fine points to round amounts or factors that predict as well."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats, Header, Indexes, Table
from wekaseco.data.target import Numbers
from wekaseco.linear.dispersed import Dispersed
from wekaseco.rules.arithmetic import MOST_DIGITS, Adding, Arithmetic, Multiplying
from wekaseco.rules.bands import by_column
from wekaseco.rules.shape_lines import SlopePoints, lookup_lines, lookup_points, slope_lines, slope_points
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.terms import Line
from wekaseco.search.line_rows import line_sums, placements
from wekaseco.search.round_numbers import roundest

FINE = 10**7  # points to a unit of the link, until they are rounded here

# The deviance that rounding may give back for each number that is printed.
_LEAST_LOSS = 0.15
_RESIDUAL_SHARE = 0.002  # shared among them, but no more than a standard error each
_EXPLAINED_SHARE = 0.0005  # likewise shared

_STEPS = [digit * 10.0**-place for place in range(7) for digit in (1, 0.5)]  # of the leading place
_START_SHARE = 0.002  # of the mean, or of a standard deviation if that is less


class _Part(NamedTuple):
    """A characteristic or an adjustment. Its `effects` are the numbers that it prints, as amounts or as the logarithms
    of factors. `counts` is lines × effects: how often each line has each."""

    lines: list[Line]
    places: list[int]
    effects: Floats
    counts: Floats


def rounded_lines(lines: Sequence[Line], rows: Table, regression: Dispersed) -> tuple[list[Line], Arithmetic]:
    """The regression is of these rows, and its fit is that of the lines. Each part gets the coarsest grid that costs
    next to nothing. One grid keeps its bands in their order, and so within any constraint."""
    loss = regression.number_loss
    multiplies = loss.link.is_logarithmic
    curvatures = regression.current(0).curvatures / loss.unit**2
    by_row = np.stack([rows.weights, curvatures], axis=1)
    line_weights, line_curvatures = line_sums(placements(lines, rows), by_row).T
    parts = list(_parts(lines, line_weights, loss.unit * loss.link.unit / FINE))
    allowance = _allowance(regression, sum(int(np.count_nonzero(part.effects)) for part in parts))
    total = curvatures.sum()
    chosen = [_coarsest(part, line_curvatures[part.places], total, allowance, multiplies) for part in parts]
    arithmetic = Multiplying() if multiplies else _adding(chosen, rows.number_target)
    amounts = ([arithmetic.points(value) for value in own.tolist()] for own in chosen)
    written = (_with_points(part, own, rows.header) for part, own in zip(parts, amounts, strict=True))
    return [line for own in written for line in own], arithmetic


def _allowance(regression: Dispersed, count: int) -> float:
    deviance = regression.deviance()
    residual = min(_LEAST_LOSS + _RESIDUAL_SHARE * deviance / max(count, 1), 1)
    return residual + _EXPLAINED_SHARE * (regression.null_deviance - deviance) / max(count, 1)


def _parts(lines: Sequence[Line], weights: Floats, point: float) -> Iterator[_Part]:
    firsts = {own.places[0]: own for own in by_column(lines)}
    banded = {place for own in firsts.values() for place in own.places}
    for place, line in enumerate(lines):
        if place not in banded:
            yield _Part([line], [place], np.array([point * line.points]), np.ones((1, 1)))
        elif place in firsts:
            places = list(firsts[place].places)
            own = [lines[at] for at in places]
            points, counts = _printed(own, weights[places])
            yield _Part(own, places, point * np.array(points), counts)


def _printed(lines: list[Line], weights: Floats) -> tuple[list[int], Floats]:
    """A characteristic's points, and how often each line has each. The start takes what all lines share."""
    points = [line.points for line in lines]
    match shape := lines[0].shape:
        case Slope():
            each, blank, base = slope_points(lines)
            has_own_blank = lines[-1].body[0].operator == "is missing"
            counts = np.zeros((len(lines), 2))
            counts[: shape.steps + 1, 0] = np.arange(shape.steps + 1) - shape.centre
            counts[-1, 1] = has_own_blank
            return [each, blank * has_own_blank], counts
        case Lookup():
            return points, np.eye(len(lines))
        case None:
            base = 0 if 0 in points else points[weights.argmax()]
            return [own - base for own in points], np.eye(len(lines))
        case _:
            assert_never(shape)


def _coarsest(part: _Part, curvatures: Floats, total: float, allowance: float, multiplies: bool) -> Floats:
    """The amounts or the factors. An error that all rows share costs nothing, since the start makes up for it."""
    if multiplies:
        values = np.exp(part.effects)
        exponents = np.trunc(np.log10(values))
    else:
        values = part.effects
        exponents = np.full(len(values), math.floor(math.log10(np.abs(values).max() or 1)))
    for step in _STEPS:
        steps = step * 10.0**exponents
        rounded = np.array([float(f"{value:.9g}") for value in np.rint(values / steps) * steps])
        if multiplies and not rounded.all():
            continue
        errors = part.counts @ ((np.log(rounded) if multiplies else rounded) - part.effects)
        lost = curvatures @ errors**2 - (curvatures @ errors) ** 2 / total
        if lost <= allowance * np.count_nonzero(part.effects):
            break
    return rounded + 0


def _adding(chosen: Sequence[Floats], target: Numbers) -> Adding:
    """Fine enough for the start too."""
    amounts = [amount for own in chosen for amount in own.tolist()]
    largest = max(map(abs, [*amounts, target.mean]))
    places = [Adding.of([amount]).exponent for amount in amounts if amount]
    finest = min([*places, math.floor(math.log10(start_tolerance(target))) - 1])
    return Adding(max(finest, math.ceil(math.log10(largest or 1)) - MOST_DIGITS + 2))


def _with_points(part: _Part, points: list[int], header: Header) -> list[Line]:
    first = part.lines[0]
    attribute = header[first.body[0].attribute]
    match shape := first.shape:
        case Slope():
            each, blank = points
            old = slope_points(part.lines)
            blank = blank if part.counts[-1, 1] else each * (old.blank // (old.each or 1))
            return slope_lines(attribute, 0, shape, SlopePoints(each, blank))
        case Lookup():
            entries = lookup_points(
                [line._replace(points=own) for line, own in zip(part.lines, points, strict=True)]
            )
            return lookup_lines(attribute, 0, entries) if entries else []
        case None:
            return [line._replace(points=own) for line, own in zip(part.lines, points, strict=True)]
        case _:
            assert_never(shape)


def start_tolerance(target: Numbers) -> float:
    """By how much an additive card's start may miss."""
    spread = target.standard_deviation
    return _START_SHARE * (
        min(max(abs(target.mean), spread / 10), 10 * spread) or 1e-9 * abs(target.mean) or 1
    )


def round_start(totals: Indexes, target: Numbers, arithmetic: Arithmetic) -> int:
    """In points: that with which the predictions of these counted rows add up to their targets. `totals` lack it."""
    rates = arithmetic.values(totals)
    predicted = float(np.average(rates, weights=target.weights * target.sizes))
    match arithmetic:
        case Adding():
            exact = target.mean - predicted
            tolerance = start_tolerance(target)
        case Multiplying():
            exact = target.mean / predicted
            tolerance = exact * min(_START_SHARE, start_tolerance(target) / target.mean)
        case _:
            assert_never(arithmetic)
    return arithmetic.points(roundest(exact - tolerance, exact + tolerance))
