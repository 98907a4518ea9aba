"""Counting finished rules on a table."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Table
from wekaseco.prediction import satisfies
from wekaseco.rules import Body, Rule, RuleSet


def count_rules(bodies: Sequence[Body], table: Table) -> RuleSet:
    """The decision list of these rules and a default, with the class counts of every prefix."""
    left = table.class_codes >= 0
    rules = []
    for body in [*bodies, ()]:
        masks = [left]
        for condition in body:
            masks.append(masks[-1] & satisfies(table, condition))
        size = len(table.header.classes)
        counts = [np.bincount(table.class_codes[m], table.weights[m], size).astype(float) for m in masks]
        rules.append(Rule(body, tuple(tuple(row.tolist()) for row in counts)))
        left = left & ~masks[-1]
    return RuleSet(table.header, tuple(rules), tuple(table.class_weights().tolist()))
