"""What users wrote and stored with release 0.1.0. That release made these files: never write them again."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import FILES, ROOT
from sklearn.base import clone

from wekaseco import Condition, learn, load_model, read_arff

STORED = FILES / "release-0.1.0"
LOANS = ROOT / "examples" / "loans.csv"
# Of the first rows of the loans.
PROBABILITIES = json.loads((STORED / "probabilities.json").read_text())


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


@pytest.fixture(scope="module")
def loans():
    X = pd.read_csv(LOANS, parse_dates=["applied"])
    return X, X.pop("outcome")


def test_a_users_program_prints_what_it_did(tmp_path):
    command = [sys.executable, STORED / "program.py", LOANS]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout == (STORED / "program.txt").read_text()


@pytest.mark.parametrize("name", [name for name in PROBABILITIES if name.endswith("Classifier")])
def test_a_fitted_estimator_predicts_as_it_did_and_can_be_fitted_again(name, loans):
    X, y = loans
    estimator = unpickled(name)
    assert type(estimator).__name__ == name
    assert estimator.predict_proba(X[:25]).tolist() == PROBABILITIES[name]
    assert clone(estimator).fit(X, y).score(X, y) > 0.7


@pytest.mark.parametrize("vote", ["first", "best", "mean", "sum"])
def test_a_model_file_predicts_as_it_did(vote, loans):
    model = load_model(STORED / f"vote-{vote}.json")
    assert model.predict_proba(loans[0][:25]).tolist() == PROBABILITIES[f"vote-{vote}"]


def test_a_table_is_whole_and_can_be_learned_from():
    table, twin = unpickled("Table"), read_arff(STORED / "Table.arff")
    assert table.header == twin.header
    np.testing.assert_array_equal(table.values, twin.values)
    np.testing.assert_array_equal(table.weights, twin.weights)
    assert learn(table) == learn(twin)


def test_a_models_rules_keep_their_conditions():
    rules = unpickled("rules")
    assert [rule.text for rule in rules] == (STORED / "rules.txt").read_text().splitlines()
    assert isinstance(rules[0].conditions[0], Condition)
    assert rules == learn(LOANS, "ripper").rules
    assert repr(rules) == repr(learn(LOANS, "ripper").rules)


def test_a_splitter_keeps_its_settings(loans):
    splitter = unpickled("WekaStratifiedKFold")
    assert (len(list(splitter.split(*loans))), splitter.random_state) == (4, 3)


def test_a_comparison_keeps_its_results(tmp_path):
    comparison = unpickled("Comparison")
    comparison.to_csv(tmp_path / "results.csv")
    stored = pd.read_csv(STORED / "Comparison.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "results.csv")[stored.columns], stored)
    assert "Could not be used: absent.arff" in str(comparison)
