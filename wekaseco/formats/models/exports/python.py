"""A rule set as a Python module: the text of `python_scorer`, with the model filled in."""

import math
from importlib.resources import files

from wekaseco.formats.models.exports.shared import tested_attributes
from wekaseco.rules import Condition, RuleSet, tightest
from wekaseco.rules.prediction import precedence, vote_weights
from wekaseco.rules.probability import rule_distributions


def render(rule_set: RuleSet) -> str:
    scorer = files("wekaseco.formats.models.exports").joinpath("python_scorer.py").read_text(encoding="utf-8")
    before, rest = scorer.split("# The model begins.\n")
    return before + _model(rule_set) + rest.split("# The model ends.\n")[1]


def _model(rule_set: RuleSet) -> str:
    """Names and labels appear only inside string literals."""
    averages = rule_set.vote in ("mean", "sum")
    shares, weights = rule_distributions(rule_set).tolist(), vote_weights(rule_set)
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
    for index in range(len(weights)) if averages else precedence(rule_set):
        conditions = ", ".join(map(_condition, tightest(rule_set.rules[index].conditions)))
        lines.append(f"    ([{conditions}], {tuple(shares[index])}, {weights[index]}),  # rule {index + 1}")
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
