"""New data is read as the training data was, and broken columns are noticed."""

import csv
import io
import json
import os
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, FILES, run_cli

from wekaseco import RipperClassifier, load_model, parse_rules, read_arff, to_frame
from wekaseco.support.errors import collected_warnings

LOANS = to_frame(read_arff(EXAMPLES / "loans.arff"))
RULES = "if debt_ratio >= 0.45 and housing = rent\nif applied >= 2023-04-01"


def column(done, name="predicted"):
    assert done.status == 0, done.err
    return [row[name] for row in csv.DictReader(io.StringIO(done.out))]


def train(cli, line):
    done = cli(f"ripper -no-cv -d m.json -t {line}")
    assert done.status == 0, done.err
    return load_model("m.json")


def test_the_decimal_mark_is_remembered(cli):
    model = train(cli, "decimals.tsv")
    assert column(cli("predict m.json decimals-new.tsv")) == ["big", "small"]
    assert "2500" in cli("explain m.json decimals-new.tsv --row 1").out
    assert model.predict({"amount": ["2.500", "980"]}).tolist() == ["big", "small"]
    assert column(cli("predict m.json decimals-new.tsv --decimal point")) == ["small", "small"]


def test_a_file_that_shows_another_decimal_mark_is_read_by_that(cli, tmp_path):
    train(cli, "decimals.tsv")
    (tmp_path / "new.csv").write_text("amount,note\n12.5,a\n2500.75,b\n2.500,c\n")
    done = cli("predict m.json new.csv")
    assert column(done) == ["small", "big", "small"]


def test_a_frames_text_settles_its_decimal_mark_across_columns(tmp_path):
    (tmp_path / "t.csv").write_text("a;b;y\n0,5;1,5;low\n0,5;2000;high\n")
    model = parse_rules("if a >= 0 and b >= 100", tmp_path / "t.csv")
    assert model.predict({"a": ["0,5"], "b": ["1.047"]}).tolist() == ["high"]
    with pytest.warns(UserWarning, match="'1.047' in 'b' is read as 1.047, with a decimal point") as caught:
        assert model.predict({"a": ["0.5"], "b": ["1.047"]}).tolist() == ["low"]
    assert caught[0].filename == __file__


def test_codes_for_no_value_are_remembered(cli, tmp_path):
    model = train(cli, "sentinel.csv --missing -999")
    (tmp_path / "new.arff").write_text("@relation r\n@attribute temp numeric\n@data\n-999\n")
    (tmp_path / "floats.csv").write_text("temp\n-999.0\n")
    for name in ("sentinel-new.csv", "floats.csv", "new.arff"):
        assert column(cli(f"predict m.json {name}")) == ["ok"]
    for each in (model, pickle.loads(pickle.dumps(model)), model.recount("sentinel.csv")):
        assert each.predict(np.array([[-999], [-998]])).tolist() == ["ok", "cold"]
    assert column(cli("predict m.json sentinel-new.csv --missing n.v.")) == ["ok"]


def test_the_order_of_day_and_month_is_remembered(cli):
    assert json.loads(cli("ripper -t test-format.csv -T test-format-test.csv --json").out)["correct"] == 2
    train(cli, "test-format.csv")
    assert json.loads(cli("ripper -l m.json -T test-format-test.csv --json").out)["correct"] == 2
    assert column(cli("predict m.json test-format-test.csv --date-format MM/dd/yyyy")) == ["no", "yes"]


def test_a_frames_padded_names_and_labels_match_its_file(cli):
    X = pd.read_csv("padded.csv")
    y = X.pop(" y")
    RipperClassifier().fit(X, y).model_.save("m.json")
    done = cli("predict m.json padded.csv")
    assert (column(done), done.err) == (y.tolist(), "")


def test_every_record_gets_a_line(cli, tmp_path):
    train(cli, "sentinel.csv --missing -999")
    done = cli("predict m.json sentinel-blank-row.csv --keep note")
    assert column(done) == ["cold", "ok", "ok", "cold"]
    assert column(done, "note") == ["a", "", "b", "c"]
    (tmp_path / "one.csv").write_text("temp\n1\n\n2\n\n")
    assert column(cli("predict m.json one.csv")) == ["cold", "ok", "cold"]


def test_kept_cells_are_copied_exactly(cli, tmp_path):
    train(cli, "long-ids.csv --ignore tweet")
    ids = pd.read_csv("long-ids.csv", dtype=str)["tweet"].tolist()
    assert column(cli("predict m.json long-ids.csv --keep tweet"), "tweet") == ids
    notes = ["007", "1.50", "NA", " padded ", "01/02/2024", "1,5", "two\nlines", ids[1]]
    pd.DataFrame({"x": ["1.0"] * 8, "note": notes}).to_csv("new.csv", index=False)
    done = cli("predict m.json new.csv --keep note,x")
    assert (column(done, "note"), column(done, "x")) == (notes, ["1.0"] * 8)
    (tmp_path / "new.arff").write_text(
        f"@relation r\n@attribute id real\n@attribute x real\n@data\n{ids[1]},1\n"
    )
    assert column(cli("predict m.json new.arff --keep id"), "id") == [ids[1]]


def test_predictions_are_utf_8_on_any_console(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "1,Łódź\n2,東京\n" * 6, encoding="utf-8")
    train(cli, "t.csv")
    done = run_cli("predict", "m.json", "t.csv", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert [line.split(",")[1] for line in done.stdout.splitlines()[1:3]] == ["Łódź", "東京"]


def warnings_on(frame, model=None):
    model = model or parse_rules(RULES, LOANS)
    with collected_warnings() as warnings:
        model.predict(frame)
    return warnings


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"debt_ratio": np.nan}, "'debt_ratio', which the rules test, is missing in 600 of 600 rows"),
        ({"debt_ratio": LOANS["debt_ratio"].where(LOANS.index >= 60, -9999)}, "lies with 60 of 5"),
        ({"housing": None}, "'housing', which the rules test, is missing in 600 of 600 rows"),
        (
            {"debt_ratio": LOANS["debt_ratio"].where(LOANS.index < 300)},
            "'debt_ratio', which the rules test, is missing",
        ),
        (
            {"debt_ratio": LOANS["debt_ratio"] * 100 + 1},
            "'debt_ratio', which the rules test, lies wholly outside",
        ),
        (
            {"applied": (LOANS["applied"] - pd.Timestamp(0)).dt.total_seconds()},
            "its training range: 1970-01-19 to 1970-01-2",
        ),
    ],
)
def test_a_broken_column_is_named(change, message):
    (warning,) = warnings_on(LOANS.assign(**change))
    assert message in warning


def test_sound_data_raises_no_alarm():
    model = parse_rules(RULES, LOANS.head(300))
    assert warnings_on(LOANS.assign(income=np.nan), model) == []  # no rule tests it
    for size in (1, 3, 10, 100):
        for start in range(300, 600, size):
            assert warnings_on(LOANS[start : start + size], model) == []


@pytest.mark.parametrize("line", ["predict m.json e.csv", "explain m.json e.csv", "seco -l m.json -T e.csv"])
def test_each_command_names_an_emptied_column(cli, line):
    parse_rules(RULES, LOANS).save("m.json")
    LOANS.assign(debt_ratio=np.nan).to_csv("e.csv", index=False)
    assert "e.csv: 'debt_ratio', which the rules test, is missing in 600 of 600" in cli(line).err


def test_a_model_of_format_1_notices_an_empty_column():
    model = load_model(FILES / "release-0.1.0" / "vote-first.json")
    assert any(
        "is missing in all 600 rows" in each for each in warnings_on(LOANS.assign(debt_ratio=np.nan), model)
    )
