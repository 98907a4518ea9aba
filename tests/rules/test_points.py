"""Points that are fitted to given rules, against scikit-learn; and a model's totals and reasons."""

import random

import numpy as np
import pytest
from helpers import EXAMPLES, random_table
from helpers.planted_scorecards import planted
from helpers.small_models import random_bodies
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from wekaseco import learn, parse_rules, read_arff
from wekaseco.linear.firing import Firing
from wekaseco.rules import fires
from wekaseco.support.errors import OptionError

RULES = "if age < 30\nif flag = 1\nif town in {b, e}\nif debt >= 0.6 and income < 40000\nif age >= 25"
SHEET = """odds double every 2 points
start with -4 for y = bad
if age < 30 then +3
if flag = 1 then +1
if town = b then -5
"""


@pytest.mark.parametrize("seed", range(5))
def test_joint_sums_equal_a_product_of_matrices(seed):
    table = random_table(seed, rows=200, weighted=True)
    bodies = [(), *random_bodies(table, random.Random(seed), 20)]
    matrix = np.array([fires(table, body) for body in bodies], dtype=float)
    sums = Firing.of(matrix > 0, len(table)).gram(table.weights)
    np.testing.assert_allclose(sums, matrix * table.weights @ matrix.T)


def test_fitted_points_are_the_rounded_coefficients_of_a_ridge_regression():
    frame = planted(6000)
    model = parse_rules(RULES, frame, points=True)
    peer = LogisticRegression(C=1, tol=1e-8).fit(
        fitted := parse_rules(RULES, frame).covers(frame)[:, :-1], frame.y == "bad"
    )
    expected = peer.decision_function(fitted) * model.rule_set.doubling / np.log(2)
    assert np.abs(model.points(frame) - expected).max() < 1.5
    assert model.rules == parse_rules(RULES, frame).with_points(frame).rules


@pytest.mark.parametrize("learner", ["ripper", "jrip", "seco -H wra", "compact -U", "cn2 -U --max-rules 9"])
@pytest.mark.parametrize("name", ["loans", "wine"])
def test_any_learners_rules_take_points(learner, name):
    table = read_arff(EXAMPLES / f"{name}.arff")
    model = learn(table, f"{learner} --points")
    rules = learn(table, learner).rule_set
    assert model.rule_set.tested_attributes == rules.tested_attributes
    assert {model.rules[at].conditions for at in model.rule_set.adjustments} <= set(rules.bodies)
    priors = np.tile(table.class_weights() / len(table), (len(table), 1))
    assert log_loss(table.class_codes, model.predict_proba(table)) < 0.7 * log_loss(table.class_codes, priors)


def test_totals_probabilities_and_reasons():
    model = parse_rules(SHEET, planted(200))
    rows = planted(3).assign(age=[20, 20, 50], flag=[1, 0, 0], town=["b", "a", "a"])
    assert model.points(rows).tolist() == [-5, -1, -4]
    assert model.predict_proba(rows)[2, model.classes.index("bad")] == pytest.approx(1 / 5)
    assert [rule.text for rule in model.rules[:2]] == ["age < 30", "age >= 30 (or missing)"]
    assert model.reasons(rows, 3).tolist() == [[4, 6, 6], [3, 6, 6], [1, 3, 6]]
    assert model.apply(rows).tolist() == [4, 3, 1]
    added = model.explain(rows, 0).split("=== Points")[1]
    assert [line.split()[-1] for line in added.splitlines() if line[:1].isdigit()] == ["+3", "+1", "-5"]


def test_recounting_keeps_the_points():
    frame = planted(500, seed=2)
    model = parse_rules(SHEET, planted(200)).recount(frame, rules=[4, 0])
    assert model.points(frame).tolist() == (-4 - 5 * (frame.town == "b") + 3 * (frame.age < 30)).tolist()
    assert sum(model.rules[-1].counts) == 500


def test_points_and_estimates_exclude_each_other():
    frame = planted(200)
    for refused in (
        lambda: learn(frame, "seco --points --probability laplace"),
        lambda: parse_rules(SHEET, frame, shrinkage=True),
        lambda: parse_rules(SHEET, frame).with_vote("mean"),
    ):
        with pytest.raises(OptionError, match="come from its points"):
            refused()
    with pytest.raises(OptionError, match="only a scorecard"):
        learn(frame, "ripper").points(frame)
