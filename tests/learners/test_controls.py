from dataclasses import replace

import numpy as np
import pytest
from helpers import EXAMPLES, random_table, run_cli

from wekaseco import WekasecoError, learn, read_arff
from wekaseco.rules import body_size

LOANS, TOES = read_arff(EXAMPLES / "loans.arff"), read_arff(EXAMPLES / "tic-tac-toe.arff")
LEARNERS = pytest.mark.parametrize(
    "learner", [f"{name}{u}" for name in ("compact", "seco", "ripper", "cn2") for u in ("", " -U")]
)


def accuracy(model, table):
    return (model.predict_proba(table).argmax(axis=1) == table.class_codes).mean()


@LEARNERS
def test_limits_hold_together(learner):
    rules = 0
    for table in [LOANS, TOES, *(random_table(seed, rows=150) for seed in range(12))]:
        model = learn(table, f"{learner} --max-rules 4 --max-conditions 2 --min-support 6")
        assert model.size[0] <= 4
        for rule in model.rules[:-1]:
            assert body_size(rule.conditions, table.header) <= 2
            assert rule.counts[model.classes.index(rule.label)] >= 6
        rules += model.size[0] - 1
    assert rules > 15


@LEARNERS
def test_few_rules_are_the_useful_ones(learner):
    assert accuracy(learn(LOANS, f"{learner} --max-rules 4"), LOANS) > 0.78
    assert learn(LOANS, f"{learner} --max-rules 1").size == (1, 0)


@LEARNERS
@pytest.mark.parametrize("label", ["repaid", "defaulted"])
def test_rules_about_one_class_even_the_majority(learner, label):
    model = learn(LOANS, f"{learner} --target {label}")
    assert {rule.label for rule in model.rules[:-1]} == {label}
    assert accuracy(model, LOANS) > 0.8


@LEARNERS
def test_class_weights_are_row_weights(learner):
    weighted = replace(LOANS, weights=np.where(LOANS.class_codes == 1, 4.0, 1.0))
    assert (
        learn(LOANS, f"{learner} --class-weight defaulted=4")
        == learn(weighted, learner)
        != learn(LOANS, learner)
    )
    assert learn(LOANS, f"{learner} --class-weight balanced").rule_set.class_counts == pytest.approx(
        (300, 300)
    )


def test_support_counts_real_rows_whatever_the_class_weights_and_may_be_a_share():
    model = learn(LOANS, "seco --class-weight defaulted=10 --min-support 0.05 --target defaulted")
    assert model.size[0] > 2
    assert min(rule.counts[1] for rule in model.rules[:-1]) >= 10 * 30


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--target default", "did you mean 'defaulted'"),
        ("--class-weight lost=2", "no label 'lost'"),
        ("--class-weight 5", "LABEL=WEIGHT"),
        ("--class-weight repaid=-1", "from 0"),
        ("--class-weight repaid=0,defaulted=0", "nothing to learn"),
        ("--max-rules 0", "at least 1"),
        ("--min-support -1", "at least 0"),
    ],
)
def test_bad_controls(options, message):
    with pytest.raises(WekasecoError, match=message):
        learn(LOANS, f"compact {options}")


def test_plot_size_writes_a_picture(tmp_path):
    assert (
        run_cli("plot", "size", EXAMPLES / "wine.arff", "-x", 2, "-o", tmp_path / "size.svg").returncode == 0
    )
    assert "<svg" in (tmp_path / "size.svg").read_text()
