"""From a rule's class counts to its probabilities."""

import numpy as np

from wekaseco.data import Floats
from wekaseco.rules import RuleSet


def rule_distributions(rule_set: RuleSet) -> Floats:
    """Rules × classes: each rule's class frequencies, or the priors if it covers no row."""
    counts = np.array([rule.counts for rule in rule_set.rules])
    counts[~counts.any(axis=1)] = rule_set.class_counts
    return counts / counts.sum(axis=1, keepdims=True)
