"""Rules that a person wrote, as a learner: only their counts come from the table."""

from dataclasses import dataclass, replace

from wekaseco.data import Table
from wekaseco.formats.models.parser import Written, parse_rules
from wekaseco.model import Model
from wekaseco.rules import NAIVE, Estimate, RuleSet, Vote, checked_vote
from wekaseco.rules.probability import parse_estimate, rule_distributions
from wekaseco.search import tally
from wekaseco.support.errors import warn

_MOST_SURPRISES_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class WrittenRules:
    """`source` names the text in messages. Each option given overrides what the text states of it."""

    source: str
    rules_text: str
    unordered: bool = False
    vote: Vote | None = None
    probability: str | None = None
    shrinkage: bool = False

    def __post_init__(self) -> None:
        if self.vote is not None:
            checked_vote(self.vote)
        if self.probability is not None:
            parse_estimate(self.probability)

    def warm_up(self) -> None:
        tally.KERNELS.load()

    def fit(self, table: Table) -> Model:
        learnable = table.for_learning()
        written = parse_rules(self.rules_text, table.header, self.source)
        rule_set = tally.count_rules(written.bodies, learnable, self._vote(written), self._estimate(written))
        if surprises := _surprises(written, rule_set):
            shown, rest = surprises[:_MOST_SURPRISES_SHOWN], surprises[_MOST_SURPRISES_SHOWN:]
            more = f"; and {len(rest)} more" if rest else ""
            warn(f"{self.source}: a rule predicts by the rows it covers, so {'; '.join(shown)}{more}")
        return Model(rule_set)

    def _vote(self, written: Written) -> Vote:
        vote = self.vote or written.vote or "first"
        return "best" if self.unordered and vote == "first" else vote

    def _estimate(self, written: Written) -> Estimate:
        stated = written.estimate or NAIVE
        estimate = stated if self.probability is None else parse_estimate(self.probability)
        return replace(estimate, shrinkage=bool(self.shrinkage) or stated.shrinkage)


def _surprises(written: Written, rule_set: RuleSet) -> list[str]:
    """Where the counts do not bear out the text. An `else` that no row reaches is no surprise."""
    surprises = []
    codes = rule_distributions(rule_set).argmax(axis=1)
    for rule, code, meant, line in zip(rule_set.rules, codes, written.classes, written.lines, strict=True):
        predicted = rule_set.header.classes[code]
        if not any(rule.counts) and rule is not rule_set.rules[-1]:
            surprises.append(f"line {line}, which covers no row, predicts the most frequent class")
        elif meant not in (None, predicted):
            surprises.append(f"line {line} predicts {predicted!r}, not {meant!r}")
    return surprises
