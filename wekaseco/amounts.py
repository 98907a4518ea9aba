"""Cards for numbers, of given rules, whoever found them: counting them, and fitting their amounts or factors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekaseco import points
from wekaseco.data import Table
from wekaseco.data.weights import weighing_of
from wekaseco.data.witnesses import as_evidence, for_rules, witness_weights
from wekaseco.linear.dispersed import Dispersed, Poisson, Squared
from wekaseco.rules import NumberCard, Rule
from wekaseco.rules.arithmetic import Adding, Arithmetic, LossName, Multiplying
from wekaseco.rules.bands import banded
from wekaseco.rules.constraints import Directions
from wekaseco.rules.drift import binned, quantile_edges
from wekaseco.rules.kept import Kept
from wekaseco.rules.number_card import Tally
from wekaseco.rules.rule import read_only
from wekaseco.rules.terms import Line, RuleTerm
from wekaseco.screening.outliers import without_outliers
from wekaseco.search.line_rows import group_sums, line_sums, line_totals, placements
from wekaseco.search.round_amounts import FINE, round_start, rounded_lines
from wekaseco.support.errors import DataError
from wekaseco.support.timers import timed

_RIDGE = 0.2
_LEAST_VARIATION = 1e-4  # below it, the Poisson deviance is lost in rounding


def counted_rows(table: Table) -> Table:
    """Those that have a target, which is no outlier, and any weight and exposure."""
    counts = without_outliers(table).is_counted
    return table if counts.all() else table.take(np.flatnonzero(counts))


def counted_card(
    lines: Sequence[Line], start: int | None, arithmetic: Arithmetic, table: Table
) -> NumberCard:
    return card_on(counted_rows(table), lines, start, arithmetic)


@timed("model")
def card_on(rows: Table, lines: Sequence[Line], start: int | None, arithmetic: Arithmetic) -> NumberCard:
    """The `rows` are counted ones. Each column's lines become bands. Without a `start`, it gets that which makes its
    total the actual one.

    Only a whole rule is counted, so each of its prefixes has the same weight.
    """
    target = rows.number_target
    lines = banded(lines, rows.header)
    placed = placements(lines, rows)
    totals = line_totals(lines, placed, len(rows))
    start = round_start(totals, target, arithmetic) if start is None else start
    totals += start
    by_row = Tally.of_each(target, arithmetic.values(totals) * target.sizes)
    tallies = [*map(Tally._make, line_sums(placed, by_row).tolist()), Tally(*by_row.sum(axis=0).tolist())]
    weights = read_only([tally.rows for tally in tallies])[:, np.newaxis, np.newaxis]
    counts = np.broadcast_to(
        weights, (len(tallies), max((len(line.body) for line in lines), default=0) + 1, 1)
    )
    terms = (
        RuleTerm(Rule(body, own[: len(body) + 1]), 0, amount, shape)
        for (body, _, amount, shape), own in zip(lines, counts, strict=False)
    )
    scores = totals.astype(np.float64)
    edges = quantile_edges(scores, target.weights)
    tenths = map(Tally._make, group_sums(binned(scores, edges), len(edges) + 1, by_row).tolist())
    return NumberCard(
        header=rows.header,
        class_counts=(tallies[-1].rows,),
        witness_weights=(_witness_weight(rows, lines),),
        terms=tuple(terms),
        start=start,
        arithmetic=arithmetic,
        tallies=tuple(tallies),
        by_total=tuple(zip(map(int, [totals.min(), *edges]), tenths, strict=True)),
    )


def _witness_weight(rows: Table, lines: Sequence[Line]) -> float:
    """Kish's, for uneven weights and for groups."""
    unevenness = 1.0 if weighing_of(rows) == "counts" else np.average(rows.weights, weights=rows.weights)
    return float(unevenness * witness_weights(for_rules(rows, _tested(lines)))[0])


def _tested(lines: Sequence[Line]) -> set[str]:
    return {test.attribute for line in lines for test in line.body}


def fault_of_factors(rows: Table) -> str | None:
    """Why no card that multiplies can be fitted, if none can."""
    target = rows.number_target
    name = rows.header.class_attribute.name
    if target.values.min() < 0 or not target.values.any():
        found = f"has {target.values.min():g}" if target.values.any() else "is 0 in every row"
        return f"factors give only numbers above 0, but {name!r} {found}"
    if varies(rows) and np.std(target.values / target.sizes) < _LEAST_VARIATION * target.mean:
        return f"{name!r} varies so little beside its size that every factor would be 1"
    return None


def check_loss(rows: Table, loss: LossName | None) -> None:
    if loss == "poisson" and (fault := fault_of_factors(rows)):
        raise DataError(f"{rows.source}: {fault}; use --loss squared")


def varies(rows: Table) -> bool:
    """Beyond the rounding of a division by the exposure."""
    target = rows.number_target
    rates = target.values / target.sizes
    return bool(np.ptp(rates) > 1e-13 * np.abs(rates).max() + 1e-100)


def start_alone(table: Table, loss: LossName | None) -> NumberCard:
    rows = counted_rows(table)
    mean = float(f"{rows.number_target.mean:.9g}")
    return card_on(rows, [], None, Multiplying() if loss == "poisson" else Adding.of([mean]))


def regression_for(rows: Table, loss: LossName, are_counts: bool) -> Dispersed:
    """The `rows` are counted ones, whose target varies. Unless their weights `are_counts`, each is one witness."""
    target = as_evidence(rows).number_target
    copies = target.weights if are_counts else target.weights / rows.weights
    return Dispersed(Poisson(target) if loss == "poisson" else Squared(target), copies)


def fit_amounts(
    given: Sequence[Line], table: Table, loss: LossName, directions: Directions, are_counts: bool
) -> NumberCard:
    """The given points do not matter."""
    rows = counted_rows(table)
    check_loss(rows, loss)
    if not (given and varies(rows)):
        return start_alone(table, loss)
    real = rows
    rows = for_rules(real, _tested(given))

    def regression() -> Dispersed:
        fresh = regression_for(rows, loss, are_counts)
        fresh.set_ridge(_RIDGE)
        return fresh

    unweighed = [line._replace(output=0, points=0) for line in given]
    by_place, _, fitted = points.fitted_lines(unweighed, rows, regression, Kept(FINE, directions), directions)
    fine = banded([line for place in sorted(by_place) for line in by_place[place]], table.header)
    lines, arithmetic = rounded_lines(fine, rows, fitted)
    return replace(card_on(real, lines, None, arithmetic), directions=directions)
