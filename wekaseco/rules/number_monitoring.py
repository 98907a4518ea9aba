"""Whether each line of a card for a number does on new rows what it did in training. docs/monitoring.md has the
method."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Mask, Table
from wekaseco.data.groups import groups_of
from wekaseco.data.table import MOST_TARGET, warn_of_unlabelled
from wekaseco.data.weights import weighing_of
from wekaseco.rules import NumberCard, fires, monitoring
from wekaseco.rules.arithmetic import LOG_POINTS
from wekaseco.rules.evidence import applying
from wekaseco.rules.monitoring import KEPT_EFFECT, LEAST_ROWS, ONE_SIDED, Monitoring, Share
from wekaseco.rules.pools import of_own_pool, rule_pools, summed
from wekaseco.screening.outliers import outliers_text, without_outliers
from wekaseco.support.errors import DataError, warn

# A change is of no use to know, however sure it is, if it is below both of these; for amounts, below the first.
_LEAST_SPREAD = 0.1  # of a row's usual error in training
_LEAST_GROWTH = 0.05
_ROUNDING = 1e-9  # which is all the error of a card that fits exactly
_LEAD_OF_START = 6  # in squared standard errors


class Sums(NamedTuple):
    """By rule: the weight of its `rows`; and over those that have a target, the sums of a `Tally`."""

    rows: Floats
    counted: Floats
    exposure: Floats
    actual: Floats
    predicted: Floats
    squared_errors: Floats

    @property
    def coverage(self) -> Floats:
        return _ratio(self.rows, self.rows[-1])

    @property
    def total_sample(self) -> float:
        return float(self.counted[-1])

    @property
    def means(self) -> Floats:
        """The actual and the predicted one, for a row or for a unit of exposure."""
        return _ratio(np.array([self.actual, self.predicted]), self.exposure)

    def pooled(self, pools: list[range]) -> "Sums":
        return Sums(*of_own_pool(np.transpose(self), pools).T)


def judged_rows(card: NumberCard, table: Table) -> Table:
    """Rows whose exposure is 0 or blank weigh nothing, as in training. Only a file without targets may lack it."""
    if len(huge := np.flatnonzero(np.abs(table.number_target.values) > MOST_TARGET)):
        name = card.header.class_attribute.name
        raise DataError(
            f"{table.source}, row {huge[0] + 1}: {name!r} is beyond ±{MOST_TARGET:g}; blank or mend that"
        )
    if table.column_in("exposure") is None and not table.is_counted.any():
        return table
    return replace(table, weights=table.weights * (card.exposures(table) > 0))


def sums_of(card: NumberCard, table: Table | None = None) -> Sums:
    """On a table's `judged_rows`, or else on the training rows."""
    if table is None:
        tallies = np.array(card.tallies)
        return Sums(tallies[:, 0], *tallies.T)
    target = table.number_target
    predicted = card.rates(table) * target.sizes
    known = (np.ones(len(table)), target.sizes, target.values, predicted, (target.values - predicted) ** 2)
    by_row = np.vstack([np.ones(len(table)), np.where(target.is_known, known, 0)]) * table.weights
    return Sums(*np.transpose([by_row @ rows for rows in applying(card, table)]))


def number_monitoring(card: NumberCard, table: Table) -> Monitoring[Sums]:
    """`table` has been matched to the card. The sums are each rule's own, and not yet pooled."""
    warn_of_unlabelled(table, "the figures")
    table = judged_rows(card, table)
    monitoring.check_rows(table)
    if table.is_counted.any() and (text := outliers_text(table)):
        warn(
            f"{table.source}: {text}; the lines' figures leave that out, but those of the whole file count it"
        )
        table = without_outliers(table)
    pools = rule_pools(card)
    training, current = sums_of(card), sums_of(card, table)
    then, now = training.pooled(pools), current.pooled(pools)
    sample = _Sample(card, table, pools)
    critical = monitoring.critical_value(pools, now.total_sample > 0)
    flattery, of_coverage = monitoring.flatteries(card)
    unit = sample.coverage_unit()
    ones = np.ones(len(card.rules))
    before = Share(then.coverage, ones * then.rows[-1] / sample.in_training(unit))
    after = Share(now.coverage, ones * now.rows[-1] / unit)
    coverage_moves, is_broken, stability = monitoring.judged_coverage(before, after, critical, of_coverage)
    moves = np.zeros(len(card.rules))
    is_shown = before.value * after.sample >= LEAST_ROWS
    if now.total_sample:
        firsts = [pool.start for pool in pools]
        by_pool = Sums(*np.array(then)[:, firsts])
        with np.errstate(invalid="ignore", divide="ignore"):
            pool_moves, are_lost, are_shown = _judged_gaps(card, sample, by_pool, critical, flattery[firsts])
        own_pool = np.repeat(np.arange(len(pools)), list(map(len, pools)))
        moves, is_shown = pool_moves[own_pool], are_shown[own_pool]
        is_broken |= are_lost[own_pool]
    verdicts = monitoring.graded(card, is_broken, (coverage_moves != 0) | (moves != 0), ~is_shown)
    trained, found = (_ratio(np.array([own.counted, own.actual]), own.counted[-1]) for own in (then, now))
    is_training_data = bool(np.allclose(found, trained, rtol=1e-9, atol=0))
    return Monitoring(training, current, stability, coverage_moves, moves, verdicts, is_training_data, pools)


class _Sample:
    """A file's rows by pool. A *unit* is the weight that tells as much as one independent row."""

    def __init__(self, card: NumberCard, table: Table, pools: list[range]) -> None:
        self.table = table
        self.pools = pools
        bodies = [*card.bodies, ()]
        self.members = [np.any([fires(table, bodies[at]) for at in pool], axis=0) for pool in pools]
        self._groups = groups_of(table)
        are_counts = not card.relative_weights and weighing_of(table) == "counts"
        self._mean_weight = 1.0 if are_counts else table.weights[table.weights > 0].mean()
        self.row_units = np.ones(len(table)) if are_counts else table.weights
        self._trained_unit = max((1.0, *card.witness_weights))

    def sums(self, by_row: Floats | Mask) -> Floats:
        weighted = self.table.weights * by_row
        return np.array([weighted @ own for own in self.members])

    def variance(self, errors: Floats) -> float:
        """Of their weighted sum: the sandwich estimate, by group if there are groups."""
        weighted = self.table.weights * errors
        if self._groups is not None:
            return float(np.sum(np.bincount(self._groups, weighted) ** 2))
        return float(weighted @ (errors * self.row_units))

    def coverage_unit(self) -> float:
        """The largest of any pool, as a small pool's own is unsure."""
        weights = self.table.weights
        deviations = (own - np.average(own, weights=weights) for own in self.members)
        units = [self.variance(own) / (weights @ own**2) for own in deviations if weights @ own**2 > 0]
        return max([*units, np.average(self.row_units, weights=weights)])

    def in_training(self, unit: Floats | float) -> Floats:
        """A card has one unit for all its training rows, so a pool's own in the file stands in where it is larger."""
        return np.fmax(unit / self._mean_weight, self._trained_unit)


def _judged_gaps(
    card: NumberCard, sample: _Sample, then: Sums, critical: float, flattery: Floats
) -> tuple[Floats, Mask, Mask]:
    """By pool: its move; whether it has lost its effect; and whether the rows show that it has not.

    A *gap* is the actual less the predicted total, over the *base*: the predicted total for factors, and the exposure
    for amounts. A change in one line opens a gap in all that share its rows. So, as in forward selection, the pool that
    explains most is given its change, and the others are judged on what is left."""
    multiplies = card.arithmetic.loss == "poisson"
    target = sample.table.number_target
    predicted = card.rates(sample.table) * target.sizes
    errors = np.where(target.is_known, target.values - predicted, 0)
    bases = np.where(target.is_known, predicted if multiplies else target.sizes, 0)
    base, base_then = sample.sums(bases), then.predicted if multiplies else then.exposure
    gap_then = np.nan_to_num((then.actual - then.predicted) / base_then)
    unexplained = sample.sums(errors) - gap_then * base
    changes = np.zeros(len(base))
    overlaps: dict[int, Floats] = {}
    while True:
        left = errors - bases * sum(changes[at] * sample.members[at] for at in overlaps)
        gap = sample.sums(left) / base
        error, error_then, unit = _standard_errors(sample, left, base, then.squared_errors, base_then)
        both = np.hypot(error, error_then)
        # The gap in training is partly the card's misfit, which lasts, and partly chance, which does not.
        beyond = np.abs(gap - np.clip(gap, np.minimum(gap_then, 0), np.maximum(gap_then, 0)))
        is_sure = beyond - flattery * error_then > critical * both
        is_sure[list(overlaps)] = False
        if not is_sure.any():
            break
        explained = beyond**2 * base
        # By chance, some large line often explains a change of the level a little better than the start does.
        explained[-1] += _LEAD_OF_START * both[-1] ** 2 * base[-1]
        best = int(np.where(is_sure, explained, -1).argmax())
        overlaps[best] = sample.sums(bases * sample.members[best])
        chosen = list(overlaps)
        changes[chosen] = np.linalg.lstsq(np.array([*overlaps.values()])[:, chosen], unexplained[chosen])[0]
    spread = np.sqrt(then.squared_errors[-1] * then.counted[-1])
    least = max(_LEAST_SPREAD * spread, _ROUNDING * np.abs(then.actual).max()) / base_then[-1]
    least = min(least, _LEAST_GROWTH) if multiplies else least
    moves = np.sign(changes) * (np.abs(changes) > np.maximum(least, critical * both))
    void = _void_gaps(card, sample.pools)
    has_effect = np.abs(void) >= 2 * least
    void *= 1 + changes[-1] * multiplies  # a factor acts on the new level
    is_lost = has_effect & (moves != 0) & (changes / void > 1 - KEPT_EFFECT)
    has_rows = sample.sums(target.is_known) / unit >= LEAST_ROWS
    return moves, is_lost, np.where(has_effect, (void - gap) * np.sign(void) > ONE_SIDED * error, has_rows)


def _standard_errors(
    sample: _Sample, errors: Floats, base: Floats, squares_then: Floats, base_then: Floats
) -> tuple[Floats, Floats, Floats]:
    """Of each pool's gap now and in training, and its unit. Of a long tail, either side may happen to lack the large
    values, and would then look both lower and surer; so both take the larger dispersion."""
    squares = sample.sums(errors**2)
    variances = np.array([sample.variance(errors * own) for own in sample.members])
    unit = np.fmax(variances / squares, sample.sums(sample.row_units) / sample.sums(np.ones(len(errors))))
    dispersion = np.fmax(squares / base, squares_then / base_then)
    return np.sqrt(dispersion * unit / base), np.sqrt(dispersion * sample.in_training(unit) / base_then), unit


def _void_gaps(card: NumberCard, pools: list[range]) -> Floats:
    """By pool, the gap that it would have if its lines had no effect."""
    rows = sums_of(card).rows
    points = summed(rows * [*(line.points for line in card.lines), 0], pools) / summed(rows, pools)
    return mean_effects(card, -points) - mean_effects(card, 0)


def mean_effects(card: NumberCard, points: Floats | float) -> Floats:
    """The amounts or factors of points that are means, and so not whole."""
    if card.arithmetic.loss == "poisson":
        return np.exp(np.divide(points, LOG_POINTS))
    return np.multiply(points, card.arithmetic.value(1))


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole != 0, whole, np.nan)
