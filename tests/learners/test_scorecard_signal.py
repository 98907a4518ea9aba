"""When the scorecard's conditions become cheap, and when classes share them."""

import numpy as np
import pandas as pd
import pytest
from helpers import public_set
from sklearn.metrics import roc_auc_score

from wekaseco import learn, read_arff
from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.learner import Scorecard


def uniform(rows, width, seed):
    return pd.DataFrame(np.random.default_rng(seed).random((rows, width)).round(3)).add_prefix("x")


def test_one_true_rule_among_noise_stays_alone():
    def size(seed):
        X = uniform(300, 8, seed)
        is_flipped = np.random.default_rng(seed + 100).random(300) < 0.03
        return learn(
            X.assign(y=np.where(((X.x0 > 0.5) & (X.x1 < 0.6)) ^ is_flipped, "p", "n")), "scorecard"
        ).size[1]

    assert [size(seed) for seed in range(20)].count(2) >= 18


@pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
def test_weak_columns_of_a_small_sample_help_to_rank():
    table = read_arff(public_set("field/credit-scoring"))
    is_bad = table.class_codes == 0

    def mean_area(constants):
        samples = (table.take(np.arange(first, len(table), 30)) for first in range(10))
        models = map(Scorecard(constants=constants).fit, samples)
        return np.mean([roc_auc_score(is_bad, model.predict_proba(table)[:, 0]) for model in models])

    assert mean_area(Constants()) > mean_area(Constants(signal_score=np.inf)) + 0.01


@pytest.mark.parametrize("options", ["--max-size 2", "--max-size 4"])
def test_classes_share_an_adjustment_that_tells_of_both(options):
    X = uniform(6000, 4, 1)
    fits = ((X.x0 >= 0.5) & (X.x1 < 0.5)).to_numpy()
    odds = np.exp(np.outer(fits, [2.5, 1.2, 0, 0, -2.5]))
    codes = (
        np.random.default_rng(2).random((6000, 1)) * odds.sum(axis=1, keepdims=True) > odds.cumsum(axis=1)
    ).sum(axis=1)
    model = learn(X.assign(y=np.array(list("abcde"))[codes]), f"scorecard {options}")
    shared = [
        rule
        for rule in model.rules
        if len({test.attribute for test in rule.conditions}) == 2 and rule.label in "abe"
    ]
    assert sorted(rule.label for rule in shared) == ["a", "b", "e"]
    assert {rule.text for rule in shared} == {"x0 >= 0.5 and x1 < 0.5"}
    assert model.size[1] <= 4
