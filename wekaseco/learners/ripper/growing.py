"""Growing a rule on the shared search."""

from wekaseco.learners.ripper import EPSILON
from wekaseco.search.finder import Rows, RuleFinder, Step, Style


def growing_style(min_weight: float, least_p: float, most_conditions: int | None) -> Style:
    return Style(
        seed=None,
        at_values=True,
        least_winner=min_weight - EPSILON,
        least_error=EPSILON,
        least_p=least_p,
        most_conditions=most_conditions,
    )


def grow(finder: RuleFinder, rows: Rows) -> tuple[Step, ...]:
    finder.start(rows)
    return finder.find().steps


def grow_further(finder: RuleFinder, steps: tuple[Step, ...], rows: Rows) -> tuple[Step, ...]:
    """Add conditions to a rule, right after `grow` on the same rows, whose totals a heuristic still gets."""
    finder.start(finder.trace(steps, rows)[1])
    return steps + finder.find(keeps_totals=True, depth=len(steps)).steps
