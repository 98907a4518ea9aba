"""The one rule model. Every learner produces these values, and everything else works on them alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wekaseco.data import Floats, Header
from wekaseco.support.errors import OptionError

Operator = Literal["=", "!=", "<", "<=", ">=", "in"]
Vote = Literal["first", "best", "mean", "sum"]
ClassCounts = tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Condition:
    """A test of one attribute. A missing value fails every test; an unseen label satisfies only `!=`.

    `value` is a label for `=` and `!=`, a tuple of labels for `in`, and otherwise a number.
    """

    attribute: str
    operator: Operator
    value: float | str | tuple[str, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels named, which are none for a comparison of numbers."""
        if isinstance(self.value, tuple):
            return self.value
        return (self.value,) if isinstance(self.value, str) else ()

    @property
    def threshold(self) -> float:
        if isinstance(self.value, str | tuple):
            raise TypeError(f"a condition with {self.operator!r} has no threshold")
        return self.value


Body = tuple[Condition, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """Conditions in the order learned, and the training weight of each class under every prefix of them.

    `prefix_counts` is a read-only array, whose first row belongs to no condition at all and whose last to the
    whole rule. The rule's prediction follows from these counts and its rule set's estimate.
    """

    conditions: Body
    prefix_counts: Floats

    @property
    def counts(self) -> ClassCounts:
        return tuple(self.prefix_counts[-1].tolist())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rule):
            return NotImplemented
        return self.conditions == other.conditions and np.array_equal(self.prefix_counts, other.prefix_counts)

    def __hash__(self) -> int:
        return hash((self.conditions, self.counts))


@dataclass(frozen=True, slots=True)
class Estimate:
    """How class counts become probabilities."""

    name: Literal["naive", "laplace", "m"] = "naive"
    m: float = 0.0
    shrinkage: bool = False


NAIVE = Estimate()


@dataclass(frozen=True)
class RuleSet:
    """Rules, of which the last is the default: it has no conditions, and applies where no other fires.

    `class_counts` are the training weights of the classes, and so the priors. With the vote `first`,
    this is a decision list, whose rules are counted on the rows that earlier rules leave. With any
    other, rules are counted on all rows.
    """

    header: Header
    rules: tuple[Rule, ...]
    class_counts: ClassCounts
    estimate: Estimate = NAIVE
    vote: Vote = "first"

    @property
    def bodies(self) -> list[Body]:
        """The conditions of each rule but the default."""
        return [rule.conditions for rule in self.rules[:-1]]

    @property
    def tested_attributes(self) -> set[str]:
        return {condition.attribute for rule in self.rules for condition in rule.conditions}

    @property
    def condition_count(self) -> int:
        return sum(body_size(body, self.header) for body in self.bodies)


def checked_vote(vote: Vote) -> Vote:
    if vote not in ("best", "mean", "sum"):
        raise OptionError(f"the vote is best, mean or sum, not {vote!r}")
    return vote


def body_size(body: Body, header: Header) -> int:
    """Conditions as learned. A set counts as its values, or as those left out if they are fewer."""
    size = 0
    for condition in body:
        if condition.operator == "in":
            named = len(condition.labels)
            size += max(1, min(named, len(header[condition.attribute].labels) - named))
        else:
            size += 1
    return size


def tightest(body: Body) -> Body:
    """The same test, without the bounds that a tighter one on the same attribute implies."""
    strictest: dict[tuple[str, bool], tuple[tuple[float, bool], int]] = {}
    for position, condition in enumerate(body):
        if condition.operator in ("<", "<=", ">="):
            is_lower = condition.operator == ">="
            slack = (-condition.threshold if is_lower else condition.threshold, condition.operator == "<=")
            key = (condition.attribute, is_lower)
            strictest[key] = min(strictest.get(key, (slack, position)), (slack, position))
    kept = {position for _, position in strictest.values()}
    return tuple(c for position, c in enumerate(body) if position in kept or c.operator in ("=", "!=", "in"))
