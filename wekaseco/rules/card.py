"""The form of a scorecard: a sum of terms, which the logistic loss turns into probabilities."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Final, Literal, NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.linear import logistic
from wekaseco.rules.decision import Decision, likeliest, with_firm_ties
from wekaseco.rules.probability import NAIVE
from wekaseco.rules.rule import ClassCounts
from wekaseco.rules.term_sum import TermSum
from wekaseco.rules.totals import reachable
from wekaseco.support.errors import OptionError
from wekaseco.support.options import check_range, integer, number

POINTS_VOTE: Final = "points"
MOST_POINTS = 1_000_000  # of a term, a start or the doubling; any total is then exact in every export
MOST_SCORE = 100_000
MOST_ODDS = 1_000_000
LEAST_DOUBLING = 0.01
POINTS_ALONE = (
    "a scorecard's probabilities come from its points, so it takes no --vote, --probability or --shrinkage"
)


class TotalRange(NamedTuple):
    """From this total up to the next range's, this class is predicted. The first range has no lower end."""

    least: int | None
    code: int


class Scale(NamedTuple):
    """At this `score`, the `odds` are so many to 1 against the class with this `code`. A higher score is safer."""

    score: int
    odds: float
    code: int

    def even_total(self, doubling: float) -> float:
        """Totals are scores with the sign turned."""
        return doubling * math.log2(self.odds) - self.score


def parse_scale(given: Any) -> tuple[int, float, int]:
    """The score, its odds, and the points that double them."""
    parts = given.split(":") if isinstance(given, str) else given
    if not isinstance(parts, list | tuple) or len(parts) != 3:
        raise OptionError(f"a scale is SCORE:ODDS:DOUBLING, such as 600:50:20, not {given!r}")
    score, odds, doubling = (
        read(part) if isinstance(part, str) else part
        for read, part in zip((integer, number, integer), parts, strict=True)
    )
    check_range("the scale's score", score, -MOST_SCORE, MOST_SCORE, whole=True)
    check_range("the scale's odds", odds, 1 / MOST_ODDS, MOST_ODDS)
    check_range("the points that double the scale's odds", doubling, 1, MOST_SCORE // 10, whole=True)
    return int(score), float(odds), int(doubling)


@dataclass(frozen=True, kw_only=True)
class Card(TermSum):
    """Each class has a start, and each term adds to one class's total. A class's probability is in proportion to
    2 ** (total / doubling).

    `starts` is by class, with None for one that never occurs, and has the class weights in it already.

    A class that gets points has a whole start. Its rival's is the total of even odds, which may be any number. On a
    `scale`, users see every point with its sign turned. `by_total` has the training rows' counts at each total of the
    subject, unless the card came without them.
    """

    starts: tuple[float | None, ...]
    doubling: float
    scale: Scale | None = None
    by_total: tuple[tuple[int, ClassCounts], ...] = field(default=(), compare=False)

    vote: ClassVar[Literal["points"]] = POINTS_VOTE

    @property
    def sign(self) -> int:
        return 1 if self.scale is None else -1

    @cached_property
    def distributions(self) -> Floats:
        """Rules × classes: the rates among each rule's rows. Read-only."""
        return self._estimated(self.rules, NAIVE)

    @property
    def unweighted_distributions(self) -> Floats:
        return self.distributions

    @property
    def outcomes(self) -> Indexes:
        """The code of the class that gets each rule's points."""
        start = likeliest(self.start_totals(1), self.tie_order)[0] if self.subject is None else self.subject
        return np.array([*(term.code for term in self.terms), start])

    @property
    def heads(self) -> Indexes:
        return self.outcomes

    @cached_property
    def applied_decision(self) -> Decision:
        """Whole points often tie, while the last bit of a power is each library's own."""
        return with_firm_ties(self.decision, self.classes_by_precedence)

    @property
    def possible(self) -> list[int]:
        return [code for code, start in enumerate(self.starts) if start is not None]

    @cached_property
    def subject(self) -> int | None:
        """The class that all points speak for, if there is one. Its total alone then gives the probabilities."""
        if self.scale is not None:
            return self.scale.code
        scored = {term.code for term in self.terms}
        if not scored and len(self.possible) <= 2:
            return max(self.possible, key=lambda code: self.starts[code] != 0)
        return scored.pop() if len(scored) == 1 else None

    def start_totals(self, rows: int) -> Floats:
        """Rows × classes, with minus infinity for a class that never occurs."""
        return np.tile([-np.inf if start is None else float(start) for start in self.starts], (rows, 1))

    def totals(self, table: Table) -> Floats:
        """Rows × classes."""
        by_class = self.start_totals(len(table)).T.copy()
        for term in self.terms:
            by_class[term.code] += term.worth(table)
        return by_class.T

    def probabilities(self, totals: Floats) -> Floats:
        return logistic.probabilities(totals, self.doubling)

    def probabilities_at(self, code: int, own_totals: list[int]) -> Floats:
        """Where one class has each of these totals, and the others their starts."""
        totals = self.start_totals(len(own_totals))
        totals[:, code] = own_totals
        return self.probabilities(totals)

    def even_total(self, code: int) -> float:
        """The total at which a class is as likely as all others at their starts."""
        return float(logistic.even_totals(self.start_totals(1), code, self.doubling)[0])

    def reach(self, code: int) -> tuple[int, int]:
        """No total of this class lies outside these two."""
        parts = [
            [self.lines[at].points for at in own.places] for own in self.characteristics if own.output == code
        ]
        parts += [[0, self.lines[at].points] for at in self.adjustments if self.lines[at].output == code]
        start = round(self.starts[code] or 0)
        return start + sum(map(min, parts)), start + sum(map(max, parts))

    def occurring_totals(self, subject: int) -> Indexes:
        """Those that some row can have, ascending."""
        sums = reachable(self.lines, self.pieces, self.header).totals + round(self.starts[subject] or 0)
        return np.union1d(sums, [total for total, _ in self.by_total]).astype(np.intp)

    def total_ranges(self, subject: int) -> list[TotalRange]:
        """Under every decision, the totals that predict one class lie together, so bisection finds their ends."""

        def predicted(total: int) -> int:
            return int(self.decide(self.probabilities_at(subject, [total]))[0])

        def changes(low: int, high: int) -> list[TotalRange]:
            if predicted(low) == predicted(high):
                return []
            if high == low + 1:
                return [TotalRange(high, predicted(high))]
            middle = (low + high) // 2
            return changes(low, middle) + changes(middle, high)

        lowest, highest = self.reach(subject)
        return [TotalRange(None, predicted(lowest)), *changes(lowest, highest)]
