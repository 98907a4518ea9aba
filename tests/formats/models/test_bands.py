"""A card's bands: disjoint and complete, to be added up from the page, and read back."""

import itertools
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES
from helpers.planted_scorecards import planted
from helpers.random_cards import VALUES, random_card, random_rows

from wekaseco import WekasecoError, learn, load_model, parse_rules

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

LOANS = pd.read_csv(EXAMPLES.parent / "loans.csv").drop(columns="applied")
BETWEEN = {
    "x": [-4, -1, 0.1, 0.2, 0.5, 2.7, 3, 5],
    "burden": [-9, -4, 5, 15],
    "pain": ["new"],
    "town": ["new"],
}
EVERY_ROW = pd.DataFrame(
    itertools.product(*(own + BETWEEN.get(name, []) for name, own in VALUES.items())), columns=list(VALUES)
)


@pytest.mark.parametrize("seed", range(40))
def test_a_row_fits_one_band_of_each_characteristic_and_keeps_its_points(seed, tmp_path):
    model, table, points_of = random_card(seed)
    rows = random_rows(150, seed + 1)
    rows.loc[:9, "town"] = "never seen"
    rows.loc[10:29, "x"] = np.random.default_rng(seed).normal(2, 4, 20)
    model.save(tmp_path / "m.json")
    read = parse_rules(str(model), table)
    assert load_model(tmp_path / "m.json") == model == read
    assert str(load_model(tmp_path / "m.json")) == str(model) == str(read)
    assert model.points(rows).tolist() == [points_of(row) for row in rows.to_dict("records")]
    lines = model.to_frame()
    for _, places in lines.fillna({"shape": ""}).groupby(["characteristic", "shape"]).indices.items():
        assert (model.covers(rows)[:, places].sum(axis=1) == 1).all()
    assert (model.covers(rows) @ lines["points"] == model.points(rows)).all()
    adjustments = lines[:-1][lines["characteristic"][:-1].isna()].index
    assert all(
        len({c.attribute for c in model.rules[at].conditions}) > 1 or at in model.rule_set.policy
        for at in adjustments
    )


@pytest.mark.parametrize("seed", range(20))
def test_only_totals_that_can_occur_are_shown(seed):
    model, _, _ = random_card(seed)
    occurring = set(model.points(EVERY_ROW))
    ranges = re.findall(r"^# (-?\d+)(?: to (-?\d+))?  ", str(model), re.M)
    assert 0 < len(ranges) <= 16
    assert {int(end) for ends in ranges for end in ends if end} <= occurring
    for total in occurring:
        assert sum(int(low) <= total <= int(high or low) for low, high in ranges) == 1


def fits(band, value, block):
    """As a reader takes it."""
    items = [" ".join(shlex.split(item)) for item in band.split(", ")]
    if pd.isna(value):
        return "missing" in items
    if found := re.fullmatch(r"(?:(?:>= )?([-\d.]+))?(?: to )?(?:< ([-\d.]+))?", items[0]):
        is_single = items[0] == found[1]
        return (
            value == float(found[1])
            if is_single
            else float(found[1] or "-inf") <= value < float(found[2] or "inf")
        )
    others = (other for other in block if "any other" not in other)
    return value in items or ("any other" in items and not any(fits(other, value, ()) for other in others))


def by_hand(text, row):
    """The total and the probability, from the printed page alone."""
    text = re.sub(r"(,| and)\n +", r"\1 ", text)
    total = int(re.search(r"^start with (-?\d+)", text, re.M)[1])
    for name, lines in re.findall(r"^characteristic (\w+) .*\n((?:.+\n)+)", text, re.M):
        block = dict(re.findall(r"^ *\d+\. (.+?)  +([-+]?\d+)  \[", lines, re.M))
        (points,) = (int(block[band]) for band in block if fits(band, row[name], block))
        total += points
    for rule, points in re.findall(r"\. if (.+?) +then +([-+]?\d+)", text):
        total += int(points) * parse_rules(f"if {rule}", LOANS).covers(pd.DataFrame([row]))[0, 0]
    formula = re.search(r"the probability is (.*)\.$", text, re.M)[1]
    return total, eval(formula.replace("^", "**"), {"total": total, "score": total})


@pytest.mark.parametrize(
    "options",
    ["", "--scale 600:50:20", "--scale 200:0.5:15 --spread", "--max-points 5", "--class-weight defaulted=3"],
)
def test_the_page_adds_up_to_the_prediction(options):
    model = learn(LOANS, f"scorecard {options}")
    rows = LOANS[:12].assign(income=LOANS["income"].where(LOANS.index % 4 > 0))
    totals, shares = zip(*(by_hand(str(model), row) for row in rows.to_dict("records")), strict=True)
    assert list(totals) == model.points(rows).tolist()
    assert shares == pytest.approx(model.predict_proba(rows)[:, model.classes.index("defaulted")], abs=1e-4)


def test_a_line_has_its_rows_rate_and_weight_of_evidence():
    frame = planted(3000)
    model = learn(frame, "scorecard")
    table = pd.crosstab(frame.flag, frame.y)
    shares = table / table.sum()
    woe = np.log(shares.bad / shares.good)
    value = ((shares.bad - shares.good) * woe).sum()
    lines = model.to_frame().query("characteristic == 'flag'")
    assert lines["band"].tolist() == ["1", "0, any other, missing"]
    assert lines["woe"].tolist() == pytest.approx(woe[[1, 0]].tolist())
    assert lines["information_value"].tolist() == pytest.approx([value] * 2)
    rows = table.loc[1].sum()
    figures = rf"{rows} rows +{rows / 3000:.1%}, rate +{table.bad[1] / rows:.1%}, WoE \+{woe[1]:.2f}"
    assert re.search(rf"characteristic flag  \[information value {value:.3f}.*\n.* 1 .*{figures}", str(model))


CARD = "odds double every 2 points\nstart with -4 for y = bad\ncharacteristic {}\n"


def test_bands_can_be_typed_without_numbers_and_a_cut_counts_once():
    text = CARD.format(
        "age\n< 30 +3\n30 to <= 40 1\n\n> 40 0\nmissing -1\ncharacteristic town\na,\n b +2\nany other, missing 0"
    )
    model = parse_rules(text + "if age < 20 and flag = 1 then +5", planted(200))
    rows = planted(5).assign(age=[29, 30, 40, 41, np.nan], town=list("abccc"))
    assert model.points(rows).tolist() == [1, -1, -3, -4, -5]
    assert model.size[1] == 2 + 1 + 2 + 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age\n< 30 +3\n>= 35, missing 0", "line 3: no band of 'age' takes 30 to < 35"),
        ("age\n< 40 +3\n>= 35, missing 0", "line 3: two bands of 'age' take 35 to < 40"),
        ("age\n< 30 +3\n>= 30 0", "no band of 'age' takes missing"),
        ("age\n< 30 +3\n30 to 40 0", "line 5: expected < or <="),
        ("age\n< 30\n>= 30, missing 0", "line 4: this line of a scorecard has no points"),
        ("town\na +1\nb, missing 0", "no band of 'town' takes one of"),
        ("town\na +1\na, any other, missing 0", "two bands of 'town' take a"),
        ("town\nz +1\nany other, missing 0", "line 4: 'town' has no label 'z'"),
        ("town", "no band of 'town'"),
        ("age\nany 0\nmissing 1\nscale 600:50:20", "line 6: a scale comes before the start"),
    ],
)
def test_faulty_bands_are_named(text, message):
    with pytest.raises(WekasecoError, match=message):
        parse_rules(CARD.format(text), planted(100))


def test_long_sets_wrap_and_read_back():
    frame = pd.DataFrame({"shop": [f"shop, no {at}" for at in range(80)] * 3, "y": ["bad", "good"] * 120})
    named = ", ".join(map(repr, frame.shop[:60:2]))
    rules = f"if shop in {{{named}}} then +3\nif shop in {{{named}}} and x = 1 then +1"
    model = parse_rules(
        CARD.partition("characteristic")[0] + rules, frame := frame.assign(x=1)[["shop", "x", "y"]]
    )
    assert max(len(line) for line in str(model).splitlines() if not line.startswith("#")) < 135
    assert parse_rules(str(model), frame) == model


def test_points_for_a_blank_are_marked():
    frame = planted(3000)
    frame.loc[(frame.y == "bad") & (frame.index % 3 == 0), "noise0"] = np.nan
    marked = [
        line for line in str(learn(frame, "scorecard")).splitlines() if line.endswith("# points for a blank")
    ]
    assert len(marked) == 1
    assert re.match(r" *\d+\. missing +\+", marked[0])
