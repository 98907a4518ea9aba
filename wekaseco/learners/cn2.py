"""CN2, after Clark and Boswell, "Rule Induction with CN2: Some Recent Improvements" (1991)."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, ClassVar

import numpy as np

from wekaseco.data import Table
from wekaseco.heuristics import formulas
from wekaseco.heuristics.choice import HeuristicLike, as_heuristic
from wekaseco.learners.base import learnable_rows
from wekaseco.learners.seco import Forecast, SeCo
from wekaseco.rules import Body, Vote
from wekaseco.rules.prediction import fires
from wekaseco.search.finder import RuleFinder
from wekaseco.search.tally import count_rules
from wekaseco.support.options import check_range


@dataclass(frozen=True, kw_only=True)
class CN2(SeCo):
    heuristic: HeuristicLike = "laplace"
    beam_width: int = 5
    significance: float | None = None

    default_vote: ClassVar[Vote] = "sum"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.significance is not None:
            check_range("the level of significance", self.significance, 1e-15, 1)

    def finder(self, table: Table, as_list: bool = False) -> RuleFinder:
        heuristic = as_heuristic(self.heuristic)
        if heuristic.formula is formulas.laplace:
            classes = float(np.count_nonzero(table.class_weights()))
            heuristic = replace(heuristic, formula=formulas.class_laplace, parameters=(classes,))
        style = replace(
            self.style(),
            any_class=as_list,
            removes_negatives=as_list,
            # The chi-squared quantile for one degree of freedom.
            least_ratio=0.0
            if self.significance is None
            else NormalDist().inv_cdf(self.significance / 2) ** 2,
        )
        return RuleFinder.on(table, heuristic, style)

    def find_rules(self, table: Table) -> list[Body]:
        finder = self.finder(table, as_list=True)
        finder.start(learnable_rows(table))
        bodies = [
            finder.body(rule.steps)
            for rule in Forecast(table.source).following(finder, lambda rule: bool(rule.steps))
        ]
        *labels, default = (np.argmax(rule.counts) for rule in count_rules(bodies, table).rules)
        while labels and labels.pop() == default:  # the default rule would say the same
            bodies.pop()
        return bodies

    def find_class_rules(self, table: Table, *arguments: Any, **named: Any) -> list[list[Body]]:
        return [
            _without_subsumed(bodies, table)
            for bodies in super().find_class_rules(table, *arguments, **named)
        ]


def _without_subsumed(bodies: list[Body], table: Table) -> list[Body]:
    """Leave out each rule whose training rows a later rule covers too. An earlier one cannot."""
    rows = learnable_rows(table)
    covered = [int.from_bytes(np.packbits(fires(table, body)[rows]).tobytes()) for body in bodies]
    return [
        body
        for at, (body, mine) in enumerate(zip(bodies, covered, strict=True))
        if all(mine & theirs != mine for theirs in covered[at + 1 :])
    ]
