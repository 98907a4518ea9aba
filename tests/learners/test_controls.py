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
    code = model.classes.index(label)
    least_rate = (LOANS.class_codes == code).mean() if learner.startswith("compact") else 0.5
    assert min(rule.counts[code] / sum(rule.counts) for rule in model.rule_set.rules[:-1]) >= least_rate
    assert accuracy(model, LOANS) > 0.8


@pytest.mark.parametrize("learner", [f"{name}{u}" for name in ("seco", "ripper", "cn2") for u in ("", " -U")])
def test_the_published_learners_search_with_class_weights_as_row_weights(learner):
    weighted = replace(LOANS, weights=np.where(LOANS.class_codes == 1, 4.0, 1.0))
    by_class = learn(LOANS, f"{learner} --class-weight defaulted=4")
    by_row = learn(weighted, learner)
    assert by_class.rule_set.bodies == by_row.rule_set.bodies != learn(LOANS, learner).rule_set.bodies
    assert (by_class.predict(LOANS) == by_row.predict(LOANS)).all()


def test_support_counts_real_rows_whatever_the_class_weights_and_may_be_a_share():
    model = learn(LOANS, "seco --class-weight defaulted=10 --min-support 0.05 --target defaulted")
    assert model.size[0] > 2
    assert min(rule.counts[1] for rule in model.rules[:-1]) >= 30


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("ripper -t ripper-target.csv --target punctual", "try 'compact --target LABEL'"),
        ("jrip -t rare-class.csv", "try 'compact --target LABEL'"),
        ("compact -t rare-class.csv --penalty 100", "try a lower --penalty"),
        ("seco -t rare-class.csv --min-support 110", "lower --min-support, or"),
        ("scorecard -t rare-class.csv --min-support 110", "lower --min-support, or"),
    ],
)
def test_a_learner_that_ends_with_the_default_rule_says_so_once(cli, line, remedy):
    warnings = cli(f"{line} -x 3").err
    assert warnings.count("only the default rule was learned") == 1
    assert remedy in warnings


def test_nobody_is_warned_of_a_default_rule_that_they_asked_for(cli):
    assert cli("seco -t rare-class.csv --max-rules 1 -no-cv").err == ""


def test_the_heading_of_unordered_rules_settles_a_tie(cli):
    printed = cli("seco -U -t tie.csv -no-cv -d tie.json").out
    assert "Of equally confident rules, that of the more frequent class decides" in printed
    assert "if sky = clear then sail = yes  [yes: 6 (1.000)]" in printed
    assert "if wind = gale then sail = no  [no: 8 (1.000)]" in printed
    assert cli("predict tie.json tie-test.csv").out.splitlines()[1].split(",")[1] == "no"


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
