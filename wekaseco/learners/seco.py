"""The separate-and-conquer learner of Janssen and Fürnkranz, "On the Quest for Optimal Rule Learning
Heuristics" (2010)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from wekaseco.data import Table
from wekaseco.heuristics.choice import HeuristicLike, as_heuristic
from wekaseco.learners.base import learnable_rows, rarest_first
from wekaseco.learners.controls import Controlled
from wekaseco.rules import Body
from wekaseco.search.covering import cover
from wekaseco.search.finder import Found, RuleFinder, Style, load_kernels
from wekaseco.support.errors import warn
from wekaseco.support.options import check_range


@dataclass(frozen=True, kw_only=True)
class SeCo(Controlled):
    heuristic: HeuristicLike = "m-estimate"
    beam_width: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("the beam width (-B)", self.beam_width, 1, 1_000_000, whole=True)
        object.__setattr__(self, "heuristic", as_heuristic(self.heuristic))

    def warm_up(self) -> None:
        super().warm_up()
        load_kernels(as_heuristic(self.heuristic))

    def finder(self, table: Table) -> RuleFinder:
        return RuleFinder.on(table, as_heuristic(self.heuristic), self.style())

    def style(self) -> Style:
        least_p = self.min_support or 0.0
        return Style(
            seed=self.seed, beam_width=self.beam_width, least_p=least_p, most_conditions=self.max_conditions
        )

    def find_rules(self, table: Table) -> list[Body]:
        finder, rows = self.finder(table), learnable_rows(table)
        bodies: list[Body] = []
        forecast = Forecast(table.source)
        for target in rarest_first(table)[:-1]:
            finder.aim(target)
            finder.start(rows)
            for rule in forecast.following(finder, is_mostly_right):
                if not rule.steps:  # it fires on all that is left, as the default rule does
                    return bodies
                bodies.append(finder.body(rule.steps))
            rows = finder.remaining
            rows = rows[table.class_codes[rows] != target]
        return bodies

    def find_class_rules(
        self, table: Table, targets: Sequence[int], watch: Callable[[int, Body], object] = lambda *_: None
    ) -> list[list[Body]]:
        """`watch` is told each class and rule as the rule is accepted."""
        finder, rows = self.finder(table), learnable_rows(table)
        by_class: list[list[Body]] = []
        forecast = Forecast(table.source)
        for target in targets:
            finder.aim(target)
            finder.start(rows)
            by_class.append([])
            for rule in forecast.following(finder, is_mostly_right):
                watch(target, body := finder.body(rule.steps))
                by_class[-1] += [body] if body else []
        return by_class


def is_mostly_right(rule: Found) -> bool:
    return rule.p > rule.n


class Forecast:
    """Covers, and warns once if a fit is heading for more rules than anyone would read."""

    _TOO_MANY, _WINDOW = 2000, 100

    def __init__(self, source: str) -> None:
        self._source, self._rules, self._has_warned = source, 0, False

    def following(self, finder: RuleFinder, accept: Callable[[Found], bool]) -> Iterator[Found]:
        lately = 0.0
        for number, rule in enumerate(cover(finder, accept), 1):
            self._rules, lately = self._rules + 1, lately + rule.p
            if number % self._WINDOW == 0:
                # Rules keep shrinking, so reckon with half their recent size.
                to_come = 2 * finder.positives / (lately / self._WINDOW)
                if self._rules + to_come >= self._TOO_MANY and not self._has_warned:
                    self._has_warned = True
                    warn(
                        f"{self._source}: this learner does not prune, and may be heading for thousands of rules, "
                        "which will be slow and mostly noise; the learner 'compact' suits such a table"
                    )
                lately = 0.0
            yield rule
