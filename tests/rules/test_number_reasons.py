"""The reasons for a number, against what happens when the value is really changed."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers.number_cards import random_number_card
from helpers.random_cards import random_rows

import wekaseco
from wekaseco import Model, amounts, as_table
from wekaseco.formats.models.reason_text import typical_sentence
from wekaseco.model import match
from wekaseco.rules import Condition
from wekaseco.rules.arithmetic import Adding, Multiplying
from wekaseco.rules.importances import importances
from wekaseco.rules.reasons import NONE, card_grounds, reasons
from wekaseco.rules.shape_lines import SlopePoints, slope_lines
from wekaseco.rules.shapes import Slope
from wekaseco.rules.terms import Line

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

FLATS = pd.DataFrame(
    {
        "area": [35, 48, 61, 63, 64, 66, 95, 120],
        "lift": ["no", "no", "no", "no", "no", "yes", "yes", "yes"],
        "floor": [0, 1, 1, 2, 2, 3, 5, 6],
        "pool": [None] * 7 + ["indoor"],
        "rent": [500.5, 600, 700, 750, 760, 800, 1100, 1500],
    }
)
LIFT = Condition("lift", "=", "yes")


def written(arithmetic, rules, slopes=()):
    table = as_table(FLATS)
    lines = [Line(tuple(body), 0, arithmetic.points(effect)) for *body, effect in rules]
    for slope, each in slopes:
        lines += slope_lines(table.header["area"], 0, slope, SlopePoints(arithmetic.points(each)))
    return Model(amounts.counted_card(lines, arithmetic.points(700), arithmetic, table).profiled(table))


def texts(model, row, count=3):
    return list(filter(None, model.reason_frame(FLATS, count).iloc[row, :count]))


def moves_by_hand(card, table, grounds):
    """Grounds × rows: the difference, or the logarithm of the ratio, that the typical values make."""
    moves = []
    for ground in grounds:
        changed = replace(table, values=table.values.copy())
        for name, piece in ground.better.items():
            changed.values[:, table.header.positions[name]] = piece.value
        before, after = card.rates(table), card.rates(changed)
        moves.append(before - after if card.arithmetic.loss == "squared" else np.log(before / after))
    return np.array(moves)


def check_reasons(model, data):
    card = model.rule_set
    table = match(data, card)
    singles, joint = card_grounds(card)
    moves = moves_by_hand(card, table, singles + joint)
    found = reasons(card, table, len(singles))
    shown = model.reason_frame(data, len(singles)).to_numpy()
    for row, chosen in enumerate(found.chosen):
        chosen = chosen[chosen != NONE]
        moving = np.flatnonzero(np.abs(moves[:, row]) > 1e-8)
        assert sorted(chosen) == (moving[moving < len(singles)].tolist() or moving.tolist())
        assert (np.diff(np.abs(moves[chosen, row])) < 1e-8).all()
        for text, move in zip(shown[row], moves[chosen, row], strict=False):
            times, number = re.search(r"\((× )?([-+\d,.]+)\)$", text).groups()
            expected = pytest.approx(np.exp(move), rel=6e-4) if times else pytest.approx(move, abs=1e-8)
            assert float(number.replace(",", "")) == expected


@pytest.mark.parametrize("seed", range(24))
def test_random_cards_give_all_true_reasons_and_no_other(seed):
    model, _, rate_of = random_number_card(seed)
    if seed % 5 == 0:
        model = model.with_reasons({"x": "R1", "flag": "R1"})
    rows = random_rows(40, seed + 100)
    check_reasons(model, rows)
    assert model.predict_rate(rows) == pytest.approx([rate_of(row) for _, row in rows.iterrows()])


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("examples/flats.csv", {"loss": "squared"}),
        ("examples/claims.csv", {"loss": "poisson", "exposure": "years"}),
    ],
)
def test_learned_cards_give_true_reasons(path, options):
    check_reasons(wekaseco.learn(path, "scorecard", **options), pd.read_csv(path).head(150))


def test_reasons_go_by_size_in_either_direction():
    model = written(
        Adding(0), [(LIFT, 100), (Condition("floor", ">=", 5), -150)], [(Slope(30, 120, 10, 3), 90)]
    )
    assert texts(model, 6) == [
        "area is 95, not 60 (+270)",
        "floor is 5, not < 5 (-150)",
        "lift is yes, not no (+100)",
    ]
    assert texts(model, 3) == []
    assert typical_sentence(model.rule_set).endswith("prediction is 700: lift no; floor < 5; area 60.")
    named = [model.rule_set.bodies[at][0].attribute for at in model.reasons(FLATS)[6]]
    assert named == ["area", "floor", "lift"]
    assert model.apply(FLATS)[[3, 6]].tolist() == [len(model.rule_set.terms), model.reasons(FLATS)[6, 0]]


def test_a_factor_counts_as_much_as_its_inverse():
    model = written(
        Multiplying(), [(LIFT, 1.9), (Condition("floor", ">=", 5), 0.5)], [(Slope(30, 120, 10, 3), 1.00001)]
    )
    assert texts(model, 6) == [
        "floor is 5, not < 5 (× 0.5)",
        "lift is yes, not no (× 1.9)",
        "area is 95, not 60 (× 1.00003)",
    ]


def test_factors_that_cancel_are_no_reason():
    high = Condition("floor", ">=", 5)
    rules = [(LIFT, 2.5), (LIFT, high, 0.8), (LIFT, Condition("floor", ">=", 4), 0.5)]
    assert sum(Multiplying().points(rule[-1]) for rule in rules)
    assert texts(written(Multiplying(), rules), 6) == ["floor is 5, not < 4 (× 0.4)"]


def test_a_band_and_a_slope_of_one_column_are_one_reason():
    """The origin lies outside the commonest band, so the typical row does not get the start."""
    model = written(Adding(0), [(Condition("area", "<", 62), 40)], [(Slope(30, 120, 10, 3), 90)])
    assert texts(model, 6) == ["area is 95, not 62 to < 70 (+270)"]
    model = written(Adding(0), [(Condition("area", "<", 62), 40)], [(Slope(30, 120, 10, 1), 90)])
    assert texts(model, 6) == ["area is 95, not 40 (+410)"]


def test_the_typical_value_of_a_slope_is_one_that_training_had():
    assert texts(written(Adding(0), [], [(Slope(0, 100, 50), 10)]), 6) == ["area is 95, not 35 (+10)"]


def test_an_end_of_a_slope_is_a_range_if_rows_lie_beyond_it():
    assert texts(written(Adding(0), [], [(Slope(80, 120, 10), 10)]), 6) == ["area is 95, not < 90 (+10)"]
    assert texts(written(Adding(0), [], [(Slope(30, 60, 10, 3), 10)]), 0) == ["area is 35, not >= 60 (-30)"]


def test_a_blank_is_typical_if_most_rows_have_it():
    model = written(Adding(0), [(Condition("pool", "is not missing"), 300)])
    assert (texts(model, 0), texts(model, 7)) == ([], ["pool is indoor, not missing (+300)"])


def test_the_typical_row_meets_an_adjustment_only_if_most_rows_do():
    rare = written(Adding(0), [(LIFT, Condition("floor", ">=", 5), 80)])
    assert texts(rare, 6) == ["lift is yes, not no (+80)", "floor is 5, not < 5 (+80)"]
    common = written(Adding(0), [(Condition("lift", "=", "no"), Condition("floor", "<", 5), 80)])
    assert texts(common, 0) == []
    assert texts(common, 6) == ["lift is yes, not no; floor is 5, not < 5 (-80)"]


def test_wording_holds_in_both_directions():
    model = written(Adding(0), [], [(Slope(30, 120, 10, 3), 90)]).with_reasons({"area": "Size"})
    assert texts(model, 0) + texts(model, 6) == [
        "Size: area is 35, not 60 (-270)",
        "Size: area is 95, not 60 (+270)",
    ]


def test_a_start_alone_has_no_reasons():
    model = written(Adding(0), [])
    assert texts(model, 0) == []
    assert not model.apply(FLATS).any()


def test_importances_are_shares_of_the_mean_absolute_deviation():
    model = written(Adding(0), [(LIFT, 100), (Condition("floor", ">=", 5), -150)])
    lift, floor = (
        np.abs(own - own.mean()).mean() for own in (100 * (FLATS.lift == "yes"), 150 * (FLATS.floor >= 5))
    )
    expected = {"area": 0, "lift": lift / (lift + floor), "floor": floor / (lift + floor), "pool": 0}
    assert importances(model.rule_set) == pytest.approx(expected)
