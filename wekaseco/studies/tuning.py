"""Janssen and Fürnkranz's search for a heuristic's best parameter."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from statistics import fmean
from typing import Any, NamedTuple

from wekaseco.evaluation.compare import AS_READ, Data, compare_all, read_all, reading
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.heuristics.families import FAMILIES, family_named
from wekaseco.support.errors import OptionError
from wekaseco.support.options import join_words

_REFINED = 3
_LEAST_GAIN = 0.001  # percentage points
_LARGEST_GRID = 1000


class Grid(NamedTuple):
    """Decimals, so that a value met in two rounds is the same value."""

    start: Decimal
    stop: Decimal
    step: Decimal

    @classmethod
    def of(cls, start: float, stop: float, step: float) -> "Grid":
        if not (step > 0 and 0 <= (stop - start) / step <= _LARGEST_GRID):
            raise OptionError(
                f"the grid must rise from its start to its end in at most {_LARGEST_GRID} steps"
            )
        return cls(Decimal(str(start)), Decimal(str(stop)), Decimal(str(step)))

    def values(self) -> list[Decimal]:
        steps = int((self.stop - self.start) / self.step + Decimal("1e-9"))
        return [min(self.start + k * self.step, self.stop) for k in range(steps + 1)]


class Point(NamedTuple):
    value: float
    score: float
    round: int


def search(
    score: Callable[[list[float]], list[float]], grid: Grid, least: float = -math.inf, most: float = math.inf
) -> list[Point]:
    """Score a grid, then ten times finer ones around each round's three best values, while that gains."""
    points: dict[Decimal, Point] = {}
    values = grid.values()
    step = grid.step
    best = -math.inf
    number = 1
    while True:
        fresh = [value for value in values if value not in points]
        for value, result in zip(fresh, score([float(value) for value in fresh]), strict=True):
            points[value] = Point(float(value), result, number)
        leaders = sorted(values, key=lambda value: -points[value].score)[:_REFINED]
        if points[leaders[0]].score - best < _LEAST_GAIN:
            return list(points.values())
        best = points[leaders[0]].score
        around = {
            v for leader in leaders for v in Grid(leader - step / 2, leader + step / 2, step / 10).values()
        }
        values = sorted(v for v in around if least <= v <= most)
        step = step / 10
        number = number + 1


@dataclass(frozen=True)
class Tuning:
    """Every value tried, with its macro accuracy."""

    heuristic: str
    points: list[Point]

    @property
    def best(self) -> Point:
        return max(self.points, key=lambda point: point.score)

    def table(self) -> TextTable:
        rows = []
        for number in sorted({point.round for point in self.points}):
            leader = max((p for p in self.points if p.round <= number), key=lambda point: point.score)
            tried = sum(point.round == number for point in self.points)
            rows.append([str(number), str(tried), repr(leader.value), figure(leader.score, 4)])
        note = f"Best: -H {self.heuristic}:{self.best.value!r}. Its accuracy here is optimistic; test it on other data."
        header = ["round", "values tried", "best value", "macro accuracy"]
        return TextTable(f"Parameter search for {self.heuristic}", header, rows, left=0, note=note)


def default_grid(heuristic: str) -> tuple[float, float]:
    return (10, 100) if heuristic == "m-estimate" else (0.1, 1)


def tune(data: Data, heuristic: str, grid: Grid, learner: str = "seco", **settings: Any) -> Tuning:
    """`heuristic` is a name, or FILE.py:FUNCTION with a fifth argument. `settings` are those of `compare`."""
    least = -math.inf
    most = math.inf
    if ".py:" not in heuristic:
        family = family_named(heuristic.partition(":")[0])
        if family.default is None or ":" in heuristic:
            tunable = ", ".join(name for name, other in FAMILIES.items() if other.default is not None)
            raise OptionError(f"{heuristic} has no parameter left to tune; choose from {tunable}")
        least = 0
        most = family.most
    tables = [dataset.table for dataset in read_all(data, reading(**settings))]

    def macro_accuracies(values: list[float]) -> list[float]:
        texts = [f"{learner} -H {join_words([f'{heuristic}:{value!r}'])}" for value in values]
        results = compare_all(tables, texts, **{**settings, **AS_READ}).results if texts else ()
        return [fmean(result.accuracy for result in results if result.learner == text) for text in texts]

    return Tuning(heuristic, search(macro_accuracies, grid, least, most))
