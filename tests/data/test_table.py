"""A table that contradicts its header is refused, however it came to be."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from helpers import EXAMPLES

import wekaseco
from wekaseco import Table, WekasecoError, learn, read_arff
from wekaseco.data import Attribute, Header

HEADER = Header((Attribute("x"), Attribute("c", "nominal", ("a", "b"))), 1)
USES = {
    **{
        name: lambda table, model, name=name: learn(table, name)
        for name in ("seco", "cn2", "ripper", "compact", "jrip")
    },
    "recount": lambda table, model: model.recount(table),
    "to_frame of rules": lambda table, model: model.to_frame(table),
    "explain": lambda table, model: model.explain(table, 3),
    "parse_rules": lambda table, model: wekaseco.parse_rules("if housing in {rent, own}", table),
    "estimator": lambda table, model: wekaseco.SeCoClassifier().fit(table),
    "compare": lambda table, model: wekaseco.compare(table, ["seco"], folds=2),
    "to_frame": lambda table, model: wekaseco.to_frame(table),
    "to_instances": lambda table, model: wekaseco.to_instances(table),
    "write_csv": lambda table, model: wekaseco.write_csv(table, "never.csv"),
    "after pickling": lambda table, model: learn(pickle.loads(pickle.dumps(table))),
}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"values": [[0, 0], [1, 7]]}, "'c' holds a code that is not one of its labels: 7 in row 2"),
        ({"values": [[0, 2], [1, 0]]}, "2 in row 1, where its 2 labels count from 0"),
        ({"values": [[0, -1], [1, 0]]}, "-1 in row 1"),
        ({"values": [[0, 0.5], [1, 0]]}, "0.5 in row 1"),
        ({"values": [[0, np.inf], [1, 0]]}, "inf in row 1"),
        ({"values": [[0], [1]]}, "each row needs 2 values"),
        ({"values": [0, 1]}, "each row needs 2 values"),
        ({"weights": [1]}, "2 rows need 2 weights"),
        ({"weights": [1, -1]}, "finite and not negative, but row 2 has -1"),
        ({"weights": [1, np.nan]}, "finite and not negative"),
        ({"weights": [1e308, 1e308]}, "too large to add up"),
        ({"sparse": [False]}, "2 rows need 2 marks"),
        ({"header": replace(HEADER, class_index=-1)}, "the class index -1"),
        ({"header": replace(HEADER, class_index=2)}, "the class index 2"),
    ],
)
@pytest.mark.parametrize("make", [Table, Table.build])
def test_both_constructors_check(make, changes, message):
    sound = {"header": HEADER, "values": [[0, 0], [1, np.nan]], "weights": [1, 0], "sparse": [False, False]}
    assert len(make(**sound)) == 2
    with pytest.raises(WekasecoError, match=message):
        make(**sound | changes)


@pytest.mark.parametrize("column", ["outcome", "housing"])
@pytest.mark.parametrize("use", USES)
def test_a_code_edited_in_later_is_refused(use, column, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = read_arff(EXAMPLES / "loans.arff")
    model = learn(table, "ripper")
    table.values[3, table.header.positions[column]] = 7
    with pytest.raises(
        WekasecoError, match=f"'{column}' holds a code that is not one of its labels: 7 in row 4"
    ):
        USES[use](table, model)


def test_predicting_checks_the_columns_that_it_reads():
    table = read_arff(EXAMPLES / "loans.arff")
    model = learn(table, "ripper")
    expected = model.predict(table).tolist()
    table.values[:, table.header.class_index] = -1
    assert model.predict(table).tolist() == expected
    table.values[0, table.header.positions["housing"]] = -1
    with pytest.raises(WekasecoError, match="'housing' holds a code"):
        model.predict(table)


def test_a_weight_edited_in_later_is_refused():
    table = read_arff(EXAMPLES / "wine.arff")
    table.weights[5] = -1
    with pytest.raises(WekasecoError, match="not negative"):
        learn(table)


def test_classes_that_were_edited_are_the_ones_learned():
    table = Table.build(HEADER, [[row, row < 3] for row in range(10)])
    before = learn(table)
    table.values[:, 1] = 1 - table.values[:, 1]
    assert [(rule.text, rule.label) for rule in learn(table).rules] == [("x < 2.5", "a"), ("else", "b")]
    assert before.recount(table).rules[0].counts == (3, 0)


def test_rs_missing_value_is_missing_and_hides_no_wrong_code():
    """It is a signalling NaN, which np.fmax does not pass over as it does others."""
    table = Table.build(HEADER, [[0, 1], [1, 0], [2, 0]])
    table.values.view(np.uint64)[1, 1] = 0x7FF00000000007A2
    assert table.for_learning().class_codes.tolist() == [1, -1, 0]
    table.values[0, 1] = 7
    with pytest.raises(WekasecoError, match="7 in row 1"):
        learn(table)
