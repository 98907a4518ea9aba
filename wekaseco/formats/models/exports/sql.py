"""A rule set as one SQL expression."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction

from wekaseco.data import Header
from wekaseco.formats.models.exports.shared import finite_comparison
from wekaseco.formats.models.exports.sql_literals import double, number, quoted
from wekaseco.rules import Body, Condition, RuleSet, tightest
from wekaseco.rules.prediction import precedence, vote_weights
from wekaseco.rules.probability import rule_distributions
from wekaseco.support.errors import DataError, OptionError, suggestion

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
    classes = rule_set.header.classes
    if dialect not in DIALECTS:
        raise OptionError(f"the SQL dialect is one of {', '.join(DIALECTS)}, not {dialect!r}")
    if dates is not None and dates not in DATE_STORAGES:
        raise OptionError(f"dates are stored as one of {', '.join(DATE_STORAGES)}, not {dates!r}")
    if probability_of is not None and rule_number:
        raise OptionError("an expression gives a probability or a rule number; export once for each")
    if probability_of is not None and probability_of not in classes:
        raise OptionError(
            f"there is no class {probability_of!r}{suggestion(str(probability_of), classes)}; "
            f"choose from {', '.join(map(repr, classes))}"
        )
    if rule_number and rule_set.vote in ("mean", "sum"):
        raise OptionError(
            f"no single rule decides under the vote {rule_set.vote!r}; "
            "use the vote 'best', or export the label or a probability"
        )
    writer = _TestWriter(rule_set.header, dialect, table, dates)
    tests = [writer.body(body) for body in rule_set.bodies]
    shares = rule_distributions(rule_set)
    wanted = None if probability_of is None else classes.index(probability_of)
    if rule_number:
        results = [str(index + 1) for index in range(len(shares))]
    elif wanted is None:
        results = [quoted(classes[code]) for code in shares.argmax(axis=1)]
    else:
        results = [number(share) for share in shares[:, wanted].tolist()]
    if rule_set.vote in ("first", "best"):
        branches = [(tests[index], results[index]) for index in precedence(rule_set)]
    else:
        branches = _averaging_branches(rule_set, tests, wanted)
    # A CASE must have a WHEN.
    lines = [f"  WHEN {test} THEN {result}" for test, result in branches or [("1 = 0", results[-1])]]
    return "\n".join(["CASE", *lines, f"  ELSE {results[-1]}", "END", ""])


def _averaging_branches(rule_set: RuleSet, tests: list[str], wanted: int | None) -> list[tuple[str, str]]:
    """A mean or sum vote, with the model's own order of arithmetic, so that ties fall the same way."""
    if not tests:
        return []
    if len(tests) > _TERMS_PER_SUM:
        raise OptionError(
            f"a vote of {len(tests)} rules is too long a sum for SQL, which takes {_TERMS_PER_SUM}; "
            "use the vote 'best', or export to python"
        )
    weights, shares = vote_weights(rule_set), rule_distributions(rule_set)[:-1]

    def added(amounts: list[float]) -> str:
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
        column, labels = self._column(condition.attribute), ", ".join(map(quoted, condition.labels))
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
    earliest, latest = -62135596800 * 10**6, 253402300800 * 10**6  # the years 1 to 9999
    if microseconds.denominator != 1 or not earliest <= microseconds < latest:
        raise DataError(
            f"no timestamp equals the threshold of {name!r}, {milliseconds!r} milliseconds since 1970; "
            "store the dates as milliseconds, or export to python"
        )
    return f"TIMESTAMP '{datetime(1970, 1, 1) + timedelta(microseconds=int(microseconds))}'"
