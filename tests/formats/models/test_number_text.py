"""A card for a number as text: what it prints, and what is read back."""

import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers.number_cards import planted_amounts, planted_factors, random_number_card
from helpers.random_cards import random_rows

from wekaseco import as_table, learn, parse_rules
from wekaseco.learners.adapters.written import WrittenRules
from wekaseco.support.errors import DataError, OptionError, WekasecoWarning

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.support.errors.WekasecoWarning")

ROWS = pd.DataFrame(
    {
        "area": [400, 1449, 1450, 1499, 1500, 1549, 1550, 9000, None],
        "town": ["x", "200", "x", "b", "b", "x", "200", "b", None],
        "years": [1, 2, 1, 0.5, 1, 1, 2, 1, 1],
        "price": [1.5, 2, 3, 4, 5, 6, 7, 8, 9],
    }
)
ADDS = """
start at 180,000 for price
characteristic area
+1,000 for each 50 above 1500, from 500 to 3000, missing -250
characteristic town
x +12,000
any other, missing 0
if area < 1500 and town = b then -0.35
"""
MULTIPLIES = """
start at 0.04 for price per unit of years
characteristic area
× 1.25 for each 50 above 1500, from 1400 to 1600, missing × 1.1
characteristic town
look up its table
table of town
x × 2, 200 × 0.5
"""


def test_an_adding_card_is_printed_with_its_amounts_and_means():
    model = parse_rules(ADDS, ROWS)
    assert model.predict(ROWS).tolist() == [
        *(172_000, 178_000, 191_000, 178_999.65, 180_000, 192_000, 181_000, 210_000, 179_750)
    ]
    text = " ".join(str(model).split())
    assert text.startswith("# A scorecard that adds")
    for part in (
        "start at 180,000 for price [9 rows, mean 5.056]",
        "characteristic area [-20,000 to +30,000]",
        "+1,000 for each 50 above 1500, from 500 to 3000, missing -250 [",
        "x +12,000 [3 rows 33.3%, mean 3.5]",
        "any other, missing 0 [",
        "then -0.35 [1 rows 11.1%, mean 4]",
        "(--loss squared)",
    ):
        assert part in text


def test_a_multiplying_card_counts_units_as_its_legend_says():
    model = parse_rules(MULTIPLIES, ROWS)
    units = [math.floor((min(max(area, 1400), 1600) - 1500) / 50) for area in ROWS.area[:-1]]
    towns = ROWS.town.map({"x": 2, "200": 0.5}).fillna(1)
    rates = 0.04 * np.array([*(1.25**count for count in units), 1.1]) * towns
    np.testing.assert_allclose(model.predict(ROWS), rates * ROWS.years, rtol=1e-12)
    text = " ".join(str(model).split())
    for part in (
        "# A scorecard that multiplies",
        "Times a row's years, it is the expected count",
        f"start at 0.04 for price per unit of years [9 rows, rate {45.5 / 10.5:.4g}]",
        "[× 0.64 to × 1.562]",
        "any other × 1 [2 entries, × 0.5 (200) to × 2 (x)",
        "table of town 200 × 0.5, x × 2",
    ):
        assert part in text


def test_the_legend_says_if_the_data_chose_the_loss():
    model = parse_rules(ADDS, ROWS)
    assert "data chose" not in str(model)
    chosen = replace(model, rule_set=replace(model.rule_set, is_chosen=True))
    assert "The data chose this loss, squared error; --loss squared or --loss poisson" in str(chosen)


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(s, marks=pytest.mark.slow) for s in range(8, 100))]
)
def test_a_random_card_reads_back(seed):
    model, table, rate_of = random_number_card(seed)
    back = parse_rules(str(model), table)
    rows = random_rows(100, seed + 1).assign(years=2.0)
    assert str(back) == str(model)
    np.testing.assert_allclose(
        back.predict_rate(rows), [rate_of(row) for _, row in rows.iterrows()], rtol=1e-9
    )
    # The helper's overlapping factors make bands whose products have more digits than are printed.
    np.testing.assert_allclose(back.predict(rows), model.predict(rows), rtol=2e-10 * (seed % 2))
    assert parse_rules(str(back), table).predict(rows).tolist() == back.predict(rows).tolist()


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("flats", {"loss": "squared", "increasing": "area"}),
        ("claims", {"loss": "poisson", "exposure": "years"}),
    ],
)
def test_a_learned_card_reads_back_exactly(path, options):
    path = f"examples/{path}.csv"
    model = learn(path, "scorecard", **options)
    back = parse_rules(str(model), as_table(path, numeric_class=True))
    assert str(back) == str(model)
    assert back.predict(path).tolist() == model.predict(path).tolist()


def test_a_blank_that_shares_a_step_still_does_when_read_back():
    slope = "× 1.07 for each 50 above 1500, from 1000 to 2000, missing × 1.6057814765"  # 7 units
    model = parse_rules(f"start at 2 for price\ncharacteristic area\n{slope}", ROWS)
    assert slope in str(model)
    assert len(model.rule_set.terms) == 21


def effect_of(text):
    model = parse_rules(f"start at 1 for price\nif town = x and area > 0 then {text}", ROWS)
    return model.predict(ROWS)[0]


@pytest.mark.parametrize(
    ("texts", "result"),
    [
        (["x 1.25", "* 1.25", "×1.25", "X1.25", "*1.250", "× 125e-2"], 1.25),
        (["+12000", "+12,000", "+ 12,000.0", "+1.2e4"], 12_001),
        (["-0.35", "\u22120.35", "\u2013 .35"], 0.65),
        (["-1,234,567.5"], -1_234_566.5),
        (["0", "x 1"], 1),
    ],
)
def test_effects_are_read_as_people_type_them(texts, result):
    assert [effect_of(text) for text in texts] == [result] * len(texts)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((f"if town = x then {text}", "decimal mark") for text in ("+1,5", "+0,250", "× 1,250", "+1.000,5")),
        ("if town = x then 1.25", "an amount or a factor"),
        ("if town = x then +10%", "expected a number"),
        ("if town = x then +inf", "expected a number"),
        ("if town = x then +12 000", "end of the line"),
        ("if town = x then × 0", "above 0"),
        ("if town = x then × -2", "above 0"),
        ("if town = x then × 1.0000000000001", "more digits"),
        ("if town = x then +1.000000000000000001", "more digits"),
        ("if town = x then +123456789012345", "14 digits"),
        ("if town = x then +1e400", "too large"),
        ("if town = x then +1, always price = 3", "'always' is for classes"),
        ("if town = x then always price = 3", "'always' is for classes"),
        ("if town = x then price = 3", "--nominal price"),
        ("if town = x", "has no effect"),
        ("if area < 1,500 then +1", "without commas"),
        ("else", "'else' is for classes"),
        ("scale 600:50:20", "'scale' is for classes"),
        ("odds double every 4 points", "'odds' is for classes"),
        ("predict price = 3 from probability 0.2", "'predict' is for classes"),
        ("start at 2 for price", "an earlier line is the start"),
        ("start with 2 for price", "start at"),
        ("if town = b then +1\nif town = x then × 2", "adds or multiplies"),
        ("characteristic town\nx × 2\nany other, missing 0", "adds or multiplies"),
        ("characteristic area\n+1 for each 50 above 1510, from 500 to 3000", "write 1500"),
        ("characteristic area\n3 and +1 for each 50 from 500 to 3000", "an amount or a factor"),
        ("table of town\ncharacteristic town\nlook up its table, any other +2", "always has no effect"),
    ],
)
def test_a_mistake_is_named_with_its_line(line, cause):
    text = f"start at 1 for price\n{line}"
    with pytest.raises(DataError, match=f"the rules, line {len(text.splitlines())}: .*{re.escape(cause)}"):
        parse_rules(text, ROWS)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("if town = x then +1", {}, "needs a line like 'start at 100 for price'"),
        ("start at 0 for price\nif town = x then × 2", {}, "line 1: .*above 0"),
        ("start at 1 for area", {}, "choose another class with -c"),
        ("start at 1 for price per unit of town", {}, "an exposure is a number|must be numbers|not a number"),
        (
            "start at 1 for price\ncharacteristic area\nx 1e9 for each 1 from 0 to 200",
            {},
            "too much to compute",
        ),
        (ADDS, {"exposure": "years"}, "its start is no rate"),
        (MULTIPLIES.replace("area", "years"), {"exposure": "area"}, "leave out --exposure area"),
        (MULTIPLIES, {"weight": "years"}, "--weight"),
        (ADDS, {"loss": "poisson"}, "give --points too"),
        (ADDS, {"unordered": True}, "takes no -U"),
    ],
)
def test_what_cannot_be_a_card_is_refused(text, options, cause):
    with pytest.raises((DataError, OptionError), match=cause):
        parse_rules(text, ROWS, **options)


def test_the_text_says_how_its_table_is_to_be_read():
    def stated(text):
        learner = WrittenRules(source="", rules_text=text)
        return learner.needs_numbers(), learner.exposure()

    assert stated(MULTIPLIES) == (True, "years")
    assert stated("Start at 1 for 'unit of' per unit of 'car years'  [3 rows]") == (True, "car years")
    assert stated(ADDS) == (True, None)
    assert stated("start with 1 for y = at\n# start at 1") == (False, None)
    with pytest.raises(OptionError, match="is for a number, but the class 'price' is read as labels"):
        parse_rules(ADDS, ROWS.assign(price=list("ababababa")))


def test_a_start_alone_keeps_its_loss():
    model = parse_rules("start at 2 for price", ROWS, loss="poisson")
    assert "multiplies" in str(parse_rules(str(model), ROWS))


def test_rules_without_effects_are_fitted_under_the_loss():
    frame, truth = planted_amounts(1500)
    rules = "if age < 30\nif flag = 1\nif town in {b, e}\nif debt >= 0.6 and income < 40000"
    model = parse_rules(rules, frame)
    assert "that adds" in str(model)
    np.testing.assert_allclose(model.predict(frame), truth, atol=2000)
    converted = parse_rules(str(model), frame, points=True, loss="poisson")
    assert "that multiplies" in str(converted)
    assert converted.predict(frame).sum() == pytest.approx(frame.y.sum(), rel=0.003)


def test_points_refits_under_the_cards_own_arithmetic_and_exposure():
    frame, truth = planted_factors(3000, exposed=True)
    rules = "if age < 30 then x 9\nif flag = 1 then x 9\nif town in {b, e} then x 9"
    table = as_table(frame, numeric_class=True)
    model = parse_rules(f"start at 1 for y per unit of years\n{rules}", table, points=True)
    np.testing.assert_allclose(model.predict_rate(frame), truth, rtol=0.1)


def test_effects_against_a_constraint_lose_it():
    text = f"# The result may only fall with: area\n{ADDS}"
    with pytest.warns(WekasecoWarning, match="break the constraint on 'area'"):
        assert "may only" not in str(parse_rules(text, ROWS))
    assert "may only fall with: area" in str(parse_rules(text, ROWS, points=True))
