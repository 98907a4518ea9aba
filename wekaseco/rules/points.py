"""The scoring form of a scorecard."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wekaseco.data import Floats

MOST_POINTS = 1_000_000  # of a rule, a start or the doubling; any total is then exact in every export
POINTS_ALONE = (
    "a scorecard's probabilities come from its points, so it takes no --vote, --probability or --shrinkage"
)


@dataclass(frozen=True)
class Points:
    """Each class has a start, and each rule that fires adds to one class's total. A class's probability is in
    proportion to 2 ** (total / doubling).

    `starts` is by class, with None for one that never occurs. `classes` and `amounts` have an entry for each rule
    but the default.
    """

    doubling: int
    starts: tuple[int | None, ...]
    classes: tuple[int, ...]
    amounts: tuple[int, ...]

    @property
    def possible(self) -> list[int]:
        return [code for code, start in enumerate(self.starts) if start is not None]

    @property
    def subject(self) -> int | None:
        """The class that all points speak for, if there is one. Its total alone then gives the probabilities."""
        scored = set(self.classes)
        if not scored and len(self.possible) <= 2:
            return max(self.possible, key=lambda code: self.starts[code] != 0)
        return scored.pop() if len(scored) == 1 else None

    def start_totals(self, rows: int) -> Floats:
        """Rows × classes, with minus infinity for a class that never occurs."""
        return np.tile([-np.inf if start is None else float(start) for start in self.starts], (rows, 1))

    def probabilities(self, totals: Floats) -> Floats:
        odds = np.exp2((totals - totals.max(axis=1, keepdims=True)) / self.doubling)
        return odds / odds.sum(axis=1, keepdims=True)

    def even_total(self, code: int) -> float:
        """The total at which a class is as likely as all others at their starts."""
        others = np.delete(self.start_totals(1), code)
        return float(self.doubling * np.logaddexp2.reduce(others / self.doubling))

    def reach(self, code: int) -> tuple[int, int]:
        """The least and the greatest total that a class's points can add up to."""
        start = self.starts[code] or 0
        amounts = [amount for own, amount in zip(self.classes, self.amounts, strict=True) if own == code]
        taken = sum(amount for amount in amounts if amount < 0)
        given = sum(amount for amount in amounts if amount > 0)
        return start + taken, start + given

    def of_rules(self, indexes: Sequence[int]) -> "Points":
        classes = tuple(self.classes[index] for index in indexes)
        return replace(self, classes=classes, amounts=tuple(self.amounts[index] for index in indexes))

    def of_classes(self, codes: Sequence[int]) -> "Points":
        """For these classes in this order. A code beyond the old ones is that of a class that never occurs."""
        starts = tuple(self.starts[code] if code < len(self.starts) else None for code in codes)
        return replace(self, starts=starts, classes=tuple(map(codes.index, self.classes)))
