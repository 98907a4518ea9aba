"""Cutting a rule back to the prefix that does best on rows that did not grow it."""

from wekaseco.learners.ripper import EPSILON
from wekaseco.search.finder import Rows, RuleFinder, Step


def prune(
    finder: RuleFinder, steps: tuple[Step, ...], rows: Rows, by_accuracy: bool = False
) -> tuple[Step, ...]:
    """The shortest best prefix, by its Laplace precision or by accuracy. No conditions score by Laplace in both."""
    (all_p, all_n), *prefixes = finder.trace(steps, rows)[0]
    total = all_p + all_n
    if total <= EPSILON:
        return steps
    worths = [(all_p + 1) / (total + 2)]
    worths += [(p + (all_n - n)) / total if by_accuracy else (p + 1) / (p + n + 2) for p, n in prefixes]
    return steps[: worths.index(max(worths))]
