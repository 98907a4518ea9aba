"""Rules, with how they give probabilities together."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import mul

import numpy as np

from wekaseco.data import Floats, Header, Indexes, Table
from wekaseco.rules.conditions import Body, body_size
from wekaseco.rules.decision import Decision, TieOrder, decide, likeliest, with_firm_ties
from wekaseco.rules.forms import LIST_VOTE, POINTS_VOTE, Form, Vote, checked_vote, scoring_form
from wekaseco.rules.points import Points
from wekaseco.rules.probability import NAIVE, Estimate, rule_distributions
from wekaseco.rules.profile import Profile, profile_of
from wekaseco.rules.rule import ClassCounts, ClassWeights, Rule


@dataclass(frozen=True)
class RuleSet:
    """Rules, of which the last is the default: it has no conditions, and applies where no other fires. In a
    scorecard, which has `points`, the default stands for the start, and applies to every row.

    `class_counts` are the training weights of the classes, and so the priors. `profile` describes the tested
    columns of the training rows.

    All counts are those of real rows. `class_weights` multiply the probabilities; a scorecard's starts have them
    in already. `subject` is the code of a class by whose rate the rules are told, whichever they predict.
    `relative_weights` tells that row weights were scaled to average 1, as they must be in any later counting.

    The `decision` turns probabilities into a class. `fixed` overrules it: for each rule, it has the code of the
    class that the rule always predicts, or None; and it is empty if no rule does. Outside a list, such *policy*
    rules come before all others, and the default cannot be one.

    Rules from another program keep its probabilities, which are `given` for each rule, in place of an estimate.
    Unless such a rule set `is_counted`, its counts are only placeholders.
    """

    header: Header
    rules: tuple[Rule, ...]
    class_counts: ClassCounts
    estimate: Estimate = NAIVE
    vote: Vote = LIST_VOTE
    tie_order: TieOrder = ()
    profile: Profile = field(default_factory=dict, compare=False)
    points: Points | None = None
    class_weights: ClassWeights = ()
    subject: int | None = None
    relative_weights: bool = field(default=False, compare=False)
    decision: Decision = None
    fixed: tuple[int | None, ...] = ()
    given: tuple[tuple[float, ...], ...] = ()
    is_counted: bool = True

    def __post_init__(self) -> None:
        if not self.is_list and self.points is None:
            checked_vote(self.vote)
        if self.tie_order == tuple(range(len(self.class_counts))):
            object.__setattr__(self, "tie_order", ())  # so that equal rule sets compare equal
        if set(self.class_weights) == {1}:
            object.__setattr__(self, "class_weights", ())
        if set(self.fixed) == {None}:
            object.__setattr__(self, "fixed", ())

    def profiled(self, table: Table) -> "RuleSet":
        """The same rules, with the profile of these training rows."""
        return replace(self, profile=profile_of(table, self.tested_attributes))

    def with_points(self, points: Points) -> "RuleSet":
        """The scorecard of these unordered rules."""
        all_rows = np.array([self.class_counts])
        all_rows.flags.writeable = False
        rules = (*self.rules[:-1], Rule((), all_rows))
        return replace(self, rules=rules, estimate=NAIVE, vote=POINTS_VOTE, points=points)

    @property
    def classes_by_precedence(self) -> tuple[int, ...]:
        """The code of every class, the winner of a tie first."""
        return self.tie_order or tuple(range(len(self.class_counts)))

    def decide(self, distributions: Floats) -> Indexes:
        """The code of the class that is predicted from each row of probabilities, policy rules aside."""
        return decide(self.applied_decision, distributions, self.tie_order)

    @cached_property
    def applied_decision(self) -> Decision:
        """What predictions and exports compute with. A scorecard's whole points often tie, while the last bit of a
        power is each library's own."""
        return (
            self.decision
            if self.points is None
            else with_firm_ties(self.decision, self.classes_by_precedence)
        )

    @cached_property
    def policy(self) -> dict[int, int]:
        """By index, the class of each rule with a fixed outcome."""
        return {index: code for index, code in enumerate(self.fixed) if code is not None}

    @property
    def is_list(self) -> bool:
        """A decision list's rules are counted on the rows that earlier rules leave, and other rules on all."""
        return self.vote == LIST_VOTE

    @cached_property
    def distributions(self) -> Floats:
        """Rules × classes: the probabilities that each rule gives; in a scorecard, its rates. Read-only."""
        is_weighted = self.class_weights and self.points is None
        return self._distributions(self.class_weights) if is_weighted else self.unweighted_distributions

    @cached_property
    def unweighted_distributions(self) -> Floats:
        """What the rules expect of real rows."""
        return self._distributions(())

    def _distributions(self, class_weights: ClassWeights) -> Floats:
        if self.given:
            distributions = np.array(self.given)
        else:
            # Sums depend on their order in the last bit, so they keep the one in which the classes were learned.
            order = self.classes_by_precedence
            distributions = rule_distributions(
                self.rules, self.class_counts, self.estimate, order, class_weights
            )
            distributions = distributions.take(np.argsort(order), axis=1)
        distributions.flags.writeable = False
        return distributions

    def weighted(self, counts: ClassCounts) -> ClassCounts:
        return tuple(map(mul, counts, self.class_weights)) if self.class_weights else counts

    @property
    def heads(self) -> Indexes:
        """The code of each rule's most probable class; in a scorecard, of the one that gets its points."""
        if self.points is None:
            return likeliest(self.distributions, self.tie_order)
        subject = self.points.subject
        default = likeliest(self.points.start_totals(1), self.tie_order)[0] if subject is None else subject
        return np.array([*self.points.classes, default])

    @property
    def outcomes(self) -> Indexes:
        """The code of the class that each rule predicts where it alone decides; in a scorecard, its head."""
        if self.points is not None:
            return self.heads
        outcomes = self.decide(self.distributions)
        outcomes[list(self.policy)] = list(self.policy.values())
        return outcomes

    @cached_property
    def form(self) -> Form:
        sizes = (sum(self.weighted(rule.counts)) for rule in self.rules[:-1])
        class_counts = self.weighted(self.class_counts)
        return self.points or scoring_form(
            self.vote, sizes, self.distributions[:-1], self.heads[:-1], class_counts, tuple(self.policy)
        )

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
