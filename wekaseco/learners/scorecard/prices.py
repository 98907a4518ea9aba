"""What a condition must save, in deviance, and how far points are shrunk."""

import math

from wekaseco.learners.scorecard.problem import Problem


class Prices:
    """Where the rules do better than a search through noise would, conditions are cheap, since even weak ones help
    to rank. Until then, each must beat chance."""

    def __init__(self, problem: Problem, null_deviance: float, output_count: int) -> None:
        self._constants = problem.constants
        self._null_deviance = null_deviance
        self._output_count = output_count
        tests = max(problem.bins.count - 3 * problem.bins.width, 1) * output_count
        self._chance = 2 * math.log(tests)  # Foster and George's risk inflation criterion
        self._evidence = 0.0
        self._explained = 0.0

    def observe(self, deviance: float, size: int, surcharge: float) -> None:
        self._explained = self._null_deviance - deviance
        dearness = 1 + surcharge / max(size, 1)
        self._evidence = max(self._evidence, self._explained / dearness - self._chance * size)

    @property
    def first(self) -> float:
        constants = self._constants
        share = constants.first_price_share * self._null_deviance / self._output_count
        return max(constants.first_price_factor * self._cheap, share, self._chance)

    @property
    def last(self) -> float:
        doubt = math.exp(-((self._evidence / self._constants.required_evidence) ** 2))
        return self._cheap + doubt * max(self._chance - self._cheap, 0)

    def ridge(self, largest_coefficient: float) -> float:
        """Classes that the rules part cleanly need large points, and noisy ones are better off with small ones. But
        it must not pay to share a strong rule's penalty between two rules that say the same."""
        constants = self._constants
        unexplained = 1 - self._explained / self._null_deviance
        noise = constants.noise_ridge * self._largeness(constants.noise_ridge_midpoint) * unexplained
        most = constants.most_penalty * self._cheap / max(largest_coefficient, 1) ** 2
        return constants.least_ridge + min(noise, most)

    @property
    def _cheap(self) -> float:
        """The last term keeps the sheet to a page on a table so large that any condition is significant."""
        constants = self._constants
        noise = constants.noise_price * self._largeness(constants.noise_price_midpoint)
        return (
            constants.least_price + noise + constants.explained_share * self._explained / self._output_count
        )

    def _largeness(self, midpoint: float) -> float:
        """From 0 for a table without rows to 1 for an endless one."""
        return self._null_deviance / (self._null_deviance + midpoint * self._output_count)
