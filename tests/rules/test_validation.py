"""A validator's figures, against scikit-learn, SciPy and sums by pandas."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES
from helpers.planted_scorecards import planted
from scipy.stats import entropy, ks_2samp, norm
from sklearn.metrics import brier_score_loss, roc_auc_score

from wekaseco import WekasecoError, as_table, compare, learn, load_comparison, load_model
from wekaseco.rules.discrimination import discrimination

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

TRAINING = planted(3000)
LATER = planted(2000, seed=2).assign(age=lambda rows: rows.age - 8, region=list("nnse") * 500)
LOANS = EXAMPLES.parent / "loans.csv"
HELD_OUT = EXAMPLES.parent / "loans-held-out.csv"


def check(figures, model, rows):
    risk = model.predict_proba(rows)[:, model.classes.index("bad")]
    is_bad = (rows.y == "bad").to_numpy()
    assert figures["class"] == "bad"
    assert figures["auc"] == pytest.approx(roc_auc_score(is_bad, risk))
    assert figures["gini"] == pytest.approx(2 * figures["auc"] - 1)
    assert figures["ks"] == pytest.approx(ks_2samp(risk[is_bad], risk[~is_bad]).statistic)
    assert figures["brier"] == pytest.approx(brier_score_loss(is_bad, risk))
    assert figures["decision"]["found"] == pytest.approx((model.predict(rows) == "bad")[is_bad].mean())
    scores = model.points(rows) if model.rules[0].points is not None else risk
    assert sum(band["rows"] for band in figures["bands"]) == len(rows)
    for band in figures["bands"]:
        own = (band["low"] <= scores) & (scores <= band["high"])
        riskier = risk >= risk[own].min()
        expected = (
            own.sum(),
            risk[own].mean(),
            is_bad[own].mean(),
            riskier[is_bad].mean(),
            riskier[~is_bad].mean(),
        )
        assert list(band.values())[2:] == pytest.approx(expected)
    for cutoff in figures["cutoffs"]:
        flagged = risk >= cutoff["probability"]
        expected = (flagged.mean(), flagged[is_bad].mean(), is_bad[flagged].mean(), is_bad[~flagged].mean())
        assert [cutoff[name] for name in ("flagged", "found", "precision", "rate_of_rest")] == pytest.approx(
            expected
        )


@pytest.mark.parametrize("learner", ["scorecard", "scorecard --scale 600:50:20", "ripper", "compact -U"])
def test_the_figures_of_a_file_and_of_its_groups(learner):
    model = learn(TRAINING, learner)
    figures = model.validate(LATER, by="region")
    check(figures, model, LATER)
    assert sorted(group["group"] for group in figures["groups"]) == ["e", "n", "s"]
    for group in figures["groups"]:
        check(group, model, LATER[LATER.region == group["group"]])


def jeffreys(then, now):
    return entropy(then, now) + entropy(now, then)


@pytest.mark.parametrize("options", ["--max-size 3", "--max-size 3 --scale 600:50:20", ""])
def test_stability_and_the_points_moved(options):
    model = learn(TRAINING, f"scorecard --steps-only {options}")
    figures = model.validate(LATER.drop(columns="y"))
    assert figures["auc"] is None
    moves = [own["points_moved"] for own in figures["characteristics"]]
    assert sum(moves) == pytest.approx(model.points(LATER).mean() - model.points(TRAINING).mean())
    bands = model.to_frame().query("characteristic == 'age'").index
    (age,) = (own for own in figures["characteristics"] if own["characteristic"] == "age")
    assert age["stability"] == pytest.approx(
        jeffreys(*(model.covers(rows)[:, bands].sum(axis=0) for rows in (TRAINING, LATER)))
    )
    if options:  # so few totals that each is a bin
        counts = (np.unique(model.points(rows), return_counts=True)[1] for rows in (TRAINING, LATER))
        assert figures["score_stability"] == pytest.approx(jeffreys(*counts))
    assert model.validate(TRAINING)["score_stability"] == 0 < figures["score_stability"]


@pytest.mark.parametrize(
    ("positives", "negatives", "distance", "copies"),
    [(30, 300, 1.5, 1), (200, 200, 0.5, 1), (40, 2000, 2.5, 1), (60, 120, 1, 5)],
)
def test_the_interval_covers_the_truth_nineteen_times_in_twenty(positives, negatives, distance, copies):
    draw = np.random.default_rng(0)
    positive = (np.arange(positives + negatives) < positives).repeat(copies)
    units = None if copies == 1 else np.arange(positives + negatives).repeat(copies)
    covered = []
    for _ in range(1000):
        scores = draw.normal(size=positives + negatives).repeat(copies) + distance * positive
        found = discrimination(scores, positive, np.ones(len(scores)), units)
        covered.append(found.auc_low <= norm.cdf(distance / 2**0.5) <= found.auc_high)
    assert 0.925 <= np.mean(covered) <= 0.97


def test_counts_narrow_the_interval_and_sampling_weights_do_not():
    model = learn(TRAINING, "scorecard")
    rows = LATER.drop(columns="region")
    copies = 1 + rows.index.to_numpy() % 3

    def ends(data):
        figures = model.validate(data)
        return figures["auc_low"], figures["auc_high"]

    assert ends(as_table(rows, weights=copies)) == pytest.approx(ends(rows.loc[rows.index.repeat(copies)]))
    assert ends(as_table(rows, weights=np.full(len(rows), 40.5))) == pytest.approx(ends(rows), abs=1e-4)


def test_from_the_command_line(cli):
    cli("scorecard -no-cv -d m.json --ignore purpose --costs defaulted=5 -t", LOANS)
    model = load_model("m.json")
    figures = json.loads(cli("explain m.json --json --by purpose", HELD_OUT).out)["validation"]
    assert figures == model.validate(HELD_OUT, by="purpose")
    rows = pd.read_csv(HELD_OUT)
    assert [group["rows"] for group in figures["groups"]] == rows.groupby(
        "purpose", dropna=False
    ).size().tolist()
    wrong = rows["outcome"][model.predict(rows) != rows["outcome"]]
    assert figures["decision"]["cost"] == len(wrong) + 4 * (wrong == "defaulted").sum()
    text = cli("explain m.json --by income", HELD_OUT).out
    assert f"{figures['auc_low']:.3f} to {figures['auc_high']:.3f}" in text
    assert text.count("=== Score bands, where income is") == 4 + rows["income"].isna().any()
    for column, message in [("purpos", "did you mean 'purpose'"), ("outcome", "is what the model predicts")]:
        with pytest.raises(WekasecoError, match=message):
            model.validate(rows, by=column)


def test_a_column_that_the_model_does_not_know_groups_alike_from_a_file(tmp_path):
    model = learn(TRAINING, "scorecard")
    rows = LATER.assign(
        balance=LATER.income * 1.5,
        arrears=LATER.income.where(LATER.debt > 0.9, 0),
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(LATER.index % 300, "D"),
    )
    rows.to_csv(tmp_path / "later.csv", index=False)
    for name, count in [("balance", 4), ("arrears", 2), ("day", 4), ("region", 3)]:
        groups = model.validate(rows, by=name)["groups"]
        assert groups == model.validate(tmp_path / "later.csv", by=name)["groups"]
        assert (len(groups), sum(group["rows"] for group in groups)) == (count, len(rows))


def test_many_classes_get_figures_each():
    wine = EXAMPLES / "wine.arff"
    model = learn(wine, "scorecard --max-size 3")
    for code, figures in enumerate(model.validate(wine)["classes"]):
        assert figures["auc"] == pytest.approx(
            roc_auc_score(as_table(wine).class_codes == code, model.predict_proba(wine)[:, code])
        )


def test_a_comparison_costs_all_learners_alike(tmp_path):
    comparison = compare(LOANS, ["ripper", "scorecard --costs defaulted=5"], folds=3, metric="cost")
    for trial in comparison.trials:
        (run,) = trial.runs
        wrong = run.actual[run.predicted != run.actual]
        cost = len(wrong) + 4 * (wrong == run.classes.index("defaulted")).sum()
        assert (trial.result.total_cost, trial.result.average_cost) == (cost, cost / 600)
        assert f"{cost / 600:.3f}" in str(comparison)
    comparison.save(tmp_path / "c.npz")
    assert load_comparison(tmp_path / "c.npz").results == comparison.results
    assert "total_cost" in comparison.to_frame()
    with pytest.raises(WekasecoError, match="needs a learner with --costs"):
        compare(LOANS, ["ripper"], folds=2, metric="cost")
