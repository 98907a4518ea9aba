"""A rule set as a Python module: the text of `python_scorer`, with the model filled in."""

import math
from importlib.resources import files
from typing import assert_never

from wekaseco.formats.models.exports.shared import tested_attributes
from wekaseco.rules import Average, Condition, FirstHit, RuleSet, tightest


def render(rule_set: RuleSet) -> str:
    scorer = files(__package__).joinpath("python_scorer.py").read_text(encoding="utf-8")
    before, rest = scorer.split("# The model begins.\n")
    return before + _model(rule_set) + rest.split("# The model ends.\n")[1]


def _model(rule_set: RuleSet) -> str:
    """Names and labels appear only inside string literals."""
    match rule_set.form:
        case FirstHit(order):
            averages = False
            weights = dict.fromkeys(order, 1.0)
        case Average(by_rule):
            averages = True
            weights = dict(enumerate(by_rule))
        case unhandled:
            assert_never(unhandled)
    shares = rule_set.distributions.tolist()
    lines = [f"CLASSES = {_texts(rule_set.header.classes)}", "", "# Each column's kind, or its labels."]
    lines.append("COLUMNS = {")
    for attribute in tested_attributes(rule_set):
        kind = repr(attribute.kind) if attribute.is_ordered else _texts(attribute.labels)
        lines.append(f"    {str(attribute.name)!r}: {kind},")
    lines += [
        "}",
        "",
        "# Whether the rules that fire are averaged by weight. Otherwise the first decides.",
        f"AVERAGES = {averages}",
        "",
        "# Conditions, the probabilities of CLASSES, and a weight. Dates are milliseconds since 1970.",
        "RULES = [",
    ]
    for index, weight in weights.items():
        conditions = ", ".join(map(_condition, tightest(rule_set.rules[index].conditions)))
        lines.append(f"    ([{conditions}], {tuple(shares[index])}, {weight}),  # rule {index + 1}")
    return "\n".join([*lines, "]", f"DEFAULT = {tuple(shares[-1])}", ""])


def _condition(condition: Condition) -> str:
    if condition.operator == "in":
        value = _texts(condition.labels)
    elif condition.labels:
        value = repr(str(condition.labels[0]))
    else:
        threshold = float(condition.threshold)
        value = repr(threshold) if math.isfinite(threshold) else f"float('{threshold}')"
    return f"({str(condition.attribute)!r}, {condition.operator!r}, {value})"


def _texts(labels: tuple[str, ...]) -> str:
    return repr(tuple(map(str, labels)))  # NumPy's strings have a repr that needs NumPy
