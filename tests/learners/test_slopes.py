"""The scorecard's slopes, on tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from helpers.planted_scorecards import columns, drawn, planted
from scipy.special import expit

from wekaseco import as_table, learn, parse_rules

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")


def slopes_of(model):
    return [(own.column, own.shape) for own in model.rule_set.characteristics if own.shape]


def rising(X):
    return -2.5 + 0.07 * (X.age.clip(40, 75) - 40) + X.flag


def sloped(rows, seed):
    X = columns(rows, seed)
    return drawn(X, rising(X), seed)


def risk(model, X):
    return model.predict_proba(X)[:, model.classes.index("bad")]


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_slope_is_found_with_its_bounds(seed):
    frame = sloped(30_000, seed)
    model = learn(frame, "scorecard")
    ((column, slope),) = slopes_of(model)
    assert (column, slope.low, slope.high) == ("age", pytest.approx(40, abs=3), pytest.approx(75, abs=3))
    assert np.abs(risk(model, frame) - expit(rising(frame))).mean() < 0.015
    assert model.size[1] <= 3

    wild = frame.iloc[[0] * 4].assign(age=[-1e300, slope.low, slope.high, np.inf])
    lowest, low, high, highest = model.points(wild)
    assert lowest == low < high == highest


def test_steps_are_taken_where_the_truth_is_steps():
    assert [slopes_of(learn(planted(8000, seed), "scorecard")) for seed in range(10)].count([]) >= 9
    X = columns(8000, 1)
    model = learn(drawn(X, -2 + 1.2 * (X.age >= 40) + 1.2 * (X.age >= 65), 1), "scorecard")
    assert (slopes_of(model), model.size[1]) == ([], 2)


@pytest.mark.parametrize("options", ["--steps-only", "--max-points 5", "--max-rules 9", "--min-support 20"])
def test_these_options_give_bands_alone(options):
    model = learn(sloped(3000, 1), f"scorecard {options}")
    assert "age" in model.rule_set.tested_attributes
    assert not slopes_of(model)


def test_a_program_that_adds_up_the_rules_gets_the_models_points():
    frame = sloped(3000, 1)
    model = learn(frame, "scorecard")
    assert slopes_of(model)
    np.testing.assert_array_equal(
        model.covers(frame) @ [rule.points for rule in model.rules], model.points(frame)
    )


@pytest.mark.parametrize("special", [[], [-7]])
def test_blanks_and_codes_beside_a_slope_get_their_own_risk(special):
    X = columns(12_000, 2)[["age", "flag"]].astype(float)
    log_odds = rising(X)
    X.loc[:999, "age"], log_odds[:1000] = np.nan, 1
    if special:
        X.loc[1000:1999, "age"], log_odds[1000:2000] = -7, -3
    frame = drawn(X, log_odds, 2)
    model = learn(as_table(frame, special={"age": special} if special else None), "scorecard")
    assert slopes_of(model)
    for rows in (slice(0, 1000), slice(1000, 2000), slice(2000, None)):
        assert risk(model, frame)[rows].mean() == pytest.approx((frame.y == "bad")[rows].mean(), abs=0.03)


def test_a_blank_that_training_never_had_counts_as_the_median():
    frame = sloped(3000, 1)
    blank, median = learn(frame, "scorecard").points(
        frame.iloc[[0, 0]].assign(age=[np.nan, frame.age.median()])
    )
    assert blank == median


@pytest.mark.parametrize("seed", range(6))
def test_constraints_hold_with_slopes_and_lookups_and_after_a_refit(seed):
    def table(seed, turn):
        random = np.random.default_rng(seed)
        X = columns(2500, seed).assign(shop=random.integers(60, size=2500))
        waves = turn * X.age / 25 + np.sin(X.age / random.uniform(4, 12)) + random.normal() * X.debt * X.flag
        log_odds = waves - X.income.clip(upper=60_000) / 30_000 + random.normal(size=60)[X.shop]
        return drawn(X.assign(shop=X.shop.map("s{}".format)), log_odds - log_odds.mean() - 0.7, seed)

    frame = table(seed, 1)
    model = learn(frame, "scorecard --target bad --increasing age,debt --decreasing income")
    assert slopes_of(model)
    assert model.lookup_entries
    for card in (model, model.with_points(table(seed + 10, -1), "bad")):
        for name, sign, grid in (("age", 1, 100), ("debt", 1, 1.1), ("income", -1, 2e5)):
            rows = frame.iloc[np.repeat(range(20), 150)].assign(
                **{name: np.tile(np.linspace(0, grid, 150), 20)}
            )
            assert (sign * np.diff(card.points(rows).reshape(20, 150)) >= 0).all()


def test_a_refit_keeps_a_slope_and_finds_its_points():
    frame = sloped(20_000, 1)
    card = "odds double every 10 points\nstart with 0 for y = bad\ncharacteristic age\n+1 for each 5 from 40 to 75\n"
    model = parse_rules(card, frame).with_points(frame)
    assert "+5 for each 5 from 40 to 75" in str(model)  # 5 × 0.07 / ln 2 × 10
    assert risk(model, frame).mean() == pytest.approx((frame.y == "bad").mean(), rel=0.04)
    assert model.size[1] == 1


def test_a_refit_without_blanks_gives_them_the_medians_points_if_they_had_their_own():
    frame = sloped(3000, 1)
    card = "odds double every 10 points\nstart with 0 for y = bad\ncharacteristic age\n"
    model = parse_rules(card + "+2 for each 5 from 40 to 75, missing +7", frame).with_points(frame)
    blank, median, low = model.points(frame.iloc[[0] * 3].assign(age=[np.nan, frame.age.median(), 20]))
    assert blank == median > low


def test_a_spread_start_goes_to_the_bands():
    frame = sloped(3000, 1)
    plain, spread = (learn(frame, f"scorecard --scale 600:50:20 {option}") for option in ("", "--spread"))
    np.testing.assert_array_equal(spread.points(frame), plain.points(frame))
    assert spread.rules[-1].points == 0
    assert " and " not in "".join(spread.to_frame()["shape"].dropna())


@pytest.mark.parametrize(
    "values",
    [[1e300, -1e300, 0, 1, 2], [np.inf, -np.inf, 0, 1, 2], 1e14 + np.arange(5), 1e-300 * np.arange(5)],
)
def test_extreme_numbers_give_a_card_that_reads_back(values):
    ranks = np.arange(600) % 5
    frame = drawn(pd.DataFrame({"x": np.sort(values)[ranks], "z": np.arange(600) % 2}), ranks - 2.0, 1)
    model = learn(frame, "scorecard --target bad")
    assert np.ptp(risk(model, frame)) > 0.5
    np.testing.assert_array_equal(parse_rules(str(model), frame).points(frame), model.points(frame))
