"""A learned rule set, with what users do with it."""

from dataclasses import dataclass, replace

from wekaseco import prediction
from wekaseco.data import Floats, Table
from wekaseco.errors import OptionError
from wekaseco.formats.rule_printer import format_rules
from wekaseco.probability import parse_estimate
from wekaseco.rules import Rule, RuleSet, Vote, checked_vote


@dataclass(frozen=True, repr=False)
class Model:
    """The rules of any learner. `str(model)` prints them."""

    rule_set: RuleSet

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules, with the default rule last."""
        return self.rule_set.rules

    @property
    def size(self) -> tuple[int, int]:
        """The number of rules, with the default rule, and of conditions."""
        return len(self.rules), self.rule_set.condition_count

    def predict_proba(self, table: Table) -> Floats:
        return prediction.distributions(self.rule_set, table)

    def with_probability(self, probability: str, shrinkage: bool = False) -> "Model":
        """The same rules and counts under another estimate: naive, laplace or m:VALUE."""
        return Model(replace(self.rule_set, estimate=parse_estimate(probability, shrinkage)))

    def with_vote(self, vote: Vote) -> "Model":
        """The same unordered rules under another vote: best, mean or sum."""
        if self.rule_set.vote == "first":
            raise OptionError("a decision list has no vote; learn unordered rules (-U) instead")
        return Model(replace(self.rule_set, vote=checked_vote(vote)))

    def __str__(self) -> str:
        return format_rules(self.rule_set)

    def __repr__(self) -> str:
        return "<Model: {} rules, {} conditions>".format(*self.size)
