"""Cost matrices, by label and by position."""

import pytest

from wekaseco.formats.cost_matrix import read_cost_matrix
from wekaseco.support.errors import DataError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[0 1;\n5 1", r"line 2: the '\[' is never closed"),
        ("[0 1_0; 5 0]", "line 1: '1_0' is not a finite number"),
        ("0 1 2\n1 0 4\n0 1 3", "line 3: line 1 gives these two classes another cost"),
        ("yes no 2\nYes no 3", "line 2: 'Yes' is neither a cost nor a class .did you mean 'yes'"),
        (";yes;no\nyes;0;1.500\nno;1;0", "line 2: '1.500' may be in thousands"),
        (",yes,no\nyes,0,5", "line 2: there is no row for the class 'no'"),
    ],
)
def test_doubtful_costs_are_refused(tmp_path, text, message):
    (path := tmp_path / "m.cost").write_text(text)
    with pytest.raises(DataError, match=message):
        read_cost_matrix(path, ("yes", "no"))


def test_a_cell_may_repeat_its_cost(tmp_path):
    (path := tmp_path / "m.cost").write_text("0 1 2\n0 1 2.0\n")
    assert read_cost_matrix(path, ("yes", "no")).matrix.tolist() == [[0, 2], [1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "yes no 5",
        "% a miss\n'yes' no 5\nno yes 1\n",
        "yes,no,5\n",
        "yes;no;5,0\n",
        ",no,yes\nyes,5,0\nno,0,1\n",
        "actual;yes;no\r\nno;1;0\r\nyes;0;5\r\n",
        "    yes no\nyes   0  5\nno    1  0\n",
    ],
)
def test_costs_by_label_mean_the_same_in_any_order_of_classes(tmp_path, text):
    (path := tmp_path / "m.cost").write_text(text)
    assert read_cost_matrix(path, ("yes", "no")).matrix.tolist() == [[0, 5], [1, 0]]
    assert read_cost_matrix(path, ("no", "yes")).matrix.tolist() == [[0, 1], [5, 0]]


def test_classes_that_are_numbers_are_labels_only_in_a_table(tmp_path):
    (path := tmp_path / "m.cost").write_text(",0,1\n0,0,5\n1,1,0\n")
    assert read_cost_matrix(path, ("1", "0")).matrix.tolist() == [[0, 1], [5, 0]]
    path.write_text("0 1 5")
    assert read_cost_matrix(path, ("1", "0")).matrix.tolist() == [[0, 5], [1, 0]]


def test_costs_are_printed_with_their_labels(cli, tmp_path):
    (tmp_path / "m.cost").write_text("[0 5; 1 0]")
    assert " 0 5 | a = cold\n 1 0 | b = ok\n" in cli("ripper -t sentinel.csv -m m.cost").out
    assert "took the classes in the order 'cold', 'ok'" in cli("ripper -t sentinel.csv -m m.cost --json").err
