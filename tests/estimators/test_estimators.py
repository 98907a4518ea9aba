import pickle
import subprocess
import sys

import arff
import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, ROOT
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import wekaseco
from wekaseco import JRipClassifier, SeCoClassifier, WekasecoError, WekasecoWarning, WekaStratifiedKFold

LOANS = EXAMPLES / "loans.arff"
ESTIMATORS = [getattr(wekaseco, name) for name in wekaseco.__all__ if name.endswith("Classifier")]


def expected_failures(estimator):
    if isinstance(estimator, wekaseco.ScorecardClassifier | wekaseco.ScorecardRegressor):
        return {}
    if isinstance(estimator, JRipClassifier | wekaseco.RipperClassifier):
        reason = "RIPPER splits rows at random for pruning, so a weight is not the same as copies of a row"
        return {"check_sample_weight_equivalence_on_dense_data": reason}
    if isinstance(estimator, wekaseco.CompactRuleClassifier):
        reason = "its bags are random, and other rows draw other random numbers"
        return {"check_sample_weight_equivalence_on_dense_data": reason}
    return {"check_class_weight_classifiers": "unpruned rules still fit pure pockets of the lightest class"}


@pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
@parametrize_with_checks(
    [estimator() for estimator in (*ESTIMATORS, wekaseco.ScorecardRegressor)],
    expected_failed_checks=expected_failures,
)
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.fixture
def loans():
    frame = wekaseco.to_frame(wekaseco.read_arff(LOANS))
    return frame, frame.pop("outcome")


@pytest.mark.parametrize(("estimator", "learner"), [(SeCoClassifier, "seco"), (JRipClassifier, "jrip")])
def test_a_frame_on_wekas_folds_gives_the_commands_figures(loans, estimator, learner):
    X, y = loans
    assert str(estimator().fit(X, y).model_) == str(wekaseco.learn(LOANS, learner))
    predicted = cross_val_predict(estimator(), X, y, cv=WekaStratifiedKFold(5, random_state=3))
    assert (predicted == y).sum() == wekaseco.compare(LOANS, [learner], folds=5, seed=3).results[0].correct


def test_arff_csv_and_a_frame_of_plain_text_give_the_same_rules(tmp_path):
    frame = pd.read_csv(ROOT / "examples" / "loans.csv", parse_dates=["applied"])
    table = wekaseco.read_csv(ROOT / "examples" / "loans.csv")
    wekaseco.write_arff(table, tmp_path / "t.arff")
    for learner in ("seco", "jrip"):
        assert len({str(wekaseco.learn(data, learner)) for data in (frame, table, tmp_path / "t.arff")}) == 1


@pytest.mark.parametrize("estimator", [SeCoClassifier, JRipClassifier])
def test_grid_search_in_two_processes_over_a_pipeline(estimator):
    X, y = load_wine(return_X_y=True)
    grid = {f"{estimator.__name__.lower()}__unordered": [False, True]}
    scores = [
        GridSearchCV(make_pipeline(StandardScaler(), estimator()), grid, cv=3, n_jobs=jobs)
        .fit(X, y)
        .cv_results_
        for jobs in (1, 2)
    ]
    assert scores[0]["mean_test_score"].tolist() == scores[1]["mean_test_score"].tolist()
    assert scores[0]["mean_test_score"].min() > 0.75


def test_a_pickled_jrip_predicts_with_no_jvm(loans):
    X, y = loans
    fitted = JRipClassifier().fit(X, y)
    script = (
        "import pickle, sys; model, X = pickle.load(sys.stdin.buffer);"
        "print(model.predict_proba(X).tobytes().hex(), 'jpype' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps((fitted, X)), capture_output=True
    )
    assert done.stdout.decode().split() == [fitted.predict_proba(X).tobytes().hex(), "False"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.array([1, 1, 5, 5, 5, None], dtype="Int64"), "a < 3"),
        (pd.array([0.5, 0.5, 1.5, 1.5, 1.5, None], dtype="Float32"), "a < 1"),
        (pd.array([True, True, False, False, False, None], dtype="boolean"), "a = 'True'"),
        (np.array([True, True, False, False, False, False]), "a = 'True'"),
        (pd.array(["u", "u", "v", "v", "v", None], dtype="string"), "a = u"),
        (np.array(["u", "u", "v", "v", "v", np.nan], dtype=object), "a = u"),
        (np.array([1, 1, 5, 5.0, 5, None], dtype=object), "a < 3"),
        (pd.Categorical([7, 7, 2, 2, 2, None]), "a = 7"),
        (pd.to_datetime(["2020-01-01"] * 2 + ["2020-01-03"] * 3 + [None]), "a < 2020-01-02"),
        (
            pd.to_datetime(["2020-01-01T02:00+02:00"] * 2 + ["2020-01-03T02:00+02:00"] * 3 + [None]),
            "a < 2020-01-02",
        ),
        (pd.to_timedelta(["1min"] * 2 + ["3min"] * 3 + [None]), "a < 120"),
    ],
)
def test_columns_need_no_encoding(cells, expected):
    X, y = pd.DataFrame({"a": cells}), [True, True, False, False, False, False]
    fitted = SeCoClassifier().fit(X, y)
    assert [rule.text for rule in fitted.rules_] == [expected, "else"]
    assert fitted.predict(X).tolist() == y


def test_a_stray_word_among_numbers_is_not_silent():
    y = [0, 1] * 3
    with pytest.warns(WekasecoWarning, match="'a' holds numbers as text, and also 'ten'"):
        SeCoClassifier().fit(pd.DataFrame({"a": ["1", "2", "3", "4", "ten", "1"]}), y)
    with pytest.raises(WekasecoError, match="mixes values such as 1 and 'ten'"):
        SeCoClassifier().fit(pd.DataFrame({"a": [1, 2, 3, 4, "ten", 1]}), y)


def test_numbers_can_be_declared_nominal_and_unlabelled_rows_are_skipped():
    X = pd.DataFrame({"zone": [1, 2, 3, 1, 3, 2, 9]})
    fitted = SeCoClassifier(nominal=["zone"]).fit(X, ["n", "y", "n", "n", "n", "y", None])
    assert (fitted.rules_[0].text, fitted.classes_.tolist()) == ("zone = 2", ["n", "y"])
    assert fitted.predict(pd.DataFrame({"zone": [2.0, np.nan]})).tolist() == ["y", "n"]


def test_apply_covers_and_the_frame_agree(loans):
    X, y = loans
    fitted = SeCoClassifier().fit(X, y)
    deciding, frame = fitted.apply(X), fitted.model_.to_frame()
    assert (fitted.covers(X).argmax(axis=1) == deciding).all()
    assert fitted.covers(X).sum(axis=1).max() > 1
    assert frame["rows"].tolist() == np.bincount(deciding).tolist()
    assert (frame["label"].to_numpy()[deciding] == fitted.predict(X)).all()
    assert frame["precision"].tolist() == (y == fitted.predict(X)).groupby(deciding).mean().tolist()
    pd.testing.assert_frame_equal(frame, fitted.model_.to_frame(X.assign(outcome=y))[frame.columns])
    assert fitted.predict_proba(X)[0].tolist() == list(fitted.rules_[deciding[0]].probabilities)


def test_importances_of_one_rule_are_those_of_the_tree_with_its_splits():
    X = np.array([[a, b, 0] for a in (0, 1, 1) for b in (0, 0, 0, 1)] * 2, dtype=float)
    y = X[:, 0] * X[:, 1]
    fitted = SeCoClassifier().fit(X, y)
    assert fitted.rules_[0].text == "x1 >= 0.5 and x0 >= 0.5"
    assert fitted.feature_importances_ == pytest.approx(
        DecisionTreeClassifier().fit(X, y).feature_importances_
    )


def test_tables_go_out_and_come_back(tmp_path):
    table = wekaseco.read_arff(LOANS).without([0])
    expected = wekaseco.learn(table)
    document = arff.loads(arff.dumps(wekaseco.to_liac_arff(table)))
    coded = arff.loads(arff.dumps(document), encode_nominal=True)
    instances = wekaseco.to_instances(table)
    assert instances.num_instances == 600
    for data in (document, coded, instances, wekaseco.to_frame(table)):
        assert str(wekaseco.learn(data)) == str(expected)
        assert (expected.predict_proba(data) == expected.predict_proba(table)).all()
    assert str(SeCoClassifier().fit(instances).model_) == str(expected)
    X, y = wekaseco.to_numpy(table)
    assert (expected.predict_proba(X) == expected.predict_proba(table)).all()
    assert SeCoClassifier().fit(X, y).score(X, y) > 0.9


def test_sparse_rows_of_liac_arff():
    text = "@relation r\n@attribute a numeric\n@attribute c {n,y}\n@data\n{0 2,1 y}\n{}\n"
    table = wekaseco.as_table(arff.loads(text, return_type=arff.LOD))
    assert (table.values.tolist(), table.sparse.tolist()) == ([[2, 1], [0, 0]], [True, True])


def test_a_frame_can_be_written_as_it_is(tmp_path):
    frame = pd.DataFrame({"a": [0.5, None], "c": ["u", "v"]})
    for write, read in ((wekaseco.write_arff, wekaseco.read_arff), (wekaseco.write_csv, wekaseco.read_csv)):
        write(frame, tmp_path / "table")
        np.testing.assert_array_equal(read(tmp_path / "table").values, [[0.5, 0], [np.nan, 1]])
