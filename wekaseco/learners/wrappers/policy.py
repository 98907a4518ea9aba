"""Given rules that come first, with the rest learned around them."""

import os
import re
from dataclasses import dataclass, replace
from typing import Any, assert_never

import numpy as np

from wekaseco import points
from wekaseco.data import Floats, Table
from wekaseco.formats.models.parser import parse_rules
from wekaseco.formats.models.written_text import Written
from wekaseco.learners.base import Fitted, Learner
from wekaseco.learners.wrappers.wrapper import Wrapper, check_has_classes
from wekaseco.model import Model, ModelRule
from wekaseco.recount import weighed_as
from wekaseco.rules import (
    Average,
    BestRule,
    Body,
    Card,
    DecisionList,
    Estimate,
    Given,
    NumberCard,
    RuleSet,
    fires,
)
from wekaseco.rules.constraints import allowed_signs, breach
from wekaseco.rules.kept import Kept
from wekaseco.rules.number_card import needs_classes
from wekaseco.rules.terms import Line
from wekaseco.search.rule_counts import count_rules
from wekaseco.support.errors import DataError, OptionError, file_error, warn
from wekaseco.support.files import read_text

_IS_RULES = re.compile(r"\n|\A\s*(?:\d+[.):]?\s*)?if\s.*(?:[=<>{]|\smissing)", re.IGNORECASE)


@dataclass(frozen=True)
class PolicyLearner(Wrapper):
    """`source` names the policy's text in messages."""

    source: str
    rules_text: str

    @classmethod
    def of(cls, rest: Learner, policy: Any) -> "PolicyLearner":
        """`policy` is a file of rules, or their text."""
        if isinstance(policy, str) and _IS_RULES.search(policy):
            return cls(rest, "the policy", policy)
        if not isinstance(policy, str | os.PathLike):
            raise OptionError(f"a policy is a file of rules or their text, not {policy!r}")
        return cls(rest, os.fspath(policy), read_text(policy))

    def warn_of(self, fitted: Fitted, table: Table) -> None:
        assert isinstance(fitted, Model)
        super().warn_of(fitted, table)
        written = self._written(table)
        for body, line in zip(written.bodies, written.lines, strict=True):
            rule = next((own for own in fitted.rules if own.conditions == body), None)
            if not (any(rule.counts) if rule else fires(table, body).any()):
                warn(f"{self.source}, line {line}: this rule covers no training row")
            elif rule and (name := _broken_constraint(rule, fitted.rule_set, table)):
                warn(
                    f"{self.source}, line {line}: this rule runs against the constraint on {name!r}, "
                    "which therefore holds only among the other rows"
                )

    def fit(self, table: Table) -> Model:
        check_has_classes(table, "a policy (--policy)")
        written = self._written(table)
        table = table.for_learning()
        is_taken = np.any([fires(table, body) for body in written.bodies], axis=0)
        left = table.take(np.flatnonzero(~is_taken))
        if not left.class_weights().any():
            raise DataError(f"{self.source}: these rules cover every row, so none is left to learn from")
        learned = self._learned(written.bodies, table, left)
        are_counts = not (learned.rule_set.relative_weights or learned.rule_set.witness_weights)
        table = table if are_counts else weighed_as(learned.rule_set, table)
        codes = table.header.class_attribute.codes
        labels = (
            stated if always is None else always
            for always, stated in zip(written.fixed, written.classes, strict=True)
        )
        fixed = [None if label is None else codes[label] for label in labels]
        fixed += learned.rule_set.fixed or [None] * len(learned.rules)
        rule_set = self._joined(written.bodies, tuple(fixed), learned.rule_set, table)
        return replace(learned, rule_set=rule_set.profiled(table))

    def _written(self, table: Table) -> Written:
        written = parse_rules(self.rules_text, table.header, self.source)
        if len(written.lines) > len(written.bodies):
            raise file_error(
                self.source, written.lines[-1], "a policy has no 'else', as the rest is learned; delete it"
            )
        if written.is_scorecard or written.cutoff or written.costs:
            cause = "a policy holds rules alone; delete any points, which are fitted, and give a decision as an option"
            raise file_error(self.source, None, cause)
        return written

    def _learned(self, kept: list[Body], table: Table, left: Table) -> Model:
        learner = self.learner.after(kept, table, left)
        try:
            learned = learner.fit(left)
        except DataError as error:
            raise DataError(f"in the rows that {self.source} leaves: {error}") from error
        if not isinstance(learned, Model):
            raise OptionError(
                "a policy needs a learner that gives rules, which a scikit-learn classifier does not"
            )
        return learned

    def _joined(
        self, kept: list[Body], fixed: tuple[int | None, ...], learned: RuleSet, table: Table
    ) -> RuleSet:
        match learned:
            case DecisionList() | BestRule() | Average():
                counted = count_rules([*kept, *learned.bodies], table, learned.vote, fixed=fixed)
                source = _with_rates(learned.source, counted.distributions[: len(kept)])
                return replace(
                    learned,
                    rules=counted.rules,
                    source=source,
                    class_counts=counted.class_counts,
                    witness_weights=counted.witness_weights,
                    fixed=fixed,
                )
            case Card():
                card = self._card(kept, fixed, learned, table)
                return replace(
                    learned,
                    terms=card.terms,
                    starts=card.starts,
                    doubling=card.doubling,
                    class_counts=card.class_counts,
                    witness_weights=card.witness_weights,
                    by_total=card.by_total,
                    fixed=card.fixed,
                )
            case NumberCard():
                raise needs_classes("a policy")
            case _:
                assert_never(learned)

    def _card(self, kept: list[Body], fixed: tuple[int | None, ...], learned: Card, table: Table) -> Card:
        """Policy rules get points too, so that every total still gives a true probability. No constraint keeps
        a rule from the side of its own outcome."""
        factors = np.array(learned.class_weights or [1.0] * len(learned.class_counts))
        policy = {index: code for index, code in enumerate(fixed) if code is not None}
        leaves_one_class = np.count_nonzero(factors * learned.class_counts) == 1
        if leaves_one_class:
            heads = count_rules(kept, table, "best").heads[:-1].tolist()
            return points.fit_points(kept, heads, table, None, factors, Kept(policy=policy))
        own_signs = ({-1, 1} if code is None else {1 if code == learned.subject else -1} for code in fixed)
        signs = [allowed_signs(body, table, learned.directions) | next(own_signs) for body in kept]
        return points.with_rules_first(kept, signs, policy, learned, table, factors)


def _broken_constraint(rule: ModelRule, rule_set: RuleSet, table: Table) -> str | None:
    match rule_set:
        case DecisionList() | BestRule() | Average() | NumberCard():
            return None
        case Card(directions=directions):
            line = Line(rule.conditions, 0, rule_set.sign * (rule.points or 0))
            return next(
                (name for name, sign in directions.items() if breach([line], table, {name: sign})), None
            )
        case _:
            assert_never(rule_set)


def _with_rates(source: Estimate | Given, rates: Floats) -> Estimate | Given:
    """Among given probabilities, policy rules have their rows' rates."""
    match source:
        case Estimate():
            return source
        case Given(distributions):
            return replace(source, distributions=(*map(tuple, rates.tolist()), *distributions))
        case _:
            assert_never(source)
