"""An estimator is its learner: the same rules and results, with the classes in scikit-learn's order."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, public_set, random_table
from sklearn.model_selection import GridSearchCV, cross_val_score

from wekaseco import (
    CN2Classifier,
    CompactRuleClassifier,
    JRipClassifier,
    RipperClassifier,
    ScorecardClassifier,
    SeCoClassifier,
    WekasecoWarning,
    compare,
    learn,
    load_model,
    read_arff,
    to_frame,
)

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
LOANS = read_arff(EXAMPLES / "loans.arff").take(range(200))


class WithMoreParameters(SeCoClassifier):
    def __init__(self, note="", heuristic="wra"):
        super().__init__(heuristic=heuristic)
        self.note = note


class WithItsOwnFit(SeCoClassifier):
    def fit(self, X, y, sample_weight=None):
        self.columns_ = list(X.columns)
        return super().fit(X, y, sample_weight)


def figures(result):
    return result.correct, result.rmse, result.weighted_auc, result.rules, result.conditions


def test_one_order_of_classes_and_the_same_predictions(tmp_path):
    ties = 0
    for seed, vote in product(range(25), [None, "best", "mean"]):
        frame = to_frame(random_table(seed, weighted=False, missing=False))
        y = frame.pop("class").astype(str).map(dict(zip("ABCD", "zyxw", strict=True)))
        fitted = SeCoClassifier(unordered=bool(vote), vote=vote, heuristic="wra").fit(frame, y)
        fitted.model_.save(tmp_path / "m.json")
        loaded = load_model(tmp_path / "m.json")
        shares = fitted.predict_proba(frame)
        assert list(loaded.classes) == list(fitted.classes_) == sorted(set(y))
        assert loaded.predict_proba(frame).tolist() == shares.tolist()

        # In the order of their first rows, which settles ties.
        plain = learn(frame.assign(**{"class": y}), "seco -H wra" + f" -U --vote {vote}" * bool(vote))
        assert str(loaded) == str(plain)
        assert (
            loaded.predict(frame).tolist() == fitted.predict(frame).tolist() == plain.predict(frame).tolist()
        )
        module = {}
        exec(loaded.export("python"), module)
        assert list(map(module["predict"], frame.to_dict("records"))) == plain.predict(frame).tolist()
        ties += (fitted.classes_[shares.argmax(axis=1)] != fitted.predict(frame)).any()
    assert ties > 0


@pytest.mark.parametrize(
    ("text", "estimator"),
    [
        ("seco", SeCoClassifier()),
        ("cn2 -U", CN2Classifier(unordered=True)),
        ("ripper -S 3", RipperClassifier(random_state=3)),
        ("jrip -P", JRipClassifier(no_pruning=True)),
        ("compact --class-weight balanced", CompactRuleClassifier(class_weight="balanced")),
        ("scorecard --max-size 6", ScorecardClassifier(max_size=6)),
        ("seco -H wra", WithMoreParameters()),
        ("seco", WithItsOwnFit()),
        ("seco -H wra", GridSearchCV(SeCoClassifier(), {"heuristic": ["wra"]}, cv=2)),
    ],
    ids=lambda each: type(each).__name__,
)
def test_compare_gives_an_estimator_the_figures_of_its_text(text, estimator):
    of_text, of_estimator = compare(LOANS, [text, estimator], folds=3).results
    assert figures(of_estimator) == figures(of_text)


def test_contact_lenses():
    results = compare(public_set("tuning/contact-lenses"), ["seco", SeCoClassifier()]).results
    assert [round(result.accuracy, 2) for result in results] == [83.33, 83.33]


def test_class_weight_takes_a_class_that_a_fold_lacks():
    X = pd.DataFrame({"x": np.arange(21)})
    y = ["a"] * 10 + ["b"] * 10 + ["rare"]
    estimator = SeCoClassifier(class_weight={"a": 1, "b": 1, "rare": 5})
    scores = cross_val_score(estimator, X, y, cv=[(range(20), [0, 20])], error_score="raise")
    assert scores.tolist() == [0.5]
    with pytest.warns(WekasecoWarning, match="class_weight names 'rares' .did you mean 'rare'"):
        SeCoClassifier(class_weight={"rares": 5}).fit(X, y)


def test_class_weight_takes_0_and_1_for_a_boolean_class():
    X = pd.DataFrame({"x": np.zeros(10)})
    y = np.arange(10) < 2
    for weights in ({0: 1, 1: 12}, {False: 1, True: 12}):
        assert SeCoClassifier(class_weight=weights).fit(X, y).predict_proba(X)[0].tolist() == [0.25, 0.75]
