"""Class weights change what an error costs. Row weights are counts, unless said or seen to be relative."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from helpers import EXAMPLES, FILES, public_set
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from wekaseco import (
    CompactRuleClassifier,
    WekasecoError,
    WekasecoWarning,
    as_table,
    learn,
    load_model,
    parse_rules,
    read_arff,
    read_csv,
)

CASES = FILES / "cases"
LOANS = read_arff(EXAMPLES / "loans.arff")
WEIGHTED = pytest.mark.parametrize(
    "learner",
    [
        "compact",
        "compact -U",
        "scorecard",
        "seco",
        "seco -U --vote sum",
        "ripper --probability m:5",
        "cn2 --shrinkage",
    ],
)
EVERY_LEARNER = pytest.mark.parametrize("learner", ["compact", "scorecard", "seco", "ripper", "cn2", "jrip"])


def weighing(table, weights):
    return replace(table, weights=np.broadcast_to(np.asarray(weights, dtype=float), len(table)).copy())


@WEIGHTED
def test_counts_are_those_of_real_rows(learner):
    model = learn(LOANS, f"{learner} --class-weight defaulted=4")
    assert model.rule_set.class_counts == tuple(LOANS.class_weights())
    assert model.rules[0].counts == tuple(
        np.bincount(LOANS.class_codes[model.covers(LOANS)[:, 0]], minlength=2)
    )
    figures = ["rows", "precision"]
    assert model.to_frame()[figures].equals(model.to_frame(LOANS)[figures])


@WEIGHTED
def test_a_class_weighted_model_survives_every_round_trip(learner, tmp_path):
    model = learn(LOANS, f"{learner} --class-weight balanced")
    model.save(tmp_path / "model.json")
    assert model.rule_set.class_weights == pytest.approx(300 / LOANS.class_weights())
    for again in (
        model.recount(LOANS),
        parse_rules(str(model), LOANS),
        load_model(tmp_path / "model.json"),
        pickle.loads(pickle.dumps(model)),
    ):
        assert again.predict_proba(LOANS) == pytest.approx(model.predict_proba(LOANS))
        assert str(again) == str(model)


def test_a_class_weight_multiplies_the_odds():
    model = learn(LOANS, "compact --class-weight defaulted=4")
    real = model.rule_set.unweighted_distributions
    weighted = model.rule_set.distributions
    assert weighted[:, 1] / weighted[:, 0] == pytest.approx(4 * real[:, 1] / real[:, 0])


@pytest.mark.parametrize("learner", ["compact", "scorecard"])
def test_only_the_ratio_of_class_weights_counts(learner):
    light = learn(LOANS, f"{learner} --class-weight repaid=0.25")
    heavy = learn(LOANS, f"{learner} --class-weight repaid=16,defaulted=64")
    assert light.rule_set.rules == heavy.rule_set.rules
    assert light.predict_proba(LOANS) == pytest.approx(heavy.predict_proba(LOANS))


def test_balanced_weights_make_no_rule_of_a_stray_row():
    model = learn(read_csv(CASES / "balanced.csv"), "compact --class-weight balanced")
    (rule, _) = model.rules
    assert (rule.label, rule.text, rule.counts) == ("jam", "speed >= 930", (14, 5))


@pytest.mark.parametrize("name", ["wilt", "mammography", "creditcard-fraud-10k", "coil2000"])
def test_with_balanced_weights_every_rule_rests_on_five_rows_of_its_class(name):
    model = learn(read_arff(public_set(f"field/{name}")), "compact --class-weight balanced")
    assert min(rule.counts[model.classes.index(rule.label)] for rule in model.rules[:-1]) >= 5


@pytest.mark.parametrize(
    ("legend", "message"),
    [
        ("lost = 2", "line 1.*lost"),
        ("repaid = -1", "line 1.*a number from 0"),
        ("repaid 2", "line 1.*'='"),
        ("repaid = 0, defaulted = 0", "0 for every class"),
    ],
)
def test_bad_class_weights_in_written_rules(legend, message):
    text = f"# Predicted probabilities are weighted by class: {legend}\nif income >= 50000"
    with pytest.raises(WekasecoError, match=message):
        parse_rules(text, LOANS)


@EVERY_LEARNER
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weight", [20, 1 / 600])
def test_equal_relative_weights_give_the_model_of_weight_one(learner, weight):
    assert learn(weighing(LOANS, weight), f"{learner} --relative-weights") == learn(LOANS, learner)


@EVERY_LEARNER
def test_the_scale_of_relative_weights_does_not_count(learner):
    weights = np.random.default_rng(0).lognormal(size=len(LOANS))
    small, large = (
        learn(weighing(LOANS, scale * weights), learner, relative_weights=True) for scale in (2**-9, 64)
    )
    assert small == large != learn(LOANS, learner)
    assert sum(small.rule_set.class_counts) == pytest.approx(len(LOANS))


def test_heavy_weights_get_a_warning_that_names_the_remedy():
    table = read_arff(CASES / "heavy-weights.arff")
    with pytest.warns(WekasecoWarning, match="heavy-weights.arff: .*large ones.*--relative-weights"):
        learn(table, "ripper")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("learner", ["compact", "scorecard"])
def test_these_two_need_not_be_told(learner):
    table = read_arff(CASES / "heavy-weights.arff")
    relative = learn(table, learner)
    assert relative == learn(table, f"{learner} --relative-weights") == learn(weighing(table, 1), learner)
    assert relative.size[1] < learn(table, f"{learner} --count-weights").size[1]


def test_boosting_weights_get_one_too():
    with pytest.warns(WekasecoWarning, match="small ones.*--relative-weights"):
        learn(weighing(LOANS, 1 / len(LOANS)), "seco")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weights", [np.arange(600) % 30 + 1, np.linspace(0.5, 1.5, 600)])
def test_counts_and_weights_near_one_get_none(weights):
    assert learn(weighing(LOANS, weights), "ripper").size[0] > 1


def test_boosting_with_relative_weights_does_no_worse_than_one_model():
    wine = read_arff(EXAMPLES / "wine.arff")
    X = np.delete(wine.values, wine.header.class_index, axis=1)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    alone = CompactRuleClassifier(relative_weights=True)
    boosted = AdaBoostClassifier(alone, n_estimators=8, random_state=0)
    scores = [cross_val_score(each, X, wine.class_codes, cv=folds).mean() for each in (alone, boosted)]
    assert scores[1] >= scores[0] > 0.85


@pytest.mark.parametrize("learner", ["compact", "compact -U", "scorecard", "ripper --probability laplace"])
@pytest.mark.parametrize("scale", [1e-6, 1e3])
def test_a_model_of_relative_weights_survives_every_round_trip(learner, scale, tmp_path):
    table = weighing(LOANS, scale * np.random.default_rng(0).lognormal(size=len(LOANS)))
    model = learn(table, f"{learner} --relative-weights")
    model.save(tmp_path / "model.json")
    assert "# Row weights are relative" in str(model)
    for again in (
        model.recount(table),
        parse_rules(str(model), table),
        load_model(tmp_path / "model.json").recount(table),
    ):
        assert again.predict_proba(table) == pytest.approx(model.predict_proba(table))
        assert str(again) == str(model)
    assert sum(model.with_points(table).rule_set.class_counts) == pytest.approx(len(table))


@pytest.mark.parametrize("learner", ["compact", "compact -U", "scorecard"])
def test_uneven_relative_weights_make_no_rules_of_noise(learner):
    random = np.random.default_rng(0)
    noise = as_table(random.normal(size=(3000, 8)), random.random(3000) < 0.3)
    table = weighing(noise, random.lognormal(6, 0.8, len(noise)))
    with pytest.warns(WekasecoWarning, match="only the default rule"):
        assert learn(table, f"{learner} --relative-weights").size == (1, 0)


@pytest.mark.parametrize("learner", ["compact", "scorecard"])
def test_a_target_is_balanced_against_all_other_classes_together(learner):
    classes = np.repeat(["common", "odd", "target"], [940, 10, 50])
    x = np.random.default_rng(0).random(1000) + (classes == "target")
    table = as_table(x[:, np.newaxis], classes)
    model = learn(table, f"{learner} --target target --class-weight balanced")
    assert model.rule_set.class_weights == pytest.approx([500 / 950, 500 / 950, 10])
    assert np.count_nonzero(model.predict(table) != classes) == 10


def test_a_weighted_tier_names_the_class_that_it_predicts():
    text = """# Predicted probabilities are weighted by class: defaulted = 4
    if income >= 50000 then 30% have outcome = repaid, lift 1"""
    model = parse_rules(text, LOANS)
    defaulted, repaid = (model.rules[0].counts[model.classes.index(c)] for c in ("defaulted", "repaid"))
    assert f"; weighted, defaulted has {4 * defaulted / (4 * defaulted + repaid):.3f}]" in str(model)
