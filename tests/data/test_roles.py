"""A table's target, and the roles of its columns as folds, learners and saved models read them."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from helpers import EXAMPLES
from sklearn.tree import DecisionTreeClassifier

from wekaseco import WekasecoError, learn, load_model, read_arff
from wekaseco.data.folds import percentage_split, stratified_folds
from wekaseco.data.usage import Usage

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
LOANS = read_arff(EXAMPLES / "loans.arff").take(np.arange(300))


def with_usages(table, **usages):
    attributes = tuple(replace(a, usage=usages.get(a.name, a.usage)) for a in table.attributes)
    return replace(table, header=replace(table.header, attributes=attributes))


def test_a_number_is_never_cut_down_to_a_class_code():
    table = LOANS.with_class("debt_ratio")
    np.testing.assert_array_equal(table.target.values, table.values[:, table.header.class_index])
    for use in (lambda: table.class_codes, table.class_weights):
        with pytest.raises(WekasecoError, match="'debt_ratio' is numeric"):
            use()


@pytest.mark.parametrize("role", ["weight", "group", "time", "identifier"])
def test_only_inputs_are_learned_from(role):
    assert "late_payments" in learn(LOANS, "ripper").rule_set.tested_attributes
    model = learn(with_usages(LOANS, late_payments=Usage(role)), "ripper")
    assert "late_payments" not in model.rule_set.tested_attributes
    assert model.rule_set.header["late_payments"].usage.role == role


@pytest.mark.parametrize(
    "learner",
    [
        "scorecard",
        "compact",
        "seco",
        "cn2",
        "jrip",
        "weka J48",
        "weka PART --as-rules",
        DecisionTreeClassifier(random_state=0),
    ],
    ids=str,
)
def test_every_learner_learns_as_if_the_column_were_not_there(learner):
    table = with_usages(LOANS, late_payments=Usage("identifier"))
    narrower = LOANS.without([LOANS.header.positions["late_payments"]])
    half = np.arange(150)
    seen = LOANS.take(half)
    shares = learn(table.take(half), learner).predict_proba(table)
    np.testing.assert_array_equal(shares, learn(narrower.take(half), learner).predict_proba(narrower))
    assert not np.array_equal(shares, learn(seen, learner).predict_proba(LOANS))


@pytest.mark.parametrize("role", ["group", "time"])
def test_wekas_splits_do_not_ignore_a_group_or_a_time(role):
    table = with_usages(LOANS, applied=Usage(role))
    for split in (lambda: stratified_folds(table), lambda: percentage_split(table, 66)):
        with pytest.raises(WekasecoError, match=f"the {role} column 'applied'"):
            split()


def test_a_saved_model_keeps_them_and_needs_version_3_only_then(tmp_path):
    usages = {"applied": Usage("time"), "age": Usage(special=(-7.0, -8.0)), "housing": Usage(ordered=True)}
    path = tmp_path / "model.json"
    few = LOANS.take(np.arange(40))  # which get no sketch
    for table, version in ((few, 2), (LOANS, 3), (with_usages(few, **usages), 3)):
        model = learn(table, "ripper")
        model.save(path)
        assert json.loads(path.read_text())["version"] == version
        assert load_model(path).rule_set.header == table.header
        assert pickle.loads(pickle.dumps(model)) == model
    path.write_text(path.read_text().replace('"version": 3', '"version": 2'))
    with pytest.raises(WekasecoError, match="unknown field 'usages'"):
        load_model(path)
