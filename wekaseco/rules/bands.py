"""The totals at which a scorecard's prediction changes, if all its points are for one class."""

from typing import NamedTuple

from wekaseco.rules.points import Points
from wekaseco.rules.rule_set import RuleSet


class Band(NamedTuple):
    """From this total up to the next band's, this class is predicted. The first band has no lower end."""

    least: int | None
    code: int


def decision_bands(rule_set: RuleSet, points: Points, subject: int) -> list[Band]:
    """Under every decision, the totals that predict one class lie together, so bisection finds their ends."""

    def predicted(total: int) -> int:
        totals = points.start_totals(1)
        totals[0, subject] = total
        return int(rule_set.decide(points.probabilities(totals))[0])

    def changes(low: int, high: int) -> list[Band]:
        if predicted(low) == predicted(high):
            return []
        if high == low + 1:
            return [Band(high, predicted(high))]
        middle = (low + high) // 2
        return changes(low, middle) + changes(middle, high)

    lowest, highest = points.reach(subject)
    return [Band(None, predicted(lowest)), *changes(lowest, highest)]
