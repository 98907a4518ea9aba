import json
import math
from dataclasses import replace

import numpy as np
import pytest
from helpers import EXAMPLES, random_table, run_cli, slow_learner
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import log_loss

from wekaseco import WekasecoError, compare, learn, read_arff
from wekaseco.data import Attribute, Header, Table
from wekaseco.evaluation.curves import reliability
from wekaseco.learners.base import rarest_first
from wekaseco.learners.registry import make_learner
from wekaseco.rules import Condition, DecisionList, Rule
from wekaseco.rules.probability import parse_estimate
from wekaseco.studies.probabilities import jrips_own_and_ours
from wekaseco.weka.jvm import java_class
from wekaseco.weka.transfer import to_instances

LOANS = EXAMPLES / "loans.arff"
ESTIMATES = st.sampled_from(["naive", "laplace", "m:0.5", "m:5", "m:1e9"])
WEIGHTS = st.sampled_from([0, 0, 0.25, 0.5, 1, 1, 2, 7, 1e-9, 1e9])


def shares(prefixes, class_counts, estimate, shrinkage=False):
    header = Header((Attribute("x"), Attribute("c", "nominal", tuple("abcdef"[: len(class_counts)]))), 1)
    rule = Rule((Condition("x", "<", 0.0),) * (len(prefixes) - 1), np.array(prefixes, dtype=float))
    rules = (rule, Rule((), np.array([class_counts], dtype=float)))
    source = parse_estimate(estimate, shrinkage)
    return DecisionList(
        header=header, rules=rules, class_counts=tuple(class_counts), source=source
    ).distributions[0]


@st.composite
def prefix_counts(draw):
    """Counts of three classes that fall from prefix to prefix. The first prefix has every class."""
    steps = draw(st.lists(st.lists(WEIGHTS, min_size=3, max_size=3), min_size=1, max_size=4))
    return np.cumsum([*steps, [1, 1, 1]], axis=0)[::-1]


@pytest.mark.parametrize(
    ("estimate", "alone", "shrunk"),
    [("naive", 0.9, 0.6218), ("laplace", 0.8333, 0.6171), ("m:5", 0.7333, 0.5953)],
)
def test_the_worked_example(estimate, alone, shrunk):
    prefixes = [(40, 60), (30, 10), (9, 1)]
    assert round(shares(prefixes, (40, 60), estimate)[0], 4) == alone
    assert round(shares(prefixes, (40, 60), estimate, True)[0], 4) == shrunk


@given(prefix_counts(), st.sampled_from([0, 0.5, 5]))
def test_shrinkage_equals_the_formula_written_out(prefixes, m):
    priors = prefixes[0] / prefixes[0].sum()

    def estimate(own, other, c):
        own, other = max(own, 0), max(other, 0)
        return (own + m * priors[c]) / (own + other + m) if own + other else priors[c]

    shrunk = []
    for c in range(3):
        pairs = [(row[c], row.sum() - row[c]) for row in prefixes]
        f = pairs[-1][0] / sum(pairs[-1]) if sum(pairs[-1]) else priors[c]
        s = [f * estimate(own - 1, other, c) + (1 - f) * estimate(own, other - 1, c) for own, other in pairs]
        shrunk.append(np.average([estimate(*pair, c) for pair in pairs], weights=s if any(s) else None))
    assert shares(prefixes, prefixes[0], f"m:{m}", True) == pytest.approx(shrunk / np.sum(shrunk), abs=1e-6)


@given(prefix_counts(), ESTIMATES, st.booleans())
def test_distributions_sum_to_one_and_a_class_without_rows_changes_nothing(prefixes, estimate, shrinkage):
    found = shares(prefixes, prefixes[0], estimate, shrinkage)
    assert (found >= 0).all()
    assert found.sum() == pytest.approx(1, abs=1e-12)
    padded = np.insert(prefixes, 1, 0, axis=1)
    assert shares(padded, padded[0], estimate, shrinkage) == pytest.approx(np.insert(found, 1, 0), abs=1e-12)


@given(prefix_counts(), st.booleans())
def test_m_0_is_naive_and_m_3_is_laplace_with_three_equal_priors(prefixes, shrinkage):
    assert (
        shares(prefixes, prefixes[0], "m:0", shrinkage) == shares(prefixes, prefixes[0], "naive", shrinkage)
    ).all()
    assert shares(prefixes, (9, 9, 9), "m:3", shrinkage) == pytest.approx(
        shares(prefixes, (9, 9, 9), "laplace", shrinkage)
    )


@pytest.mark.parametrize("vote", ["best", "mean", "sum"])
@pytest.mark.parametrize("learner", ["seco", "jrip -P"])
def test_unordered_counts_and_votes_equal_those_worked_out_row_by_row(learner, vote):
    for seed in range(15):
        table = random_table(seed, weighted=False)
        table = table.take(np.flatnonzero(table.class_codes >= 0))
        model = learn(table, f"{learner} -U --vote {vote} --probability m:2")
        rows, classes = slow_learner.records(table), table.header.classes
        frequency = np.array([slow_learner.weigh(rows, label)[0] for label in classes])
        bodies = model.rule_set.bodies
        assert all(bodies)
        uncovered = [row for row in rows if not any(slow_learner.covered_by(body, [row]) for body in bodies)]
        covered = [slow_learner.covered_by(body, rows) for body in bodies] + [uncovered]
        counts = np.array([[slow_learner.weigh(some, label)[0] for label in classes] for some in covered])
        assert [rule.counts for rule in model.rules] == list(map(tuple, counts))
        each = (counts + 2 * (frequency / frequency.sum())) / (counts.sum(axis=1, keepdims=True) + 2)
        for row, found in zip(rows, model.predict_proba(table), strict=True):
            firing = [at for at, body in enumerate(bodies) if slow_learner.covered_by(body, [row])]
            if not firing:
                expected = each[-1]
            elif vote == "best":
                expected = each[max(firing, key=lambda at: (each[at].max(), frequency[each[at].argmax()]))]
            else:
                expected = np.average(each[firing], 0, counts[firing].sum(axis=1) if vote == "sum" else None)
            assert found == pytest.approx(expected, abs=1e-12)


def test_smoothing_can_overrule_a_tiny_rule_in_print_and_prediction_alike():
    header = Header((Attribute("x"), Attribute("c", "nominal", ("rare", "usual"))), 1)
    table = Table.build(header, [[0, 0]] + [[1, 1]] * 19)
    naive = learn(table)
    smoothed = naive.with_probability("m:5")
    assert smoothed == learn(table, "seco --probability m:5")
    assert "then c = rare  [rare: 1 (1.000)]" in str(naive)
    assert "then c = usual  [usual: 0 (0.792), rare: 1 (0.208)]" in str(smoothed)
    assert "m-estimates with m = 5" in str(smoothed)
    assert smoothed.predict_proba(table)[0] == pytest.approx([1.25 / 6, 4.75 / 6])


@pytest.mark.parametrize("options", ["", "-P"])
def test_naive_probabilities_are_wekas_own(options):
    table = read_arff(LOANS)
    table = replace(table, weights=np.random.default_rng(0).uniform(0.1, 3, len(table)))
    instances, jrip = to_instances(table), java_class("weka.classifiers.rules.JRip")()
    jrip.setUsePruning(not options)
    jrip.buildClassifier(instances)
    ours = learn(table, f"jrip {options} --probability naive").predict_proba(table)
    assert np.isnan(table.values).any()
    assert np.abs(ours - np.array(jrip.distributionsForInstances(instances))).max() < 1e-12


@pytest.mark.parametrize("name", ["loans", "tic-tac-toe"])
@pytest.mark.parametrize("options", ["", "-P", "-S 3 -O 1"])
def test_unordered_jrip_has_stock_jrips_rules_for_the_minority_class(name, options):
    table = read_arff(EXAMPLES / f"{name}.arff")
    minority, majority = make_learner(f"jrip -U {options}").find_class_rules(table, rarest_first(table))
    assert minority == learn(table, f"jrip {options}").rule_set.bodies
    model = learn(table, f"jrip -U {options}")
    assert model.rule_set.bodies == minority + majority
    assert np.argmax(model.rules[len(minority)].counts) == table.class_weights().argmax()


def test_jrips_own_unordered_counts_are_those_of_its_lists():
    table = read_arff(LOANS)
    own, ours = jrips_own_and_ours(make_learner("jrip -U"), table)
    listed = learn(table, "jrip").rules[:-1]
    assert own.rules[: len(listed)] == listed != ours.rules[: len(listed)]
    assert ours == learn(table, "jrip -U")


@pytest.mark.parametrize("learner", ["seco -U", "jrip -U"])
def test_unordered_rules_for_a_single_class(learner):
    table = read_arff(LOANS)
    assert learn(table.take(np.flatnonzero(table.class_codes == 0)), learner).size == (1, 0)


def test_brier_score_and_log_loss():
    (trial,) = compare(EXAMPLES / "wine.arff", ["seco --probability laplace"]).trials
    run = trial.runs[0]
    assert trial.result.log_loss == pytest.approx(log_loss(run.actual, run.distributions))
    assert trial.result.brier == pytest.approx(
        ((run.distributions - np.eye(3)[run.actual]) ** 2).sum(1).mean()
    )
    assert math.isfinite(compare(EXAMPLES / "wine.arff", ["seco"]).results[0].log_loss)


def test_listings_and_threshold_files_follow_the_estimate(tmp_path):
    options = ["seco", "-t", LOANS, "-no-cv", "-U", "--vote", "mean", "--probability", "m:5", "--shrinkage"]
    expected = learn(read_arff(LOANS), " ".join(["seco", *options[4:]])).predict_proba(read_arff(LOANS))
    first = run_cli(*options, "-p", 0, "-distribution").stdout.split("distribution")[1].split("\n")[1]
    assert [float(share) for share in first.split()[-1].replace("*", "").split(",")] == expected[0].round(
        3
    ).tolist()
    done = run_cli(*options, "-threshold-file", tmp_path / "t.arff", "--json")
    assert read_arff(tmp_path / "t.arff").values[:-1, -1].tolist() == np.unique(expected[:, 0]).tolist()
    assert "shrunk" in json.loads(done.stdout)["model"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--probability m", "m:VALUE"),
        ("--probability m:-1", "from 0"),
        ("--vote mean", "needs unordered"),
        ("-U --vote most", "best, mean or sum"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(WekasecoError, match=message):
        make_learner(f"seco {options}")


def test_the_study_gives_the_aucs_that_compare_gives(tmp_path):
    paths = [EXAMPLES / "wine.arff", LOANS]
    done = run_cli("study", "probabilities", *paths, "-x", 2, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    results = compare(paths, ["jrip -U -P --probability m:5 --shrinkage"], folds=2).results
    row = done.stdout.split("JRip, unordered, unpruned")[1].split("m:5 shrunk")[1].split()
    assert row[0] == f"{np.mean([result.weighted_auc for result in results]):.4f}"
    assert len(list(tmp_path.glob("ranks-*.png"))) == 4


def test_the_curves_drawn_equal_scikit_learns():
    from sklearn.metrics import roc_auc_score, roc_curve

    from wekaseco.reporting.plots.probabilities import probability_figure

    (trial,) = compare(LOANS, ["seco -U --vote mean --probability m:5"]).trials
    axes = probability_figure([trial], label="repaid").axes
    roc = axes[0].lines[1].get_xydata()
    run = trial.runs[0]
    target = run.classes.index("repaid")
    truth, scores = run.actual == target, run.distributions[:, target]
    assert roc[::-1] == pytest.approx(np.column_stack(roc_curve(truth, scores, drop_intermediate=False)[:2]))
    legend = " ".join(axes[1].get_legend().get_texts()[0].get_text().split())
    assert legend.endswith(f"(AUC {roc_auc_score(truth, scores):.3f})")


def test_no_point_of_a_reliability_curve_rests_on_a_few_rows():
    scores = np.repeat([0.01, 0.2, 0.35, 0.5, 0.65, 0.99], [900, 2, 1, 40, 55, 2])
    positive = np.repeat([0, 1, 1, 0, 1, 0, 1, 0], [890, 10, 2, 1, 20, 20, 55, 2]).astype(bool)
    predicted, observed, sizes = reliability(scores, positive, np.ones(1000), 1000)
    assert sizes.tolist() == [900, 43, 57]
    assert observed == pytest.approx([10 / 900, 22 / 43, 55 / 57])
    assert predicted == pytest.approx([0.01, scores[900:943].mean(), scores[943:].mean()])
