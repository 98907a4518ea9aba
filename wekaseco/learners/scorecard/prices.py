"""What a condition must save, in deviance, and how far points are shrunk."""

import math

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.problem import Problem

_LEAST_SQUARE = 1e-6


class Prices:
    """While it `is_in_doubt` whether there is more to find, each condition must beat chance. Where there is, they are
    cheap, since even weak ones help to rank."""

    def __init__(self, problem: Problem, null_deviance: float, output_count: int) -> None:
        self._constants = problem.constants
        self._null_deviance = null_deviance
        self._output_count = output_count
        tests = max(problem.bins.count - 3 * problem.bins.width, 1) * output_count
        self.chance = 2 * math.log(tests)  # Foster and George's risk inflation criterion
        self._width = max(math.log(problem.bins.width / problem.constants.narrow_columns), 0)
        self.is_in_doubt = True
        self._explained = 0.0
        self._unexplained = 1.0  # a share

    def observe(self, deviance: float, null_deviance: float, size: int) -> None:
        self._null_deviance = null_deviance
        self._explained = self._null_deviance - deviance
        real = max(self._explained - self._constants.optimism * size, 0)
        self._unexplained = 1 - real / self._null_deviance

    @property
    def first(self) -> float:
        constants = self._constants
        share = constants.first_price_share * self._null_deviance / self._output_count
        return max(constants.first_price_factor * self._cheap, share, self.chance)

    @property
    def last(self) -> float:
        return max(self._cheap, self.chance) if self.is_in_doubt else self._cheap

    @property
    def is_held_up(self) -> bool:
        """By the doubt."""
        return self.last > self._cheap

    def ridge(self, coefficients: Floats) -> float:
        """Classes that the rules part cleanly need large points, and noisy ones are better off with small ones. But
        it must not pay to share a strong rule's penalty between two rules that say the same.

        The effects on a number have no natural size, as log odds have. So those found tell it, as in empirical Bayes.
        """
        constants = self._constants
        if constants.prior_precision:
            return constants.prior_precision / max(float(np.mean(coefficients**2)), _LEAST_SQUARE)
        noise = constants.noise_ridge * self._largeness(constants.noise_ridge_midpoint) * self._unexplained
        most = constants.most_penalty * self._cheap / max(np.abs(coefficients).max(), 1) ** 2
        return constants.least_ridge + min(noise, most)

    @property
    def _cheap(self) -> float:
        """The last term keeps the sheet to a page on a table so large that any condition is significant. The more
        outputs share that page, the harder it presses on each."""
        constants = self._constants
        lure = constants.width_price * self._width * self._unexplained**2
        noise = (constants.noise_price + lure) * self._largeness(constants.noise_price_midpoint)
        crowding = constants.explained_share * self._explained / math.sqrt(self._output_count)
        return constants.least_price + noise + crowding

    def _largeness(self, midpoint: float) -> float:
        """From 0 for a table without rows to 1 for an endless one."""
        return self._null_deviance / (self._null_deviance + midpoint * self._output_count)
