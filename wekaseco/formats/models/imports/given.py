"""A rule set that takes its probabilities from another program, and has no counts yet."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Header
from wekaseco.rules import Body, Condition, Given, Rule, RuleSet, Vote, tightest
from wekaseco.rules.rule import read_only
from wekaseco.rules.votes import rated_rules


def uncounted(
    header: Header,
    bodies: Sequence[Body],
    distributions: Sequence[Sequence[float]],
    vote: Vote,
    weights: Sequence[float] = (),
) -> RuleSet:
    """`distributions` end with the default rule's. Under the vote `sum`, `weights` stand in for the rules' sizes."""
    rules = [
        placeholder(body, header, weights[index] if index < len(weights) else 0)
        for index, body in enumerate([*bodies, ()])
    ]
    given = Given(tuple(tuple(map(float, shares)) for shares in distributions), is_counted=False)
    priors = (1.0,) * len(header.classes)
    return rated_rules(vote, header=header, rules=tuple(rules), class_counts=priors, source=given)


def placeholder(body: Body, header: Header, weight: float = 0) -> Rule:
    counts = np.ones((len(body) + 1, len(header.classes)))
    counts[-1] = 0
    counts[-1, 0] = weight
    return Rule(body, read_only(counts))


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
