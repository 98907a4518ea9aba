"""Slopes and a long lookup in each export, against points worked by hand. tests/rules/test_reasons.py has the random
cards, and benchmarks/validation.py has LibreOffice work out the workbook."""

import io
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers.pmml_scorers import check_against_schema
from helpers.shaped_cards import AWKWARD, shaped_card

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

LABELS = 300
TYPES = {"dose": "DOUBLE PRECISION", "age": "DOUBLE PRECISION", "town": "TEXT"}


@pytest.fixture(scope="module")
def shaped():
    """The model, rows, their points, and their main reasons."""
    model, rows, totals = shaped_card(LABELS)
    rows.append(rows[0] | {"town": " IT'S "})
    totals.append(totals[0])
    assert model.points(pd.DataFrame(rows)).tolist() == totals
    codes = model.reason_frame(pd.DataFrame(rows), 1).filter(like="code").to_numpy()[:, 0]
    return model, rows, totals, [code or None for code in codes]


def test_python(shaped):
    model, rows, totals, codes = shaped
    text = model.export("python")
    module = {}
    exec(text, module)
    assert [module["points"](row)["bad"] for row in rows] == totals
    assert [next(iter(module["reasons"](row)), None) for row in rows] == codes
    assert "# +1 for each 5 from 40 to 75, missing +2" in text


def test_sql(shaped, databases):
    model, rows, totals, codes = shaped
    for database in databases:
        database.load(TYPES, [list(row.values()) for row in rows])
        for dialect in database.dialects:
            text = model.export("sql", dialect=dialect, points=True)
            assert database.select(text) == totals
            assert "/* +1 for each 5 from 40 to 75, missing +2 */" in text
            assert text.count("WHEN") < LABELS / 3
        assert database.score(model, reason=1) == codes
        assert database.score(model, rule_number=True) == (model.apply(pd.DataFrame(rows)) + 1).tolist()


def test_pmml(shaped, jpmml):
    model, rows, totals, codes = shaped
    document = model.export("pmml")
    check_against_schema(document)
    outputs = jpmml(document, rows)
    assert [own["score"] for own in outputs] == totals
    assert [own["reason 1"] for own in outputs] == codes
    names = [own.get("name") for own in ElementTree.fromstring(document).iterfind(".//{*}Characteristic")]
    assert len(set(names)) == len(names)


def test_many_classes(databases, jpmml):
    model, rows, _ = shaped_card(LABELS, ("bad", "fair", "good"))
    rows = rows[:40]
    shares = model.predict_proba(pd.DataFrame(rows))[:, model.classes.index("fair")]
    module = {}
    exec(model.export("python"), module)
    np.testing.assert_allclose([module["predict_proba"](row)["fair"] for row in rows], shares)
    np.testing.assert_allclose(
        [own["probability(fair)"] for own in jpmml(model.export("pmml"), rows)], shares
    )
    for database in databases:
        database.load(TYPES, [list(row.values()) for row in rows])
        np.testing.assert_allclose(database.score(model, probability_of="fair"), shares)


def test_the_workbook_has_a_line_for_a_slope_and_a_sheet_for_a_lookup(shaped):
    model = shaped[0]
    book = openpyxl.load_workbook(io.BytesIO(model.export("xlsx")))
    lines = {band: points for _, _, band, points, *_ in book["card"].values}
    assert lines["+1 for each 5 from 40 to 75, missing +2"] == 1
    assert "45 to < 50" not in lines
    table = list(book["lookup 1"].values)[1:-1]
    assert len(table) == model.lookup_entries
    assert {label for label, *_ in table} >= {*AWKWARD, None}
    assert {sheet.title for sheet in book for row in sheet for cell in row if cell.data_type == "f"} == {
        "score"
    }
