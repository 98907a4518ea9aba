"""A lookup's entries are reported beside the conditions."""

from dataclasses import dataclass

import pandas as pd

from wekaseco import Model, as_table, compare, load_comparison, points
from wekaseco.learners.base import Learner
from wekaseco.rules.shape_lines import lookup_lines

FRAME = pd.DataFrame({"town": list("abcd") * 10, "y": ["bad", "good", "good", "bad", "good"] * 8})


@dataclass(frozen=True)
class Towns(Learner):
    def fit(self, table):
        lines = lookup_lines(table.header["town"], 0, {"a": 2, "b": -1, "c": 2})
        return Model(points.counted_card(lines, [0, 0], 2, table))


def test_entries_are_in_every_form_of_a_result(tmp_path):
    assert repr(Towns().fit(as_table(FRAME))).endswith("3 lookup entries>")
    compare(FRAME, {"towns": Towns(), "list": "ripper"}, folds=2).save(tmp_path / "c.npz")
    comparison = load_comparison(tmp_path / "c.npz")
    comparison.to_csv(tmp_path / "c.csv")
    for frame in (comparison.to_frame(), pd.read_csv(tmp_path / "c.csv")):
        assert frame["lookup_entries"].tolist() == [3, 0]
        assert frame["conditions"][0] == 1
    assert "lookup entries" in str(comparison)
    assert "lookup entries" not in str(comparison.view("list"))
