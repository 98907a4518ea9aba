"""A table in a random dialect is learned from, and a few of its rows are scored in every way there is."""

import csv
import io
import json
import operator
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers.databases import ZONES
from helpers.pmml_scorers import check_against_schema

from wekaseco import SeCoClassifier, load_model, read_csv

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

FEATURES = ("amount", "count", "sent", "urgent", "town")
# Java's pattern by Python's. All but the last show in a large file, and few in a handful of rows.
DATE_PATTERNS = {
    "%d/%m/%Y": None,
    "%m/%d/%Y": None,
    "%m/%d/%y %H:%M": None,
    "%d.%m.%Y": None,
    "%Y-%m-%d": None,
    "%d%b%Y": None,
    "%Y%m%d": "yyyyMMdd",
}
USERS_CODES = ("-999", "unknown", "NA")
RULES = """
if amount >= 2500 (or missing) and urgent = {true}
if sent < 2024-06-05 and town != Bonn (or missing)
if count is missing
if urgent is not missing and count <= 2
if town is missing and amount < 2000
"""
TESTS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}


@dataclass
class Dialect:
    separator: str
    decimal: str
    groups_thousands: bool
    date_pattern: str
    missing: str
    truths: tuple[str, str]

    @classmethod
    def drawn(cls, draw):
        return cls(
            draw.choice(",;\t|"),
            draw.choice(".,"),
            draw.random() < 0.5,
            draw.choice(list(DATE_PATTERNS)),
            draw.choice(["", "?", *USERS_CODES]),
            draw.choice([("False", "True"), ("FALSE", "TRUE"), ("false", "true")]),
        )

    @property
    def options(self):
        """What a user must say once, in training."""
        missing = self.missing if self.missing in USERS_CODES else None
        given = {"missing": missing, "date_format": DATE_PATTERNS[self.date_pattern]}
        return {key: value for key, value in given.items() if value}

    def cell(self, value):
        match value:
            case None:
                return self.missing
            case bool():
                return self.truths[value]
            case datetime():
                return value.strftime(self.date_pattern)
            case float():
                text = format(value, ",.2f" if self.groups_thousands else ".2f").removesuffix(".00")
                return text if self.decimal == "." else text.translate(str.maketrans(".,", ",."))
        return str(value)

    def write(self, path, rows, names):
        with open(path, "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, delimiter=self.separator)
            writer.writerows([names, *([self.cell(row[name]) for name in names] for row in rows)])


def random_rows(draw):
    """Most amounts are like 2.500, and most days are below 13, so that a few rows do not show their dialect."""
    rows = []
    for number in range(150):
        row = {
            "amount": draw.randrange(5, 50) * 100.0 + (0.25 if number % 9 == 0 else 0),
            "count": draw.randrange(6),
            "sent": datetime(2024, draw.randint(1, 12), 28 if number % 7 == 0 else draw.randint(1, 12)),
            "urgent": draw.random() < 0.5,
            "town": draw.choice(["Köln", "Bonn", "O'Fallon, IL"]),
        }
        signs = (
            row["amount"] > 2400,
            row["count"] < 3,
            row["sent"].month > 6,
            row["urgent"],
            row["town"] == "Bonn",
        )
        gaps = {name: None for name in FEATURES if draw.random() < 0.12}
        rows.append(row | gaps | {"late": "yes" if sum(signs) >= 3 else "no"})
    return rows


def milliseconds(moment):
    return (moment - datetime(1970, 1, 1)) / timedelta(milliseconds=1)


def by_hand(model, row, dialect):
    """The index of the first rule that holds for the values that were written."""

    def holds(condition):
        value = row[condition.attribute]
        if value is None:
            return condition.operator == "is missing" or condition.or_missing
        if condition.operator in ("is missing", "is not missing"):
            return condition.operator == "is not missing"
        value = milliseconds(value) if isinstance(value, datetime) else value
        value = dialect.cell(value) if isinstance(value, bool) else value
        if condition.operator == "in":
            return value in condition.value
        return TESTS[condition.operator](value, condition.value)

    return next(index for index, rule in enumerate(model.rules) if all(map(holds, rule.conditions)))


def frames_of(path, rows, dialect):
    """As an analyst would load the file, who knows nothing of its codes and dates; and with true types."""
    thousands = {".": ",", ",": "."}[dialect.decimal] if dialect.groups_thousands else None
    types = {"sent": str} if "." in dialect.date_pattern else None  # or pandas takes 01.02.2024 for a number
    typed = {name: [row[name] for row in rows] for name in reversed(FEATURES)}
    return {
        "pandas": pd.read_csv(
            path, sep=dialect.separator, decimal=dialect.decimal, thousands=thousands, dtype=types
        ),
        "pandas, as text": pd.read_csv(path, sep=dialect.separator, dtype=str),
        "pandas, typed": pd.DataFrame(typed),
        "Polars, as text": pl.read_csv(path, separator=dialect.separator, infer_schema=False),
        "Polars, typed": pl.DataFrame(typed),
        "Arrow, typed": pa.table(typed),
    }


def stored(row, dialect):
    """With the codes still in it, where a column of a database can hold them."""
    cells = dict(row)
    if dialect.missing == "-999":
        cells |= {name: -999 for name in ("amount", "count") if row[name] is None}
    if row["town"] is None:
        cells["town"] = dialect.missing
    return {name: cells[name] for name in FEATURES}


def rules_in_sql(model, rows, database, zone):
    is_sqlite = database.dialect == "sqlite"
    moment_type = "TEXT" if is_sqlite else "TIMESTAMP" if zone == "UTC" else "TIMESTAMPTZ"

    def moment(value):
        if value is None or moment_type == "TIMESTAMP":
            return value
        return value.isoformat() if is_sqlite else value.replace(tzinfo=UTC).isoformat()

    types = dict(zip(FEATURES, ("DOUBLE PRECISION", "INTEGER", moment_type, "BOOLEAN", "TEXT"), strict=True))
    database.set_zone(zone)
    database.load(types, [list((row | {"sent": moment(row["sent"])}).values()) for row in rows])
    dates = "text" if is_sqlite else "timestamp"
    numbers = database.select(model.export("sql", dialect=database.dialect, dates=dates, rule_number=True))
    return [number - 1 for number in numbers]


@pytest.mark.parametrize("seed", range(40))
def test_every_way_of_scoring_agrees(seed, cli, tmp_path, databases, jpmml):
    draw = random.Random(seed)
    dialect = Dialect.drawn(draw)
    rows = random_rows(draw)
    few = draw.sample(rows, draw.randint(1, 4))
    dialect.write("train.csv", rows, [*FEATURES, "late"])
    dialect.write("few.csv", few, draw.sample([*FEATURES, "late"], 6))
    (tmp_path / "my.rules").write_text(RULES.format(true=dialect.truths[True]))
    learner = ("seco", "rules my.rules", "ripper", "compact")[seed % 4]
    options = [
        word for key, value in dialect.options.items() for word in ("--" + key.replace("_", "-"), value)
    ]
    trained = cli(f"{learner} -t train.csv -no-cv -d m.json", *options)
    assert trained.status == 0, trained.err
    model = load_model("m.json")
    assert len(model.rules) > 2

    # The training file was read rightly, if the rules count what they count on the true values.
    reached = [by_hand(model, row, dialect) for row in rows]
    assert [sum(rule.counts) for rule in model.rules] == list(map(reached.count, range(len(model.rules))))

    expected = [by_hand(model, row, dialect) for row in few]
    labels = [model.rules[index].label for index in expected]
    shares = [dict(zip(model.classes, model.rules[index].probabilities, strict=True)) for index in expected]
    scored = cli("predict m.json few.csv")
    assert [int(line["rule"]) - 1 for line in csv.DictReader(io.StringIO(scored.out))] == expected, scored.err
    correct = sum(label == row["late"] for label, row in zip(labels, few, strict=True))
    assert json.loads(cli("seco -l m.json -T few.csv --json").out)["correct"] == correct
    assert json.loads(cli(f"{learner} -t train.csv -T few.csv --json", *options).out)["correct"] == correct
    assert model.apply("few.csv").tolist() == expected

    estimator = SeCoClassifier().fit(read_csv("train.csv", **dialect.options))
    for name, frame in frames_of("few.csv", few, dialect).items():
        assert model.apply(frame).tolist() == expected, name
        assert estimator.apply(frame).tolist() == [by_hand(estimator.model_, row, dialect) for row in few], (
            name
        )

    module = {}
    exec(model.export("python"), module)
    with open("few.csv", newline="", encoding="utf-8") as file:
        assert list(map(module["predict_proba"], csv.DictReader(file, delimiter=dialect.separator))) == shares
    assert list(map(module["predict_proba"], few)) == shares

    records = [stored(row, dialect) for row in rows]
    for database in databases:
        for zone in ZONES:
            assert rules_in_sql(model, records, database, zone) == reached, (database.dialect, zone)

    document = model.export("pmml")
    check_against_schema(document)
    records = [stored(row, dialect) | {"sent": row["sent"] and milliseconds(row["sent"])} for row in few]
    outputs = jpmml(document, records)
    assert [int(output["rule"]) - 1 for output in outputs] == expected
    assert [output["probability(yes)"] for output in outputs] == pytest.approx([s["yes"] for s in shares])
