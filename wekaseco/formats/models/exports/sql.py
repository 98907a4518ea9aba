"""A rule set as one SQL expression."""

from typing import assert_never

from wekaseco.data.labels import label_for
from wekaseco.formats.models.exports.shared import tested_attributes
from wekaseco.formats.models.exports.sql_conditions import ConditionWriter
from wekaseco.formats.models.exports.sql_literals import SQLITE_DIALECTS, decimal, double, quoted
from wekaseco.formats.models.exports.sql_sums import PointsWriter, averaging_branches
from wekaseco.rules import Average, FirstHit, Points, RuleSet
from wekaseco.support.errors import OptionError

DIALECTS = ("standard", "sqlite", "postgresql", "duckdb")
# Each way to store dates, and the dialects that have it.
DATE_STORAGES = {
    "timestamp": ("standard", "postgresql", "duckdb"),
    "text": SQLITE_DIALECTS,
    "milliseconds": DIALECTS,
}


def render(
    rule_set: RuleSet,
    *,
    probability_of: str | None = None,
    rule_number: bool = False,
    points: bool = False,
    dialect: str = "standard",
    table: str | None = None,
    dates: str | None = None,
) -> str:
    """The predicted label, or else one class's probability, the deciding rule's number or a scorecard's total."""
    _check_options(dialect, table, dates)
    if (probability_of is not None) + bool(rule_number) + bool(points) > 1:
        raise OptionError(
            "an expression gives a probability or a rule number or points; export once for each"
        )
    subject = rule_set.points.subject if rule_set.points else None
    if subject is None and (points or (rule_number and rule_set.points)):
        raise OptionError(
            "SQL gives points, or the main reason's number, only for a scorecard whose points are all for one class; "
            "export the label or a probability"
        )
    wanted = None
    if probability_of is not None:
        label = label_for(probability_of, rule_set.header.class_attribute)
        wanted = rule_set.header.class_code(label, "--probability-of")
    writer = ConditionWriter(rule_set.header, dialect, table, dates)
    results = _results(rule_set, wanted, rule_number, dialect)
    notes = [f"  /* {note} */" for note in _notes(rule_set, dialect, dates)]
    match rule_set.form:
        case FirstHit(order):
            branches = [(writer.body(rule_set.rules[index].conditions), results[index]) for index in order]
        case Average(weights, policy):
            if rule_number:
                raise OptionError(
                    f"no single rule decides under the vote {rule_set.vote!r}; "
                    "use the vote 'best', or export the label or a probability"
                )
            branches = [(writer.body(rule_set.rules[index].conditions), results[index]) for index in policy]
            branches += averaging_branches(rule_set, weights, writer, wanted)
        case Points() as form if rule_number and subject is not None:
            branches = PointsWriter(rule_set, form, writer).main_reason(subject)
        case Points() as form:
            sums = PointsWriter(rule_set, form, writer)
            if points and subject is not None:
                expression = sums.total(subject)
            else:
                expression = sums.label() if wanted is None else sums.probability(wanted)
            return "\n".join(["(", *notes, f"  {expression}", ")", ""])
        case unhandled:
            assert_never(unhandled)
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
        return [quoted(rule_set.header.classes[code]) for code in rule_set.outcomes]
    return [decimal(share, dialect) for share in rule_set.distributions[:, wanted].tolist()]
