"""A rule set as one SQL expression."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from typing import assert_never

from wekaseco.data import Header
from wekaseco.formats.models.exports.shared import finite_comparison
from wekaseco.formats.models.exports.sql_literals import double, number, quoted
from wekaseco.rules import Average, Body, Condition, FirstHit, RuleSet, tightest
from wekaseco.support.errors import DataError, OptionError

DIALECTS = ("standard", "sqlite", "postgresql")
DATE_STORAGES = ("timestamp", "text", "milliseconds")

_TERMS_PER_SUM = 900  # SQLite nests an expression 1,000 deep at most


def render(
    rule_set: RuleSet,
    *,
    probability_of: str | None = None,
    rule_number: bool = False,
    dialect: str = "standard",
    table: str | None = None,
    dates: str | None = None,
) -> str:
    """The predicted label, or else one class's probability or the deciding rule's number."""
    if dialect not in DIALECTS:
        raise OptionError(f"the SQL dialect is one of {', '.join(DIALECTS)}, not {dialect!r}")
    if dates is not None and dates not in DATE_STORAGES:
        raise OptionError(f"dates are stored as one of {', '.join(DATE_STORAGES)}, not {dates!r}")
    if probability_of is not None and rule_number:
        raise OptionError("an expression gives a probability or a rule number; export once for each")
    wanted = (
        None if probability_of is None else rule_set.header.class_code(probability_of, "--probability-of")
    )
    writer = _TestWriter(rule_set.header, dialect, table, dates)
    results = _results(rule_set, wanted, rule_number)
    match rule_set.form:
        case FirstHit(order):
            tests = [writer.body(body) for body in rule_set.bodies]
            branches = [(tests[index], results[index]) for index in order]
        case Average(weights):
            if rule_number:
                raise OptionError(
                    f"no single rule decides under the vote {rule_set.vote!r}; "
                    "use the vote 'best', or export the label or a probability"
                )
            tests = [writer.body(body) for body in rule_set.bodies]
            branches = _averaging_branches(rule_set, weights, tests, wanted)
        case unhandled:
            assert_never(unhandled)
    # A CASE must have a WHEN.
    lines = [f"  WHEN {test} THEN {result}" for test, result in branches or [("1 = 0", results[-1])]]
    return "\n".join(["CASE", *lines, f"  ELSE {results[-1]}", "END", ""])


def _results(rule_set: RuleSet, wanted: int | None, rule_number: bool) -> list[str]:
    """What each rule gives where it alone decides."""
    if rule_number:
        return [str(index + 1) for index in range(len(rule_set.rules))]
    if wanted is None:
        return [quoted(rule_set.header.classes[code]) for code in rule_set.heads]
    return [number(share) for share in rule_set.distributions[:, wanted].tolist()]


def _averaging_branches(
    rule_set: RuleSet, weights: Sequence[float], tests: list[str], wanted: int | None
) -> list[tuple[str, str]]:
    """An average, with the model's own order of arithmetic, so that ties fall the same way."""
    if not tests:
        return []
    if len(tests) > _TERMS_PER_SUM:
        raise OptionError(
            f"a vote of {len(tests)} rules is too long a sum for SQL, which takes {_TERMS_PER_SUM}; "
            "use the vote 'best', or export to python"
        )
    shares = rule_set.distributions[:-1]

    def added(amounts: Sequence[float]) -> str:
        terms = [
            f"CASE WHEN {test} THEN {double(number(amount))} ELSE 0 END"
            for test, amount in zip(tests, amounts, strict=True)
            if amount
        ]
        return "(" + ("\n      + ".join(terms) or "0") + ")"

    total = added(weights)
    averages = [f"{added((column * weights).tolist())}\n      / NULLIF({total}, 0)" for column in shares.T]
    if wanted is not None:
        return [(f"{total} > 0", averages[wanted])]
    candidates = "\n    UNION ALL ".join(
        f"SELECT {code} AS place, {quoted(label)} AS label, {averages[code]} AS share"
        for code, label in enumerate(rule_set.header.classes)
    )
    winner = f"(SELECT label FROM (\n    {candidates}\n  ) AS votes ORDER BY share DESC, place LIMIT 1)"
    return [(f"{total} > 0", winner)]


@dataclass(frozen=True)
class _TestWriter:
    """Conditions as SQL. No test is negated, so a NULL fails each."""

    header: Header
    dialect: str
    table: str | None
    dates: str | None

    def body(self, body: Body) -> str:
        return " AND ".join(map(self._condition, tightest(body))) or "1 = 1"

    def _condition(self, condition: Condition) -> str:
        column = self._column(condition.attribute)
        labels = ", ".join(map(quoted, condition.labels))
        if condition.operator == "in":
            return f"{column} IN ({labels})" if labels else "1 = 0"
        if condition.operator in ("=", "!="):
            return f"{column} {'=' if condition.operator == '=' else '<>'} {labels}"
        operator, threshold = finite_comparison(condition)
        if operator == "never":
            return "1 = 0"
        if operator == "present":
            return f"{column} IS NOT NULL"
        if self.header[condition.attribute].kind != "date" or self.dates == "milliseconds":
            return f"{column} {operator} {number(threshold)}"
        if self.dates == "text":
            return f"ROUND((julianday({column}) - 2440587.5) * 86400000) {operator} {number(threshold)}"
        if self.dates == "timestamp":
            return f"{column} {operator} {_timestamp(threshold, condition.attribute)}"
        raise OptionError(
            f"a rule tests the date {condition.attribute!r}, and databases store dates in several ways; "
            "say which with --dates (dates= in Python): timestamp, text (ISO 8601 in SQLite) or milliseconds"
        )

    def _column(self, name: str) -> str:
        # SQLite takes an unknown "name" for a string, but never an unknown `name`.
        mark = "`" if self.dialect == "sqlite" else '"'
        column = quoted(name, mark)
        if self.dialect != "postgresql":
            for other in self.header.positions:
                if other != name and _folded(other) == _folded(name):
                    raise DataError(
                        f"SQLite cannot tell the columns {name!r} and {other!r} apart; "
                        "rename one and learn again, or choose the dialect postgresql"
                    )
        return column if self.table is None else f"{quoted(self.table, mark)}.{column}"


def _folded(name: str) -> bytes:
    """SQLite ignores the case of ASCII letters only."""
    return name.encode("utf-8", "surrogatepass").lower()


def _timestamp(milliseconds: float, name: str) -> str:
    microseconds = Fraction(milliseconds) * 1000
    earliest = -62135596800 * 10**6
    latest = 253402300800 * 10**6  # the years 1 to 9999
    if microseconds.denominator != 1 or not earliest <= microseconds < latest:
        raise DataError(
            f"no timestamp equals the threshold of {name!r}, {milliseconds!r} milliseconds since 1970; "
            "store the dates as milliseconds, or export to python"
        )
    return f"TIMESTAMP '{datetime(1970, 1, 1) + timedelta(microseconds=int(microseconds))}'"
