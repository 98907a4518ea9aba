"""What makes a learned card fit to sign: no twins, zigzags or idle conditions; a scale; a bedside score."""

import itertools

import numpy as np
import pytest
from helpers import public_set
from helpers.planted_scorecards import columns, drawn, planted
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from wekaseco import ScorecardClassifier, WekasecoError, learn, parse_rules, read_arff
from wekaseco.rules import fires

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

FRAME = planted(4000)


def risk_of(model, rows):
    return model.predict_proba(rows)[:, model.classes.index("bad")]


def bands_of(model, name):
    return model.to_frame().query("characteristic == @name")["points"].tolist()


def test_of_twins_the_plainer_is_used():
    X = columns(4000, 1)
    internet = np.random.default_rng(3).choice(["DSL", "Fibre", "No"], 4000)
    X.insert(
        0, "movies", np.where(internet == "No", "No internet service", np.where(X.noise0 > 0, "Yes", "No"))
    )
    X = X.assign(internet=internet, months=X.age * 12)
    model = learn(drawn(X, -2.0 * (internet == "No") + (X.age - 60) / 25, 1), "scorecard")
    assert {"internet", "age"} <= model.rule_set.tested_attributes
    assert not {"movies", "months"} & model.rule_set.tested_attributes


@pytest.mark.parametrize(
    ("effects", "used"),
    [((0, 1, 2, 3, 4, 5), "years"), ((4, 0, 4, 0, 4, 0), "school")],
    ids=["trend", "none"],
)
def test_a_number_is_used_before_its_labels_only_if_the_class_follows_it(effects, used):
    years = np.random.default_rng(0).integers(0, 6, 4000)
    X = columns(4000, 1).assign(school=np.array(list("uvwxyz"))[years], years=years)
    model = learn(drawn(X, np.array(effects)[years] - 2.5, 1), "scorecard")
    assert model.rule_set.tested_attributes & {"school", "years"} == {used}


def test_numbers_that_mark_the_same_rows_in_another_order_are_no_twins():
    region = np.random.default_rng(0).integers(0, 12, 4000)
    X = columns(4000, 1).assign(rain=region * 5 % 12, jobless=region)
    model = learn(drawn(X, 2.0 * (X.jobless >= 6) + 2.0 * (X.rain >= 6) - 3, 1), "scorecard")
    assert len(bands_of(model, "jobless")) == len(bands_of(model, "rain")) == 2


@pytest.mark.parametrize("seed", range(6))
def test_a_trend_does_not_zigzag_in_a_small_table(seed):
    X = columns(500, seed)
    model = learn(drawn(X, (X.age - 55) / 20 - 2 * X.debt + 1.5 * X.flag, seed), "scorecard --target bad")
    for name in model.rule_set.tested_attributes - {"town"}:
        rises = np.diff(model.points(X.iloc[[0] * len(X)].assign(**{name: np.sort(X[name])})))
        assert rises.min() * rises.max() >= 0


def test_a_handful_of_blanks_go_with_the_commonest_band():
    frame = FRAME.copy()
    frame.loc[frame.index[frame.y == "bad"][:4], "age"] = np.nan
    model = learn(frame, "scorecard")
    assert model.to_frame().query("characteristic == 'age' and band.str.contains('missing')")[
        "points"
    ].tolist() == [0]
    assert "for a blank" not in str(model)


def test_a_sure_turn_stays():
    X = columns(4000, 1)
    points = bands_of(learn(drawn(X, -2 + 2.0 * ((X.age < 30) | (X.age >= 70)), 1), "scorecard"), "age")
    assert min(points[0], points[-1]) > min(points) + 0.7 * np.ptp(points)


@pytest.mark.parametrize("seed", range(4))
def test_effects_that_add_up_get_no_adjustment(seed):
    X = columns(6000, seed)
    model = learn(
        drawn(X, -3 + (X.age < 40) + X.flag + 1.5 * (X.debt >= 0.5) + (X.income < 30000), seed), "scorecard"
    )
    assert not model.rule_set.adjustments


@pytest.mark.parametrize("name", ["bank-churners", "mammography"])
def test_no_adjustment_has_a_condition_that_nearly_every_row_meets(name):
    table = read_arff(public_set(f"field/{name}"))
    card = learn(table, "scorecard").rule_set
    assert max(fires(table, (test,)).mean() for at in card.adjustments for test in card.bodies[at]) < 0.93


@pytest.mark.parametrize(("score", "odds", "doubling"), [(600, 50, 20), (100, 0.25, 7), (-5, 1, 40)])
def test_a_scale_has_its_odds(score, odds, doubling):
    model = learn(FRAME, "scorecard", scale=(score, odds, doubling))
    risk = risk_of(model, FRAME)
    np.testing.assert_allclose(
        model.points(FRAME), score + doubling * np.log2((1 - risk) / risk / odds), atol=1e-9
    )
    assert risk.mean() == pytest.approx((FRAME.y == "bad").mean(), rel=0.03)
    assert "The higher the score, the less likely is y = bad" in str(model)


def test_spreading_the_start_changes_no_score_and_survives_refitting():
    plain, spread = (
        learn(FRAME, f"scorecard --scale 600:50:20 --decreasing age {more}") for more in ("", "--spread")
    )
    assert spread.points(FRAME).tolist() == plain.points(FRAME).tolist()
    assert "only rise with: age" in str(spread)
    for card in (spread, spread.with_points(FRAME), parse_rules(str(spread), FRAME, points=True)):
        assert card.rules[-1].points == 0
        assert card.rule_set.directions == {"age": -1}
        assert np.abs(card.points(FRAME) - plain.points(FRAME)).max() <= 8


@pytest.mark.parametrize(("most", "size"), [(5, 7), (3, 4), (1, 5), (10, 2)])
def test_a_bedside_score(most, size):
    X = FRAME.drop(columns="y")
    model = ScorecardClassifier(max_points=most, max_size=size).fit(X, FRAME.y).model_
    lines = model.to_frame()[:-1]
    assert model.rules[-1].points == 0
    assert 0 < model.size[1] <= size
    assert (lines.groupby("characteristic", dropna=False)["points"].min() == 0).all()
    assert lines["points"].max() <= most
    assert risk_of(model, X).mean() == pytest.approx((FRAME.y == "bad").mean(), rel=0.06)
    assert min(rule.points for rule in model.with_points(FRAME).rules) == 0


def test_no_other_small_points_for_its_items_fit_much_better():
    X = columns(4000, 1)
    frame = drawn(X, -3 + 2.2 * (X.age < 40) + 0.8 * X.flag + 1.4 * (X.debt >= 0.5), 1)
    model = learn(frame, "scorecard --max-points 4 --max-size 3")
    items = model.covers(frame)[:, [rule.points > 0 for rule in model.rules]]

    def loss(points):
        totals = items @ np.array(points)[:, np.newaxis]
        return log_loss(frame.y, LogisticRegression(C=1e6).fit(totals, frame.y).predict_proba(totals))

    best = min(map(loss, itertools.product(range(1, 5), repeat=3)))
    assert log_loss(frame.y == "bad", risk_of(model, frame)) < best + 0.0005


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--scale 600:50", "SCORE:ODDS:DOUBLING"),
        ("--scale 600:0:20", "the scale's odds"),
        ("--scale 600:50:-20", "points that double"),
        ("--scale 600:50:20 --max-points 5", "leave out --scale"),
        ("--max-points 0", "--max-points"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(WekasecoError, match=message):
        learn(FRAME[:100], f"scorecard {options}")


def test_a_scale_needs_two_classes():
    with pytest.raises(WekasecoError, match="just two classes"):
        learn(FRAME.assign(y=FRAME.town), "scorecard --scale 600:50:20")
