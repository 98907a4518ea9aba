"""An adjustment that several classes share is printed, read and counted once."""

import itertools
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import wekaseco
from wekaseco import parse_rules
from wekaseco.reporting.model_report.page import write_model_report

CLASSES = ["u", "v", "7", "always"]
ROWS = pd.DataFrame(itertools.product(range(6), "xyz", CLASSES), columns=["a", "b", "y"])
STARTS = "odds double every 2 points\n" + "".join(f"start with 0 for y = '{own}'\n" for own in CLASSES)
RULES = """
if a < 3 and b = x then +3 for y = u
if a >= 4 and b = y then +5 for y = 7, -1 for y = 'always'
if a < 3 and b = x then -2 for y = v, +1 for 7
if a >= 1 and b = z then +4 for y = v
if a >= 5 then +2 for y = u
"""


@pytest.fixture(scope="module")
def model():
    return parse_rules(STARTS + RULES, ROWS)


def totals(a, b):
    first = a < 3 and b == "x"
    second = a >= 4 and b == "y"
    return [3 * first + 2 * (a >= 5), -2 * first + 4 * (a >= 1 and b == "z"), first + 5 * second, -second]


def test_they_come_last_and_count_once(model):
    assert str(model).partition("# Adjustments that several classes share\n")[2].splitlines()[:2] == [
        "4-6. if a < 3 and b = x  then +3 for y = u, -2 for v, +1 for 7  [12 rows 16.7%]",
        "7-8. if a >= 4 and b = y  then +5 for y = 7, -1 for always  [8 rows 11.1%]",
    ]
    assert "tested once" in str(model)
    assert model.size[1] == 1 + 2 + 2 + 2


def test_each_class_gets_its_points(model):
    odds = 2 ** (np.array(list(map(totals, ROWS.a, ROWS.b))) / 2)
    order = [CLASSES.index(label) for label in model.classes]
    assert model.predict_proba(ROWS) == pytest.approx((odds / odds.sum(axis=1, keepdims=True))[:, order])


def test_text_and_file_read_back(model, tmp_path):
    model.save(tmp_path / "card.json")
    for again in (parse_rules(str(model), ROWS), wekaseco.load_model(tmp_path / "card.json")):
        assert again.rule_set.lines == model.rule_set.lines
        assert str(again) == str(model)


def test_sqlite_predicts_the_same(model):
    with closing(sqlite3.connect(":memory:")) as database:
        ROWS.to_sql("t", database)
        found = database.execute(f"SELECT {model.export('sql', dialect='sqlite')}\nFROM t").fetchall()
    assert [label for (label,) in found] == list(model.predict(ROWS))


def test_refitted_ones_stay_shared(model):
    refitted = model.with_points(ROWS[(ROWS.y == "u") | (ROWS.b != "x") | (ROWS.a > 1)])
    assert refitted.size == model.size
    assert [line.points > 0 for line in refitted.rule_set.lines[3:6]] == [True, False, False]


@pytest.mark.parametrize(
    ("ends", "size"),
    [
        (["+1 for y = u, always y = u", "+2 for y = v"], 4),
        (["+1 for y = u, always y = u", "+2 for y = v, always y = v"], 4),
        (["+1 for y = u", "+2 for y = u"], 4),
        (["+1 for y = u", "+2 for y = u, +3 for v"], 4),
        (["+1 for y = u, +3 for v", "+2 for y = u"], 4),
    ],
)
def test_policy_and_a_repeated_class_stand_apart(ends, size):
    model = parse_rules(STARTS + "".join(f"if a < 3 and b = x then {end}\n" for end in ends), ROWS)
    assert model.size[1] == size
    assert parse_rules(str(model), ROWS).rule_set.lines == model.rule_set.lines


def test_a_long_one_wraps():
    labels = [f"kind, and {number}" for number in range(18)]
    rows = ROWS.assign(y=labels * 4)
    text = "odds double every 2 points\n" + "".join(f"start with 0 for y = '{own}'\n" for own in labels)
    text += "if a < 3 and b = x then " + ", ".join(f"+1 for y = '{own}'" for own in labels)
    model = parse_rules(text, rows)
    assert max(map(len, str(model).splitlines())) <= 120
    assert parse_rules(str(model), rows).rule_set.lines == model.rule_set.lines


@pytest.mark.parametrize(
    ("starts", "end", "message"),
    [
        (STARTS, "+2 for u", "line 6.*'u' points twice"),
        (STARTS, "+2 for w", "no label 'w'"),
        (STARTS, "+2", "expected 'for'"),
        (STARTS, "+2 for", "expected a label"),
        (STARTS, "+2 for v, always y = v", "gives points to one class"),
        (STARTS.replace("start with 0 for y = 'v'", "never y = v"), "+2 for v", "line 6.*give 'v' one"),
        (STARTS.replace("start with 0 for y = 'v'", ""), "+2 for v", "'v' has no start"),
    ],
)
def test_mistakes(starts, end, message):
    with pytest.raises(wekaseco.WekasecoError, match=message):
        parse_rules(f"{starts}if a < 3 and b = x then +1 for y = u, {end}", ROWS)


def test_notebook_and_explanation(model):
    assert model._repr_html_().count("a &lt; 3 and b = x") == 1
    assert "4-6. a < 3 and b = x" in model.explain(ROWS, 0)


def test_report(tmp_path):
    model = parse_rules(STARTS + "if a < 3 and b = x then +3 for y = u, -2 for v", ROWS)
    write_model_report(model, ROWS[["a", "b"]], tmp_path / "card.html")
    section = (tmp_path / "card.html").read_text("utf-8").partition("several classes share</h3>")[2]
    table = section.partition("</table>")[0]
    assert table.count("<td>1-2</td>") == 1
    assert "for <bdi>v</bdi></td><td><strong>-2</strong>" in table
