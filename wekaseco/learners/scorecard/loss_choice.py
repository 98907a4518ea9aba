"""Whether a table's effects add or multiply. Both searches begin, and the one that fits clearly better goes on."""

import math
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.search import Search
from wekaseco.linear.dispersed import Dispersed

_TRIAL_ROUNDS = 3
# In deviance.
_CLEAR_LEAD = 30
_MOST_HINT = 4  # what the residuals' spread may count, since it only hints at how the effects combine
_HARDER_TO_WORK = 1  # what factors must make up for

_LEAST_SHARE = 0.25  # of the other card's prediction, so that one of 0 or less has a finite deviance


class Attempt(NamedTuple):
    regression: Dispersed
    draft: Draft
    search: Search

    @classmethod
    def of(cls, problem: Problem, regression: Dispersed, seed: int) -> "Attempt":
        draft = Draft(problem, regression)
        return cls(regression, draft, Search(draft, seed))

    def run(self) -> "Attempt":
        self.search.run()
        return self


def better(adding: Attempt, multiplying: Attempt) -> Attempt:
    """It has been run to its end."""
    for attempt in (adding, multiplying):
        attempt.search.begin(_TRIAL_ROUNDS)
    if abs(lead := _lead(multiplying, adding)) > _CLEAR_LEAD:
        return (multiplying if lead > 0 else adding).run()
    return multiplying if _lead(multiplying.run(), adding.run()) > 0 else adding


def _lead(multiplying: Attempt, adding: Attempt) -> float:
    """Each card is favoured by its own loss, so both are judged by both."""
    poisson = multiplying.regression.number_loss
    weights = poisson.weights
    product = multiplying.regression.current(0).scores
    squared = adding.regression.number_loss
    total = (
        1 + squared.unit / squared.mean * adding.regression.current(0).scores
    )  # in means, as the product is
    squares = [float(weights @ (poisson.observed - own) ** 2) for own in (total, product)]
    deviances = [
        poisson.derivatives(own).deviance for own in (np.maximum(total, _LEAST_SHARE * product), product)
    ]
    witnesses = multiplying.regression.copies.sum()
    fit = witnesses * (_log_ratio(*squares) + _log_ratio(*deviances)) / 2
    price = (adding.search.price + multiplying.search.price) / 2
    brevity = price * (adding.draft.size - multiplying.draft.size)
    hint = witnesses * _growing_spread(poisson.observed, product, weights)
    return fit + brevity + float(np.clip(hint, -_MOST_HINT, _MOST_HINT)) - _HARDER_TO_WORK


def _growing_spread(observed: Floats, means: Floats, weights: Floats) -> float:
    """For each row, the normal deviance that is saved if the variance grows as the mean does, and is not constant."""
    squares = (observed - means) ** 2
    ratio = _log_ratio(float(weights @ squares), float(weights @ (squares / means)))
    return ratio - np.average(np.log(means), weights=weights)


def _log_ratio(one: float, other: float) -> float:
    """Of two sums that may be 0 but for rounding."""
    return math.log(max(one, 1e-9) / max(other, 1e-9))
