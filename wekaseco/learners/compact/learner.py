"""The compact learner: a few rules that say what many bagged rule sets say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from wekaseco.data import Table
from wekaseco.learners.base import learnable_rows
from wekaseco.learners.compact import recipe
from wekaseco.learners.compact.settings import Constants, Settings
from wekaseco.learners.controls import Controlled
from wekaseco.rules import Body, Vote
from wekaseco.support.options import check_range


@dataclass(frozen=True, kw_only=True)
class Compact(Controlled):
    probability: str = "m:2"
    penalty: float = 1.0
    no_negations: bool = False
    no_sets: bool = False
    constants: Constants = field(default_factory=Constants)

    default_vote: ClassVar[Vote] = "mean"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("--penalty", self.penalty, 0.001, 1e9)

    def warm_up(self) -> None:
        super().warm_up()
        recipe.warm_up()

    def find_all(self, table: Table) -> list[Body]:
        return self.find_rules(table)  # unordered rules too are chosen together, not class by class

    def find_rules(self, table: Table) -> list[Body]:
        return self._find(table, None)

    def find_class_rules(self, table: Table, targets: Sequence[int]) -> list[list[Body]]:
        return [self._find(table, target) for target in targets]

    def _find(self, table: Table, target: int | None) -> list[Body]:
        rows = learnable_rows(table)
        settings = Settings(
            seed=int(self.seed),
            unordered=self.unordered,
            negations=not self.no_negations,
            sets=not self.no_sets,
            penalty=self.penalty,
            max_rules=math.inf if self.max_rules is None else self.max_rules - 1,
            max_conditions=self.max_conditions,
            min_support=self.min_support or 0.0,
            target=target,
            constants=self.constants,
        )
        return recipe.find_rules(table if len(rows) == len(table) else table.take(rows.astype(int)), settings)
