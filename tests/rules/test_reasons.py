"""Reasons, against trying other values; and the same ones in every export."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, FILES
from helpers.pmml_scorers import check_against_schema
from helpers.random_cards import VALUES, random_card, random_rows

from wekaseco import WekasecoError, learn, load_model, parse_rules, read_arff, to_frame
from wekaseco.model import match
from wekaseco.rules.reasons import reasons

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

PROTECTIVE = FILES / "cases" / "protective.csv"
NEW = FILES / "cases" / "protective-new.csv"


def records(rows):
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


def with_better(rows, ground):
    def cell(name, piece):
        if isinstance(VALUES.get(name, [0])[0], str) or piece.kind == "labels":
            return piece.labels[0] if piece.labels else None if piece.kind == "missing" else "never seen"
        return piece.value

    return rows.assign(**{name: cell(name, piece) for name, piece in ground.better.items()})


def check_that_each_is_true(model, rows):
    """Returns which rows have one."""
    found = reasons(model.rule_set, match(rows, model.rule_set), 5)
    codes = [model.classes.index(label) for label in model.predict(rows)]
    before = model.predict_proba(rows)[np.arange(len(rows)), codes]
    for place, ground in enumerate(found.grounds):
        if ground.rule is None and (has_it := (found.chosen == place).any(axis=1)).any():
            after = model.predict_proba(with_better(rows, ground))[np.arange(len(rows)), codes]
            assert (after < before)[has_it].all()
    assert (np.diff(np.abs(found.gains), axis=1) <= 0).all()
    return found.chosen[:, 0] >= 0


@pytest.mark.parametrize("seed", range(60))
def test_the_change_to_the_baseline_makes_the_class_less_likely_and_no_row_lacks_a_reason(seed):
    model, _, points_of = random_card(seed)
    rows = random_rows(120, seed + 1)
    has_one = check_that_each_is_true(model, rows)
    by_points = model.rule_set.decide(model.predict_proba(rows))
    assert has_one.all() or len(set(by_points)) == 1
    found = reasons(model.rule_set, match(rows, model.rule_set), 1)
    for place, gain, row in zip(found.chosen[:20, 0], found.gains[:, 0], rows.index, strict=False):
        if place >= 0 and found.grounds[place].rule is None:
            (moved,) = with_better(rows[row : row + 1], found.grounds[place]).to_dict("records")
            assert points_of(rows.loc[row]) - points_of(moved) == gain


@pytest.mark.parametrize("learner", ["scorecard", "ripper", "compact", "compact -U", "seco -U -H wra"])
@pytest.mark.parametrize(("name", "options"), [("loans", "--costs defaulted=8"), ("wine", "")])
def test_those_of_learned_models(learner, name, options):
    table = read_arff(EXAMPLES / f"{name}.arff")
    rows = to_frame(table).select_dtypes(exclude="datetime")
    model = learn(rows, f"{learner} {options}")
    lacking = ~check_that_each_is_true(model, rows)
    shares = model.predict_proba(rows)
    own = shares[:, [model.classes.index(label) for label in model.predict(rows)[lacking]]]
    assert own[lacking].diagonal().tolist() == own.min(axis=0).tolist()  # no row does better


def test_a_band_that_an_adjustment_outweighs_is_no_reason():
    frame = pd.DataFrame(
        {"x": [0, 9] * 20, "z": list("aabb") * 10, "w": [0] * 20 + [1] * 20, "y": ["bad", "good"] * 20}
    )
    text = "odds double every 2 points\nstart with -3 for y = bad\nif x >= 5 then +3\nif w = 1 then +9\n"
    model = parse_rules(text + "if x >= 5 and z = a then -5", frame)
    rows = pd.DataFrame({"x": [9, 9], "z": ["a", "b"], "w": [1, 1]})
    assert model.predict(rows).tolist() == ["bad", "bad"]
    assert "x" not in model.reason_frame(rows).iloc[0].tolist()


@pytest.mark.parametrize("learner", ["scorecard", "scorecard --scale 600:50:20", "compact"])
def test_no_reason_leads_to_a_policy_rule_with_the_same_outcome(learner):
    rows = pd.read_csv(EXAMPLES.parent / "loans.csv").drop(columns="applied")
    rows.loc[rows["age"] < 23, "outcome"] = "repaid"
    model = learn(rows, learner, policy="if age < 23 then outcome = defaulted")
    told = model.reason_frame(rows, 5)[model.predict(rows) == "defaulted"]
    assert (told["reason 1"] != "").all()
    assert "not < 23" not in told.to_csv()


def codes_of(model, rows, count):
    return model.reason_frame(rows, count).filter(like="code").to_numpy().tolist()


@pytest.mark.parametrize("seed", range(20))
def test_python_and_jpmml_give_the_same_scores_and_codes(seed, jpmml):
    model, _, _ = random_card(seed)
    rows = random_rows(40, seed + 1)
    expected = [list(filter(None, own)) for own in codes_of(model, rows, 5)]
    module = {}
    exec(model.export("python"), module)
    assert [module["reasons"](row, 5) for row in records(rows)] == expected
    assert [module["points"](row)["bad"] for row in records(rows)] == model.points(rows).tolist()
    document = model.export("pmml")
    check_against_schema(document)
    assert "<Scorecard " in document
    outputs = jpmml(document, records(rows))
    assert [list(filter(None, (own[f"reason {at}"] for at in range(1, 6)))) for own in outputs] == expected
    assert (
        [own["score"] for own in outputs]
        == [own["points(bad)"] for own in outputs]
        == model.points(rows).tolist()
    )
    assert [own["predicted_y"] for own in outputs] == model.predict(rows).tolist()
    shares = [[own[f"probability({label})"] for label in model.classes] for own in outputs]
    np.testing.assert_allclose(shares, model.predict_proba(rows), atol=1e-14)


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 7, 9, 11])
def test_sql_gives_the_same_scores_and_codes(seed, databases):
    model, _, _ = random_card(seed)
    rows = random_rows(40, seed + 1)
    expected = np.array(codes_of(model, rows, 2))
    for database in databases:
        kinds = {
            name: "TEXT" if isinstance(own[0], str) else "DOUBLE PRECISION" for name, own in VALUES.items()
        }
        database.load(kinds, [list(row.values()) for row in records(rows)])
        for rank in (1, 2):
            assert [code or "" for code in database.score(model, reason=rank)] == expected[
                :, rank - 1
            ].tolist()
        assert database.score(model, points=True) == model.points(rows).tolist()
        assert database.score(model, rule_number=True) == (model.apply(rows) + 1).tolist()
        assert database.score(model, probability_of="bad") == pytest.approx(
            model.predict_proba(rows)[:, model.classes.index("bad")], abs=1e-14
        )


def test_with_many_classes_the_python_export_agrees():
    rows = to_frame(read_arff(EXAMPLES / "wine.arff"))
    model = learn(rows, "scorecard")
    module = {}
    exec(model.export("python"), module)
    assert [module["reasons"](row) for row in records(rows)] == [
        list(filter(None, own)) for own in codes_of(model, rows, 3)
    ]


def reasons_in(cli, line):
    rows = csv.DictReader(io.StringIO(cli(line, NEW).out))
    return [[row[name] for name in row if name.startswith("reason") and row[name]] for row in rows]


@pytest.mark.parametrize("options", ["", "--target approved"])
def test_a_row_that_meets_no_protective_rule_is_told_so(cli, options):
    cli(f"scorecard -no-cv -d m.json {options} -t", PROTECTIVE)
    first, second, _ = reasons_in(cli, "predict m.json")
    (cut,) = re.findall(r"^\d\. >= (6[01]00) ", str(load_model("m.json")), re.M)
    for number, own in enumerate((first, second), 1):
        assert [text.partition(" (")[0] for text in own[:2]] == [
            f"savings is 300, not >= {cut}",
            "years_in_job is 1, not >= 12",
        ]
        assert re.findall(r"^\d  (.*)", cli(f"explain m.json --row {number}", NEW).out, re.M) == own
    assert "guarantor" not in "".join(second)
    assert load_model("m.json").reason_frame(NEW)["reason 1"][0] == first[0]


@pytest.mark.parametrize("learner", ["scorecard", "compact"])
def test_under_costs_a_declined_row_gets_no_reason_in_its_favour(cli, learner):
    cli(f"{learner} -no-cv -d m.json --costs declined=5 -t", PROTECTIVE)
    assert load_model("m.json").predict(NEW)[2] == "declined"
    third = reasons_in(cli, "predict m.json --reasons 3")[2]
    assert third[0].startswith("years_in_job is 1, not")
    assert "savings" not in "".join(third)


def test_a_card_of_an_earlier_release_gets_true_reasons_too():
    model = load_model(FILES / "release-0.2.0" / "points.json")
    assert check_that_each_is_true(model, to_frame(read_arff(FILES / "release-0.2.0" / "loans.arff"))).all()


def test_own_wording(cli):
    cli("scorecard -no-cv -d m.json -t", PROTECTIVE)
    rows = list(csv.DictReader(io.StringIO(cli("predict m.json --wording savings=R7", NEW).out)))
    assert (rows[0]["code 1"], rows[0]["code 2"]) == ("R7", "years_in_job")
    assert rows[0]["reason 1"].startswith("R7: savings is 300")
    assert (rows[2]["predicted"], rows[2]["code 1"]) == ("approved", "savings")
    assert "'R7'" in cli("export m.json --to sql --reason 1 --wording savings=R7").out
    model = load_model("m.json").with_reasons({"savings": "Too little saved"})
    assert model.with_points(PROTECTIVE).with_decision().reason_frame(NEW)["code 1"][0] == "Too little saved"
    with pytest.raises(WekasecoError, match="did you mean 'savings'"):
        model.with_reasons({"saving": "x"})
