"""A learned rule set, with what users do with it."""

from dataclasses import dataclass

from wekaseco import prediction
from wekaseco.data import Floats, Table
from wekaseco.formats.rule_printer import format_rules
from wekaseco.rules import Rule, RuleSet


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

    def __str__(self) -> str:
        return format_rules(self.rule_set)

    def __repr__(self) -> str:
        return "<Model: {} rules, {} conditions>".format(*self.size)
