"""JRip, OneR and ZeroR, from the fields of their objects."""

import numpy as np

from wekaseco.data import Header
from wekaseco.formats.models.imports.given import uncounted
from wekaseco.formats.models.imports.java_objects import JavaObject
from wekaseco.rules import LIST_VOTE, Condition, RuleSet


def of_jrip(jrip: JavaObject, header: Header) -> RuleSet:
    """Its last rule has no conditions. An earlier one may have none too, and then hides the rest."""
    rules = jrip["m_Ruleset"].items[:-1]
    bodies = [tuple(_jrip_condition(test, header) for test in rule["m_Antds"].items) for rule in rules]
    return uncounted(header, bodies, jrip["m_Distributions"].items, LIST_VOTE)


def _jrip_condition(test: JavaObject, header: Header) -> Condition:
    attribute = header[test["att"]["m_Name"]]
    code = int(test["value"])
    if attribute.is_ordered:
        return Condition(attribute.name, ">=" if code else "<=", test["splitPoint"])
    return Condition(attribute.name, "=", attribute.labels[code])


def of_one_r(one_r: JavaObject, header: Header) -> RuleSet:
    """It is certain of each class that it gives. If it saw no missing value, one gets the first class."""
    if one_r["m_ZeroR"] is not None:
        return of_zero_r(one_r["m_ZeroR"], header)
    rule = one_r["m_rule"]
    attribute = header[rule["m_attr"]["m_Name"]]
    classes = rule["m_classifications"]
    if_missing = max(rule["m_missingValueClass"], 0)
    if attribute.is_ordered:
        tests = [Condition(attribute.name, "<", bound) for bound in rule["m_breakpoints"]]
        if if_missing != classes[-1]:
            tests = [Condition(attribute.name, "is missing"), *tests]
            classes = [if_missing, *classes]
    else:
        tests = [Condition(attribute.name, "=", label) for label in attribute.labels]
        classes = [*classes, if_missing]
    return uncounted(
        header, [(test,) for test in tests], np.eye(len(header.classes))[classes].tolist(), LIST_VOTE
    )


def of_zero_r(zero_r: JavaObject, header: Header) -> RuleSet:
    return uncounted(header, [], [zero_r["m_Counts"]], LIST_VOTE)
