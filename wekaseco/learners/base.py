"""What evaluation asks of a learner, and what all rule learners share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

from wekaseco.data import Floats, Table
from wekaseco.model import Model
from wekaseco.options import check_range
from wekaseco.rules import Body
from wekaseco.search.tally import count_rules


class Fitted(Protocol):
    """A trained classifier. `str()` gives its model as text."""

    @property
    def size(self) -> tuple[int, int] | None:
        """Rules and conditions, or None if it has no rules."""

    def predict_proba(self, table: Table) -> Floats:
        """Rows × declared classes. A row of zeros is unclassified."""


class Learner(Protocol):
    """Settings that pickle, and learn from a table."""

    def warm_up(self) -> None:
        """Compile or start what `fit` needs, so that timing it measures training alone."""

    def fit(self, table: Table) -> Fitted: ...


@dataclass(frozen=True, kw_only=True)
class RuleLearner(ABC):
    """A learner that finds the rules' conditions. Counting them gives the model."""

    seed: int = 1

    def __post_init__(self) -> None:
        check_range("the seed (-S)", self.seed, -(2**63), 2**63 - 1, whole=True)

    def warm_up(self) -> None:
        from wekaseco.search.tally import KERNELS

        KERNELS.load()

    def fit(self, table: Table) -> Model:
        table = table.for_learning()
        return Model(count_rules(self.find_rules(table), table))

    @abstractmethod
    def find_rules(self, table: Table) -> list[Body]:
        """The conditions of each rule but the default."""
