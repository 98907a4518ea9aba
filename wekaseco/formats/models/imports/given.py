"""A rule set that takes its probabilities from another program, and has no counts yet."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Header
from wekaseco.rules import Body, Condition, Rule, RuleSet, Vote, tightest


def uncounted(
    header: Header,
    bodies: Sequence[Body],
    distributions: Sequence[Sequence[float]],
    vote: Vote,
    weights: Sequence[float] = (),
) -> RuleSet:
    """`distributions` end with the default rule's. Under the vote `sum`, `weights` stand in for the rules' sizes."""
    priors = (1.0,) * len(header.classes)
    rules = []
    for index, body in enumerate([*bodies, ()]):
        counts = np.zeros((len(body) + 1, len(priors)))
        counts[:-1] = priors
        counts[-1, 0] = weights[index] if index < len(weights) else 0
        counts.flags.writeable = False
        rules.append(Rule(body, counts))
    given = tuple(tuple(map(float, shares)) for shares in distributions)
    return RuleSet(header, tuple(rules), priors, vote=vote, given=given, is_counted=False)


def above(attribute: Attribute, threshold: float, or_missing: bool = False) -> Condition:
    """The test `> threshold`. Dates are whole milliseconds."""
    least = math.floor(threshold) + 1.0 if attribute.kind == "date" else math.nextafter(threshold, math.inf)
    return Condition(attribute.name, ">=", least, or_missing)


def path_body(path: Sequence[Condition]) -> Body:
    """The tests from a tree's root to a leaf, of which a missing value passes all on its attribute, or none."""
    strict = {condition.attribute for condition in path if not condition.passes_missing}
    return tightest(
        tuple(replace(test, or_missing=False) if test.attribute in strict else test for test in path)
    )
