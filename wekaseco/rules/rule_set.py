"""Rules, with how they give probabilities together."""

from dataclasses import dataclass
from functools import cached_property

from wekaseco.data import Floats, Header, Indexes
from wekaseco.rules.conditions import Body, body_size
from wekaseco.rules.forms import LIST_VOTE, Form, Vote, checked_vote, scoring_form
from wekaseco.rules.probability import NAIVE, Estimate, rule_distributions
from wekaseco.rules.rule import ClassCounts, Rule


@dataclass(frozen=True)
class RuleSet:
    """Rules, of which the last is the default: it has no conditions, and applies where no other fires.

    `class_counts` are the training weights of the classes, and so the priors.
    """

    header: Header
    rules: tuple[Rule, ...]
    class_counts: ClassCounts
    estimate: Estimate = NAIVE
    vote: Vote = LIST_VOTE

    def __post_init__(self) -> None:
        if not self.is_list:
            checked_vote(self.vote)

    @property
    def is_list(self) -> bool:
        """A decision list's rules are counted on the rows that earlier rules leave, and other rules on all."""
        return self.vote == LIST_VOTE

    @cached_property
    def distributions(self) -> Floats:
        """Rules × classes: the probabilities that each rule gives. Read-only."""
        distributions = rule_distributions(self.rules, self.class_counts, self.estimate)
        distributions.flags.writeable = False
        return distributions

    @property
    def heads(self) -> Indexes:
        """The code of each rule's most probable class."""
        return self.distributions.argmax(axis=1)

    @cached_property
    def form(self) -> Form:
        return scoring_form(self.vote, self.rules[:-1], self.distributions[:-1], self.class_counts)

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
