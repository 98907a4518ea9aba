"""A learner's settings as Python's values, and the text that its model notes."""

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES
from helpers.planted_scorecards import planted

from wekaseco import (
    ScorecardClassifier,
    SeCoClassifier,
    WekasecoError,
    WekasecoWarning,
    learn,
    parse_rules,
    read_arff,
)

LOANS = EXAMPLES / "loans.arff"


@pytest.fixture
def with_identifier(tmp_path):
    path = tmp_path / "rows.arff"
    columns = "@attribute id string\n@attribute a numeric\n@attribute b numeric\n@attribute y {n,p}\n"
    rows = "".join(f"r{row},{row},{row % 3},{'np'[row > 20]}\n" for row in range(30))
    path.write_text(f"@relation rows\n{columns}@data\n{rows}")
    return path


@pytest.mark.parametrize("container", [pd.Index, pd.Series, np.array])
def test_constrained_columns_may_be_any_array(container):
    X = planted(400)
    y = X.pop("y")
    given = ScorecardClassifier(increasing=container(["age", "debt"])).fit(X, y)
    assert given.model_ == ScorecardClassifier(increasing=["age", "debt"]).fit(X, y).model_


def test_a_mapping_of_directions_is_not_taken_for_its_keys():
    with pytest.raises(WekasecoError, match="not a mapping"):
        learn(planted(400), "scorecard", increasing={"age": 1, "debt": -1})


@pytest.mark.filterwarnings("ignore:.*left out the string attribute")
def test_a_position_among_fewer_columns_is_never_taken_silently(with_identifier):
    with pytest.warns(WekasecoWarning, match="took 2 as 'b'"):
        learn(with_identifier, "scorecard --increasing 2")
    with pytest.raises(WekasecoError, match="by name"):
        ScorecardClassifier(increasing=[1]).fit(read_arff(with_identifier))


@pytest.mark.parametrize("weights", [np.array([1, 2]), pd.Series({"repaid": 1, "defaulted": 2})])
def test_class_weights_in_an_array_are_refused_plainly(weights):
    with pytest.raises(WekasecoError, match="a mapping from labels"):
        learn(LOANS, "seco", class_weight=weights)
    with pytest.raises(WekasecoError, match="a mapping from labels"):
        SeCoClassifier(class_weight=weights).fit(read_arff(LOANS))


@pytest.mark.parametrize(
    ("text", "settings", "noted"),
    [
        ("seco -U -H wra", {"unordered": False}, "seco -H wra"),
        ("seco --max-rules 3", {"max_rules": 4}, "seco --max-rules 4"),
        ("seco --cutoff defaulted=0.2", {"cutoff": None}, "seco"),
        ("seco", {"costs": {}}, ""),
    ],
)
def test_the_noted_text_is_that_of_the_settings_in_force(text, settings, noted):
    assert learn(LOANS, text, **settings).learner == noted


@pytest.mark.parametrize("key", ["votes", "is_decided_later"])
def test_written_rules_take_only_their_options(key):
    with pytest.raises(WekasecoError, match="has no setting"):
        parse_rules("if age < 21", LOANS, **{key: True})
