"""Slopes and lookups: printed as one line each, edited, saved and explained."""

import json
import re
import warnings

import numpy as np
import pandas as pd
import pytest
from helpers.browser import Page

from wekaseco import WekasecoError, WekasecoWarning, as_table, load_model, parse_rules, write_model_report
from wekaseco.cli.main import main
from wekaseco.rules.importances import importances

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

START = "odds double every 2 points\nstart with -4 for y = bad\n"
AGE = "characteristic age\n+1 for each 5 from 40 to 75, missing +3\n"
TOWN = "characteristic town\nlook up its table\ntable of town\n"


def people(count, seed=0):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"age": draw.integers(20, 90, count) * 1.0, "town": draw.choice(list("abcd"), count)}
    )
    return frame.assign(y=np.where(draw.random(count) < frame.age / 150, "bad", "good"))


ROWS = people(400)


def line_of(model, words):
    (line,) = (line.strip() for line in str(model).splitlines() if words in line and line[0] != "#")
    return line


def test_a_column_has_one_heading_with_the_range_of_its_sum():
    text = f"{AGE}{TOWN}a +2, c -1\nif age >= 80 then -2\ncharacteristic age\n-2 for each 10 from 20 to 40"
    model = parse_rules(START + text, ROWS)
    (block,) = re.findall(r"^characteristic age .*\n(?:.+\n)+", str(model), re.M)
    assert "points -4 to +3]" in block
    assert [line.strip().split("  ")[0] for line in block.splitlines()[1:]] == [
        "1. < 80, missing",
        "2. >= 80",
        "3-5. -2 for each 10 from 20 to 40",
        "6-13. +1 for each 5 from 40 to 75, missing +3",
    ]
    assert "14-16. look up its table, any other 0  [2 entries, -1 (c) to +2 (a), rate" in str(model)
    assert str(model).endswith("table of town\na +2,  c -1")
    assert model.size[1] == 4


def test_a_scale_turns_no_written_sign():
    text = "scale 600:50:20\nstart with 0 against y = bad\ncharacteristic age\n57 and -2 for each 5 from 40 to 75\n"
    model = parse_rules(text + TOWN + "a +2, c -1, missing 4", ROWS)
    rows = pd.DataFrame({"age": [39, 49.9, 500, np.nan], "town": ["a", "c", "b", None]})
    with pytest.warns(WekasecoWarning):
        assert model.points(rows).tolist() == [59, 54, 43, 61]
    assert "57 and -2 for each 5 from 40 to 75  [+57 to +43 points" in str(model)
    assert "-1 (c) to +4 (missing)" in str(model)


def test_each_class_has_its_own_table():
    frame = ROWS.assign(y=["p", "q", "r", "p"] * 100)
    text = "odds double every 2 points\n" + "".join(
        f"start with 0 for y = {y}\ncharacteristic town\nlook up its table\ntable of town for y = {y}\n{entry}\n"
        for y, entry in zip("pqr", ["a 1", "a 2", "b 3"], strict=True)
    )
    model = parse_rules(text, frame)
    assert model.points(pd.DataFrame({"town": ["a", "b"]})).tolist() == [[1, 2, 0], [0, 0, 3]]
    assert parse_rules(str(model), frame) == model


def test_labels_that_look_like_syntax_survive():
    labels = [
        "missing",
        "any",
        "other",
        "table",
        "of",
        "look",
        "up",
        "for",
        "each",
        "and",
        "start",
        "if",
        "3.",
        "1-2.",
        "3if",
        "4)",
        "+1",
        "?",
        "#",
        "]",
        "x,y",
        "it's",
    ]
    labels += [
        "table of",
        "any other",
        "(a) => b",
        "x AND",
        "a\nb",
        " ",
        "",
        "long " * 30,
        "points",
        "reason",
    ]
    for first in range(0, len(labels), 4):
        own = labels[first : first + 4]
        rows = pd.DataFrame({"town": own * 2, "y": ["bad", "good"] * len(own)})
        table = as_table(rows, exact_labels=True)
        for label in table.header["town"].labels:
            model = parse_rules(f"{START}{TOWN}{label!r} +2", table)
            assert model.rule_set.lookup_entries == 1
            assert parse_rules(str(model), table) == model


def test_a_lookup_keeps_the_labels_that_other_data_lacks(tmp_path):
    with pytest.warns(WekasecoWarning, match="line 7: 'town' of .* lacks 'far'; the lookup keeps"):
        model = parse_rules(f"{START}{TOWN}a +2\nfar -3", ROWS)
    model.save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").points(pd.DataFrame({"town": ["far", "a"]})).tolist() == [-7, -2]


def test_empty_steps_are_not_idle_rules():
    with warnings.catch_warnings(action="error"):
        parse_rules(START + "characteristic age\n+1 for each 5 from 0 to 200", ROWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age\n+1 for each 0 from 1 to 9", "line 4: this slope needs a unit above 0"),
        ("age\n+1 for each 1 from 9 to 1", "bounds reversed"),
        ("age\n+1 for each 9 from 1 to 9", "less than one unit"),
        ("age\n+1 for each 1 from 0 to 201", "more than 200 steps"),
        ("age\n+1 for each 1 from 0 to inf", "finite"),
        ("age\n+1 for each 1 from 1e17 to 100000000000000064", "too fine"),
        ("age\n+1 for each 5 from 40", "line 4: expected 'to'"),
        ("age\nfor each 5 from 40 to 75", "line 4: this line of a scorecard has no points"),
        ("age\n+600000 for each 1 from 0 to 2", "comes to 1,200,000 points"),
        ("age\n+1 for each 1 from 0 to 2\n-1 for each 1.0 from 0 to 2", "line 5: line 4 has this slope"),
        ("town\n+1 for each 1 from 0 to 2", "a slope needs numbers, but 'town' is nominal"),
        ("age\nlook up its table", "a lookup needs labels.*--nominal age"),
        ("town\nlook up its table", "line 4: this lookup has no table"),
        ("town\nlook up its table, any other 2", "always gets 0"),
        ("town\nlook up its table\nlook up its table", "line 5: line 4 has this lookup"),
        ("age\n+1 for each 1 from 0 to 2\ntable of town\na 1", "line 5: no line looks up this table"),
        ("town\nlook up its table\ntable of town\na 1\nb 2, a 3", "line 7: the table of 'town' has a twice"),
        ("town\nlook up its table\ntable of town\na 1 b 2", "line 6: expected ','"),
        ("town\nlook up its table\ntable of town\na, b 2", "line 6: expected points"),
        ("town\nlook up its table\ntable of town\ntable of town", "line 6: line 5 begins this table"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(WekasecoError, match=message):
        parse_rules(f"{START}characteristic {text}", ROWS)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 4', '"version": 3', "unknown field 'shapes'"),
        ('"unit": 5.0', '"unit": 7.0', r"shapes\[0\] must agree"),
        ('"unit": 5.0', '"unit": 1e-300', r"shapes\[0\] has more than 200 steps"),
        ('"amounts": [0, 1, 2', '"amounts": [0, 1, 5', r"shapes\[0\] must agree"),
        ('"last": 7', '"last": 8', r"shapes\[1\].first must be"),
        ('"last": 9', '"last": 8', r"shapes\[1\] must agree"),
        ('"kind": "lookup"', '"kind": "curve"', "not slope or lookup"),
    ],
)
def test_damaged_shapes_are_refused(old, new, message, tmp_path):
    path = tmp_path / "m.json"
    parse_rules(f"{START}{AGE}{TOWN}a +2", ROWS).save(path)
    assert json.loads(path.read_text())["version"] == 4
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(WekasecoError, match=message):
        load_model(path)


@pytest.mark.parametrize(("blank", "is_marked"), [(3, False), (0, True), (7, True), (9, True)])
def test_a_blank_is_marked_unless_it_has_the_points_of_the_median(blank, is_marked):
    text = START + AGE.replace("+3", str(blank))
    ages = [*range(40, 75), *[np.nan] * 65] * 4
    assert ("for a blank" in line_of(parse_rules(text, ROWS.assign(age=ages)), "for each")) == is_marked
    assert "for a blank" not in str(parse_rules(text, ROWS))


def test_thin_steps_do_not_inflate_the_information_value():
    rows = people(1000).assign(age=np.arange(1000) // 5 * 5)
    lines = parse_rules(START + "characteristic age\n+1 for each 5 from 0 to 995", rows).to_frame()[:-1]
    shares = pd.crosstab(rows.age // 200, rows.y, normalize="columns")
    woe = np.log(shares.bad / shares.good)
    assert lines["woe"].tolist() == pytest.approx(woe.repeat(40).tolist())
    assert lines["information_value"][0] == pytest.approx((shares.bad - shares.good) @ woe)
    assert set(lines["shape"]) == {"+1 for each 5 from 0 to 995"}


def test_a_row_is_explained_with_its_arithmetic():
    table = as_table(ROWS, special={"age": [-1]})
    model = parse_rules(f"{START}{AGE}{TOWN}a +2", table)
    rows = pd.DataFrame({"age": [62, -1], "town": ["a", "b"]})
    assert re.search(r"1-9\. age: \+1 for each 5 .* 62, so 4 x \+1 +\+4\n.* a +\+2\n", model.explain(rows, 0))
    assert re.search(r"-1, a special code +0\n.* b, not listed +0\n", model.explain(rows, 1))


def test_a_column_with_two_slopes_matters_as_much_as_its_sum_varies():
    rows = ROWS.assign(age=ROWS.age.where(ROWS.index % 5 > 0))
    model = parse_rules(f"{START}{AGE}-2 for each 5 from 20 to 35, missing -6\n{TOWN}a +2", rows)
    ages = model.points(rows.assign(town="b"))
    towns = model.points(rows) - ages
    age, town = (np.abs(own - own.mean()).mean() for own in (ages, towns))
    assert importances(model.rule_set)["age"] == pytest.approx(age / (age + town))


def test_a_slope_is_monitored_in_pools_and_drifts_as_one_column(tmp_path, capsys):
    text = "characteristic age\n+1 for each 1 from 40 to 89\n-1 for each 10 from 20 to 40"
    model = parse_rules(START + text, rows := people(3000))
    assert set(model.to_frame(people(1000, 1))["verdict"]) == {"holds"}
    older = people(1000, 1).eval("age = age + 15")
    (drift,) = model.validate(older)["characteristics"]
    assert drift["points_moved"] == pytest.approx(model.points(older).mean() - model.points(rows).mean())
    assert drift["stability"] > 0.25
    model.save(tmp_path / "m.json")
    older.to_csv(tmp_path / "older.csv", index=False)
    with pytest.raises(SystemExit, match="3"):
        main(["explain", str(tmp_path / "m.json"), str(tmp_path / "older.csv"), "--fail-on", "shifted"])
    assert len(re.findall(r"^[\d-]+ +age: ", capsys.readouterr().out, re.M)) <= 8


def test_a_lookup_of_thin_labels_breaks_only_if_they_lose_their_meaning():
    def shops(seed):
        draw = np.random.default_rng(seed)
        codes = draw.integers(0, 300, 6000)
        is_bad = draw.random(6000) < 0.1 + codes / 800
        return pd.DataFrame({"town": [f"t{code}" for code in codes], "y": np.where(is_bad, "bad", "good")})

    rates = shops(0).eval("y == 'bad'").groupby(shops(0).town).mean()
    entries = "\n".join(f"{town} {round(20 * rate - 6)}" for town, rate in rates.items())
    model = parse_rules(START + TOWN + entries, shops(0))
    assert set(model.to_frame(shops(1))["verdict"]) <= {"holds", "unclear"}
    assert "broken" in set(model.to_frame(shops(1).assign(town=shops(2).town))["verdict"])
    assert len(model.reason_frame(shops(1)[:50])["reason 1"].max()) < 80


def test_the_report_and_the_notebook_have_one_line_for_each_and_the_table(tmp_path):
    rows = ROWS.replace({"town": {"a": "<script>"}})
    model = parse_rules(f"{START}{AGE}{TOWN}'<script>' +2, c -1", rows)
    write_model_report(model, rows.eval("age = age + 30"), tmp_path / "r.html")
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert report.count("as a line over the value") == 1
    for page in map(Page, (report, model._repr_html_())):
        assert "script" not in page.tags
        assert page.text.count("+1 for each 5 from 40 to 75") == 1
        assert "<script>" in page.text.partition("Table of town")[2]
