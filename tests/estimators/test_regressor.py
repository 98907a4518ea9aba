"""ScorecardRegressor. scikit-learn's own checks of it are with those of the classifiers."""

import pandas as pd
import pytest
from helpers import ROOT
from helpers.number_cards import planted_amounts
from sklearn.model_selection import GridSearchCV

import wekaseco
from wekaseco import ScorecardClassifier, ScorecardRegressor, WekasecoError

CLAIMS = ROOT / "examples" / "claims.csv"


def test_a_frame_with_an_exposure_gives_the_commands_card():
    X = pd.read_csv(CLAIMS)
    y = X.pop("claims")
    regressor = ScorecardRegressor(exposure="years").fit(X, y)
    model = wekaseco.learn(CLAIMS, "scorecard", exposure="years")
    assert [rule.effect for rule in regressor.rules_] == [rule.effect for rule in model.rules]
    assert regressor.predict(X) == pytest.approx(regressor.predict_rate(X.drop(columns="years")) * X.years)
    assert regressor.predict_interval(X).tolist() == model.predict_interval(X).tolist()
    assert (regressor.feature_importances_ > 0).tolist() == [True, True, True, False, False]


def test_it_takes_part_in_a_comparison_as_its_learner_does():
    table = wekaseco.as_table(planted_amounts(120)[0][["age", "flag", "town", "y"]])
    search = GridSearchCV(ScorecardRegressor(loss="squared"), {"max_size": [9]}, cv=2)
    learners = [
        "scorecard --loss squared --max-size 9",
        ScorecardRegressor(loss="squared", max_size=9),
        search,
    ]
    text, estimator, searched = wekaseco.compare(table, learners, folds=2).results
    assert text.r2 == estimator.r2 == searched.r2 > 0.5
    assert text.conditions == estimator.conditions == searched.conditions


def test_each_estimator_refuses_the_others_target():
    frame, _ = planted_amounts(40)
    with pytest.raises(WekasecoError, match="use ScorecardClassifier"):
        ScorecardRegressor().fit(frame, frame.town)
    with pytest.raises(WekasecoError, match="ScorecardRegressor"):
        ScorecardClassifier().fit(wekaseco.as_table(frame))
    assert "loss" not in ScorecardClassifier().get_params()
    assert {"scale", "target", "cutoff", "costs"}.isdisjoint(ScorecardRegressor().get_params())


def test_a_duration_is_in_seconds_and_the_score_skips_rows_without_exposure():
    X = pd.DataFrame({"x": [0, 1] * 10, "years": [1.0, 1, 2, 2] * 5})
    y = pd.to_timedelta((X.x + 1) * X.years, unit="min")
    regressor = ScorecardRegressor(exposure="years").fit(X, y)
    assert regressor.predict(X).tolist() == y.dt.total_seconds().tolist()
    assert regressor.score(X.assign(years=X.years.mask(X.index == 0, 0).mask(X.index == 1)), y) == 1
