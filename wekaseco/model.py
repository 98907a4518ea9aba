"""A learned rule set, with what users do with it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.data.labels import label_for
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.data.weights import averaging_one
from wekaseco.formats.models.printer import format_rules
from wekaseco.formats.models.words import rule_points, rule_texts
from wekaseco.rules import LIST_VOTE, Points, Rule, RuleSet, Vote, checked_vote, prediction
from wekaseco.rules.decision import of_classes, without_top
from wekaseco.rules.points import POINTS_ALONE
from wekaseco.rules.probability import parse_estimate
from wekaseco.rules.profile import warn_of_broken_columns
from wekaseco.support.errors import DataError, OptionError, file_error, warn
from wekaseco.support.files import JAVA_OBJECT, FilePath, decoded, read_bytes, write_whole
from wekaseco.support.options import check_range

MOST_REASONS = 100


@dataclass(frozen=True, slots=True, eq=False)
class ModelRule(Rule):
    """A rule with what its model makes of it. `counts` and `probabilities` follow the model's `classes`.

    In a scorecard, `label` gets the `points`, and `probabilities` are the classes' rates among the rule's rows.
    """

    text: str
    label: str
    probabilities: tuple[float, ...]
    points: int | None = None
    _probability: float = math.nan  # that of `label`

    def __getattr__(self, name: str) -> Any:
        """For the fields that a pickle of release 0.1.0 lacks."""
        if name == "points":
            return None
        if name == "_probability":
            return max(self.probabilities)
        raise AttributeError(f"a rule has no attribute {name!r}")

    def __repr__(self) -> str:
        if self.points is not None:
            return f"<Rule: {self.text} -> {self.points:+} for {self.label}>"
        return f"<Rule: {self.text} -> {self.label} ({self._probability:.3f})>"


@dataclass(frozen=True, repr=False)
class Model:
    """The rules of any learner. `str(model)` prints them, and `learner` notes the text that made them.

    Wherever `data` is asked for, give a file's path, a table, a frame, an array of the training columns,
    liac-arff's dict or python-weka-wrapper3's Instances.
    """

    rule_set: RuleSet
    learner: str = field(default="", compare=False)

    @classmethod
    def from_conditions(cls, rules: Iterable[Any], data: Any, unordered: bool = False) -> Model:
        """The model of these rules and a default, counted on `data`. Each rule is a list of conditions."""
        from wekaseco.exchange.foreign import as_table
        from wekaseco.rules.user_conditions import checked_body
        from wekaseco.search.rule_counts import count_rules

        table = as_table(data).for_learning()
        bodies = [checked_body(rule, table.header) for rule in rules]
        if bodies and not bodies[-1]:  # another model's default rule
            bodies.pop()
        if () in bodies:
            raise OptionError(f"rule {bodies.index(()) + 1} has no conditions, as only the last may")
        return cls(count_rules(bodies, table, "best" if unordered else LIST_VOTE).profiled(table))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.rule_set.header.classes

    @cached_property
    def rules(self) -> tuple[ModelRule, ...]:
        """The rules, with the default rule last. Printed rule 1 has index 0."""
        rule_set = self.rule_set
        labels = self.classes
        described = zip(
            rule_set.rules,
            rule_texts(rule_set),
            rule_set.outcomes,
            rule_set.distributions.tolist(),
            rule_points(rule_set),
            strict=True,
        )
        return tuple(
            ModelRule(
                rule.conditions, rule.prefix_counts, text, labels[at], tuple(shares), amount, shares[at]
            )
            for rule, text, at, shares, amount in described
        )

    @property
    def size(self) -> tuple[int, int]:
        """The number of rules, with the default rule, and of conditions."""
        return len(self.rule_set.rules), self.rule_set.condition_count

    def predict_proba(self, data: Any) -> Floats:
        """Rows × `classes`."""
        return prediction.distributions(self.rule_set, match(data, self.rule_set))

    def predict(self, data: Any) -> np.ndarray:
        """Each row's class under the model's decision, which by default is the most probable one."""
        codes = prediction.predicted(self.rule_set, match(data, self.rule_set))
        return np.array(self.classes, dtype=object)[codes]

    def apply(self, data: Any) -> Indexes:
        """The index of each row's deciding rule, or in a scorecard of its main reason."""
        return prediction.deciding_rules(self.rule_set, match(data, self.rule_set))

    def points(self, data: Any) -> Floats:
        """A scorecard's total for each row. If several classes get points, rows × `classes`."""
        points = self._points("has points")
        totals = prediction.totals(self.rule_set, points, match(data, self.rule_set))
        return totals if points.subject is None else totals[:, points.subject]

    def reasons(self, data: Any, count: int = 3) -> Indexes:
        """Rows × `count`: the indexes of a scorecard's rules that do most to make each row's total high, or low.
        Where fewer fire, the index of the start fills the rest."""
        check_range("the number of reasons", count, 1, MOST_REASONS, whole=True)
        return prediction.reasons(
            self.rule_set, self._points("gives reasons"), match(data, self.rule_set), count
        )

    def _points(self, purpose: str) -> Points:
        if self.rule_set.points is None:
            raise OptionError(
                f"only a scorecard {purpose}; learn one, or fit points to these rules with with_points"
            )
        return self.rule_set.points

    def covers(self, data: Any) -> Mask:
        """Rows × rules: whether the rule fires. The default rule's column is true where no other is, and a
        scorecard's start everywhere."""
        table = match(data, self.rule_set)
        firing = np.array([prediction.fires(table, rule.conditions) for rule in self.rule_set.rules])
        if self.rule_set.points is None:
            firing[-1] = ~firing[:-1].any(axis=0)
        return firing.T

    def explain(self, data: Any, row: int = 0) -> str:
        """The rules behind the prediction for the row with this index, beside its values."""
        from wekaseco.formats.models.explanation import explain_row

        return explain_row(self.rule_set, match(data, self.rule_set, with_class=True), row)

    def to_frame(self, data: Any = None) -> Any:
        """A pandas frame with a row for each rule, and its figures on the training rows or on `data`."""
        import pandas as pd

        from wekaseco.formats.models.rule_tables import rule_columns

        table = None if data is None else match_to_judge(data, self)
        return pd.DataFrame(rule_columns(self.rule_set, table))

    def with_decision(
        self, *, cutoff: Any = None, top: Any = None, costs: Any = None, data: Any = None
    ) -> Model:
        """The same rules and probabilities under one of these, or with none, predicting the likeliest class:
        `cutoff={label: probability}`; `top={label: percent}` of the rows of `data`; or `costs`, by label, by
        (actual, predicted) or as a matrix in the order of `classes`."""
        from wekaseco.decisions.choice import choice_of, decided, warn_of_decision, without_decision

        if cutoff is None and top is None and costs is None:
            return Model(replace(self.rule_set, decision=None), without_decision(self.learner))
        rows = None if data is None or top is None else match(data, self.rule_set)
        rule_set = decided(self.rule_set, choice_of(cutoff, top, costs), rows)
        warn_of_decision(rule_set.decision, bool(rule_set.class_weights))
        return Model(rule_set, without_decision(self.learner))

    def with_probability(self, probability: str, shrinkage: bool = False) -> Model:
        """The same rules and counts under another estimate: naive, laplace or m:VALUE."""
        if self.rule_set.points is not None:
            raise OptionError(POINTS_ALONE)
        if not self.rule_set.is_counted:
            raise OptionError(
                "an estimate needs counts, which this model came without; import it again, with -t"
            )
        return self._rescored(estimate=parse_estimate(probability, shrinkage), given=())

    def with_vote(self, vote: Vote) -> Model:
        """The same unordered rules under another vote: best, mean or sum."""
        if self.rule_set.points is not None:
            raise OptionError(POINTS_ALONE)
        if self.rule_set.is_list:
            raise OptionError("a decision list has no vote; learn unordered rules (-U) instead")
        if vote == "sum" and not self.rule_set.is_counted:
            raise OptionError("a sum needs counts, which this model came without; import it again, with -t")
        return self._rescored(vote=checked_vote(vote))

    def _rescored(self, **changes: Any) -> Model:
        return replace(
            self, rule_set=replace(self.rule_set, decision=without_top(self.rule_set.decision), **changes)
        )

    def with_points(self, data: Any, target: Any = None) -> Model:
        """A scorecard of the same rules, with points fitted to `data`. They speak for `target` if it is given."""
        from wekaseco.points.fitting import fit_points

        old = self.rule_set
        if len(old.bodies) in old.policy:
            raise OptionError(
                "a scorecard has no 'else', so its outcome cannot stay fixed; delete that 'always'"
            )
        table = self._labelled(data, old.tested_attributes)
        code = old.points.subject if old.points else old.subject
        if target is not None:
            code = table.header.class_code(label_for(target, table.header.class_attribute), "target")
        factors = np.array(self._class_weights_on(table))
        card = fit_points(old.bodies, old.heads[:-1].tolist(), table, code, factors)
        return self._on(replace(card, fixed=old.fixed), table)

    def recount(self, data: Any, rules: Iterable[int] | None = None) -> Model:
        """A model of the rules with these indexes, in this order, counted on `data`. It gets a new default, and
        keeps its class weights, its decision and its fixed outcomes. A scorecard keeps its points."""
        from wekaseco.points.fitting import scorecard
        from wekaseco.search.policy_counts import count_with_policy

        old = self.rule_set
        default = len(old.rules) - 1
        chosen = list(range(default) if rules is None else rules)
        for index in chosen:
            check_range("a rule's index", index, 0, default, whole=True)
        chosen = [index for index in chosen if index != default]
        bodies = [old.rules[index].conditions for index in chosen]
        table = self._labelled(data, {condition.attribute for body in bodies for condition in body})
        fixed = tuple(old.policy.get(index) for index in (*chosen, default))
        if old.points is None:
            counted = count_with_policy(bodies, fixed, table, old.vote, old.estimate)
            return self._on(replace(counted, subject=old.subject), table)
        points = old.points.of_rules(chosen).of_classes(range(len(table.header.classes)))
        return self._on(replace(scorecard(bodies, points, table), fixed=fixed), table)

    def _labelled(self, data: Any, tested: set[str]) -> Table:
        from wekaseco.exchange.new_data import matched

        header = self.rule_set.header
        table = matched(data, header, tested, with_class=True)
        if not table.class_weights() @ self._class_weights_on(table):
            raise DataError(
                f"{table.source}: counting needs rows with the class {header.class_attribute.name!r}"
            )
        warn_of_unlabelled(table, "the counts")
        return averaging_one(table) if self.rule_set.relative_weights else table

    def _class_weights_on(self, table: Table) -> tuple[float, ...]:
        """A class that is new in the table has the weight 1."""
        own = self.rule_set.class_weights
        return own + (1.0,) * (len(table.header.classes) - len(own))

    def _on(self, counted: RuleSet, table: Table) -> Model:
        """Rules counted on other data, with this model's columns and any labels that are new there."""
        old = self.rule_set
        tie_order = (*old.classes_by_precedence, *range(len(old.class_counts), len(counted.class_counts)))
        widened = (
            table.header[a.name] if a.name in table.header.positions else a for a in old.header.attributes
        )
        header = replace(old.header, attributes=tuple(widened))
        rule_set = replace(
            counted.profiled(table),
            header=header,
            tie_order=tie_order,
            class_weights=self._class_weights_on(table),
            relative_weights=old.relative_weights,
            decision=of_classes(without_top(old.decision), range(len(counted.class_counts))),
        )
        return Model(rule_set)

    def save(self, path: FilePath) -> None:
        write_whole(path, self._as_json())

    def export(self, to: str, path: FilePath | None = None, **options: Any) -> str:
        """The model as pmml, sql or python, also written to `path` if one is given."""
        from wekaseco.formats.models.exports import export

        text = export(self.rule_set, to, **options)
        if path is not None:
            write_whole(path, text)
        return text

    def _as_json(self) -> str:
        from wekaseco.formats.models.model_file import model_to_json

        return model_to_json(self.rule_set, self.learner)

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle holds the versioned format, so it outlives changes to these classes.
        return model_from_text, (self._as_json(), "the pickle")

    def __str__(self) -> str:
        return format_rules(self.rule_set)

    def __repr__(self) -> str:
        return "<Model: {} rules, {} conditions>".format(*self.size)

    def _repr_html_(self) -> str:
        from wekaseco.formats.models.rule_tables import training_table
        from wekaseco.formats.text_tables import as_html

        return as_html(training_table(self.rule_set))


def load_model(path: FilePath) -> Model:
    """Open a model that `Model.save` or `-d` wrote."""
    data = read_bytes(path)
    if data.startswith(JAVA_OBJECT):
        raise file_error(
            path, None, "this is a Weka model; convert it first: wekaseco import FILE.model -o MODEL.json"
        )
    return model_from_text(decoded(data, path), str(path))


def model_from_text(text: str, source: str) -> Model:
    """Pickles name this function, so it stays where it is."""
    from wekaseco.formats.models.model_file import model_from_json

    return Model(*model_from_json(text, source))


def match(data: Any, rule_set: RuleSet, with_class: bool = False) -> Table:
    """`data` as a table that these rules can be applied to, with a warning for each column that looks broken."""
    from wekaseco.exchange.new_data import matched

    tested = rule_set.tested_attributes
    table = matched(data, rule_set.header, tested, with_class)
    warn_of_broken_columns(table, tested, rule_set.profile)
    return table


def match_to_judge(data: Any, model: Model) -> Table:
    """The same, with the class, for setting the rules' figures beside those of training."""
    rule_set = model.rule_set
    if "-class-weight" in model.learner and rule_set.bodies and not rule_set.profile:
        warn(
            "this model is of format 1, whose counts include its class weights; for true verdicts, learn it again"
        )
    return match(data, rule_set, with_class=True)
