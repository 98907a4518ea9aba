"""scikit-learn's classifiers as learners."""

from pathlib import Path

import pytest
from helpers import EXAMPLES
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.tree import DecisionTreeClassifier

from wekaseco import compare, read_arff

LOANS = EXAMPLES / "loans.arff"


def test_a_classifiers_own_threshold_is_followed():
    tree = DecisionTreeClassifier(max_depth=2, random_state=1)
    always = FixedThresholdClassifier(tree, threshold=0.0, pos_label="defaulted")
    table = read_arff(LOANS)
    defaulted = table.class_codes == table.header.classes.index("defaulted")
    accuracy = compare(table, [always], folds=2).to_frame()["accuracy"].item()
    assert accuracy == pytest.approx(100 * defaulted.mean())


@pytest.mark.parametrize("option", [("-d", "model.json"), ("--policy", "if age < 21")])
def test_what_needs_rules_is_refused(cli, option):
    Path("mine.py").write_text("from sklearn.dummy import DummyClassifier\nguess = DummyClassifier()\n")
    done = cli("mine.py:guess -no-cv -t", LOANS, *option)
    assert done.status == 2
    assert "scikit-learn classifier" in done.err
