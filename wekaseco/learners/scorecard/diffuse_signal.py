"""Whether a table holds more signal than the draft has found, though no single rule may show it.

Goeman's global test tells that. It asks whether rows that are alike have alike residuals, over many features at once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.scorecard.cell_rules import is_slope
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.ties import levelled

_MOST_ROWS = 5_000
_MOST_COLUMNS = 200
_MOST_LABELS = 8  # of a column
_MOST_PAIRED = 30  # features; among more, their products are too many for the test to have any power
_NEARLY_NOTHING = 1e-9


def has_more_signal(draft: Draft, price: float) -> bool:
    """Where many rules pay this price, and one of them only just, others will lie just below it."""
    constants = draft.problem.constants
    worth = np.concatenate([draft.worth_by_condition(output)[1:] for output in draft.rules]) / price
    paying = worth[worth >= 1]
    if len(paying) >= constants.paying_rules and paying.min() < constants.narrow_margin:
        return True
    return any(score >= constants.signal_score for score in _scores(draft))


def drop_chance_slopes(draft: Draft, price: float) -> None:
    """A slope's discount is a bet on more signal. So where a sure rule has left none, the bet is off."""
    constants = draft.problem.constants
    for output in draft.rules:
        worth = draft.worth_by_condition(output) / price
        if worth[1:].max(initial=0) < constants.sure_rule:
            continue
        rules = draft.rules[output]
        kept = [
            at for at, rule in enumerate(rules) if not is_slope(rule) or worth[at] >= constants.doubted_slope
        ]
        if len(kept) < len(rules):
            draft.put(output, [rules[at] for at in kept], draft.regression.coefficients[output][kept])


def _scores(draft: Draft) -> Iterator[float]:
    """In standard deviations of chance, and from the quickest to find: of the columns that no rule tests, against the
    target; of all columns, against the residuals; and of their pairs."""
    problem = draft.problem
    target = problem.target
    sample = _Sample(problem)
    columns = range(0, problem.bins.width, 1 + problem.bins.width // _MOST_COLUMNS)
    by_column = {column: sample.features(column) for column in columns}
    owners = np.repeat(columns, [len(own) for own in by_column.values()])
    features = np.vstack(list(by_column.values()))

    tested = [test.column for rules in draft.rules.values() for rule in rules for test in rule]
    unused = features[~np.isin(owners, tested)]
    observed = map(target.observed, draft.rules)
    deviations = (target.weights * (own - np.average(own, weights=target.weights)) for own in observed)
    yield _score([sample.agreement(unused, own) for own in deviations])

    yield _score([sample.residual_agreement(features, draft, output) for output in draft.rules])

    if len(features) <= _MOST_PAIRED:
        first, second = np.nonzero(owners[:, np.newaxis] < owners)
        products = features[first] * features[second]
        yield _score([sample.residual_agreement(products, draft, output) for output in draft.rules])


class _Agreement(NamedTuple):
    """The squared sum of the witnesses' scores, with its mean and variance under chance."""

    statistic: float
    mean: float
    variance: float


def _score(agreements: list[_Agreement]) -> float:
    """The statistic is about a multiple of a chi-squared one, whose cube root is normal (Wilson and Hilferty). The
    residuals of several outputs offset each other, which may double its variance."""
    statistic, mean, variance = np.sum(agreements, axis=0)
    if min(mean, variance) < _NEARLY_NOTHING:
        return 0.0
    spread = min(len(agreements), 2) * variance / (3 * mean) ** 2
    return float(levelled((np.cbrt(statistic / mean) - 1 + spread) / np.sqrt(spread)))


class _Sample:
    """All rows of a small table. Of a large one, rare classes are drawn more often, and then count for less."""

    def __init__(self, problem: Problem) -> None:
        target = problem.target
        self._problem = problem
        chances = np.ones(len(target.weights))
        if len(chances) > _MOST_ROWS:
            chances = np.minimum(_MOST_ROWS * target.balanced_weights / target.balanced_weights.sum(), 1)
        self._rows = np.flatnonzero(np.diff(np.floor(chances.cumsum()), prepend=0))
        self._factors = 1 / chances[self._rows]
        self._weights = target.weights[self._rows] * self._factors
        self._groups: Indexes | None = None if problem.groups is None else problem.groups[self._rows]

    def features(self, column: int) -> Floats:
        """Features × rows: the ranks of numbers, or the commonest labels. They have a variance of 1 together."""
        problem = self._problem
        weights = problem.cell_weights(column)
        codes = (
            problem.columns.cells.by_column[column][self._rows] - problem.columns.known_cells(column).start
        )
        if problem.bins.is_ordered[column]:
            known = weights[:-1]
            features = np.append(known.cumsum() - known / 2, known.sum() / 2)[np.newaxis, codes]
        else:
            commonest = np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), _MOST_LABELS)]
            features = (codes == commonest[:, np.newaxis]).astype(np.float64)
        features = features[np.ptp(features, axis=1) > 0]
        features -= np.average(features, axis=1, weights=self._weights)[:, np.newaxis]
        return features / np.sqrt(np.sum(features**2 @ self._weights) / self._weights.sum())

    def residual_agreement(self, features: Floats, draft: Draft, output: int) -> _Agreement:
        """In what the output's terms leave of the features."""
        fit = draft.regression.current(output)
        firing = draft.regression.firings[output]
        terms = np.array([firing.values(term, self._rows) for term in range(firing.count)])
        weighted = terms * fit.curvatures[self._rows] * self._factors
        regressions = np.linalg.lstsq(weighted @ terms.T, weighted @ features.T, rcond=_NEARLY_NOTHING)[0]
        return self.agreement(features - regressions.T @ terms, fit.residuals)

    def agreement(self, features: Floats, residuals: Floats) -> _Agreement:
        """A row that weighs 2 is two witnesses, and a group is one."""
        scores = features * residuals[self._rows] * self._factors
        copies = np.maximum(self._problem.target.weights[self._rows], 1)
        if self._groups is not None:
            order = np.argsort(self._groups, kind="stable")
            starts = np.unique(self._groups[order], return_index=True)[1]
            scores = np.add.reduceat(scores[:, order], starts, axis=1)
            copies = np.ones(len(starts))
        own = (scores**2).sum(axis=0) / copies
        covariance = (scores / copies) @ scores.T
        variance = 2 * (np.sum(covariance**2) - own**2 @ (1 / copies))
        return _Agreement(np.sum(scores.sum(axis=1) ** 2), own.sum(), variance)
