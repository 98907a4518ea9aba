"""A rule set as one SQL expression."""

from typing import assert_never

from wekaseco.data.labels import label_for
from wekaseco.formats.models.exports.shared import read_attributes, tested_attributes
from wekaseco.formats.models.exports.sql_amounts import predicted_of, rate_of, reason_of
from wekaseco.formats.models.exports.sql_conditions import ConditionWriter
from wekaseco.formats.models.exports.sql_literals import SQLITE_DIALECTS, decimal, double, literal
from wekaseco.formats.models.exports.sql_reasons import ReasonWriter
from wekaseco.formats.models.exports.sql_scope import Scope, selected
from wekaseco.formats.models.exports.sql_sums import PointsWriter, averaging_branches
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RatedRules, RuleSet
from wekaseco.rules.number_card import needs_classes
from wekaseco.rules.reasons import MOST_REASONS
from wekaseco.support.errors import OptionError
from wekaseco.support.options import check_range

DIALECTS = ("standard", "sqlite", "postgresql", "duckdb", "mysql")
# Each way to store dates, and the dialects that have it.
DATE_STORAGES = {
    "timestamp": ("standard", "postgresql", "duckdb", "mysql"),
    "text": SQLITE_DIALECTS,
    "milliseconds": DIALECTS,
}
_MOST_SELECTED_RULES = 300  # SQLite counts the depth of a sum twice, unless it is in a FROM clause
_NO_ONE_TOTAL = (
    "SQL gives points or reasons only for a scorecard whose points are all for one class; "
    "export the label or a probability"
)


def render(
    rule_set: RuleSet,
    *,
    probability_of: str | None = None,
    rule_number: bool = False,
    reason: int | None = None,
    points: bool = False,
    rate: bool = False,
    dialect: str = "standard",
    table: str | None = None,
    dates: str | None = None,
) -> str:
    """The prediction; or one class's probability, the deciding rule's number, or a card's total, reason or rate."""
    _check_options(dialect, table, dates)
    if sum(map(bool, (probability_of is not None, rule_number, points, reason is not None, rate))) > 1:
        raise OptionError(
            "an expression gives a probability or a rule number or points or a reason or a rate; export once for each"
        )
    if reason is not None:
        check_range("--reason", reason, 1, MOST_REASONS, whole=True)
    if rate and rule_set.header.exposure is None:
        raise OptionError("only a scorecard that was learned with --exposure has a rate; leave out --rate")
    scope = Scope(rule_set.header, dialect, table)
    match rule_set:
        case NumberCard():
            if probability_of is not None or points or rule_number:
                raise needs_classes("--probability-of, --points or --rule-number; leave that out")
            read = tested_attributes(rule_set) if rate or reason else read_attributes(rule_set)
            writer = ConditionWriter(rule_set, read, scope, dates, rule_set.arithmetic)
            branches: list[tuple[str, str]] = []
            if reason is not None:
                default = reason_of(rule_set, reason, writer)
            else:
                default = rate_of(rule_set, writer) if rate else predicted_of(rule_set, writer)
        case DecisionList() | BestRule() | Average() | Card():
            read = tested_attributes(rule_set)
            writer = ConditionWriter(rule_set, read, scope, dates, None)
            branches, default = _of_classes(rule_set, writer, probability_of, rule_number, reason, points)
        case _:
            assert_never(rule_set)
    notes = [f"/* {note} */" for note in _notes(rule_set, dialect, dates)]
    guard = writer.scope.absence_guard(attribute.name for attribute in read)
    whens = [f"WHEN {test} THEN {result}" for test, result in branches]
    ends = [f"ELSE {default}"] if whens else [f"WHEN 1 = 1 THEN {default}"]  # a CASE must have a WHEN
    expression = "\n  ".join(["CASE", *notes, *guard, *whens, *ends]) + "\nEND"
    source = writer.source
    if len(rule_set.rules) > _MOST_SELECTED_RULES and dialect != "mysql":
        (expression,), source = writer.scope.named({"result": expression}, "results", source)
    return selected(expression, source) + "\n"


def _of_classes(
    rule_set: RatedRules | Card,
    writer: ConditionWriter,
    probability_of: str | None,
    rule_number: bool,
    reason: int | None,
    points: bool,
) -> tuple[list[tuple[str, str]], str]:
    """The branches of a CASE, and its default."""
    dialect = writer.scope.dialect
    wanted = None
    if probability_of is not None:
        label = label_for(probability_of, rule_set.header.class_attribute)
        wanted = rule_set.header.class_code(label, "--probability-of")
    results = _results(rule_set, wanted, rule_number, dialect)
    # A double here makes the whole a double.
    default = results[-1] if wanted is None else double(results[-1], dialect)
    match rule_set:
        case DecisionList() | BestRule() | Average() if points or reason is not None:
            raise OptionError(_NO_ONE_TOTAL)
        case DecisionList(order=order) | BestRule(order=order):
            branches = [(writer.body(rule_set.rules[index].conditions), results[index]) for index in order]
        case Average(policy=policy):
            if rule_number:
                raise OptionError(
                    f"no single rule decides under the vote {rule_set.vote!r}; "
                    "use the vote 'best', or export the label or a probability"
                )
            branches = [(writer.body(rule_set.rules[index].conditions), results[index]) for index in policy]
            branches += averaging_branches(rule_set, writer, wanted)
        case Card() if rule_number:
            branches = ReasonWriter(rule_set, _subject(rule_set), writer).main_rule()
        case Card() if reason is not None:
            branches = ReasonWriter(rule_set, _subject(rule_set), writer).code(reason)
            default = "NULL"
        case Card():
            sums = PointsWriter(rule_set, writer)
            branches = []
            if points:
                default = sums.total(_subject(rule_set), rule_set.sign)
            else:
                default = sums.label() if wanted is None else sums.probability(wanted)
        case _:
            assert_never(rule_set)
    return branches, default


def _subject(card: Card) -> int:
    if card.subject is None:
        raise OptionError(_NO_ONE_TOTAL)
    return card.subject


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
    if "date" in kinds and dates == "text":
        notes.append("Dates must be ISO 8601 text, such as 2024-01-31. Any other text is missing.")
    if "date" in kinds and dates == "timestamp":
        zone = " So must the connection be, for the type TIMESTAMP." * (dialect == "mysql")
        notes.append(f"A timestamp without a time zone is in UTC.{zone}")
    return notes


def _results(rule_set: RatedRules | Card, wanted: int | None, rule_number: bool, dialect: str) -> list[str]:
    """What each rule gives where it alone decides."""
    if rule_number:
        return [str(index + 1) for index in range(len(rule_set.rules))]
    if wanted is None:
        return [literal(rule_set.header.classes[code], dialect) for code in rule_set.outcomes]
    return [decimal(share, dialect) for share in rule_set.distributions[:, wanted].tolist()]
