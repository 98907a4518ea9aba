"""`predict`, `explain --row` and the rest of `Model`, for a number."""

import io
import pickle
import re
from dataclasses import replace
from decimal import Decimal
from functools import partial
from math import prod

import numpy as np
import pandas as pd
import pytest
from helpers.number_cards import planted_amounts, planted_factors, random_number_card
from helpers.random_cards import random_rows

from wekaseco import Model, amounts, as_table, learn
from wekaseco.rules import Condition
from wekaseco.rules.arithmetic import Adding, Multiplying
from wekaseco.rules.ranges import LEVELS, Ranges
from wekaseco.rules.terms import Line
from wekaseco.support.errors import DataError, OptionError

pytestmark = pytest.mark.filterwarnings("ignore:.*which the rules test")

POLICIES = pd.DataFrame(
    {
        "young": ["yes", "no", "no", "no"],
        "town": ["a", "a", "b", "b"],
        "years": [3, 0.7, 0, np.nan],
        "claims": [1.5, 0.5, 0, 0],
    }
)
YOUNG = (Condition("young", "=", "yes"),)
# Errors are even from -1 to 1, and twice that in town b.
RANGES = Ranges(
    (Line((Condition("town", "=", "b"),), 0, Multiplying().points(2)),), (tuple(2 * LEVELS - 1),), None, False
)


def written(arithmetic, start, effect, **roles):
    table = as_table(POLICIES, **roles)
    lines = [Line(YOUNG, 0, arithmetic.points(effect))]
    return Model(
        replace(amounts.counted_card(lines, arithmetic.points(start), arithmetic, table), ranges=RANGES)
    )


@pytest.fixture
def rates():
    return written(Multiplying(), 0.1, 3, exposure="years")


@pytest.fixture
def predict(cli):
    def run(model, frame, options=""):
        model.save("m.json")
        frame.to_csv("new.csv", index=False)
        return cli(f"predict m.json new.csv {options}")

    return run


def test_predict_gives_clean_counts_beside_rates(predict, rates):
    result = predict(rates, POLICIES, "--keep town --reasons 1")
    assert result.out.splitlines() == [
        "row,town,predicted,rate,reason 1",
        '1,a,0.9,0.3,"young is yes, not no (× 3)"',
        "2,a,0.07,0.1,",
        "3,b,0,0.1,",
        "4,b,,0.1,",
    ]
    assert "only the rate is given for 1 of 4 rows" in result.err


def test_predict_without_the_exposure_gives_the_rate_alone(predict, rates):
    result = predict(rates, POLICIES[["young", "town"]], "--interval 90 --reasons 1")
    assert result.out.splitlines()[::2] == ["row,predicted,rate,low,high,reason 1", "2,,0.1,,,", "4,,0.1,,,"]
    assert "exposure 'years' and there is no such column" in result.err


def test_predict_keeps_every_digit_of_a_sum_and_those_that_matter_of_an_interval(predict):
    model = written(Adding(-2), -123456789012.1, -0.2)
    assert predict(model, POLICIES, "--interval 80 --reasons 1").out.splitlines()[:4] == [
        "row,predicted,low,high,reason 1",
        '1,-123456789012.3,-123456789013.1,-123456789011.5,"young is yes, not no (-0.2)"',
        "2,-123456789012.1,-123456789012.9,-123456789011.3,",
        "3,-123456789012.1,-123456789013.7,-123456789010.5,",
    ]


@pytest.mark.parametrize(
    ("name", "read"), [("s.xlsx", partial(pd.read_excel, engine="openpyxl")), ("s.parquet", pd.read_parquet)]
)
def test_workbooks_and_parquet_hold_the_same_numbers(predict, rates, name, read):
    numbers = ["row", "predicted", "rate", "low", "high"]
    text = pd.read_csv(io.StringIO(predict(rates, POLICIES, "--interval 90").out))
    predict(rates, POLICIES, f"--interval 90 -o {name}")
    pd.testing.assert_frame_equal(read(name)[numbers], text[numbers], check_exact=True)
    assert text[["low", "high"]].to_numpy() == pytest.approx(
        rates.predict_interval(POLICIES), abs=1e-3, nan_ok=True
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--interval 0.9", "from 50 to 99"),
        ("--cutoff a=0.2", "leave out --cutoff"),
        ("--top a=10", "leave out --cutoff"),
        ("--costs a=2", "leave out --cutoff"),
        ("--exposure town", "no option '--exposure'"),
    ],
)
def test_predict_refuses(predict, rates, options, cause):
    result = predict(rates, POLICIES, options)
    assert result.status
    assert cause in result.err


def test_an_interval_needs_a_number_and_ranges_and_their_columns(predict, rates):
    classes = Model.from_conditions([YOUNG], POLICIES.assign(claims=list("abab")))
    assert "is for a number" in predict(classes, POLICIES, "--interval 90").err
    assert (
        "has no intervals"
        in predict(Model(replace(rates.rule_set, ranges=None)), POLICIES, "--interval 90").err
    )
    assert "needs the column 'town'" in predict(rates, POLICIES[["young", "years"]], "--interval 90").err


@pytest.mark.parametrize("seed", range(12))
def test_an_explanation_can_be_redone_by_hand(seed):
    model, _, rate_of = random_number_card(seed)
    rows = random_rows(3, seed + 100).assign(years=2.5)
    for index, row in rows.iterrows():
        table = model.explain(rows, index).rpartition("---\n")[2]
        cells = [re.split(r"\s{2,}", line) for line in table.splitlines()]
        *parts, result = (Decimal(re.sub("[×, ]", "", own[-1])) for own in cells if own[0] != "rate")
        expected = rate_of(row) * (2.5 if seed % 3 == 0 else 1)
        exposure = parts.pop() if seed % 3 == 0 else 1
        tolerance = 5e-5 if seed % 2 else 1e-12
        assert float((prod if seed % 2 else sum)(parts) * exposure) == pytest.approx(expected, rel=tolerance)
        assert float(result) == pytest.approx(expected, rel=tolerance)
        for own, part in zip(cells, parts, strict=False):
            if worked := re.search(r"so (\S+) ([x^]) (\S+)", own[1]):
                left, right = (Decimal(text.replace(",", "")) for text in worked.group(1, 3))
                assert float(left * right if worked[2] == "x" else left**right) == pytest.approx(
                    float(part), rel=tolerance
                )


def test_an_explanation_opens_with_what_is_known(rates):
    assert rates.explain(POLICIES).splitlines()[:2] == [
        "Row 1: claims is predicted to be 0.9, at a rate of 0.3 per unit of years. Its actual value is 1.5.",
        "Its 90% interval is from -0.66 to 2.46.",
    ]
    assert rates.explain(POLICIES[["young"]]).splitlines()[:2] == [
        "Row 1: claims has a rate of 0.3 per unit of years. Without a value of years, only that is predicted.",
        "An interval would need town too.",
    ]
    assert "interval" not in rates.explain(POLICIES, 3)


def test_rules_have_effects_and_pickle(rates):
    rules = pickle.loads(pickle.dumps(rates.rules))
    assert [(rule.effect, rule.points, rule.probabilities) for rule in rules] == [
        (own, None, ()) for own in (3, 1, 0.1)
    ]
    assert repr(rules[0]) == "<Rule: young = yes -> × 3>"
    assert rates.covers(POLICIES)[0].tolist() == [True, False, True]


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.predict_proba(POLICIES),
        lambda model: model.points(POLICIES),
        lambda model: model.with_decision(cutoff={"a": 0.2}),
        lambda model: model.with_probability("laplace"),
        lambda model: model.with_vote("sum"),
        lambda model: model.with_points(POLICIES.head(2), "a"),
    ],
)
def test_what_needs_classes_says_so(rates, call):
    with pytest.raises(OptionError, match="predicts a number, and only a model of classes"):
        call(rates)


def test_a_recount_keeps_the_factors_and_with_all_lines_the_ranges(rates):
    rows = POLICIES.head(2).assign(claims=[7, 2])
    again = rates.recount(rows).rule_set
    assert (again.lines, again.start, again.ranges) == (rates.rule_set.lines, rates.rule_set.start, RANGES)
    assert again.tallies[0][:4] == pytest.approx((1, 3, 7, 0.9))
    fewer = rates.recount(rows, [1])
    assert fewer.rule_set.ranges is None
    assert fewer.predict_rate(rows).tolist() == [0.1, 0.1]


@pytest.mark.parametrize("lacking", ["years", "claims"])
def test_counting_and_fitting_need_the_target_and_the_exposure(rates, lacking):
    for call in (rates.recount, rates.with_points):
        with pytest.raises(DataError, match="'claims' and the exposure 'years'"):
            call(POLICIES.drop(columns=lacking))


def test_given_conditions_get_the_planted_factors_and_a_refit_follows_new_rows():
    frame, _ = planted_factors(3000, exposed=True)
    bodies = [[Condition("age", "<", 30)], [Condition("flag", "=", 1)], [Condition("town", "in", ("b", "e"))]]
    model = Model.from_conditions(
        bodies, as_table(frame.assign(y=frame.y + 0.0), exposure="years", numeric_class=True)
    )
    assert model.predict_rate(frame) == pytest.approx(planted_factors(3000, exposed=True)[1], rel=0.08)
    doubled = frame.assign(y=frame.y * (1 + (frame.age < 30)))
    ratios = model.with_points(doubled).predict(frame) / model.predict(frame)
    assert ratios == pytest.approx(1 + (frame.age < 30).to_numpy(), rel=0.08)


def test_a_refit_keeps_the_wording_and_the_training_rows_are_recognised():
    frame, _ = planted_amounts(600)
    model = learn(frame, "scorecard", loss="squared").with_reasons({"age": "R1"})
    refitted = model.with_points(frame.assign(y=frame.y + 5000))
    assert (refitted.predict(frame) - model.predict(frame)).mean() == pytest.approx(5000, abs=300)
    assert refitted.rule_set.wording == {"age": "R1"}
    assert model.seen_in(frame).share > 0.8
