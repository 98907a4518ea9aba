"""The one rule model. Every learner produces these values, and everything else works on them alone.

Stored pickles look for `Condition` here.
"""

from wekaseco.rules.conditions import PRESENCE_OPERATORS, Body, Condition, Operator, body_size, tightest
from wekaseco.rules.forms import LIST_VOTE, POINTS_VOTE, Average, FirstHit, Form, Vote, checked_vote
from wekaseco.rules.points import Points
from wekaseco.rules.probability import NAIVE, Estimate
from wekaseco.rules.rule import Rule
from wekaseco.rules.rule_set import RuleSet

__all__ = [
    "LIST_VOTE",
    "NAIVE",
    "POINTS_VOTE",
    "PRESENCE_OPERATORS",
    "Average",
    "Body",
    "Condition",
    "Estimate",
    "FirstHit",
    "Form",
    "Operator",
    "Points",
    "Rule",
    "RuleSet",
    "Vote",
    "body_size",
    "checked_vote",
    "tightest",
]
