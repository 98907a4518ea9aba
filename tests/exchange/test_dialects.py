"""A table in a random dialect is learned from, and a few of its rows are scored in every way there is."""

import csv
import io
import json
import math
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

FEATURES = ("amount", "count", "sent", "urgent", "town", "egfr", "burden", "pain")
LABELS = {"town": ("Köln", "Bonn", "O'Fallon, IL", "+ve"), "pain": ("none", "low", "high", "very high")}
SPECIAL = (-8, -7)
LIMITS = {"<15": math.nextafter(15, 0), ">90": math.nextafter(90, 100)}
PADDINGS = ("", " ", "  ", "\t", "\xa0", "\u3000", "\u200b", "\n", "\r\n")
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
if egfr < 15 and pain >= high
if burden = -7 and egfr <= 90
if burden < 5 (or missing)
if town in {{Köln, +ve}}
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
    has_wekas_quotes: bool
    paddings: tuple[str, ...]
    cases: tuple
    guard: str

    @classmethod
    def drawn(cls, draw):
        has_wekas_quotes = draw.random() < 0.25
        return cls(
            draw.choice(",;\t|"),
            draw.choice(".,"),
            draw.random() < 0.5,
            draw.choice(list(DATE_PATTERNS)),
            draw.choice(["", "?", *USERS_CODES]),
            draw.choice([("False", "True"), ("FALSE", "TRUE"), ("false", "true")]),
            has_wekas_quotes,
            ("", *draw.sample(PADDINGS, 0 if has_wekas_quotes else draw.randrange(4))),
            draw.choice([(str,), (str, str, str, str.upper, str.lower)]),
            draw.choice(["", "'"]) * (not has_wekas_quotes),
        )

    @property
    def options(self):
        """What a user must say once, in training."""
        missing = self.missing if self.missing in USERS_CODES else None
        given = {"missing": missing, "date_format": DATE_PATTERNS[self.date_pattern]}
        given |= {"special": "burden=-7,-8", "order": "pain=" + ",".join(LABELS["pain"])}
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

    def label(self, value, draw):
        text = self.cell(value)
        if value is not None:
            text = self.guard * text.startswith("+") + draw.choice(self.cases)(text)
        return draw.choice(self.paddings) + text + draw.choice(self.paddings)

    def typed_in(self, row, draw):
        """The cells of a row, of which a label is typed anew each time."""
        return {
            name: self.label(value, draw) if name in LABELS else self.cell(value)
            for name, value in row.items()
        }

    def write(self, path, typed, names):
        lines = [names, *([cells[name] for name in names] for cells in typed)]
        with open(path, "w", newline="", encoding="utf-8") as file:
            if self.has_wekas_quotes:
                file.writelines(self.separator.join(map(self.quoted, cells)) + "\n" for cells in lines)
            else:
                csv.writer(file, delimiter=self.separator).writerows(lines)

    def quoted(self, cell):
        """As Weka's CSV has it."""
        is_plain = not self.has_wekas_quotes or not set(cell) & set(" ,'" + self.separator)
        return cell if is_plain else "'" + cell.replace("'", "\\'") + "'"


def random_rows(draw):
    """Most amounts are like 2.500, and most days are below 13, so that a few rows do not show their dialect."""
    rows = []
    for number in range(150):
        row = {
            "amount": draw.randrange(5, 50) * 100.0 + (0.25 if number % 9 == 0 else 0),
            "count": draw.randrange(6),
            "sent": datetime(2024, draw.randint(1, 12), 28 if number % 7 == 0 else draw.randint(1, 12)),
            "urgent": draw.random() < 0.5,
            "town": draw.choice(LABELS["town"]),
            "egfr": draw.choice([*LIMITS, 15, 90, draw.randint(16, 89)]),
            "burden": draw.choice([*SPECIAL, *draw.sample(range(20), 3)]),
            "pain": draw.choice(LABELS["pain"]),
        }
        signs = (
            row["amount"] > 2400,
            row["count"] < 3,
            row["sent"].month > 6,
            row["urgent"],
            row["town"] == "Bonn",
            row["egfr"] == "<15",
            row["burden"] == -7 or row["burden"] > 12,
            "high" in row["pain"],
        )
        gaps = {name: None for name in FEATURES if draw.random() < 0.12}
        rows.append(row | gaps | {"late": "yes" if sum(signs) >= 4 else "no"})
    return rows


def milliseconds(moment):
    return (moment - datetime(1970, 1, 1)) / timedelta(milliseconds=1)


def holds(condition, row, dialect):
    """For the value that was written."""
    value = row[condition.attribute]
    if value is None:
        return condition.operator == "is missing" or condition.or_missing
    if condition.operator in ("is missing", "is not missing"):
        return condition.operator == "is not missing"
    if condition.labels:
        is_named = dialect.cell(value).lower() in map(str.lower, condition.labels)
        return is_named != (condition.operator == "!=")
    if condition.attribute == "burden" and value in SPECIAL and condition.operator != "=":
        return False
    value = milliseconds(value) if isinstance(value, datetime) else LIMITS.get(value, value)
    return TESTS[condition.operator](value, condition.value)


def firing(model, row, dialect):
    return [
        rule for rule in model.rules if all(holds(condition, row, dialect) for condition in rule.conditions)
    ]


def by_hand(model, row, dialect):
    """The index of a list's first rule that fires, or a card's total."""
    rules = firing(model, row, dialect)
    return model.rules.index(rules[0]) if rules[0].points is None else sum(rule.points for rule in rules)


def frames_of(path, rows, typed_in, dialect):
    """As an analyst would load the file, who knows nothing of its codes and dates; and with true types."""
    thousands = {".": ",", ",": "."}[dialect.decimal] if dialect.groups_thousands else None
    types = {"sent": str} if "." in dialect.date_pattern else None  # or pandas takes 01.02.2024 for a number
    records = [stored(*pair, dialect) for pair in zip(rows, typed_in, strict=True)]
    typed = {name: [record[name] for record in records] for name in reversed(FEATURES)}
    frames = {
        "pandas, typed": pd.DataFrame(typed),
        "Polars, typed": pl.DataFrame(typed),
        "Arrow": pa.table(typed),
    }
    if dialect.has_wekas_quotes:  # under which they would split the cells wrongly
        return frames
    return frames | {
        "pandas": pd.read_csv(
            path, sep=dialect.separator, decimal=dialect.decimal, thousands=thousands, dtype=types
        ),
        "pandas, as text": pd.read_csv(path, sep=dialect.separator, dtype=str),
        "Polars, as text": pl.read_csv(path, separator=dialect.separator, infer_schema=False),
    }


def stored(row, cells, dialect):
    """With the text as it stands in the file, and the codes still in it where a column of a database can hold them."""
    record = dict(row) | {name: dialect.quoted(cells[name]) for name in (*LABELS, "egfr")}
    if dialect.missing == "-999":
        record |= {
            name: code
            for name, code in (("amount", -999.0), ("count", -999), ("burden", -999))
            if row[name] is None
        }
    return {name: record[name] for name in FEATURES}


def in_sql(model, rows, database, zone, is_card):
    is_sqlite = database.dialect == "sqlite"
    moment_type = (
        "TEXT"
        if is_sqlite
        else "TIMESTAMP"
        if zone == "UTC" or database.dialect == "mysql"
        else "TIMESTAMPTZ"
    )

    def moment(value):
        if value is None or moment_type == "TIMESTAMP":
            return value
        return value.isoformat() if is_sqlite else value.replace(tzinfo=UTC).isoformat()

    types = dict.fromkeys(FEATURES, "TEXT")
    types |= {
        "amount": "REAL",
        "count": "INTEGER",
        "sent": moment_type,
        "urgent": "BOOLEAN",
        "burden": "INTEGER",
    }
    database.set_zone(zone)
    database.load(types, [list((row | {"sent": moment(row["sent"])}).values()) for row in rows])
    dates = "text" if is_sqlite else "timestamp"
    dialect = database.dialects[-1 if zone == "UTC" else 0]
    expression = model.export("sql", dialect=dialect, dates=dates, rule_number=not is_card, points=is_card)
    return [number - (not is_card) for number in database.select(expression)]


@pytest.mark.parametrize("seed", range(24))
def test_every_way_of_scoring_agrees(seed, cli, tmp_path, databases, jpmml):
    draw = random.Random(seed)
    dialect = Dialect.drawn(draw)
    rows = random_rows(draw)
    typed_in = [dialect.typed_in(row, draw) for row in rows]
    chosen = draw.sample(range(len(rows)), draw.randint(1, 4))
    few = [rows[at] for at in chosen]
    few_typed_in = [typed_in[at] for at in chosen]
    dialect.write("train.csv", typed_in, [*FEATURES, "late"])
    dialect.write("few.csv", few_typed_in, draw.sample([*FEATURES, "late"], len(FEATURES) + 1))
    (tmp_path / "my.rules").write_text(RULES.format(true=dialect.truths[True]), encoding="utf-8")
    learner = ("seco", "rules my.rules", "ripper", "compact", "scorecard", "rules my.rules --points")[
        seed % 6
    ]
    is_card = seed % 6 >= 4
    options = [
        word for key, value in dialect.options.items() for word in ("--" + key.replace("_", "-"), value)
    ]
    trained = cli(f"{learner} -t train.csv -no-cv -d m.json", *options)
    assert trained.status == 0, trained.err
    model = load_model("m.json")
    assert len(model.rules) > 2

    # The training file was read rightly, if the rules count what they count on the true values.
    reached = [rule for row in rows for rule in firing(model, row, dialect)[: None if is_card else 1]]
    assert [sum(rule.counts) for rule in model.rules] == [
        sum(own is rule for own in reached) for rule in model.rules
    ]

    outcomes = [by_hand(model, row, dialect) for row in rows]
    expected = [outcomes[at] for at in chosen]
    outcome_of = model.points if is_card else model.apply
    assert outcome_of("few.csv").tolist() == expected
    scored = list(csv.DictReader(io.StringIO(cli("predict m.json few.csv").out)))
    assert [int(line["points"]) if is_card else int(line["rule"]) - 1 for line in scored] == expected
    correct = sum(line["predicted"] == row["late"] for line, row in zip(scored, few, strict=True))
    assert json.loads(cli("seco -l m.json -T few.csv --json").out)["correct"] == correct
    assert json.loads(cli(f"{learner} -t train.csv -T few.csv --json", *options).out)["correct"] == correct

    estimator = SeCoClassifier().fit(read_csv("train.csv", **dialect.options))
    for name, frame in frames_of("few.csv", few, few_typed_in, dialect).items():
        assert outcome_of(frame).tolist() == expected, name
        assert estimator.apply(frame).tolist() == [by_hand(estimator.model_, row, dialect) for row in few], (
            name
        )

    records = [stored(*pair, dialect) for pair in zip(rows, typed_in, strict=True)]
    shares = model.predict_proba("train.csv")[:, model.classes.index("yes")]
    module = {}
    exec(model.export("python"), module)
    for given in (rows, records, typed_in):
        assert [module["predict_proba"](row)["yes"] for row in given] == pytest.approx(shares, abs=1e-14)

    for database in databases:
        for zone in ZONES:
            assert in_sql(model, records, database, zone, is_card) == outcomes, (database.dialect, zone)

    document = model.export("pmml")
    check_against_schema(document)
    outputs = jpmml(
        document, [row | {"sent": row["sent"] and milliseconds(row["sent"])} for row in records[:60]]
    )
    assert [output["probability(yes)"] for output in outputs] == pytest.approx(shares[:60])
