"""The one rule model. Every learner produces these values, and everything else works on them alone.

Stored pickles look for `Condition` here.
"""

from wekaseco.rules.rule_set import (
    NAIVE,
    Body,
    Condition,
    Estimate,
    Operator,
    Rule,
    RuleSet,
    Vote,
    body_size,
    checked_vote,
    tightest,
)

__all__ = [
    "NAIVE",
    "Body",
    "Condition",
    "Estimate",
    "Operator",
    "Rule",
    "RuleSet",
    "Vote",
    "body_size",
    "checked_vote",
    "tightest",
]
