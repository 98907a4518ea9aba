"""A scorecard as text, as a file and in every export."""

import json
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, FILES, random_table
from helpers.awkward_models import awkward_model
from helpers.planted_scorecards import planted
from helpers.pmml_scorers import check_against_schema
from helpers.small_models import cells, random_bodies

from wekaseco import load_model, parse_rules, read_arff
from wekaseco.model import Model
from wekaseco.points import counted_card
from wekaseco.rules.terms import Line
from wekaseco.support.errors import WekasecoError

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")


def with_random_points(bodies, table, seed):
    """Small points, so that totals tie. In turn for one class or for all, and with a class that never occurs."""
    draw = random.Random(seed)
    count = len(table.header.classes)
    starts = [draw.randint(-3, 3) for _ in range(count)]
    if seed % 3 == 2:
        starts[draw.randrange(count)] = None
    scored = [code for code in range(count) if starts[code] is not None][: 1 if seed % 2 else None]
    classes = tuple(draw.choice(scored) for _ in bodies)
    doubling = draw.randint(1, 5)
    lines = [Line(body, code, draw.randint(-4, 4)) for body, code in zip(bodies, classes, strict=True)]
    return Model(counted_card(lines, starts, doubling, table))


def points_of(model):
    card = model.rule_set
    return card.doubling, card.starts, [line[1:] for line in card.lines]


def random_scorecard(seed):
    table = random_table(seed, rows=60, missing=True)
    return with_random_points(random_bodies(table, random.Random(seed), 7), table, seed), table


def records(table):
    return [dict(zip(table.header.positions, row, strict=True)) for row in cells(table)]


@pytest.mark.parametrize("seed", range(30))
def test_text_file_and_pickle_read_back(seed, tmp_path):
    rule_set, table = awkward_model(seed)
    model = with_random_points(rule_set.bodies, table, seed)
    model.save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json") == model == pickle.loads(pickle.dumps(model))
    read = parse_rules(str(model), table)
    assert points_of(read) == points_of(model)
    np.testing.assert_array_equal(read.predict_proba(table), model.predict_proba(table))


SCALE = "odds double every 2 points\n"
START = "start with -4 for y = bad\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (START + "if age < 30 then +3", "odds double every"),
        (SCALE + "if age < 30 then +3", "has no start"),
        (SCALE + START + "if age < 30 then +3\nif flag = 1", "line 4.*has no points"),
        (SCALE + START + "if age < 30 then +2.5", "line 3.*whole"),
        (SCALE + START + "if age < 30 then +3\nelse", "line 4.*no 'else'"),
        (SCALE + START + START, "line 3.*earlier line starts"),
        ("odds double every 0 points\n" + START, "line 1"),
        (SCALE + START + "if age < 30 then +99999999999", "line 3"),
    ],
)
def test_a_faulty_sheet_is_refused(text, message):
    with pytest.raises(WekasecoError, match=message):
        parse_rules(text, planted(100))


@pytest.mark.parametrize(("labels", "least"), [(["bad", "good"], 0), (["good", "bad"], 1)])
def test_the_sheet_tells_who_wins_a_tie(labels, least):
    frame = planted(100).astype({"y": pd.CategoricalDtype(labels)})
    model = parse_rules(SCALE + START + "if age < 30 then +4\nif flag = 1 then +1", frame)
    assert f"predicted class from a total of {least}." in str(model)
    assert ((model.predict(frame) == "bad") == (model.points(frame) >= least)).all()
    assert (model.points(frame) == 0).any()


def test_a_written_rule_without_rows_gets_a_warning():
    with pytest.warns(UserWarning, match="line 3 covers no row"):
        parse_rules(SCALE + START + "if age > 200 then +3", planted(100))


@pytest.mark.parametrize(
    "damage",
    [
        {"doubling": 0},
        {"starts": [None, None]},
        {"starts": [0]},
        {"classes": [0]},
        {"classes": [0, 2]},
        {"amounts": [1, 0.5]},
        {"amounts": [1, True]},
        {"bonus": 1},
    ],
    ids=str,
)
def test_damaged_points_in_a_file_are_refused(damage, tmp_path):
    path = tmp_path / "m.json"
    parse_rules(SCALE + START + "if age < 30 then +3\nif flag = 1 then +1", planted(100)).save(path)
    fields = json.loads(path.read_text())
    path.write_text(json.dumps(fields | {"points": fields["points"] | damage}))
    with pytest.raises(WekasecoError, match="points"):
        load_model(path)


@pytest.mark.parametrize("seed", range(6))
def test_sql_in_every_database(databases, seed):
    model, table = random_scorecard(seed)
    for database in databases:
        database.load(
            {a.name: "DOUBLE PRECISION" if a.is_ordered else "TEXT" for a in table.attributes}, cells(table)
        )
        assert database.score(model) == model.predict(table).tolist()
        for label, shares in zip(model.classes, model.predict_proba(table).T, strict=True):
            assert database.score(model, probability_of=label) == pytest.approx(shares, abs=1e-14)
        if model.rule_set.subject is not None:
            assert database.score(model, points=True) == model.points(table).tolist()
            assert database.score(model, rule_number=True) == (model.apply(table) + 1).tolist()


@pytest.mark.parametrize("seed", range(6))
def test_python(seed):
    model, table = random_scorecard(seed)
    module = {}
    exec(model.export("python"), module)
    rows = records(table)
    assert [module["predict"](row) for row in rows] == model.predict(table).tolist()
    shares = [list(module["predict_proba"](row).values()) for row in rows]
    np.testing.assert_allclose(shares, model.predict_proba(table), rtol=1e-13)
    if (subject := model.rule_set.subject) is not None:
        assert [module["points"](row)[model.classes[subject]] for row in rows] == model.points(table).tolist()


@pytest.mark.parametrize("seed", range(6))
def test_pmml_in_jpmml(jpmml, seed):
    model, table = random_scorecard(seed)
    document = model.export("pmml")
    check_against_schema(document)
    outputs = jpmml(
        document, [{name: row[name] for name in row if name != "class"} for row in records(table)]
    )
    assert [output["predicted_class"] for output in outputs] == model.predict(table).tolist()
    shares = [[output[f"probability({label})"] for label in model.classes] for output in outputs]
    np.testing.assert_allclose(shares, model.predict_proba(table), atol=1e-14)


def test_a_scorecard_that_was_saved_as_version_2_opens():
    """Never write the file again."""
    model = load_model(FILES / "models" / "scorecard-v2.json")
    loans = read_arff(EXAMPLES / "loans.arff")
    written = parse_rules((EXAMPLES.parent / "loans.points").read_text(), loans)
    for same in (written, model.recount(loans), parse_rules(str(model), loans)):
        assert same.points(loans).tolist() == model.points(loans).tolist()
        assert len(same.rule_set.characteristics) == 2
    assert model.points(loans.take([0, 1])).tolist() == [-6, 3]
