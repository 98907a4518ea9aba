"""Cut-offs, top shares and costs, from learning to evaluation."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, ROOT, public_set
from helpers.planted_scorecards import planted
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekaseco
from wekaseco import WekasecoError, WekasecoWarning, compare, learn, load_model, parse_rules, read_arff
from wekaseco.data.folds import stratified_folds

pytestmark = pytest.mark.filterwarnings("ignore:no cut-off flags")

LOANS_FILE = EXAMPLES / "loans.arff"
LOANS = read_arff(LOANS_FILE)
RULES = ROOT / "examples" / "loans.rules"
# Four groups of 10, 20, 30 and 40 rows, in which 90%, 50%, 20% and 0% are bad.
GROUPS = pd.DataFrame(
    {
        "group": np.repeat(list("abcd"), [10, 20, 30, 40]),
        "y": np.repeat(["bad", "good"] * 4, [9, 1, 10, 10, 6, 24, 0, 40]),
    }
)
BY_GROUP = "if group = a\nif group = b\nif group = c"


def flagged(model):
    return "".join(GROUPS["group"][model.predict(GROUPS) == "bad"].unique())


@pytest.mark.parametrize(
    ("settings", "groups"),
    [
        ({"cutoff": "bad=0.2"}, "abc"),
        ({"cutoff": {"bad": 0.21}}, "ab"),
        ({"cutoff": {"good": 0.05}}, ""),
        ({"top": "bad=30%"}, "ab"),
        ({"top": {"bad": 50}}, "abc"),
        ({"top": {"bad": "0.1%"}}, "a"),
        ({"top": "bad=100"}, "abcd"),
        ({"costs": "bad=5"}, "abc"),
        ({"costs": {"bad": 3}}, "ab"),
        ({"costs": {("good", "bad"): 2}}, "a"),
        ({"costs": pd.DataFrame({"good": {"good": 0, "bad": 5}, "bad": {"good": 1, "bad": 0}})}, "abc"),
    ],
)
def test_a_decision_on_groups_that_can_be_counted_by_eye(settings, groups):
    model = parse_rules(BY_GROUP, GROUPS, **settings)
    assert flagged(model) == groups
    assert [rule.label == "bad" for rule in model.rules] == [group in groups for group in "abcd"]
    assert str(model).count("y = bad  [") == len(groups)
    assert model.with_decision().with_decision(**settings, data=GROUPS) == model


def test_where_ties_forbid_a_share_the_flagged_one_is_told():
    with pytest.warns(WekasecoWarning, match="the top 25.0%.* flags 30.0%"):
        model = parse_rules(BY_GROUP, GROUPS, top="bad=25")
    assert (
        "predict y = bad from probability 0.5\n# Chosen for the top 25.0% of the rows, it flagged 30.0%"
        in str(model)
    )
    assert "Chosen for" not in str(model.with_probability("laplace"))


def test_the_top_share_counts_the_rows_of_policy_rules():
    assert flagged(parse_rules(f"if group = d then always y = bad\n{BY_GROUP}", GROUPS, top="bad=50")) == "ad"
    assert flagged(parse_rules(f"if group = a then always y = good\n{BY_GROUP}", GROUPS, top="bad=20")) == "b"


@pytest.mark.parametrize(
    "learner", ["scorecard", "compact -U", "seco -H wra", "ripper", "cn2", f"rules {RULES}"]
)
def test_every_learner_decides_and_keeps_its_probabilities(learner):
    plain = learn(LOANS, learner).predict_proba(LOANS)
    model = learn(LOANS, f"{learner} --cutoff defaulted=0.9")
    assert np.array_equal(model.predict_proba(LOANS), plain)
    assert np.array_equal(model.predict(LOANS) == "defaulted", plain[:, 1] >= 0.9)


def test_a_top_share_is_fitted_inside_each_fold():
    table = wekaseco.as_table(planted(900))
    text = "scorecard --top bad=15"
    (run,) = compare(table, [text], folds=3, resume=False).trials[0].runs
    splits = stratified_folds(table, 3, 1)
    models = [learn(table.take(split.train), text) for split in splits]
    expected = [model.predict(table.take(split.test)) for model, split in zip(models, splits, strict=True)]
    assert np.array(run.classes)[run.predicted].tolist() == np.concatenate(expected).tolist()
    assert len({model.rule_set.decision for model in models}) > 1


@pytest.mark.parametrize(
    ("name", "matrix"),
    [
        (None, "[0 1; 40 0]"),
        ("tuning/breast-cancer", "[0 1; 5 0]"),
        ("tuning/hepatitis", "[-1 5; 1 0]"),
        ("tuning/iris", "[0 1 1; 1 0 30; 5 1 0]"),
    ],
)
def test_least_cost_predicts_as_wekas_cost_sensitive_classifier(name, matrix):
    table = LOANS if name is None else read_arff(public_set(name))
    in_weka = f"weka CostSensitiveClassifier -- -M -cost-matrix '{matrix}' -W weka.classifiers.rules.JRip"
    learners = [
        in_weka,
        *(f"{learner} --costs '{matrix}'" for learner in ("jrip", "ripper", "weka JRip")),
        "jrip",
    ]
    trials = compare(table, learners, folds=5, resume=False).trials
    expected, *ours, likeliest = (trial.runs[0].predicted.tolist() for trial in trials)
    assert ours == [expected] * 3
    assert likeliest != expected


def test_the_command_line_adds_up_the_costs_and_redecides_a_saved_model(cli):
    def result(line):
        done = cli(f"{line} --json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    GROUPS.to_csv("groups.csv", index=False)
    with open("groups.rules", "w") as rules, open("costs.txt", "w") as costs:
        rules.write(BY_GROUP)
        costs.write("bad good 5\n")
    learning = "rules groups.rules -t groups.csv -no-cv"
    assert result(f"{learning} -m costs.txt -d plain.json")["total_cost"] == 1 + 10 + 6 * 5 + 0
    assert result(f"{learning} --costs costs.txt")["total_cost"] == 1 + 10 + 24 + 0
    assert result("seco -l plain.json -T groups.csv --top bad=10 -d top.json")["correct"] == 9 + 10 + 24 + 40
    assert flagged(load_model("top.json")) == "a"
    assert cli("predict top.json groups.csv").out.count(",bad,") == 10
    assert cli("predict top.json groups.csv --cutoff bad=0.1").out.count(",bad,") == 60
    assert cli("export top.json --to sql --costs bad=5").out.count("'bad'") == 3
    assert (
        "took the classes in the order 'bad', 'good'"
        in cli("predict top.json groups.csv --costs", "[0 5; 1 0]").err
    )


def test_an_estimator_takes_a_matrix_in_the_order_of_its_classes():
    X = GROUPS[["group"]][::-1]
    y = (GROUPS["y"] == "bad")[::-1].map({False: "z", True: "a"})
    classifier = wekaseco.SeCoClassifier("wra", costs=[[0, 500], [1, 0]], probability="laplace")
    fitted = pickle.loads(pickle.dumps(clone(classifier).fit(X, y)))
    assert set(fitted.predict(X)) == {"a"}
    assert (fitted.predict_proba(X)[:, 0] < 0.5).any()
    assert compare(X.assign(y=y), [classifier], folds=2).results[0].accuracy == 25


def test_the_models_note_has_its_decision_until_that_is_replaced():
    model = learn(GROUPS.replace("bad", "so bad"), "seco -H wra", costs={"so bad": 5})
    assert model.learner == 'seco -H wra --costs "so bad=5"'
    assert model.with_decision(cutoff="good=0.5").learner == "seco -H wra"


def test_a_comparison_follows_the_decision_of_an_estimator_within_another():
    ours = wekaseco.SeCoClassifier("wra", cutoff={"bad": 0})
    search = GridSearchCV(clone(ours).set_params(cutoff=None), {"cutoff": [{"bad": 0}]}, cv=2)
    results = compare(GROUPS, [make_pipeline(StandardScaler(), ours), search], folds=2).results
    assert [result.accuracy for result in results] == [25, 25]


def test_written_outcomes_are_held_against_the_final_decision():
    text = "if group = c then y = bad\nif group = d then y = bad"
    with pytest.warns(WekasecoWarning, match="so line 2 predicts 'good', not 'bad'; to fix"):
        parse_rules(text, GROUPS, cutoff="bad=0.2", policy="if group = a then y = bad")


def test_weights_beside_costs_get_a_warning():
    with pytest.warns(WekasecoWarning, match="multiply the costs"):
        learn(LOANS, "ripper --class-weight balanced --costs defaulted=5")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"cutoff": 0.2}, "one class and its probability"),
        ({"cutoff": "bad=10%"}, "give --top"),
        ({"cutoff": "bad=20"}, "from 0 to 1"),
        ({"cutoff": "bda=0.2"}, "has no label 'bda'"),
        ({"top": {"bad": 0.1}}, "below 1, write its sign"),
        ({"top": "bad=10", "cutoff": "bad=0.1"}, "one decision"),
        ({"costs": "bad=5,worse=2"}, "has no label 'worse'"),
        ({"costs": [[0, 1, 1]]}, "as many rows and columns"),
        ({"costs": [[0, np.nan], [1, 0]]}, "size of a cost"),
        ({"costs": "bad=-5"}, "from 0 to"),
        ({"costs": "absent.txt"}, "no such file"),
    ],
)
def test_mistakes_are_refused(settings, cause):
    with pytest.raises(WekasecoError, match=cause):
        learn(GROUPS, **settings)
