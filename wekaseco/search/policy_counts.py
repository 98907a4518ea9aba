"""Counting rules of which some have a fixed outcome."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekaseco.data import Table
from wekaseco.rules import LIST_VOTE, Body, Estimate, RuleSet, Vote
from wekaseco.rules.prediction import fires
from wekaseco.search.rule_counts import count_rules


def count_with_policy(
    bodies: Sequence[Body], fixed: Sequence[int | None], table: Table, vote: Vote, estimate: Estimate
) -> RuleSet:
    """`fixed` has an entry for each body, and for the default. Among unordered rules, those with a fixed outcome
    take their rows first, as a list would, and so the others are counted on the rest."""
    policy = [index for index, code in enumerate(fixed[:-1]) if code is not None]
    if vote == LIST_VOTE or not policy:
        return replace(count_rules(bodies, table, vote, estimate), fixed=tuple(fixed))
    first = count_rules([bodies[index] for index in policy], table)
    is_taken = np.any([fires(table, body) for body in first.bodies], axis=0)
    rest = count_rules(bodies, replace(table, weights=table.weights * ~is_taken), vote, estimate)
    rules = dict(enumerate(rest.rules)) | dict(zip(policy, first.rules, strict=False))
    return replace(rest, rules=tuple(rules.values()), class_counts=first.class_counts, fixed=tuple(fixed))
