"""A learned rule set, with what users do with it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.formats.models.printer import format_body, format_rules
from wekaseco.rules import Rule, RuleSet, Vote, checked_vote, prediction
from wekaseco.rules.figures import performance, training_performance
from wekaseco.rules.probability import parse_estimate
from wekaseco.rules.profile import warn_of_broken_columns
from wekaseco.support.errors import DataError, OptionError
from wekaseco.support.files import FilePath, read_text, write_whole
from wekaseco.support.options import check_range


@dataclass(frozen=True, slots=True, eq=False)
class ModelRule(Rule):
    """A rule with what its model makes of it. `counts` and `probabilities` follow the model's `classes`."""

    text: str
    label: str
    probabilities: tuple[float, ...]

    def __repr__(self) -> str:
        return f"<Rule: {self.text} -> {self.label} ({max(self.probabilities):.3f})>"


@dataclass(frozen=True, repr=False)
class Model:
    """The rules of any learner. `str(model)` prints them, and `learner` notes the text that made them.

    Wherever `data` is asked for, give a file's path, a table, a frame, an array of the training columns,
    liac-arff's dict or python-weka-wrapper3's Instances.
    """

    rule_set: RuleSet
    learner: str = field(default="", compare=False)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.rule_set.header.classes

    @cached_property
    def rules(self) -> tuple[ModelRule, ...]:
        """The rules, with the default rule last. Printed rule 1 has index 0."""
        rule_set = self.rule_set
        texts = [*(format_body(body, rule_set.header) for body in rule_set.bodies), "else"]
        labels = [self.classes[code] for code in rule_set.heads]
        described = zip(rule_set.rules, texts, labels, rule_set.distributions.tolist(), strict=True)
        return tuple(
            ModelRule(rule.conditions, rule.prefix_counts, text, label, tuple(probabilities))
            for rule, text, label, probabilities in described
        )

    @property
    def size(self) -> tuple[int, int]:
        """The number of rules, with the default rule, and of conditions."""
        return len(self.rule_set.rules), self.rule_set.condition_count

    def predict_proba(self, data: Any) -> Floats:
        """Rows × `classes`."""
        return prediction.distributions(self.rule_set, match(data, self.rule_set))

    def predict(self, data: Any) -> np.ndarray:
        """Each row's most probable class."""
        return np.array(self.classes, dtype=object)[self.rule_set.decide(self.predict_proba(data))]

    def apply(self, data: Any) -> Indexes:
        """The index of each row's deciding rule."""
        return prediction.deciding_rules(self.rule_set, match(data, self.rule_set))

    def covers(self, data: Any) -> Mask:
        """Rows × rules: whether the rule fires. The default rule's column is true where no other is."""
        table = match(data, self.rule_set)
        firing = np.array([prediction.fires(table, rule.conditions) for rule in self.rule_set.rules])
        firing[-1] = ~firing[:-1].any(axis=0)
        return firing.T

    def explain(self, data: Any, row: int = 0) -> str:
        """The rules behind the prediction for the row with this index, beside its values."""
        from wekaseco.formats.models.explanation import explain_row

        return explain_row(self.rule_set, match(data, self.rule_set, with_class=True), row)

    def to_frame(self, data: Any = None) -> Any:
        """A pandas frame with a row for each rule, and its figures on the training rows or on `data`."""
        import pandas as pd

        if data is None:
            figures = training_performance(self.rule_set)
        else:
            figures = performance(self.rule_set, match(data, self.rule_set, with_class=True))
        described = [
            (rule.text, rule.label, max(rule.probabilities), len(rule.conditions)) for rule in self.rules
        ]
        frame = pd.DataFrame(described, columns=["rule", "label", "probability", "conditions"])
        return frame.assign(**figures._asdict())

    def with_probability(self, probability: str, shrinkage: bool = False) -> Model:
        """The same rules and counts under another estimate: naive, laplace or m:VALUE."""
        return replace(self, rule_set=replace(self.rule_set, estimate=parse_estimate(probability, shrinkage)))

    def with_vote(self, vote: Vote) -> Model:
        """The same unordered rules under another vote: best, mean or sum."""
        if self.rule_set.is_list:
            raise OptionError("a decision list has no vote; learn unordered rules (-U) instead")
        return replace(self, rule_set=replace(self.rule_set, vote=checked_vote(vote)))

    def recount(self, data: Any, rules: Iterable[int] | None = None) -> Model:
        """A model of the rules with these indexes, in this order, counted on `data`. It gets a new default."""
        from wekaseco.exchange.matching import matched
        from wekaseco.search.rule_counts import count_rules

        old = self.rule_set
        default = len(old.rules) - 1
        chosen = list(range(default) if rules is None else rules)
        for index in chosen:
            check_range("a rule's index", index, 0, default, whole=True)
        kept = replace(old, rules=(*(old.rules[at] for at in chosen if at != default), old.rules[default]))
        table = matched(data, old.header, kept.tested_attributes, with_class=True)
        if not table.class_weights().any():
            raise DataError(
                f"{table.source}: counting needs rows with the class {old.header.class_attribute.name!r}"
            )
        warn_of_unlabelled(table, "the counts")
        counted = count_rules(kept.bodies, table, old.vote, old.estimate).profiled(table)
        tie_order = (*old.classes_by_precedence, *range(len(old.class_counts), len(counted.class_counts)))
        widened = (
            table.header[a.name] if a.name in table.header.positions else a for a in old.header.attributes
        )
        return Model(
            replace(counted, header=replace(old.header, attributes=tuple(widened)), tie_order=tie_order)
        )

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


def load_model(path: FilePath) -> Model:
    """Open a model that `Model.save` or `-d` wrote."""
    return model_from_text(read_text(path), str(path))


def model_from_text(text: str, source: str) -> Model:
    """Pickles name this function, so it stays where it is."""
    from wekaseco.formats.models.model_file import model_from_json

    return Model(*model_from_json(text, source))


def match(data: Any, rule_set: RuleSet, with_class: bool = False) -> Table:
    """`data` as a table that these rules can be applied to, with a warning for each column that looks broken."""
    from wekaseco.exchange.matching import matched

    tested = rule_set.tested_attributes
    table = matched(data, rule_set.header, tested, with_class)
    warn_of_broken_columns(table, tested, rule_set.profile)
    return table
