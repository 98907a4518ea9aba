"""A card for a number on new rows: its lines' figures, their verdicts, and a validator's figures."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers.number_cards import random_number_card
from sklearn import metrics

from wekaseco import Model, WekasecoError, WekasecoWarning, amounts, as_table
from wekaseco.rules import Condition
from wekaseco.rules.arithmetic import Adding, Multiplying
from wekaseco.rules.ranges import LEVELS, Ranges
from wekaseco.rules.terms import Line


def rows(count, seed, kind="counts", young=2.0, level=1.0):
    """Young drivers more often have fast cars, so a change in one line shows in the other."""
    draw = np.random.default_rng(seed)
    person = np.arange(count) // (20 if kind == "groups" else 1)
    age = draw.integers(18, 70, count)[person]
    frame = pd.DataFrame({"age": age, "power": (draw.normal(130, 30, count)[person] - age).round()})
    mean = level * young ** (frame.age < 30) * 1.5 ** (frame.power >= 100)
    if kind == "counts":
        years = draw.uniform(0.1, 2, count)
        return frame.assign(years=years, y=draw.poisson(mean * years))
    if kind == "amounts":
        return frame.assign(
            y=level + (young - 1) * (frame.age < 30) + 0.5 * (frame.power >= 100) + draw.normal(size=count)
        )
    if kind == "weights":
        frame["w"] = 40 * draw.lognormal(0, 1, count)
    if kind == "groups":
        frame["person"] = person
    return frame.assign(y=mean * draw.lognormal(-0.5, 1, count)[person])


def card(kind="counts", seed=0):
    roles = {"counts": {"exposure": "years"}, "weights": {"weight": "w"}, "groups": {"group": "person"}}
    table = as_table(rows(3000, seed, kind), **roles.get(kind, {}))
    table = replace(table, weights=table.weights / table.weights.mean())
    arithmetic, effects = (Adding(-2), (1, 0.5)) if kind == "amounts" else (Multiplying(), (2, 1.5))
    tests = (Condition("age", "<", 30), Condition("power", ">=", 100))
    lines = [Line((test,), 0, arithmetic.points(effect)) for test, effect in zip(tests, effects, strict=True)]
    counted = amounts.counted_card(lines, None, arithmetic, table)
    return Model(replace(counted, relative_weights=kind == "weights").profiled(table))


def alarms(model, data):
    frame = model.to_frame(data)
    frame = frame[frame.verdict.isin(["shifted", "broken"])]
    return dict(zip(frame.rule, frame.verdict + ": " + frame.change, strict=True))


@pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
@pytest.mark.parametrize("kind", ["counts", "amounts", "tails", "weights", "groups"])
def test_unchanged_files_raise_few_alarms(kind):
    assert sum(bool(alarms(card(kind, seed), rows(2000, 100 + seed, kind))) for seed in range(15)) <= 1


@pytest.mark.parametrize("kind", ["counts", "amounts", "tails"])
def test_a_change_is_put_on_its_own_line(kind):
    model = card(kind)
    assert alarms(model, rows(6000, 1, kind, young=3.2)) == {"age < 30": "shifted: actual up"}
    assert alarms(model, rows(6000, 1, kind, young=1)) == {"age < 30": "broken: actual down"}
    assert alarms(model, rows(6000, 1, kind, level=0.7)) == {"start": "shifted: actual down"}


def test_two_changes_are_told_apart():
    found = alarms(card(), rows(6000, 1, young=1, level=1.5))
    assert found in (
        {"start": "shifted: actual up", "age < 30": "broken: actual down"},
        {"age >= 30 (or missing)": "shifted: actual up", "age < 30": "shifted: actual down"},
    )


def test_other_rows_with_the_same_factors_shift_only_the_coverage():
    data = rows(6000, 1)
    found = alarms(card(), data[(data.age < 30) | (data.index % 3 == 0)])
    assert found["age < 30"] == "shifted: coverage up"
    assert "actual" not in "".join(found.values())


def test_a_small_change_and_a_few_rows_raise_no_alarm():
    data = rows(3000, 0)
    assert not alarms(card(), pd.concat([data] * 20).assign(y=lambda frame: frame.y * 1.03))
    assert "unclear" in set(card().to_frame(rows(12, 1)).verdict)


def test_an_outlier_is_named_and_hides_no_change():
    data = rows(4000, 1, young=1)
    data.loc[data.age.idxmin(), "y"] = 100_000
    with pytest.warns(WekasecoWarning, match="100,000 in row"):
        assert alarms(card(), data) == {"age < 30": "broken: actual down"}
    assert card().validate(data)["actual_total"] == data.y.sum()


@pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
def test_lines_have_the_figures_of_their_rows():
    model = card()
    data = rows(500, 1).astype(float)
    data.loc[:9, "years"] = [0, np.nan] * 5
    data.loc[10:29, "y"] = np.nan
    line = model.to_frame(data).set_index("rule").loc["age < 30"]
    young = data[10:].query("age < 30")
    known = young.dropna()
    assert (line.factor, line.rows, line.coverage) == (2, len(young), pytest.approx(len(young) / 490))
    assert line.actual == pytest.approx(known.y.sum() / known.years.sum())
    assert line.predicted == pytest.approx(model.predict(known).sum() / known.years.sum())
    assert line.training_actual == model.to_frame().set_index("rule").actual["age < 30"]


def test_figures_are_scikit_learns():
    model = card("weights")
    data = rows(800, 1, "weights").assign(side=["a", "b"] * 400)
    found = model.validate(data, by="side")
    for own, part in ((found, data), (found["groups"][1], data[data.side == "b"])):
        predicted = model.predict(part)
        for name, oracle in {
            "r2": metrics.r2_score,
            "mae": metrics.mean_absolute_error,
            "rmse": metrics.root_mean_squared_error,
            "deviance": metrics.mean_poisson_deviance,
        }.items():
            assert own[name] == pytest.approx(oracle(part.y, predicted, sample_weight=part.w))
        assert own["ratio"] == pytest.approx((part.w @ part.y) / (part.w @ predicted))
        assert sum(band["actual_total"] for band in own["bands"]) == pytest.approx(part.w @ part.y)


def test_gini_is_that_of_the_auc_of_claims_against_exposure():
    model, data = card(), rows(800, 1)
    scores = np.tile(model.predict_rate(data), 2)
    auc = metrics.roc_auc_score(np.repeat([1, 0], 800), scores, sample_weight=[*data.y, *data.years])
    assert model.validate(data)["gini"] == pytest.approx(2 * auc - 1)
    negative = card("amounts").validate(rows(800, 1, "amounts"))
    assert negative["gini"] is negative["deviance"] is None


def test_drift_is_the_move_of_the_mean_factor():
    trained, data = rows(3000, 0), rows(3000, 1).query("age < 45")
    found = card().validate(data)
    then, now = ((frame.age < 30).mean() for frame in (trained, data))
    age = found["characteristics"][0]
    assert age["moved"] == pytest.approx(2 ** (now - then))
    assert age["stability"] == pytest.approx((now - then) * np.log(now * (1 - then) / (then * (1 - now))))
    assert found["score_stability"] > 0.1
    assert card().validate(trained)["score_stability"] == 0


def test_intervals_are_tried():
    ranges = Ranges((), (tuple(4 * LEVELS - 2),), None, False)
    model = Model(replace(card("amounts").rule_set, ranges=ranges))
    data = rows(500, 1, "amounts")
    low, high = model.predict_interval(data, 90).T
    assert {"percent": 90, "covered": data.y.between(low, high).mean()} in model.validate(data)["intervals"]


def test_a_file_may_lack_the_target_and_then_the_exposure():
    model, data = card(), rows(3000, 1)
    found = model.validate(data.drop(columns="y"))
    assert (found["actual_total"], found["predicted_total"]) == (
        None,
        pytest.approx(model.predict(data).sum()),
    )
    assert model.validate(data[["age", "power"]])["predicted_total"] is None
    assert set(model.to_frame(data[["age", "power"]]).verdict) == {"holds"}
    with pytest.raises(WekasecoError, match="needs the exposure 'years'"):
        model.to_frame(data.drop(columns="years"))


def test_an_infinite_target_is_refused():
    with pytest.raises(WekasecoError, match="row 1: 'y' is beyond"):
        card().validate(rows(50, 1).assign(y=np.inf))


@pytest.mark.parametrize("seed", range(6))
def test_any_card_knows_its_training_rows(seed):
    model, table, _ = random_number_card(seed)
    figures = ["rows", "actual", "predicted"]
    pd.testing.assert_frame_equal(model.to_frame(table)[figures], model.to_frame()[figures])
    assert not alarms(model, table)
    assert "<table>" in model._repr_html_()


def test_explain(cli, tmp_path):
    card().save(tmp_path / "card.json")
    rows(3000, 0).to_csv(tmp_path / "trained.csv", index=False)
    rows(3000, 1, young=1).to_csv(tmp_path / "later.csv", index=False)
    assert "× 1.5" in cli("explain card.json").out
    assert json.loads(cli("explain card.json trained.csv --json").out)["is_training_data"]
    done = cli("explain card.json later.csv --by age --fail-on broken")
    assert done.status == 3
    assert "rule 1 is broken" in done.out
    assert "Bands of the prediction, where age is" in done.out
