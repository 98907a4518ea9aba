"""Given rules that are kept, and outcomes that are fixed."""

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES
from helpers.planted_scorecards import planted

from wekaseco import (
    ScorecardClassifier,
    WekasecoError,
    WekasecoWarning,
    learn,
    parse_rules,
    read_arff,
    to_frame,
)

LOANS = read_arff(EXAMPLES / "loans.arff")
FRAME = to_frame(LOANS)
AGAINST_THE_DATA = "if employment = unemployed then outcome = repaid"
IS_TAKEN = (FRAME["employment"] == "unemployed").to_numpy()


@pytest.mark.parametrize(
    "learner", ["compact", "compact -U", "seco -U", "ripper", "cn2", "jrip", "scorecard"]
)
def test_the_rest_is_learned_from_the_rows_that_the_policy_leaves(learner):
    model = learn(LOANS, learner, policy=AGAINST_THE_DATA)
    alone = learn(LOANS.take(np.flatnonzero(~IS_TAKEN)), learner)
    assert [rule.text for rule in model.rules] == [
        "employment = unemployed",
        *(rule.text for rule in alone.rules),
    ]
    assert np.allclose(
        model.predict_proba(FRAME[~IS_TAKEN]), alone.predict_proba(FRAME[~IS_TAKEN]), atol=0.05
    )
    assert set(model.predict(FRAME[IS_TAKEN])) == {"repaid"}
    assert set(model.apply(FRAME[IS_TAKEN])) == {0}
    # The probabilities still say what the data does.
    rate = (FRAME["outcome"][IS_TAKEN] == "defaulted").mean()
    assert model.predict_proba(FRAME[IS_TAKEN])[:, 1].mean() == pytest.approx(rate, abs=0.04)
    assert parse_rules(str(model), LOANS).predict(LOANS).tolist() == model.predict(LOANS).tolist()


def test_a_rule_without_an_outcome_is_kept_and_predicts_by_its_rows():
    model = learn(LOANS, "ripper", policy="if employment = unemployed")
    assert (model.rules[0].text, model.rules[0].label) == ("employment = unemployed", "defaulted")
    assert "always" not in str(model)


def test_only_always_fixes_a_written_rule():
    with pytest.warns(WekasecoWarning, match="line 1 predicts 'defaulted', not 'repaid'.*then always"):
        assert "THEN 'defaulted'" in parse_rules(AGAINST_THE_DATA, LOANS).export("sql")
    model = parse_rules(AGAINST_THE_DATA.replace("then", "then always"), LOANS, costs="defaulted=50")
    assert "'unemployed' THEN 'repaid'\n  ELSE 'defaulted'" in model.export("sql")
    assert "Rule 1 is policy" in model.explain(FRAME[IS_TAKEN])
    assert set(model.with_points(LOANS).predict(FRAME[IS_TAKEN])) == {"repaid"}
    assert "always" not in str(model.recount(LOANS, rules=[]))


@pytest.mark.parametrize("learner", ["compact", "scorecard"])
def test_limits_count_the_policy(learner):
    assert learn(LOANS, f"{learner} --max-size 4", policy=AGAINST_THE_DATA).size[1] in (3, 4)
    assert learn(LOANS, f"{learner} --max-rules 3", policy=AGAINST_THE_DATA).size[0] == 3


def test_a_scorecards_points_stay_about_the_rarer_class_of_all_rows():
    frame = planted(3000)
    left = frame.query("debt >= 0.6 and income < 40000")
    assert (left["y"] == "bad").mean() > 0.5 > (frame["y"] == "bad").mean()
    model = learn(frame, "scorecard", policy="if income >= 40000 then y = good\nif debt < 0.6 then y = good")
    assert {rule.label for rule in model.rules} == {"bad"}


def test_a_policy_rules_points_keep_a_constraint():
    frame = planted(3000)
    policy = "if age < 22 then y = good"
    assert learn(frame, "scorecard", policy=policy).rules[0].points >= 0
    with pytest.warns(WekasecoWarning, match="runs against"):
        assert learn(frame, "scorecard --increasing age", policy=policy).rules[0].points == 0


@pytest.mark.parametrize("labels", ["ab", "abc"])
def test_a_policy_may_take_all_rows_of_a_class(labels):
    frame = pd.DataFrame({"x": range(90), "y": np.repeat(list(labels), 90 // len(labels))})
    fitted = ScorecardClassifier(policy=f"if x < {90 // len(labels)} then y = a").fit(
        frame[["x"]], frame["y"]
    )
    assert fitted.score(frame[["x"]], frame["y"]) == 1
    assert fitted.predict_proba(frame[["x"]])[0, 0] > 0.85


def test_a_rule_that_covers_nothing_gets_a_warning():
    with pytest.warns(WekasecoWarning, match="line 2: this rule covers no training row"):
        model = learn(LOANS, "scorecard", policy="# Minors\nif age < 18 then outcome = defaulted")
    assert model.predict(FRAME.head(1).assign(age=17)).tolist() == ["defaulted"]


@pytest.mark.parametrize(
    ("learner", "policy", "cause"),
    [
        ("seco", "if age > 1\nelse outcome = repaid", "line 2: a policy has no 'else'"),
        ("scorecard", "if age > 1 then +3", "delete any points"),
        ("seco", "if age > 1 (or missing)", "cover every row"),
        ("seco", "if agee > 1", "line 1: there is no attribute 'agee'"),
        ("seco --max-rules 1", AGAINST_THE_DATA, "raise --max-rules"),
        ("compact --max-size 1", AGAINST_THE_DATA, "raise --max-size"),
    ],
)
def test_mistakes_are_refused(learner, policy, cause):
    with pytest.raises(WekasecoError, match=cause):
        learn(LOANS, learner, policy=policy)


@pytest.mark.parametrize("test", ["debt_ratio > 0.8", "age > 0", "income > -2.5", "applied > 2023-04-01"])
def test_a_strict_bound_is_printed_as_it_was_written(test):
    assert parse_rules(f"if {test} then always outcome = repaid", LOANS).rules[0].text == test
