"""The forms in which each rule has probabilities of its own: a decision list, and the votes of unordered rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.rules.conditions import Body, body_size
from wekaseco.rules.decision import likeliest
from wekaseco.rules.form import Form
from wekaseco.rules.probability import NAIVE, Estimate
from wekaseco.rules.rule import ClassWeights, Rule, read_only
from wekaseco.support.errors import OptionError

# The names that users and files have for these forms.
Vote = Literal["first", "best", "mean", "sum"]

LIST_VOTE: Vote = "first"
UNORDERED_VOTES: tuple[Vote, ...] = ("best", "mean", "sum")


@dataclass(frozen=True)
class Given:
    """Another program's probabilities for each rule, with any class weights in them already. Unless the rules were
    then counted, their counts are only placeholders."""

    distributions: tuple[tuple[float, ...], ...]
    is_counted: bool

    @property
    def once_counted(self) -> "Given":
        return replace(self, is_counted=True)


@dataclass(frozen=True, kw_only=True)
class _Rated(Form):
    """The default rule applies where no other fires. `subject` is the code of a class by whose rate the rules are
    told, whichever they predict."""

    rules: tuple[Rule, ...]
    source: Estimate | Given = NAIVE
    subject: int | None = None

    @property
    def bodies(self) -> list[Body]:
        return [rule.conditions for rule in self.rules[:-1]]

    def with_rules(self, change: Callable[[Rule], Rule]) -> Self:
        return replace(self, rules=tuple(map(change, self.rules)))

    @property
    def condition_count(self) -> int:
        return sum(body_size(body, self.header) for body in self.bodies)

    @property
    def lookup_entries(self) -> int:
        return 0

    @property
    def is_counted(self) -> bool:
        return self.source.is_counted

    @property
    def estimate(self) -> Estimate:
        """What is left of the `source` once the rules are counted anew, when given probabilities no longer hold."""
        match self.source:
            case Estimate():
                return self.source
            case Given():
                return NAIVE
            case unhandled:
                assert_never(unhandled)

    @cached_property
    def distributions(self) -> Floats:
        """Rules × classes: the probabilities that each rule gives. Read-only."""
        return (
            self._distributions(self.class_weights) if self.class_weights else self.unweighted_distributions
        )

    @cached_property
    def unweighted_distributions(self) -> Floats:
        """What the rules expect of real rows."""
        return self._distributions(())

    def _distributions(self, class_weights: ClassWeights) -> Floats:
        match self.source:
            case Estimate():
                return self._estimated(self.rules, self.source, class_weights)
            case Given(distributions):
                return read_only(distributions)
            case unhandled:
                assert_never(unhandled)

    @property
    def heads(self) -> Indexes:
        """The code of each rule's most probable class."""
        return likeliest(self.distributions, self.tie_order)

    @property
    def outcomes(self) -> Indexes:
        """The code of the class that each rule predicts where it alone decides."""
        outcomes = self.decide(self.distributions)
        outcomes[list(self.policy)] = list(self.policy.values())
        return outcomes

    @cached_property
    def order(self) -> tuple[int, ...]:
        """All rules but the default: policy rules, and then the most confident first. Of equals, that of the more
        frequent class, and then the earlier."""
        confidence = self.distributions[:-1].max(axis=1)
        frequency = np.array(self.weighted(self.class_counts))[self.heads[:-1]]
        ranked = np.lexsort((-frequency, -confidence)).tolist()
        return (*self.policy, *(index for index in ranked if index not in self.policy))

    def with_vote(self, vote: Vote) -> "RatedRules":
        return rated_rules(vote, **{field.name: getattr(self, field.name) for field in fields(_Rated)})


class DecisionList(_Rated):
    """The first rule that fires decides. Each is counted on the rows that earlier rules leave."""

    vote: ClassVar[Vote] = "first"
    may_fix_default: ClassVar[bool] = True

    @cached_property
    def order(self) -> tuple[int, ...]:
        return tuple(range(len(self.rules) - 1))

    @property
    def policy_order(self) -> Sequence[int]:
        """An earlier rule keeps its rows from a policy rule."""
        return range(max(self.policy, default=-1) + 1)


class BestRule(_Rated):
    """Unordered rules, of which the first in `order` that fires decides."""

    vote: ClassVar[Vote] = "best"


@dataclass(frozen=True, kw_only=True)
class Average(_Rated):
    """The rules that fire average their probabilities, unless a policy rule fires and gives its own."""

    vote: Literal["mean", "sum"]

    @cached_property
    def weights(self) -> tuple[float, ...]:
        """Of each rule but the default."""
        sizes = (sum(self.weighted(rule.counts)) if self.vote == "sum" else 1.0 for rule in self.rules[:-1])
        return tuple(0.0 if index in self.policy else size for index, size in enumerate(sizes))


RatedRules = DecisionList | BestRule | Average


def rated_rules(vote: Vote, **own_fields: Any) -> RatedRules:
    """A vote's name is turned into a form here, and nowhere else."""
    match vote:
        case "first":
            return DecisionList(**own_fields)
        case "best":
            return BestRule(**own_fields)
        case "mean" | "sum":
            return Average(vote=vote, **own_fields)
        case _:
            assert_never(vote)


def checked_vote(vote: Vote) -> Vote:
    """A user's choice for unordered rules."""
    if vote not in UNORDERED_VOTES:
        raise OptionError(f"the vote is best, mean or sum, not {vote!r}")
    return vote
