"""SQL in SQLite, DuckDB and PostgreSQL, on columns of the types that people have."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, random_table
from helpers.databases import ZONES
from helpers.small_models import AWKWARD, DAY, cells, one_column, one_rule, random_bodies

from wekaseco import learn, read_arff, read_csv
from wekaseco.data import Attribute, Header, Table
from wekaseco.data.notation import Notation
from wekaseco.formats.models.exports import export
from wekaseco.formats.models.exports.sql_literals import number
from wekaseco.rules import Condition, Estimate
from wekaseco.rules.prediction import distributions
from wekaseco.search.rule_counts import count_rules

VOTES = ["first", "best", "mean", "sum"]


@pytest.fixture(params=range(3), ids=["sqlite", "duckdb", "postgresql"])
def database(request, databases):
    return databases[request.param]


def check(rule_set, table, database):
    types = {a.name: "DOUBLE PRECISION" if a.is_ordered else "TEXT" for a in table.attributes}
    database.load(types, cells(table))
    expected = distributions(rule_set, table)
    classes = rule_set.header.classes
    for dialect in ("standard", database.dialect):
        options = {"dialect": dialect, "dates": "milliseconds"}
        labels = database.select(export(rule_set, "sql", **options))
        assert labels == [classes[code] for code in rule_set.decide(expected)]
        shares = database.select(export(rule_set, "sql", probability_of=classes[-1], **options))
        assert shares == expected[:, -1].tolist()


def fires(rule_set, database, sql_type, values, **options):
    """Whether the first rule decides, for each value of the column x."""
    database.load({"x": sql_type}, [[value] for value in values])
    return [n == 1 for n in database.select(export(rule_set, "sql", rule_number=True, **options))]


@pytest.mark.parametrize("vote", VOTES)
def test_random_rules(database, vote):
    for seed in range(4):
        table = random_table(seed, rows=60, missing=True)
        bodies = random_bodies(table, random.Random(seed), 6)
        check(count_rules(bodies, table, vote, Estimate("m", 3.3)), table, database)


def test_learned_rules(database):
    wine = read_arff(EXAMPLES / "wine.arff")
    check(learn(wine, "seco -U --probability m:5 --vote mean").rule_set, wine, database)


@pytest.mark.parametrize("vote", ["first", "mean"])
def test_awkward_names_and_labels(database, vote):
    attributes = tuple(Attribute(name, "nominal", AWKWARD) for name in AWKWARD)
    table = Table.build(Header(attributes, 0), np.random.default_rng(1).integers(0, 9, (60, 9)))
    check(count_rules([(Condition(name, "=", name),) for name in AWKWARD[1:]], table, vote), table, database)


def test_columns_named_like_our_aliases(database):
    names = ("place", "Label", "share", "votes", "share_")
    values = np.random.default_rng(1).integers(0, 3, (40, 6))
    header = Header((*map(Attribute, names), Attribute("c", "nominal", ("a", "b", "c"))), 5)
    table = Table.build(header, values)
    check(count_rules([(Condition(name, ">=", 2.0),) for name in names], table, "mean"), table, database)


def test_as_many_voting_rules_as_the_manual_allows(database):
    table = one_column(Attribute("x"), range(0, 900, 60))
    bodies = [(Condition("x", ">=", float(bound)),) for bound in range(900)]
    rule_set = count_rules(bodies, table, "mean", Estimate("laplace"))
    database.load({"x": "DOUBLE PRECISION"}, table.values[:, :1].tolist())
    expected = [("no", "yes")[code] for code in rule_set.decide(distributions(rule_set, table))]
    # Once a JVM has started, it leaves the main thread too little stack for DuckDB's optimiser.
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(database.select, export(rule_set, "sql")).result() == expected


@pytest.mark.parametrize(
    ("sql_type", "values"),
    [
        ("BOOLEAN", [True, False, None]),
        ("INTEGER", [1, 0, None]),
        ("TEXT", ["True", "False", None]),
        ("TEXT", ["TRUE", "false", None]),
        ("TEXT", ["yes", "No", None]),
    ],
)
def test_booleans_however_they_are_stored(database, sql_type, values):
    frame = pd.DataFrame({"x": [True, False, False] * 5, "y": ["a", "b", "b"] * 5})
    rule_set = learn(frame).rule_set
    assert rule_set.bodies == [(Condition("x", "=", "True"),)]
    assert fires(rule_set, database, sql_type, values) == [True, False, False]
    negated = one_rule(rule_set.header["x"], "!=", "True")
    assert fires(negated, database, sql_type, values) == [False, True, False]


@pytest.mark.parametrize("zone", [*ZONES, "Asia/Kolkata"])
@pytest.mark.parametrize(("sql_type", "offset"), [("TIMESTAMP", ""), ("TIMESTAMPTZ", "+00")])
def test_timestamps_ignore_the_connections_zone(databases, zone, sql_type, offset):
    rule_set = one_rule(Attribute("x", "date"), "<=", DAY)
    moments = ["2024-01-30 23:59:59.999", "2024-01-31 00:00:00", "2024-01-31 00:00:00.001"]
    days = ["2024-01-30", "2024-01-31", "2024-02-01"]
    for database in databases[1:]:
        database.set_zone(zone)
        values = [moment + offset for moment in moments]
        assert fires(rule_set, database, sql_type, values, dates="timestamp") == [True, True, False]
        assert fires(rule_set, database, "DATE", days, dates="timestamp") == [True, True, False]


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (("<", 5.0), [True, False, False, False]),
        (("<", 5.0, (0, 0), True), [True, False, True, True]),
        ((">=", 5.0), [False, True, False, False]),
        (("is missing", None), [False, False, True, True]),
        (("is not missing", None), [True, True, False, False]),
    ],
)
@pytest.mark.parametrize("code", ["-999", "999"])
def test_a_code_is_missing(database, test, expected, code):
    rule_set = one_rule(Attribute("x", notation=Notation(missing=(code, "NA"))), *test)
    assert fires(rule_set, database, "INTEGER", [1, 7, int(code), None]) == expected
    if database.dialect == "sqlite":
        assert fires(rule_set, database, "INTEGER", [1, 7, "NA", None]) == expected


def test_a_code_is_no_label(database):
    attribute = Attribute("x", "nominal", ("a", "b"), notation=Notation(missing=("unknown", "")))
    values = ["a", "b", "new", "unknown", "", None]
    assert fires(one_rule(attribute, "!=", "a"), database, "TEXT", values) == [
        False,
        True,
        True,
        *[False] * 3,
    ]


@pytest.mark.parametrize("layout", ["{:8}", " {}"])
def test_labels_that_were_padded_in_training(database, tmp_path, layout):
    values = [layout.format(label) for label in ("rent", "own", "unknown")]
    (tmp_path / "t.csv").write_text("y,x\n" + "".join(f"a,{value}\n" for value in values))
    attribute = read_csv(tmp_path / "t.csv", missing="unknown").header["x"]
    assert fires(one_rule(attribute, "=", "rent"), database, "TEXT", values) == [True, False, False]
    assert fires(one_rule(attribute, "!=", "rent"), database, "TEXT", values) == [False, True, False]
    with pytest.warns(UserWarning, match="spaces around the labels of 'x'"):
        export(one_rule(attribute, "=", "rent"), "pmml")


def test_exact_decimals_meet_their_threshold(databases):
    rule_set = one_rule(Attribute("x"), "<=", 0.3)
    for database in databases[1:]:
        values = [Decimal("0.30"), Decimal("0.31")]
        assert fires(rule_set, database, "NUMERIC(9, 2)", values) == [True, False]


def test_the_export_itself_warns_of_single_precision(databases):
    rule_set = one_rule(Attribute("x"), "<=", 0.3)
    assert fires(rule_set, databases[2], "REAL", [0.3]) == [False]
    assert "Use double precision, not real" in export(rule_set, "sql")


def test_numbers_are_read_exactly(database):
    draw = np.random.default_rng(0)
    drawn = [*np.frombuffer(draw.bytes(800)), *draw.random(300), *(draw.random(300) * 1000).round(3)]
    values = list(filter(math.isfinite, map(float, drawn)))
    for dialect in ("standard", database.dialect):
        row = ", ".join(f"CAST({number(value, dialect)} AS DOUBLE PRECISION)" for value in values)
        assert list(database.connection.execute(f"SELECT {row}").fetchone()) == values


def test_numbers_can_be_reviewed():
    model = learn(EXAMPLES / "wine.arff", "seco -U --probability m:5")
    for rule_set in (model.rule_set, model.rule_set.with_vote("mean")):
        text = export(rule_set, "sql", probability_of=model.classes[0])
        assert "PRECISION) /" not in text
    assert '"x" <= 0.15 THEN' in export(one_rule(Attribute("x"), "<", 0.15000000000000002), "sql")
