"""PMML, against its schema and in two scorers besides Weka's."""

import random

import pandas as pd
import pytest
from helpers import EXAMPLES, random_table, require_javac
from helpers.pmml_scorers import check_against_schema, scorer
from helpers.small_models import cells, random_bodies

from wekaseco import learn, parse_rules, read_arff, read_csv
from wekaseco.model import Model
from wekaseco.rules import Estimate
from wekaseco.search.rule_counts import count_rules


def records(table):
    rows = [dict(zip(table.header.positions, row, strict=True)) for row in cells(table)]
    return [{name: row[name] for name in row if name != table.header.class_attribute.name} for row in rows]


def random_model(seed):
    table = random_table(seed, rows=40, missing=True)
    bodies = random_bodies(table, random.Random(seed), 5)
    return Model(count_rules(bodies, table, ("first", "best")[seed % 2], Estimate("laplace"))), table


def check(score, model, data, rows, has_probabilities=True):
    document = model.export("pmml")
    check_against_schema(document)
    outputs = score(document, rows)
    predicted = f"predicted_{model.rule_set.header.class_attribute.name}"
    assert [output[predicted] for output in outputs] == model.predict(data).tolist()
    for output, shares in zip(outputs, model.predict_proba(data).tolist(), strict=True):
        assert output["confidence"] == pytest.approx(max(shares), abs=1e-15)
        if has_probabilities:
            assert [output[f"probability({label})"] for label in model.classes] == pytest.approx(
                shares, abs=1e-15
            )


@pytest.mark.parametrize("seed", range(8))
def test_jpmml_gives_every_class_probability(jpmml, seed):
    model, table = random_model(seed)
    check(jpmml, model, table, records(table))


def test_jpmml_takes_booleans_and_unseen_labels(jpmml):
    frame = pd.DataFrame(
        {"x": [True, False, False, False] * 5, "town": list("aabc") * 5, "y": list("ppqr") * 5}
    )
    rows = [{"x": True, "town": "b"}, {"x": False, "town": "new"}, {"x": None, "town": "a"}]
    model = parse_rules("if x = True\nif town != a", frame)
    assert 'name="x" optype="categorical" dataType="boolean"' in model.export("pmml")
    with pytest.warns(UserWarning, match="not seen in training"):
        check(jpmml, model, pd.DataFrame(rows), rows)


def test_jpmml_takes_a_word_for_no_value_among_numbers_and_booleans(jpmml, tmp_path):
    (tmp_path / "t.csv").write_text("x,flag,y\nunknown,true,p\n1,unknown,q\n2,false,r\n")
    table = read_csv(tmp_path / "t.csv", missing="unknown")
    model = parse_rules("if x is missing\nif flag is missing", table)
    assert model.predict(table).tolist() == ["p", "q", "r"]
    check(
        jpmml, model, table, pd.read_csv(tmp_path / "t.csv", dtype=str).drop(columns="y").to_dict("records")
    )


def test_pypmml_gives_the_probabilities_of_two_classes():
    require_javac()  # for its JVM
    loans = read_arff(EXAMPLES / "loans.arff")
    few = loans.take(range(40))
    with scorer("pypmml") as score:
        check(score, learn(loans, "seco -H wra"), few, records(few))
        for seed in range(4):
            model, table = random_model(seed)
            check(score, model, table, records(table), has_probabilities=len(model.classes) == 2)


def test_the_schema_refuses_a_wrong_document():
    from lxml.etree import DocumentInvalid

    with pytest.raises(DocumentInvalid):
        check_against_schema(random_model(0)[0].export("pmml").replace("firstHit", "lastHit"))
