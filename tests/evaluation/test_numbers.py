"""Evaluating a numeric class, against Weka's own command and scikit-learn's metrics."""

import json
import pickle
import shlex
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES
from helpers.number_cards import random_number_card
from helpers.random_cards import random_rows
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, PoissonRegressor, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier

from wekaseco import (
    as_table,
    compare,
    learn,
    load_comparison,
    plot,
    read_arff,
    write_arff,
    write_report,
)
from wekaseco.data.splits import cross_validation
from wekaseco.evaluation.journal import Journal, Run
from wekaseco.evaluation.number_metrics import NumberMetrics
from wekaseco.support.errors import DataError, OptionError
from wekaseco.weka.jvm import java_class

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

C = "weka.classifiers"
LINEAR = f"{C}.functions.LinearRegression"
OUTPUT = f"{C}.evaluation.output.prediction"
FIELDS = ["dataset", "learner", "rows", "correlation", "mae", "rmse", "r2", "deviance"]
FIELDS += ["rules", "conditions", "lookup_entries", "fit_seconds"]


def counts(rows=120, seed=1):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": draw.normal(size=rows).round(2), "z": draw.uniform(size=rows).round(2)})
    frame["years"] = draw.uniform(0.2, 3, rows).round(1)
    frame["w"] = draw.choice([0.5, 1, 3], rows)
    return frame.assign(y=draw.poisson(frame.years * np.exp(0.8 * frame.x)).astype(float))


def amounts(rows=120, seed=1):
    frame = counts(rows, seed)
    return frame.assign(y=frame.y + frame.z - 0.5)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("numbers")
    frame = amounts(61).assign(town=list("abc" * 21)[:61])[["x", "town", "z", "y"]]
    frame.loc[[3, 17, 40], "y"] = np.nan
    frame.loc[[5, 17], "x"] = np.nan
    plain = as_table(frame)
    tables = {
        "PLAIN": plain,
        "TEST": plain.take(np.arange(0, 61, 3)),
        "WEIGHTED": replace(plain, weights=counts(61).w.to_numpy()),
        "LARGE": as_table(frame.assign(y=(frame.y * 3e6).round() + 0.5)),
    }
    for name, table in tables.items():
        write_arff(table, folder / f"{name}.arff")
    counts().to_csv(folder / "COUNTS.csv", index=False)
    return {path.stem: str(path) for path in folder.iterdir()}


def lines_of(text):
    return [
        line.rstrip()
        for line in text.splitlines()
        if line.strip() and not line.startswith(("Time taken", "Options:"))
    ]


@pytest.mark.parametrize(
    "line",
    [
        f"{C}.rules.M5Rules -t PLAIN -x 4",
        f"{C}.trees.M5P -t PLAIN -T TEST",
        f"{C}.trees.REPTree -t WEIGHTED -x 7 -s 5",
        f"{C}.rules.ZeroR -t WEIGHTED",
        f"{C}.lazy.IBk -K 3 -t PLAIN -x 61",
        f"{LINEAR} -t WEIGHTED -split-percentage 66 -output-models-for-training-splits",
        f"{LINEAR} -t PLAIN -c first -no-cv -toggle Correlation,RAE",
        f"{LINEAR} -t LARGE -x 3",
        f"{LINEAR} -t LARGE -x 3 -p 1-2",
        f"{LINEAR} -t PLAIN -T TEST -p 0 -distribution",
        f"{LINEAR} -t PLAIN -x 2 -classifications '{OUTPUT}.CSV -p 1-2 -decimals 1'",
        f"{LINEAR} -t PLAIN -T TEST -classifications '{OUTPUT}.PlainText -decimals 6'",
    ],
)
def test_the_output_is_that_of_wekas_own_command(line, files, cli):
    name, *words = (files.get(word, word) for word in shlex.split(line))
    done = cli(name, *words)
    assert done.status == 0, done.err
    assert lines_of(done.out) == lines_of(java_class(f"{C}.Evaluation").evaluateModel(name, words))


def test_an_exposure_gives_scikit_learns_figures_of_a_rate_model():
    frame = counts()
    frame.loc[[2, 9], "years"] = [0, np.nan]
    frame.loc[4, "y"] = np.nan
    table = as_table(frame, weight="w", exposure="years")
    is_known = ((frame.years > 0) & frame.y.notna()).to_numpy()
    expected = np.zeros(len(frame))
    for train, test in cross_validation(table, 3):
        rows = frame.iloc[train[is_known[train]]]
        fitted = PoissonRegressor().fit(rows[["x", "z"]], rows.y / rows.years, rows.w * rows.years)
        expected[test] = fitted.predict(frame.iloc[test][["x", "z"]]) * frame.years.iloc[test]
    (result,) = compare(frame, PoissonRegressor(), folds=3, weight="w", exposure="years").results
    pair = frame.y[is_known], expected[is_known]
    weights = frame.w[is_known]
    assert list(result.as_dict()) == FIELDS
    assert result.rows == weights.sum()
    assert result.r2 == pytest.approx(metrics.r2_score(*pair, sample_weight=weights))
    assert result.mae == pytest.approx(metrics.mean_absolute_error(*pair, sample_weight=weights))
    assert result.rmse == pytest.approx(metrics.root_mean_squared_error(*pair, sample_weight=weights))
    assert result.deviance == pytest.approx(metrics.mean_poisson_deviance(*pair, sample_weight=weights))
    covariances = np.cov(*pair, aweights=weights)
    assert result.correlation == pytest.approx(covariances[0, 1] / np.sqrt(covariances.diagonal().prod()))


def test_wekas_regressors_learn_the_rate():
    frame = counts().drop(columns="w")
    model = learn(frame, "weka LinearRegression -- -S 1", exposure="years")
    peer = LinearRegression().fit(frame[["x", "z"]], frame.y / frame.years, frame.years)
    expected = peer.predict(frame[["x", "z"]]) * frame.years
    assert pickle.loads(pickle.dumps(model)).predict(frame) == pytest.approx(expected, abs=1e-6)
    with pytest.raises(DataError, match="needs the exposure 'years'"):
        model.predict(frame.drop(columns="years"))
    with pytest.raises(OptionError, match="no probabilities"):
        model.predict_proba(frame)
    with pytest.warns(match="M5P takes no weights"):
        assert np.isfinite(learn(frame, "weka M5P", exposure="years").predict(frame)).all()


def test_an_own_learner_gets_rates_and_its_card_gives_counts():
    frame = counts().drop(columns="w")
    seen = []

    def own(table):
        seen.append(table)
        return learn(table, "scorecard --loss poisson --max-size 2")

    model = learn(frame, own, exposure="years")
    assert [attribute.name for attribute in seen[0].attributes] == ["x", "z", "y"]
    assert seen[0].values[:, 2] == pytest.approx(frame.y / frame.years)
    assert seen[0].weights == pytest.approx(frame.years)
    assert model.predict(frame) == pytest.approx(model.predict_rate(frame) * frame.years)
    assert model.rule_set.tallies[-1][:3] == pytest.approx((len(frame), frame.years.sum(), frame.y.sum()))


@pytest.mark.parametrize(
    ("frame", "learner", "has_deviance"),
    [
        (counts(), DummyRegressor(), True),
        (counts(), LinearRegression(), False),
        (counts().assign(y=lambda rows: rows.y + 0.5), DummyRegressor(), False),
        (counts().assign(y=lambda rows: rows.y - 1), DummyRegressor(), False),
    ],
)
def test_only_counts_with_positive_predictions_have_a_deviance(frame, learner, has_deviance):
    (result,) = compare(frame, learner, folds=2, new_rows=False).results
    assert (result.as_dict()["deviance"] is not None) == has_deviance


def test_declining_rows_cannot_flatter():
    (run,) = compare(counts(), DummyRegressor(), folds=2).trials[0].runs
    declined = NumberMetrics(replace(run, predicted=np.where(run.actual > 3, np.nan, run.predicted)))
    assert declined.unclassified == (run.actual > 3).sum()
    assert np.isnan([declined.r2, declined.deviance]).all()


@pytest.mark.parametrize("seed", [2, 3])
def test_a_saved_card_is_tested_against_its_training_mean(seed, cli):
    model, table, rate_of = random_number_card(seed)
    model.save("card.json")
    rows = random_rows(40, 99).assign(years=[0.5, 2] * 20, y=np.arange(40) / 4)
    rows.to_csv("new.csv", index=False)
    sizes = rows.years if table.header.exposure else 1
    expected = np.array([rate_of(row) for _, row in rows.iterrows()]) * sizes
    result = json.loads(cli("scorecard -l card.json -T new.csv --json").out)
    assert result["r2"] == pytest.approx(metrics.r2_score(rows.y, expected))
    relative = 100 * (rows.y - expected).abs().sum() / (rows.y - table.number_target.mean * sizes).abs().sum()
    assert f"{relative:.2f}"[:-1] in cli("scorecard -l card.json -T new.csv").out.partition("Relative abs")[2]


def test_new_groups_and_later_rows_are_rechecked_by_r2():
    draw = np.random.default_rng(1)
    people = pd.DataFrame({"patient": [f"p{at}" for at in range(40)], "height": draw.normal(size=40)})
    frame = people.assign(y=draw.normal(size=40)).loc[np.arange(400) % 40].reset_index(drop=True)
    frame["y"] += draw.normal(scale=0.1, size=400)
    (trial,) = compare(frame, KNeighborsRegressor(3), folds=3).trials
    (recheck,) = trial.rechecks
    assert recheck.kind == "new_groups"
    assert recheck.figures["r2"] < 0 < 0.9 < trial.result.r2
    dated = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=200), "y": np.arange(200) + 0.5})
    (trial,) = compare(dated, KNeighborsRegressor(3), folds=3).trials
    assert trial.rechecks[0].kind == "later_rows"
    assert trial.rechecks[0].figures["r2"] < trial.result.r2 - 0.05


@pytest.fixture(scope="module")
def comparison():
    tables = [replace(as_table(counts(seed=at), exposure="years"), source=f"set{at}") for at in (1, 2)]
    return compare(tables, {"glm": PoissonRegressor(), "<mean>": DummyRegressor()}, folds=3, runs=2)


def test_a_comparison_is_saved_and_journalled_whole(comparison, tmp_path, monkeypatch):
    comparison.save(tmp_path / "saved.npz")
    for again in (load_comparison(tmp_path / "saved.npz"), pickle.loads(pickle.dumps(comparison))):
        assert again.results == comparison.results
        assert str(again.view(metric="deviance")) == str(comparison.view(metric="deviance"))
    monkeypatch.setenv("WEKASECO_CACHE", str(tmp_path))
    run = comparison.trials[0].runs[0]
    Journal().save("key", Run(run, None, None))
    assert NumberMetrics(Journal().load("key").predictions).deviance == NumberMetrics(run).deviance


def test_a_comparison_goes_by_r2_and_has_every_output(comparison, tmp_path):
    assert comparison.metric == "r2"
    assert list(comparison.to_frame()) == FIELDS
    overall = str(comparison.view(tables="overall"))
    assert f"{np.mean([result.r2 for result in comparison.results[::2]]):.3f}" in overall
    assert "RMSE" not in overall
    comparison.to_arff(tmp_path / "folds.arff")
    folds = read_arff(tmp_path / "folds.arff")
    first = comparison.trials[0].runs[0].of_fold(0)
    assert folds.values[0, folds.header.positions["R_squared"]] == pytest.approx(
        metrics.r2_score(first.actual, first.predicted)
    )
    with pytest.raises(OptionError, match="accuracy is for classes"):
        comparison.view(metric="accuracy")
    with pytest.raises(OptionError, match="draw actual or lorenz"):
        plot(comparison, "roc", dataset="set1")


def test_the_pictures_show_rates(comparison):
    frame = counts()
    line, _, of_the_mean, _ = plot(comparison, "actual", dataset="set1").axes[0].lines[:4]
    assert min(line.get_ydata()) < frame.y.sum() / frame.years.sum() < max(line.get_ydata())
    assert len(of_the_mean.get_xdata()) <= 6  # one rate for each fold of each run
    curve = plot(comparison, "lorenz", dataset="set1").axes[0].lines[1]
    assert curve.get_ydata()[[0, -1]].tolist() == [0, 1]
    assert np.interp(0.5, *curve.get_data()) < 0.35


@pytest.mark.slow
def test_the_report(comparison, tmp_path):
    write_report(comparison, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("Actual against predicted numbers of") == 2
    assert not any(word in page for word in ("<mean>", "Stratified", "accuracy", "ROC"))


def test_learners_and_tables_must_be_of_one_kind(files):
    wine = EXAMPLES / "wine.arff"
    with pytest.raises(OptionError, match="compare each kind on its own"):
        compare([wine, files["PLAIN"]], "scorecard")
    with pytest.raises(DataError, match=r"^tree cannot learn from .* use the learner scorecard"):
        compare(files["PLAIN"], {"ridge": Ridge(), "tree": DecisionTreeClassifier()})
    with pytest.raises(DataError, match="Ridge predicts a number"):
        compare(wine, Ridge(), folds=2)
    of_classes = compare([wine, files["PLAIN"]], "seco", folds=2)
    assert (len(of_classes.results), [failure.dataset for failure in of_classes.failures]) == (1, ["PLAIN"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("seco -t n.arff -o -v", "use the learner scorecard"),
        ("weka J48 -t n.arff -o -v", "use the learner scorecard"),
        ("compare n.arff", "use the learner scorecard"),
        ("scorecard -t n.arff -o -v --cutoff a=0.2", "--cutoff"),
        ("scorecard -t n.arff -o -v --scale 600:50:20", "--scale is for classes"),
        ("scorecard -t n.arff -o -v --policy n.arff", "a policy (--policy) is for classes"),
        ("scorecard -t n.arff -m three.cost", "-m is for classes"),
        ("scorecard -t n.arff -k", "-k is for classes"),
        ("scorecard -t n.arff -r", "-r is for classes"),
        ("scorecard -t n.arff -toggle Coverage", "-toggle 'coverage' is for classes"),
        ("scorecard -t n.arff -threshold-file c.csv", "-threshold-file is for classes"),
        ("weka ZeroR -t n.arff -o -v --as-rules", "cannot be made one of ours"),
        ("weka M5P -t n.arff -d m.json", "cannot be made one of ours"),
        ("compare n.arff -W scorecard --metric auc", "is for classes"),
        ("compare n.arff -c town -W seco --metric r2", "is for numbers"),
        ("tune n.arff -H m-estimate", "is for classes"),
        ("study probabilities n.arff", "is for classes"),
        ("plot roc n.arff -o p.png", "draw actual or lorenz"),
        ("plot coverage n.arff -W scorecard -o p.png", "is for classes"),
    ],
)
def test_what_needs_classes_says_so(line, message, files, cli):
    shutil.copy(files["TEST"], "n.arff")
    done = cli(line)
    error = done.err.splitlines()[-1]
    assert done.status in (1, 2)
    assert message in error
    assert "fold" not in error


def test_a_regressor_reads_a_few_whole_numbers_as_numbers(files, cli):
    done = cli("weka LinearRegression -x 2 -o -t", files["COUNTS"])
    assert "R squared" in done.out.partition("=== Further figures (cross-validation) ===")[2]
    results = json.loads(cli("compare -x 2 --json", files["COUNTS"], "-W", "weka ZeroR", "-W", LINEAR).out)
    assert [list(result) for result in results] == [[*FIELDS, "model"]] * 2
