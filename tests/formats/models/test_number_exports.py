"""Cards for numbers in each export, on real engines, against what they come to by hand."""

import io
import re
import runpy
import shutil
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import EXAMPLES, ROOT
from helpers.number_cards import random_number_card
from helpers.pmml_scorers import check_against_schema, scorer
from helpers.random_cards import random_rows

from wekaseco import Model, WekasecoError, amounts, as_table, learn
from wekaseco.rules import Condition
from wekaseco.rules.arithmetic import Adding, Multiplying
from wekaseco.rules.terms import Line

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

# Ways to go wrong: whole numbers that overflow, a product of decimals that does, a sum that is 0, and extreme sizes.
WRITTEN = {
    "whole": (Adding(0), 2e9, [2e9, 2e9, -1]),
    "long": (Multiplying(), 1234.56789, [1.23456789, 0.000987654321, 876.54321] * 12),
    "whole factors": (Multiplying(), 100_000, [50_000, 50_000, 50_000, 50_000]),
    "zero": (Adding(-1), -0.3, [0.1, 0.2]),
    "cents": (Adding(-2), 999_999_999_999.99, [-999_999_999_999.98]),
    "tiny": (Adding(-40), 3e-40, [2e-38]),
    "huge": (Adding(38), 3e40, [2e38]),
    "start alone": (Multiplying(), 0.07, []),
}
SLOW = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 40)]
CASES = [*range(6), *WRITTEN, *SLOW]

in_libreoffice = runpy.run_path(str(ROOT / "benchmarks" / "spreadsheets.py"))["in_libreoffice"]


def written_card(arithmetic, start, effects):
    """Each effect is an adjustment, and all of them fit the last row."""
    rows = pd.DataFrame({"x": np.arange(len(effects) + 1.0), "flag": 1.0})
    bodies = ((Condition("x", ">=", at + 1.0), Condition("flag", ">=", 1.0)) for at in range(len(effects)))
    lines = [Line(body, 0, arithmetic.points(own)) for body, own in zip(bodies, effects, strict=True)]
    table = as_table(rows.assign(y=1.5))
    return Model(amounts.counted_card(lines, arithmetic.points(start), arithmetic, table)), rows


class Case:
    def __init__(self, key):
        if key in WRITTEN:
            self.model, self.frame = written_card(*WRITTEN[key])
        else:
            self.model, _, rate_of = random_number_card(key)
            self.frame = random_rows(30, key + 500).assign(years=[0.25, 0, np.nan, 3, 1.1] * 6)
            self.frame.loc[[0, 3], "town"] = "unseen"
            assert_close(
                self.model.predict_rate(self.frame), list(map(rate_of, self.frame.to_dict("records")))
            )
        self.rows = self.frame.astype(object).where(self.frame.notna(), None).to_dict("records")
        self.predicted = self.model.predict(self.frame)
        self.rates = self.model.predict_rate(self.frame)
        self.is_exposed = self.model.rule_set.header.exposure is not None

    def load(self, database):
        types = {name: "TEXT" if name in ("town", "pain") else "DOUBLE PRECISION" for name in self.frame}
        database.load(types, [list(row.values()) for row in self.rows])

    def codes(self, count):
        codes = self.model.reason_frame(self.frame, count).filter(like="code").to_numpy()
        return [[code for code in own if code] for own in codes]


@pytest.fixture(scope="module", params=CASES)
def case(request):
    return Case(request.param)


def assert_close(found, expected):
    np.testing.assert_allclose(np.array(found, dtype=float), expected, rtol=1e-9)


def module_of(model):
    module = {}
    exec(model.export("python"), module)
    return module


def test_python(case):
    module = module_of(case.model)
    assert_close(list(map(module["predict"], case.rows)), case.predicted)
    unexposed = [{name: row[name] for name in row if name != "years"} for row in case.rows]
    assert_close(list(map(module["predict_rate"], unexposed)), case.rates)
    assert [module["reasons"](row, 4) for row in unexposed] == case.codes(4)


def test_sql(case, databases):
    for database in databases:
        case.load(database)
        for dialect in database.dialects:
            found = database.select(case.model.export("sql", dialect=dialect))
            assert {type(number) for number in found} <= {float, type(None)}
            assert_close(found, case.predicted)
        if case.is_exposed:
            assert_close(database.score(case.model, rate=True), case.rates)


@pytest.mark.parametrize("case", [0, 1, "whole", "start alone", *SLOW], indirect=True)
def test_reasons_in_sql(case, databases):
    for database in databases:
        case.load(database)
        for rank in (1, 2):
            expected = [own[rank - 1] if len(own) >= rank else None for own in case.codes(2)]
            assert database.score(case.model, reason=rank) == expected


def check_pmml(case, score):
    document = case.model.export("pmml")
    check_against_schema(document)
    outputs = score(document, case.rows)
    for name in ("predicted_y", "y"):
        assert_close([own.get(name) for own in outputs], case.predicted)
    if case.is_exposed:
        assert_close([own["rate"] for own in outputs], case.rates)


def test_pmml(case, jpmml):
    check_pmml(case, jpmml)


@pytest.mark.slow
def test_pypmml():
    with scorer("pypmml") as score:
        for key in [*range(20), *WRITTEN]:
            check_pmml(Case(key), score)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("case", [*range(12), "whole", "long", "zero", "cents", "tiny"], indirect=True)
def test_libreoffice(case):
    sheet = in_libreoffice(case.model, case.frame)
    is_typed = sheet.iloc[:, : list(sheet).index("predicted")].notna().any(axis=1)
    assert_close(sheet["predicted"], np.where(is_typed, case.predicted, np.nan))
    if case.is_exposed:
        assert_close(sheet["rate"], np.where(is_typed, case.rates, np.nan))


def test_people_read_factors_and_no_logarithms():
    model, _ = written_card(Multiplying(), 0.07, [1.25])
    assert "THEN 1.25 ELSE 1 END" in model.export("sql")
    assert "], 1.25),  # rule 1" in model.export("python")
    assert ">1.25</Constant>" in model.export("pmml")
    assert '<MiningField name="logarithm" usageType="predicted"' in model.export("pmml")
    book = openpyxl.load_workbook(io.BytesIO(model.export("xlsx")))
    assert [row[3] for row in book["card"].values][:3] == ["factor", 0.07, 1.25]
    assert "card!$D$2*PRODUCT(" in book["score"]["C2"].value
    for seed in (1, 3, 5):
        model = random_number_card(seed)[0]
        texts = [model.export(to) for to in ("sql", "python", "pmml")]
        cells = [
            str(cell)
            for sheet in openpyxl.load_workbook(io.BytesIO(model.export("xlsx")))
            for cell in sheet.values
        ]
        assert not re.search(r"(?<![\d.])\d{11,15}(?!\d)", " ".join([*texts, *cells]))


def test_an_exposure_that_is_negative_or_a_code_gives_no_count(databases, jpmml):
    frame = pd.DataFrame({"years": [1, 2, 999, 1], "y": [1.0, 2.0, 3.5, 1.0]})
    table = as_table(frame, exposure="years", missing={"years": [999]})
    model = Model(amounts.counted_card([], 15, Adding(-1), table))
    years = [2.0, 999.0, -1.0]
    for database in databases:
        database.load({"years": "DOUBLE PRECISION"}, [[own] for own in years])
        assert database.score(model) == [3, None, None]
    outputs = jpmml(model.export("pmml"), [{"years": own} for own in years])
    assert [own["predicted_y"] for own in outputs] == [3, None, None]
    predict = module_of(model)["predict"]
    assert predict({"years": "999"}) is None
    with pytest.raises(ValueError, match="0 or more"):
        predict({"years": -1})


def test_the_module_needs_no_packages(tmp_path):
    written_card(Adding(-1), 0.1, [0.2])[0].export("python", tmp_path / "card.py")
    program = "import card; print(card.predict({'x': '1', 'flag': 1}))"
    done = subprocess.run([sys.executable, "-S", "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "0.3\n", done.stderr


@pytest.mark.parametrize("option", [{"probability_of": "1"}, {"points": True}, {"rule_number": True}])
def test_options_for_classes_are_refused(option):
    with pytest.raises(WekasecoError, match="predicts a number"):
        written_card(*WRITTEN["zero"])[0].export("sql", **option)


def test_a_rate_needs_an_exposure():
    for model in (written_card(*WRITTEN["zero"])[0], learn(EXAMPLES / "wine.arff", "ripper")):
        with pytest.raises(WekasecoError, match="--exposure has a rate"):
            model.export("sql", rate=True)
