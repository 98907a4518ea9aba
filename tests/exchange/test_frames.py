"""A frame works where an analyst would try one."""

import pandas as pd
import pytest
from helpers import ROOT

from wekaseco import WekasecoWarning, as_table, compare, to_liac_arff

LOANS = ROOT / "examples" / "loans.csv"


def test_compare_takes_frames_and_tables_with_another_class():
    frame = pd.read_csv(LOANS, parse_dates=["applied"])
    (expected,) = compare(LOANS, ["seco"], folds=3, class_attribute="housing").results
    for data in (frame, [frame], as_table(LOANS)):
        (result,) = compare(data, ["seco"], folds=3, class_attribute="housing").results
        assert (result.correct, result.conditions) == (expected.correct, expected.conditions)


def test_converters_take_frames():
    converted = to_liac_arff(pd.DataFrame({"size": [1.5, 2], "late": ["yes", "no"]}))
    assert converted["data"] == [[1.5, "yes"], [2, "no"]]


def test_dates_left_as_text_are_warned_of():
    with pytest.warns(WekasecoWarning, match="'applied' holds dates as text"):
        as_table(pd.read_csv(LOANS))
