"""Cost-matrix files that could be read in more than one way."""

import pytest

from wekaseco.formats.cost_matrix import read_cost_matrix
from wekaseco.support.errors import DataError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[0 1;\n5 1", r"line 2: the '\[' is never closed"),
        ("[0 1_0; 5 0]", "line 1: '1_0' is not a finite number"),
        ("0 1 2\n1 0 4\n0 1 3", "line 3: line 1 gives these two classes another cost"),
    ],
)
def test_doubtful_costs_are_refused(tmp_path, text, message):
    (path := tmp_path / "m.cost").write_text(text)
    with pytest.raises(DataError, match=message):
        read_cost_matrix(path, 2)


def test_a_cell_may_repeat_its_cost(tmp_path):
    (path := tmp_path / "m.cost").write_text("0 1 2\n0 1 2.0\n")
    assert read_cost_matrix(path, 2).tolist() == [[0, 2], [1, 0]]
