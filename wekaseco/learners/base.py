"""What evaluation asks of a learner, and what all rule learners share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Table
from wekaseco.model import Model
from wekaseco.rules import Body, Vote, checked_vote
from wekaseco.rules.probability import parse_estimate
from wekaseco.search import tally
from wekaseco.support.errors import OptionError
from wekaseco.support.options import check_range
from wekaseco.support.progress import while_learning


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
    unordered: bool = False
    vote: Vote | None = None
    probability: str = "naive"
    shrinkage: bool = False
    text: str = field(
        default="", compare=False
    )  # these settings as on the command line, for the model's note

    default_vote: ClassVar[Vote] = "best"

    def __post_init__(self) -> None:
        check_range("the seed (-S)", self.seed, -(2**63), 2**63 - 1, whole=True)
        parse_estimate(self.probability)
        if self.vote is not None:
            checked_vote(self.vote)
            if not self.unordered:
                raise OptionError(
                    "a vote needs unordered rules (-U); in a list, the first rule that fires decides"
                )

    def warm_up(self) -> None:
        tally.KERNELS.load()

    def fit(self, table: Table) -> Model:
        with while_learning(len(table)):
            return self.model_of(table.for_learning())

    def model_of(self, table: Table) -> Model:
        return self.counted(self.find_all(table), table)

    def find_all(self, table: Table) -> list[Body]:
        if self.unordered:
            return list(chain(*self.find_class_rules(table, rarest_first(table))))
        return self.find_rules(table)

    def counted(self, bodies: list[Body], table: Table) -> Model:
        """The model of these rules, with this learner's vote and estimate."""
        vote = (self.vote or self.default_vote) if self.unordered else "first"
        estimate = parse_estimate(self.probability, self.shrinkage)
        return Model(tally.count_rules(bodies, table, vote, estimate), self.text)

    @abstractmethod
    def find_rules(self, table: Table) -> list[Body]:
        """A decision list: the conditions of each rule but the default."""

    @abstractmethod
    def find_class_rules(self, table: Table, targets: Sequence[int]) -> list[list[Body]]:
        """For each of these classes, rules that tell it from all others. None of them is always true."""


def rarest_first(table: Table) -> list[int]:
    """The classes that occur, by ascending weight, and in declared order where that ties."""
    weights = table.class_weights()
    return [code for code in np.argsort(weights, kind="stable").tolist() if weights[code] > 0]


def learnable_rows(table: Table) -> NDArray[np.int32]:
    return np.flatnonzero((table.class_codes >= 0) & (table.weights > 0)).astype(np.int32)
