import pytest

from wekaseco.data.column_names import column_named, columns_named
from wekaseco.support.errors import DataError

NAMES = ["id", "a,b", "2018", "1-2 rooms", "class"]


@pytest.mark.parametrize(
    ("which", "expected"),
    [
        ("2", [1]),
        ("2018", [2]),
        ("a,b", [1]),
        ("1-2 rooms", [3]),
        ("id, 3-last", [0, 2, 3, 4]),
        ("first-2,last", [0, 1, 4]),
        ("4-2", [1, 2, 3]),
    ],
)
def test_lists_and_ranges(which, expected):
    assert columns_named(which, NAMES, "t.csv") == expected


@pytest.mark.parametrize("which", ["0", "6", "2-6", "", "1,,2", "ID"])
def test_what_names_no_column_is_refused(which):
    with pytest.raises(DataError, match=r"t\.csv: there is no attribute .* a number from 1 to 5"):
        columns_named(which, NAMES, "t.csv")


def test_one_column_is_no_range():
    assert column_named(5, NAMES, "t.csv") == 4
    with pytest.raises(DataError, match="no attribute '1-2'"):
        column_named("1-2", NAMES, "t.csv")
