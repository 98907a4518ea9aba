"""Given rules that come first, with the rest learned around them."""

import os
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekaseco.data import Table
from wekaseco.data.weights import averaging_one
from wekaseco.formats.models.parser import Written, parse_rules
from wekaseco.learners.base import Fitted, Learner
from wekaseco.model import Model
from wekaseco.points import adding, fitting
from wekaseco.rules import Body, RuleSet
from wekaseco.rules.prediction import fires
from wekaseco.search.policy_counts import count_with_policy
from wekaseco.search.rule_counts import count_rules
from wekaseco.support.errors import DataError, OptionError, file_error, warn
from wekaseco.support.files import read_text

_IS_RULES = re.compile(r"\n|\A\s*(?:\d+[.):]?\s*)?if\s.*(?:[=<>{]|\smissing)", re.IGNORECASE)


@dataclass(frozen=True)
class PolicyLearner(Learner):
    """`source` names the policy's text in messages."""

    rest: Learner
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

    def may_decide(self) -> bool:
        return self.rest.may_decide()

    def to_be_decided(self) -> Learner:
        return replace(self, rest=self.rest.to_be_decided())

    def warm_up(self) -> None:
        self.rest.warm_up()

    def fingerprint(self) -> str | None:
        own = self.rest.fingerprint()
        return None if own is None else own + self.rules_text

    def warn_of(self, fitted: Fitted, table: Table) -> None:
        assert isinstance(fitted, Model)
        self.rest.warn_of(fitted, table)
        for rule, line in zip(fitted.rules, self._written(table).lines, strict=False):
            if not any(rule.counts):
                warn(f"{self.source}, line {line}: this rule covers no training row")

    def fit(self, table: Table) -> Model:
        written = self._written(table)
        table = table.for_learning()
        is_taken = np.any([fires(table, body) for body in written.bodies], axis=0)
        left = table.take(np.flatnonzero(~is_taken))
        if not left.class_weights().any():
            raise DataError(f"{self.source}: these rules cover every row, so none is left to learn from")
        learned = self._learned(written.bodies, table, left)
        table = averaging_one(table) if learned.rule_set.relative_weights else table
        codes = table.header.class_attribute.codes
        labels = (
            stated if always is None else always
            for always, stated in zip(written.fixed, written.classes, strict=True)
        )
        fixed = [None if label is None else codes[label] for label in labels]
        fixed += learned.rule_set.fixed or [None] * len(learned.rules)
        rule_set = self._joined(written.bodies, fixed, learned.rule_set, table)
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
        learner = self.rest.after(kept, table, left)
        try:
            learned = learner.fit(left)
        except DataError as error:
            raise DataError(f"in the rows that {self.source} leaves: {error}") from error
        if not isinstance(learned, Model):
            raise OptionError(
                "a policy needs a learner that gives rules, which a scikit-learn classifier does not"
            )
        return learned

    def _joined(self, kept: list[Body], fixed: list[int | None], learned: RuleSet, table: Table) -> RuleSet:
        bodies = [*kept, *learned.bodies]
        if learned.points is None:
            counted = count_with_policy(bodies, fixed, table, learned.vote, learned.estimate)
        else:
            counted = self._scorecard(kept, learned, table)
        own = map(tuple, counted.distributions[: len(kept)].tolist())
        return replace(
            learned,
            given=learned.given and (*own, *learned.given),
            rules=counted.rules,
            class_counts=counted.class_counts,
            points=counted.points,
            fixed=tuple(fixed),
        )

    def _scorecard(self, kept: list[Body], learned: RuleSet, table: Table) -> RuleSet:
        """Policy rules get points too, so that every total still gives a true probability."""
        factors = np.array(learned.class_weights or [1.0] * len(learned.class_counts))
        leaves_one_class = np.count_nonzero(factors * learned.class_counts) == 1
        if leaves_one_class:
            heads = count_rules(kept, table, "best").heads[:-1].tolist()
            return fitting.fit_points(kept, heads, table, None, factors)
        rows = fitting.counted_rows(table, factors)
        weighted = replace(rows, weights=rows.weights * factors[rows.class_codes])
        signs = [self.rest.sign_of_points(body, table) for body in kept]
        points = adding.points_with(kept, signs, learned, weighted)
        return fitting.scorecard([*kept, *learned.bodies], points, table)
