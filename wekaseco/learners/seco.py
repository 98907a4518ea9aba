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
from wekaseco.search.finder import Found, RuleFinder, Settings, load_kernels
from wekaseco.support.errors import warn
from wekaseco.support.options import check_range

# It is told each class and rule as the rule is accepted.
Watcher = Callable[[int, Body], object]

_MAX_BEAM_WIDTH = 1_000_000  # enough for an exhaustive search of a small table
_TOO_MANY_RULES = 2000  # for anyone to read
_FORECAST_WINDOW = 100  # rules, whose mean coverage tells how many more will come


@dataclass(frozen=True, kw_only=True)
class SeCo(Controlled):
    heuristic: HeuristicLike = "m-estimate"
    beam_width: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("the beam width (-B)", self.beam_width, 1, _MAX_BEAM_WIDTH, whole=True)
        object.__setattr__(self, "heuristic", as_heuristic(self.heuristic))

    def warm_up(self) -> None:
        super().warm_up()
        load_kernels(as_heuristic(self.heuristic))

    def fingerprint(self) -> str:
        return as_heuristic(self.heuristic).fingerprint()

    def search_settings(self) -> Settings:
        return Settings(
            seed=self.seed,
            beam_width=self.beam_width,
            min_positives=self.min_support or 0.0,
            max_conditions=self.max_conditions,
        )

    def finder(self, table: Table) -> RuleFinder:
        return RuleFinder.on(table, as_heuristic(self.heuristic), self.search_settings())

    def find_rules(self, table: Table) -> list[Body]:
        finder = self.finder(table)
        covering = Covering(table.source)
        class_codes = table.class_codes
        rows = learnable_rows(table)
        bodies: list[Body] = []
        for target in rarest_first(table)[:-1]:
            finder.aim(target)
            finder.start(rows)
            for rule in covering.rules(finder, is_mostly_right):
                if not rule.steps:  # it fires on all that is left, as the default rule does
                    return bodies
                bodies.append(finder.body(rule.steps))
            rows = finder.remaining
            rows = rows[class_codes[rows] != target]
        return bodies

    def find_class_rules(
        self, table: Table, targets: Sequence[int], watch: Watcher | None = None
    ) -> list[list[Body]]:
        finder = self.finder(table)
        covering = Covering(table.source)
        rows = learnable_rows(table)
        by_class: list[list[Body]] = []
        for target in targets:
            finder.aim(target)
            finder.start(rows)
            by_class.append([])
            for rule in covering.rules(finder, is_mostly_right):
                body = finder.body(rule.steps)
                if watch:
                    watch(target, body)
                if body:
                    by_class[-1].append(body)
        return by_class


def is_mostly_right(rule: Found) -> bool:
    return rule.p > rule.n


class Covering:
    """The covering loops of one fit. It warns once if they are heading for more rules than anyone would read."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._rule_count = 0
        self._has_warned = False

    def rules(self, finder: RuleFinder, accept: Callable[[Found], bool]) -> Iterator[Found]:
        recent = []
        for rule in cover(finder, accept):
            self._rule_count += 1
            recent.append(rule.p)
            if len(recent) == _FORECAST_WINDOW:
                self._forecast(finder.positives, sum(recent) / len(recent))
                recent.clear()
            yield rule

    def _forecast(self, positives_left: float, recent_size: float) -> None:
        # Rules keep shrinking, so reckon with half their recent size.
        to_come = 2 * positives_left / recent_size
        if self._rule_count + to_come >= _TOO_MANY_RULES and not self._has_warned:
            self._has_warned = True
            warn(
                f"{self._source}: this learner does not prune, and may be heading for thousands of rules, "
                "which will be slow and mostly noise; the learner 'compact' suits such a table"
            )
