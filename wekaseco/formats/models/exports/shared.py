"""What several formats need to know about a rule set."""

import math
import sys
from dataclasses import replace

from wekaseco.data import Attribute
from wekaseco.rules import Condition, RuleSet


def tested_attributes(rule_set: RuleSet) -> list[Attribute]:
    """The attributes that the rules test, each with any label that only a rule names."""
    named: dict[str, list[str]] = {}
    for body in rule_set.bodies:
        for condition in body:
            named.setdefault(condition.attribute, []).extend(condition.labels)
    return [
        replace(attribute, labels=tuple(dict.fromkeys([*attribute.labels, *named[attribute.name]])))
        for attribute in rule_set.header.attributes
        if attribute.name in named
    ]


def finite_comparison(condition: Condition) -> tuple[str, float]:
    """The same comparison without an infinite threshold, for which programs share no spelling.

    Besides <, <=, > and >=, the operator can be `present` or `never`, which need no threshold.
    """
    operator = condition.operator
    threshold = float(condition.threshold)
    largest = sys.float_info.max
    if threshold == math.inf:
        return {"<": "<=", "<=": "present", ">=": ">"}[operator], largest
    if threshold == -math.inf:
        return {"<": "never", "<=": "<", ">=": "present"}[operator], -largest
    return operator, threshold
