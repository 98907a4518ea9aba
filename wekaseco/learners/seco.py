"""The separate-and-conquer learner of Janssen and Fürnkranz, "On the Quest for Optimal Rule Learning
Heuristics" (2010)."""

from dataclasses import dataclass

import numpy as np

from wekaseco.data import Table
from wekaseco.learners.base import RuleLearner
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
        rows = np.flatnonzero((classes >= 0) & (table.weights > 0))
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


def rarest_first(table: Table) -> list[int]:
    """The classes that occur, by ascending weight, and in declared order where that ties."""
    weights = table.class_weights()
    return [code for code in np.argsort(weights, kind="stable").tolist() if weights[code] > 0]


def is_mostly_right(rule: Found) -> bool:
    return rule.p > rule.n
