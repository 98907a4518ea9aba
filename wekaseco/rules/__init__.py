"""The one rule model. Every learner produces these values, and everything else works on them alone.

Whatever depends on the form matches on a `RuleSet` and ends with `assert_never`, so mypy names each place that a new
one must be taught. Stored pickles look for `Condition` here.
"""

from wekaseco.rules.card import Card
from wekaseco.rules.conditions import (
    PRESENCE_OPERATORS,
    Body,
    Condition,
    Operator,
    body_size,
    fires,
    tightest,
)
from wekaseco.rules.number_card import NumberCard
from wekaseco.rules.probability import NAIVE, Estimate
from wekaseco.rules.rule import Rule
from wekaseco.rules.votes import LIST_VOTE, Average, BestRule, DecisionList, Given, RatedRules, Vote

RuleSet = DecisionList | BestRule | Average | Card | NumberCard
