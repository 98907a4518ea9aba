"""A scorecard's workbook. benchmarks/validation.py has LibreOffice work out its formulas."""

import io
import re

import openpyxl
import pandas as pd
import pytest
from helpers import EXAMPLES

from wekaseco import WekasecoError, learn, load_model

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")


def test_the_card_is_the_frame_and_each_line_is_in_a_formula(cli):
    cli("scorecard -no-cv --scale 600:50:20 -d m.json -t", EXAMPLES.parent / "loans.csv")
    assert cli("export m.json --to xlsx -o card.xlsx").status == 0
    lines = load_model("m.json").to_frame()
    sheet = pd.read_excel("card.xlsx", "card", nrows=len(lines))
    assert sheet["points"].tolist() == [lines["points"].iloc[-1], *lines["points"][:-1]]
    assert sheet["rate"][1:].tolist() == pytest.approx(lines["rate"][:-1].tolist())
    formulas = "".join(str(cell.value) for cell in openpyxl.load_workbook("card.xlsx")["score"][2])
    assert set(map(int, re.findall(r"card!\$D\$(\d+)", formulas))) == set(range(2, len(lines) + 2))
    assert "needs a file" in cli("export m.json --to xlsx").err


def test_names_and_labels_stay_text():
    frame = pd.DataFrame({"=A1": ["=1+1", '")+EVIL("'] * 20, "y": ["@bad", "+good"] * 20})
    book = openpyxl.load_workbook(io.BytesIO(learn(frame, "scorecard").export("xlsx")))
    cells = [cell for sheet in book for row in sheet for cell in row if cell.value is not None]
    formulas = [cell for cell in cells if cell.data_type == "f"]
    assert {(cell.parent.title, cell.row) for cell in formulas} == {("score", 2)}
    assert not re.search("EVIL|bad|good|1\\+1", "".join(cell.value for cell in formulas))
    assert {"=A1", "=1+1", "@bad"} <= {cell.value for cell in cells}


@pytest.mark.parametrize("learner", ["scorecard", "ripper"])
def test_other_models_are_refused(learner):
    with pytest.raises(WekasecoError, match="all for one class"):
        learn(EXAMPLES / "wine.arff", learner).export("xlsx")
