"""A model's scoring form is derived once, and nothing guesses at one that it does not know."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from helpers import EXAMPLES

from wekaseco import Condition, WekasecoError, compare, learn, read_arff
from wekaseco.data import Attribute, Header
from wekaseco.learners.base import RuleLearner
from wekaseco.plugin.replies import _encode_rules
from wekaseco.rules import Average, Estimate, FirstHit, Rule, RuleSet

HEADER = Header((Attribute("x"), Attribute("c", "nominal", ("a", "b"))), 1)
USES = {
    "predict": lambda model, table: model.predict(table),
    "apply": lambda model, table: model.apply(table),
    "explain": lambda model, table: model.explain(table),
    "print": lambda model, table: str(model),
    "pmml": lambda model, table: model.export("pmml"),
    "sql": lambda model, table: model.export("sql"),
    "python": lambda model, table: model.export("python"),
    "plugin": lambda model, table: _encode_rules(model.rule_set, table.header),
}


def rule_set(vote):
    counts = [[3, 1], [0, 2], [1, 3], [0, 6]]
    rules = [Rule((Condition("x", "<", 1.0),), np.array([[9, 12], row], dtype=float)) for row in counts]
    return RuleSet(HEADER, (*rules, Rule((), np.array([[5.0, 0]]))), (9, 12), vote=vote)


@pytest.mark.parametrize(
    ("vote", "form"),
    [
        ("first", FirstHit((0, 1, 2, 3))),
        ("best", FirstHit((1, 3, 2, 0))),  # the purest; of equals, the commoner class's, then the earlier
        ("mean", Average((1, 1, 1, 1))),
        ("sum", Average((4, 2, 4, 6))),
    ],
)
def test_each_votes_form(vote, form):
    assert rule_set(vote).form == form


def test_an_unknown_vote_makes_no_rule_set():
    with pytest.raises(WekasecoError, match="not 'median'"):
        replace(rule_set("mean"), vote="median")


@pytest.mark.parametrize("use", USES)
def test_an_unknown_form_is_never_taken_for_a_known_one(use):
    table = read_arff(EXAMPLES / "wine.arff")
    model = learn(table)
    vars(model.rule_set)["form"] = "points"
    with pytest.raises(AssertionError, match="unreachable"):
        USES[use](model, table)


@dataclass(frozen=True, kw_only=True)
class Opinionated(RuleLearner):
    """It decides the counts, the estimate and the vote itself."""

    def learn(self, table):
        rule = Rule((Condition("proline", ">=", 755.0),), np.array([[9.0, 9, 9], [7, 0, 0]]))
        default = Rule((), np.array([[0.0, 2, 0]]))
        return RuleSet(table.header, (rule, default), (9, 9, 9), Estimate("laplace"), "mean")


def test_a_learner_may_return_more_than_conditions():
    table = read_arff(EXAMPLES / "wine.arff")
    is_high = table.values[:, table.header.positions["proline"]] >= 755
    expected = np.where(is_high[:, np.newaxis], [0.8, 0.1, 0.1], [0.2, 0.6, 0.2])
    assert Opinionated().fit(table).predict_proba(table) == pytest.approx(expected)
    (result,) = compare(table, {"mine": Opinionated()}, folds=2).results
    assert (result.correct, result.rules) == ((expected.argmax(axis=1) == table.class_codes).sum(), 2)
