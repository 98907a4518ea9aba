"""A column of weights, and weights that tell how the rows were sampled."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import FILES
from helpers.generated import independent

from wekaseco import (
    ScorecardClassifier,
    WekasecoWarning,
    as_table,
    learn,
    load_model,
    parse_rules,
    read_table,
)
from wekaseco.data.weights import weighing_of

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
CASES = FILES / "cases"
SAMPLE = read_table(CASES / "undersampled.arff")
PRESENT = replace(SAMPLE, weights=np.ones(len(SAMPLE)))


@pytest.mark.parametrize("more", ["", "--relative-weights"])
def test_the_scorecard_of_an_undersampled_table(cli, more):
    done = cli(f"scorecard -t undersampled.arff -T undersampled-test.arff --json {more}")
    result = json.loads(done.out)
    assert result["conditions"] <= 12
    assert result["weighted_auc"] >= 0.8
    assert result["log_loss"] <= 0.115
    assert done.err == ""


def test_its_rules_are_those_of_the_rows_present():
    weighted, plain = (learn(rows, "scorecard") for rows in (SAMPLE, PRESENT))
    assert sorted(weighted.covers(PRESENT).T.tolist()) == sorted(plain.covers(PRESENT).T.tolist())


@pytest.mark.parametrize("learner", ["scorecard", "compact", "compact -U", "ripper --points"])
def test_probabilities_are_the_populations(learner):
    test = read_table(CASES / "undersampled-test.arff")
    expected = test.weights @ learn(SAMPLE, learner).predict_proba(test)
    assert expected == pytest.approx(test.class_weights(), rel=0.35)  # the rows present have 20 times as many


@pytest.mark.parametrize("estimate", ["laplace", "m:5", "naive"])
def test_smoothing_is_of_the_rows_present_and_then_the_odds_are_corrected(estimate):
    rules = "if amount >= 900\nif hour < 2"
    weighted, plain = (
        parse_rules(rules, t, probability=estimate).rule_set.distributions for t in (SAMPLE, PRESENT)
    )
    corrected = plain * SAMPLE.class_weights() / PRESENT.class_weights()
    assert weighted == pytest.approx(corrected / corrected.sum(axis=1, keepdims=True))


def test_intervals_hold_the_populations_rate():
    random = np.random.default_rng(0)
    inside = 0
    for _ in range(200):
        x = random.random(20_000)
        y = random.random(20_000) < np.where(x < 0.2, 0.1, 0.02)
        kept = y | (random.random(20_000) < 1 / 30)
        table = as_table({"x": x[kept]}, y[kept], weights=np.where(y[kept], 1, 30))
        model = parse_rules("if x < 0.2", table)
        first = model.to_frame().iloc[0]
        inside += first["rate_low"] <= 0.9 <= first["rate_high"]
    assert 180 <= inside <= 198
    assert model.to_frame(table)["rate_low"].tolist() == pytest.approx(model.to_frame()["rate_low"].tolist())


@pytest.mark.parametrize("name", ["undersampled.csv", "a.xlsx", "a.parquet", "a.arff"])
def test_a_column_of_weights_in_any_format(cli, name):
    cli(f"convert undersampled.csv {name if name[0] == 'a' else 'a.csv'}")
    done = cli(f"scorecard -t {name} --weight weight -no-cv --json -d m.json")
    assert (json.loads(done.out)["rows"], done.err) == (14_215, "")
    model = load_model("m.json")
    assert "weight" not in model.rule_set.tested_attributes
    columns = [model.classes.index(label) for label in SAMPLE.header.classes]
    np.testing.assert_array_equal(
        model.predict_proba(SAMPLE)[:, columns], learn(SAMPLE, "scorecard").predict_proba(SAMPLE)
    )
    for line in (
        f"scorecard -l m.json -T {name}",
        f"explain m.json {name}",
        f"seco -t {name} --weight weight -T {name}",
    ):
        assert json.loads(cli(f"{line} --json").out)["rows"] == 14_215


def test_a_model_without_weights_is_judged_by_a_column_that_has_them(cli):
    cli("scorecard -t undersampled.arff -no-cv -d m.json")
    assert json.loads(cli("explain m.json undersampled.csv --weight weight --json").out)["rows"] == 14_215


def test_in_a_frame_and_as_an_estimators_parameter():
    X = pd.read_csv(CASES / "undersampled.csv")
    model = learn(X, "scorecard", weight="weight")
    y = X.pop("status")
    by_name = ScorecardClassifier(weight="weight").fit(X, y)
    by_row = ScorecardClassifier().fit(X.drop(columns="weight"), y, sample_weight=X["weight"])
    np.testing.assert_array_equal(by_name.predict_proba(X), by_row.predict_proba(X))
    assert str(by_name.model_) == str(model)


def test_convert_turns_the_column_into_arffs_weights(cli):
    assert cli("convert undersampled.csv a.arff --weight weight").err == ""
    table = read_table("a.arff")
    assert ("weight" in table.header.positions, table.weights.sum()) == (False, 14_215)


@pytest.mark.parametrize(
    ("cell", "cause"), [("", "no weight"), ("-2", "the weight -2"), ("heavy", "'heavy'")]
)
def test_a_bad_weight_is_refused_with_its_line(cli, tmp_path, cell, cause):
    (tmp_path / "a.csv").write_text(f"x,y,w\n1,a,2\n2,b,{cell}\n3,a,1\n")
    done = cli("seco -t a.csv --weight w -no-cv")
    assert done.status == 1
    assert "a.csv, line 3" in done.err
    assert cause in done.err


def test_what_weights_are_taken_for():
    random = np.random.default_rng(0)
    table = as_table(independent())
    crossed = (
        independent(100_000).round().groupby(["colour", "x", "y"], as_index=False).size().query("size > 1")
    )
    assert len(crossed) >= 30
    found = [
        weighing_of(replace(table, weights=weights))
        for weights in (
            random.geometric(0.3, 600),
            random.integers(200, 3000, 600),
            np.full(600, 1 / 600),
            random.choice([1, 20, 200], 600),
            np.where(table.class_codes, 1, 20),
            np.where(table.class_codes, 0.6, 3.1),
        )
    ]
    assert found == ["counts", "relative", "relative", "relative", "sampling", "sampling"]
    assert weighing_of(as_table(crossed, weight="size")) == "counts"


@pytest.mark.parametrize("learner", ["scorecard", "compact"])
@pytest.mark.parametrize("scale", [1e-4, 300])
def test_survey_and_boosting_weights_need_no_option(learner, scale):
    table = as_table(independent(), weights=scale * np.random.default_rng(0).lognormal(size=600))
    assert learn(table, learner) == learn(table, f"{learner} --relative-weights")
    assert "x" in learn(table, learner).rule_set.tested_attributes


@pytest.mark.parametrize("learner", ["ripper", "weka J48"])
def test_a_learner_that_follows_weka_says_that_it_counts_them(learner):
    with pytest.warns(WekasecoWarning, match="depend on the class alone.*scorecard"):
        learn(SAMPLE, learner)
