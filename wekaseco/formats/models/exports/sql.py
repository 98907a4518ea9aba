"""A rule set as one SQL expression."""

from collections.abc import Sequence
from typing import assert_never

from wekaseco.data.labels import label_for
from wekaseco.formats.models.exports.shared import tested_attributes
from wekaseco.formats.models.exports.sql_conditions import ConditionWriter, folded
from wekaseco.formats.models.exports.sql_literals import SQLITE_DIALECTS, decimal, double, number, quoted
from wekaseco.rules import Average, FirstHit, RuleSet
from wekaseco.support.errors import OptionError

DIALECTS = ("standard", "sqlite", "postgresql", "duckdb")
# Each way to store dates, and the dialects that have it.
DATE_STORAGES = {
    "timestamp": ("standard", "postgresql", "duckdb"),
    "text": SQLITE_DIALECTS,
    "milliseconds": DIALECTS,
}

_MOST_TERMS = 900  # SQLite and DuckDB nest an expression 1,000 deep at most
_MOST_VOTED_CLASSES = 400  # SQLite joins 500 SELECTs at most, and DuckDB nests them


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
    _check_options(dialect, table, dates)
    if probability_of is not None and rule_number:
        raise OptionError("an expression gives a probability or a rule number; export once for each")
    wanted = None
    if probability_of is not None:
        label = label_for(probability_of, rule_set.header.class_attribute)
        wanted = rule_set.header.class_code(label, "--probability-of")
    writer = ConditionWriter(rule_set.header, dialect, table, dates)
    results = _results(rule_set, wanted, rule_number, dialect)
    match rule_set.form:
        case FirstHit(order):
            branches = [(writer.body(rule_set.rules[index].conditions), results[index]) for index in order]
        case Average(weights):
            if rule_number:
                raise OptionError(
                    f"no single rule decides under the vote {rule_set.vote!r}; "
                    "use the vote 'best', or export the label or a probability"
                )
            branches = _averaging_branches(rule_set, weights, writer, wanted)
        case unhandled:
            assert_never(unhandled)
    notes = [f"  /* {note} */" for note in _notes(rule_set, dialect, dates)]
    # A CASE must have a WHEN.
    lines = [f"  WHEN {test} THEN {result}" for test, result in branches or [("1 = 0", results[-1])]]
    default = results[-1] if wanted is None else double(results[-1])  # which makes the whole a double
    return "\n".join(["CASE", *notes, *lines, f"  ELSE {default}", "END", ""])


def _check_options(dialect: str, table: str | None, dates: str | None) -> None:
    if dialect not in DIALECTS:
        raise OptionError(f"the SQL dialect is one of {', '.join(DIALECTS)}, not {dialect!r}")
    if table == "":
        raise OptionError("--table needs a name")
    if dates is None:
        return
    if dates not in DATE_STORAGES:
        raise OptionError(f"dates are stored as one of {', '.join(DATE_STORAGES)}, not {dates!r}")
    if dialect not in DATE_STORAGES[dates]:
        fitting = " or ".join(storage for storage, dialects in DATE_STORAGES.items() if dialect in dialects)
        raise OptionError(f"the dialect {dialect} does not take --dates {dates}; choose {fitting}")


def _notes(rule_set: RuleSet, dialect: str, dates: str | None) -> list[str]:
    """What the expression cannot check. These travel with it, and hold none of the user's text."""
    kinds = {attribute.kind for attribute in tested_attributes(rule_set)}
    notes = []
    if "numeric" in kinds:
        notes.append("Numbers must be stored as numbers, with NULL for an empty cell or NaN.")
    if "numeric" in kinds and dialect != "sqlite":
        notes.append("Use double precision, not real: a real holds 0.3 as 0.30000001, which fails <= 0.3.")
    if "nominal" in kinds:
        notes.append(
            "A missing label must be NULL. Text such as '' or 'NA' is a label, unless it is named below."
        )
    if "date" in kinds and dates == "text":
        notes.append(
            "Dates must be ISO 8601 text, such as 2024-01-31. Any other text fails every comparison."
        )
    if "date" in kinds and dates == "timestamp":
        notes.append("A timestamp without a time zone is in UTC.")
    return notes


def _results(rule_set: RuleSet, wanted: int | None, rule_number: bool, dialect: str) -> list[str]:
    """What each rule gives where it alone decides."""
    if rule_number:
        return [str(index + 1) for index in range(len(rule_set.rules))]
    if wanted is None:
        return [quoted(rule_set.header.classes[code]) for code in rule_set.heads]
    return [decimal(share, dialect) for share in rule_set.distributions[:, wanted].tolist()]


def _averaging_branches(
    rule_set: RuleSet, weights: Sequence[float], writer: ConditionWriter, wanted: int | None
) -> list[tuple[str, str]]:
    """An average, with the model's own order of arithmetic, so that ties fall the same way."""
    tests = [writer.body(body) for body in rule_set.bodies]
    if not any(weights):
        return []
    _check_size(len(tests), _MOST_TERMS, "rules")

    def added(amounts: Sequence[float]) -> str:
        terms = [
            f"CASE WHEN {test} THEN {double(number(amount, writer.dialect))} ELSE 0 END"
            for test, amount in zip(tests, amounts, strict=True)
            if amount
        ]
        return "(" + ("\n      + ".join(terms) or "0") + ")"

    def average(code: int) -> str:
        amounts = (rule_set.distributions[:-1, code] * weights).tolist()
        return f"{added(amounts)}\n      / NULLIF({added(weights)}, 0)"

    # Not a sum, whose depth SQLite would add to that of the sums in the subquery.
    voters = "".join(
        f"\n      WHEN {test} THEN 1" for test, weight in zip(tests, weights, strict=True) if weight
    )
    any_votes = f"CASE{voters}\n    END = 1"
    if wanted is not None:
        return [(any_votes, average(wanted))]
    classes = rule_set.header.classes
    _check_size(len(classes), _MOST_VOTED_CLASSES, "classes")
    place, label, share, votes = (_alias(word, writer) for word in ("place", "label", "share", "votes"))
    candidates = "\n    UNION ALL ".join(
        f"SELECT {rank} AS {place}, {quoted(classes[code])} AS {label}, {average(code)} AS {share}"
        for rank, code in enumerate(rule_set.classes_by_precedence)
    )
    winner = (
        f"(SELECT {label} FROM (\n    {candidates}\n  ) AS {votes} ORDER BY {share} DESC, {place} LIMIT 1)"
    )
    return [(any_votes, winner)]


def _check_size(count: int, most: int, things: str) -> None:
    if count > most:
        raise OptionError(
            f"a vote of {count} {things} is too long a sum for SQL, which takes {most}; "
            "use the vote 'best', or export to python"
        )


def _alias(word: str, writer: ConditionWriter) -> str:
    """A name that no column has, since in DuckDB an alias hides a column."""
    taken = {folded(name) for name in (*writer.header.positions, writer.table or "")}
    while folded(word) in taken:
        word += "_"
    return word
