"""What a model has whatever its form."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import mul
from typing import ClassVar, Self

import numpy as np

from wekaseco.data import Floats, Header, Indexes, Table
from wekaseco.data.notation import PLAIN
from wekaseco.rules.conditions import Body, Condition
from wekaseco.rules.decision import Decision, TieOrder, decide
from wekaseco.rules.probability import Estimate, rule_distributions
from wekaseco.rules.profile import Profile, profile_of
from wekaseco.rules.rule import ClassCounts, ClassWeights, Rule, read_only
from wekaseco.rules.sketch import Sketch, sketch_of


@dataclass(frozen=True, kw_only=True)
class Form(ABC):
    """Every form shows its parts as `rules`, of which the last has no conditions: the default, or a card's start.

    `class_counts` are the training weights of the classes, and so the priors. `profile` describes the tested
    columns of the training rows. All counts are those of real rows, with the `class_weights` kept beside them.
    `relative_weights` tells that row weights were scaled to average 1, as they must be in any later counting.
    `witness_weights` has the weight of one independent row of each class, unless all are 1.

    The `decision` turns probabilities into a class. `fixed` overrules it: for each rule, it has the code of the
    class that the rule always predicts, or None; and it is empty if no rule does. `wording` has the user's
    words or codes for reasons, by column.
    """

    header: Header
    class_counts: ClassCounts
    tie_order: TieOrder = ()
    profile: Profile = field(default_factory=dict, compare=False)
    class_weights: ClassWeights = ()
    relative_weights: bool = field(default=False, compare=False)
    witness_weights: ClassWeights = ()
    sketch: Sketch | None = field(default=None, compare=False)
    decision: Decision = None
    fixed: tuple[int | None, ...] = ()
    wording: Mapping[str, str] = field(default_factory=dict, compare=False)

    may_fix_default: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.tie_order == tuple(range(len(self.class_counts))):
            object.__setattr__(self, "tie_order", ())  # so that equal rule sets compare equal
        if set(self.class_weights) == {1}:
            object.__setattr__(self, "class_weights", ())
        if set(self.witness_weights) == {1}:
            object.__setattr__(self, "witness_weights", ())
        if set(self.fixed) == {None}:
            object.__setattr__(self, "fixed", ())
        if self.fixed and self.fixed[-1] is not None and not self.may_fix_default:
            raise ValueError("only a list's default rule can be fixed")

    @property
    @abstractmethod
    def bodies(self) -> list[Body]:
        """The conditions of each rule but the last."""

    @abstractmethod
    def with_rules(self, change: Callable[[Rule], Rule]) -> Self: ...

    def with_conditions(self, change: Callable[[Condition], Condition]) -> Self:
        return self.with_rules(lambda rule: replace(rule, conditions=tuple(map(change, rule.conditions))))

    @property
    def tested_attributes(self) -> set[str]:
        return {condition.attribute for body in self.bodies for condition in body}

    def profiled(self, table: Table) -> Self:
        """The same rules, with the profile of these training rows."""
        return replace(self, profile=profile_of(table, self.tested_attributes))

    def for_sharing(self, table: Table) -> Self:
        """With a sketch of these training rows, and without the names of their people or groups."""
        tested = self.tested_attributes
        attributes = list(self.header.attributes)
        for at in self.header.in_role("identifier", "suspect", "group"):
            if attributes[at].labels and attributes[at].name not in tested:
                attributes[at] = replace(attributes[at], kind="string", labels=(), notation=PLAIN)
        return replace(
            self, header=replace(self.header, attributes=tuple(attributes)), sketch=sketch_of(table)
        )

    @property
    def classes_by_precedence(self) -> tuple[int, ...]:
        """The code of every class, the winner of a tie first."""
        return self.tie_order or tuple(range(len(self.class_counts)))

    @property
    def applied_decision(self) -> Decision:
        """What predictions and exports compute with."""
        return self.decision

    def decide(self, distributions: Floats) -> Indexes:
        """The code of the class that is predicted from each row of probabilities, policy rules aside."""
        return decide(self.applied_decision, distributions, self.tie_order)

    @cached_property
    def policy(self) -> dict[int, int]:
        """By index, the class of each rule with a fixed outcome."""
        return {index: code for index, code in enumerate(self.fixed) if code is not None}

    @property
    def policy_order(self) -> Sequence[int]:
        """Of these rules, the first that fires tells whether a row's outcome is fixed. Policy rules come before all."""
        return tuple(self.policy)

    def weighted(self, counts: ClassCounts) -> ClassCounts:
        return tuple(map(mul, counts, self.class_weights)) if self.class_weights else counts

    def _estimated(
        self, rules: Sequence[Rule], estimate: Estimate, class_weights: ClassWeights = ()
    ) -> Floats:
        # Sums depend on their order in the last bit, so they keep the one in which the classes were learned.
        order = self.classes_by_precedence
        by_precedence = rule_distributions(
            rules, self.class_counts, estimate, order, class_weights, self.witness_weights
        )
        return read_only(by_precedence.take(np.argsort(order), axis=1))
