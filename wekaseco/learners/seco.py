"""The separate-and-conquer learner of Janssen and Fürnkranz, "On the Quest for Optimal Rule Learning
Heuristics" (2010)."""

from collections.abc import Sequence
from dataclasses import dataclass

from wekaseco.data import Table
from wekaseco.learners.base import RuleLearner, learnable_rows, rarest_first
from wekaseco.learners.heuristic_choice import HeuristicLike, as_heuristic
from wekaseco.rules import Body
from wekaseco.search.covering import cover
from wekaseco.search.finder import Found, RuleFinder, load_kernels


@dataclass(frozen=True, kw_only=True)
class SeCo(RuleLearner):
    heuristic: HeuristicLike = "m-estimate"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "heuristic", as_heuristic(self.heuristic))

    def warm_up(self) -> None:
        super().warm_up()
        load_kernels()

    def find_rules(self, table: Table) -> list[Body]:
        finder = RuleFinder(table, as_heuristic(self.heuristic), self.seed)
        classes = table.class_codes
        rows = learnable_rows(table)
        bodies: list[Body] = []
        for target in rarest_first(table)[:-1]:
            finder.start(rows, target)
            for rule in cover(finder, is_mostly_right):
                if not rule.body:  # it fires on all that is left, as the default rule does
                    return bodies
                bodies.append(rule.body)
            rows = finder.remaining
            rows = rows[classes[rows] != target]
        return bodies

    def find_class_rules(self, table: Table, targets: Sequence[int]) -> list[list[Body]]:
        finder = RuleFinder(table, as_heuristic(self.heuristic), self.seed)
        by_class = []
        for target in targets:
            finder.start(learnable_rows(table), target)
            by_class.append([rule.body for rule in cover(finder, is_mostly_right) if rule.body])
        return by_class


def is_mostly_right(rule: Found) -> bool:
    return rule.p > rule.n
