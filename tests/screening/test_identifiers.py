"""What is taken for an identifier, and who then sees it."""

import json
import uuid

import numpy as np
import polars as pl
import pytest
from helpers import FILES
from helpers.generated import independent
from sklearn.tree import DecisionTreeClassifier

from wekaseco import (
    ScorecardClassifier,
    WekasecoError,
    WekasecoWarning,
    as_table,
    learn,
    read_table,
    to_liac_arff,
    write_table,
)

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
RANDOM = np.random.default_rng(0)
ROWS = 600
LEAK = FILES / "cases" / "leak-id.csv"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", np.arange(ROWS) + 7),
        ("n", RANDOM.permutation(ROWS)),
        ("n", RANDOM.integers(1, 900, ROWS).cumsum()),
        ("n", 10**6 + RANDOM.choice(5 * ROWS, ROWS, replace=False)),
        ("ticket", RANDOM.integers(10**9, size=ROWS)),
        ("customerID", RANDOM.integers(ROWS, size=ROWS)),
        ("Unnamed: 0", np.arange(ROWS) % 200),
        ("n", [str(uuid.UUID(int=row)) for row in range(ROWS)]),
        ("surname", [f"name {number}" for number in RANDOM.integers(200, size=ROWS)]),
    ],
    ids=["counting", "shuffled", "rising", "gaps", "named", "repeated", "index", "uuid", "names"],
)
def test_these_are_identifiers(name, values):
    with pytest.warns(WekasecoWarning, match="looks like an identifier.*use="):
        table = as_table(independent(**{name: values}))
    assert table.header[name].usage.role == "identifier"
    assert as_table(independent(**{name: values}), use=[name]).header[name].usage.role == "input"


@pytest.mark.parametrize("rows", [30, 300, 3000])
def test_amounts_and_measurements_are_not(rows):
    for seed in range(20):
        random = np.random.default_rng(seed)
        columns = {
            "income": random.lognormal(10.5, 0.6, rows).round(),
            "price": np.sort(random.lognormal(12, 0.6, rows).round()),
            "seconds": random.integers(8 * rows, size=rows),
            "paid": random.integers(10**6, size=rows),
            "price_index": random.integers(10**6, size=rows),
            "ratio": random.random(rows),
            "store_id": random.integers(8, size=rows),
            "town": [f"town {number}" for number in random.integers(rows // 3, size=rows)],
        }
        table = as_table(independent(rows, **columns))
        assert [table.attributes[at].name for at in table.header.in_role("identifier")] == []


@pytest.mark.parametrize(("case", "name"), [("leak-id", "row"), ("leak-serial", "ticket")])
@pytest.mark.parametrize("learner", ["scorecard", "compact", "seco", "ripper", "cn2", "jrip", "weka J48"])
def test_no_learner_tests_one_unless_told(cli, learner, case, name):
    done = cli(f"{learner} -t {case}.csv -no-cv --json")
    assert f"'{name}' looks like an identifier" in done.err
    assert f"--use {name}" in done.err
    assert f"{name} <" not in done.out.replace(">", "<")
    told = cli(f"{learner} -t {case}.csv -no-cv --json --use {name}")
    assert json.loads(told.out)["accuracy"] == 100
    assert "identifier" not in told.err


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet"])
def test_in_every_format_without_declarations(tmp_path, extension):
    write_table(LEAK, tmp_path / f"a.{extension}")
    assert learn(tmp_path / f"a.{extension}", "ripper").rule_set.tested_attributes == {"debt_share"}
    assert learn(pl.read_csv(LEAK), "ripper") == learn(pl.read_csv(LEAK), "ripper", use=[])


@pytest.mark.parametrize(
    ("learner", "sees"),
    [
        *((learner, True) for learner in ("seco", "cn2", "ripper", "jrip", "weka J48")),
        *((learner, False) for learner in ("scorecard", "compact", DecisionTreeClassifier(max_depth=1))),
    ],
    ids=str,
)
def test_given_arff_wekas_learners_see_what_weka_sees(tmp_path, learner, sees):
    write_table(LEAK, tmp_path / "a.arff")
    table = read_table(tmp_path / "a.arff")
    for data in (table, to_liac_arff(table)):
        with pytest.warns(WekasecoWarning, match="'row' looks like an identifier.*--ignore row"):
            model = learn(data, learner)
        assert (model.predict_proba(table).argmax(axis=1) == table.class_codes).all() == sees


def test_a_model_neither_needs_nor_lists_the_names(cli, tmp_path):
    frame = independent(
        who=[f"Person {row}" for row in range(ROWS)], ward=[f"Ward {row % 50}" for row in range(ROWS)]
    )
    frame.to_csv("a.csv", index=False)
    frame.drop(columns=["who", "ward"]).to_csv("b.csv", index=False)
    assert cli("scorecard -t a.csv --group ward -T b.csv -d m.json").status == 0
    assert "Person" not in (tmp_path / "m.json").read_text()
    assert "Ward" not in (tmp_path / "m.json").read_text()
    with_names, without = (cli(f"predict m.json {name}") for name in ("a.csv", "b.csv"))
    assert (with_names.out, with_names.err) == (without.out, "")


def test_constraints_by_position_count_the_identifier():
    X = independent(n=np.arange(ROWS))[["n", "x", "z", "y"]]
    y = X.pop("y")
    assert "x" not in ScorecardClassifier(decreasing=[1]).fit(X, y).model_.rule_set.tested_attributes
    assert "x" in ScorecardClassifier(decreasing=[2]).fit(X, y).model_.rule_set.tested_attributes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "row", "time": "row"}, "both --group and --time"),
        ({"use": "row", "ignore": "row"}, "both --use and --ignore"),
        ({"group": "row", "class_attribute": "row"}, "the class 'row' cannot be given to --group"),
        ({"weight": "rows"}, r"no attribute 'rows' \(did you mean 'row'"),
        ({"group": np.arange(500)}, "each row's group as groups"),
    ],
)
def test_roles_that_cannot_be(options, message):
    with pytest.raises(WekasecoError, match=message):
        read_table(LEAK, **options)
