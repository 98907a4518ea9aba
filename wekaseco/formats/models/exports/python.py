"""A rule set as a Python module: the text of `python_scorer` or `python_number_scorer`, with the model filled in."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.resources import files
from typing import assert_never

import numpy as np

from wekaseco.data import Attribute
from wekaseco.data.calendars import to_gregorian
from wekaseco.data.labels import NO_VALUES, PADDING
from wekaseco.formats.models.exports.python_dates import date_forms
from wekaseco.formats.models.exports.shared import read_attributes
from wekaseco.formats.models.shape_text import slope_text, sorted_entries
from wekaseco.formats.tables.text.missing import missing_values
from wekaseco.formats.tables.text.spellings import Spellings
from wekaseco.rules import (
    PRESENCE_OPERATORS,
    Average,
    BestRule,
    Card,
    Condition,
    DecisionList,
    NumberCard,
    RatedRules,
    RuleSet,
    tightest,
)
from wekaseco.rules.arithmetic import Adding, Multiplying
from wekaseco.rules.bands import Characteristic
from wekaseco.rules.baselines import side_of
from wekaseco.rules.decision import Cutoff, Decision, LeastCost
from wekaseco.rules.pieces import Piece
from wekaseco.rules.reasons import Ground, card_grounds, rule_ground
from wekaseco.rules.shape_lines import SlopePoints, lookup_points, slope_points
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.syntax import shortest
from wekaseco.rules.term_sum import TermSum

_BEGINS = "# The model begins.\n"
_ENDS = "# The model ends.\n"
_READING = "# Reading a row, and testing it.\n"


def render(rule_set: RuleSet) -> str:
    """Names and labels appear only inside string literals."""
    head, _, functions = _sections("python_scorer.py")
    functions, reading = functions.split(_READING)
    match rule_set:
        case NumberCard():
            own_head, _, functions = _sections("python_number_scorer.py")
            head = own_head.split('"""\n')[0] + head[head.index("\n\nA row maps") :]
            model = _with_amounts(rule_set)
            functions += "\n\n"
        case DecisionList() | BestRule() | Average() | Card():
            model = _with_classes(rule_set)
        case _:
            assert_never(rule_set)
    model += ["", f"_MISSING = {_texts(sorted(NO_VALUES))}", f"_PADDING = {PADDING!a}", ""]
    return head + "\n".join(model) + functions + _READING + reading


def _sections(name: str) -> list[str]:
    """What comes before a scorer's model, that, and what follows."""
    return (
        files(__package__).joinpath(name).read_text(encoding="utf-8").replace(_ENDS, _BEGINS).split(_BEGINS)
    )


def _with_classes(rule_set: RatedRules | Card) -> list[str]:
    own_shares: Sequence[tuple[float, ...] | None] = list(map(tuple, rule_set.distributions.tolist()))
    match rule_set:
        case DecisionList(order=order) | BestRule(order=order):
            rules = _with_probabilities(rule_set, dict.fromkeys(order, 1.0), averages=False)
        case Average(weights=weights):
            rules = _with_probabilities(rule_set, dict(enumerate(weights)), averages=True)
        case Card():
            rules = _with_points(rule_set)
            own_shares = [None] * len(rule_set.rules)
        case _:
            assert_never(rule_set)
    header = rule_set.header
    return [
        f"CLASSES = {_texts(header.classes)}",
        f"TIE_ORDER = {_texts(header.classes[code] for code in rule_set.classes_by_precedence)}",
        "",
        *_columns(rule_set),
        "",
        *rules,
        "",
        *_policy(rule_set, own_shares),
        "",
        *_decision(rule_set.applied_decision, header.classes),
    ]


def _columns(rule_set: RuleSet) -> list[str]:
    tested = read_attributes(rule_set)
    return [
        "# Each column's kind, or its labels.",
        *_by_column("COLUMNS", {a.name: repr(a.kind) if a.is_ordered else _texts(a.labels) for a in tested}),
        "",
        "# How the training file wrote its values.",
        *_by_column("MISSING_CODES", {a.name: _codes(a) for a in tested if a.notation.missing}),
        *_by_column("SPECIAL_CODES", {a.name: repr(a.usage.special) for a in tested if a.usage.special}),
        *_by_column("SPELLINGS", {a.name: _spellings(a) for a in tested if not a.is_ordered}),
        f"IGNORING_CASE = {_texts(a.name for a in tested if a.notation.ignores_case)}",
        *_by_column(
            "DECIMAL_MARKS",
            {a.name: repr(a.notation.decimal) for a in tested if a.kind == "numeric" and a.notation.decimal},
        ),
        *_by_column("DATE_FORMS", {a.name: _one_a_line(date_forms(a)) for a in tested if a.kind == "date"}),
    ]


def _with_probabilities(rule_set: RatedRules, weights: dict[int, float], averages: bool) -> list[str]:
    shares = rule_set.distributions.tolist()
    return [
        "# Whether the rules that fire are averaged by weight. Otherwise the first decides.",
        f"AVERAGES = {averages}",
        "",
        "# Conditions, the probabilities of CLASSES, and a weight. Dates are milliseconds since 1970.",
        *_rules(
            "RULES",
            rule_set,
            {index: f"{tuple(shares[index])}, {weight}" for index, weight in weights.items()},
        ),
        f"DEFAULT = {tuple(shares[-1])}",
        "",
        "# Only a scorecard has these.",
        "STARTS = {}",
        "SIGN = 1",
        "DOUBLING = 0",
        "SLOPES = []",
        "LOOKUPS = []",
    ]


def _with_points(card: Card) -> list[str]:
    labels = list(map(str, card.header.classes))
    plain = {at: line for at, line in enumerate(card.lines) if line.shape is None}
    effects = {at: f"{labels[line.output]!r}, {line.points:+}" for at, line in plain.items()}
    grounds = {labels[code]: _grounds(card, code) for code in range(len(labels))}
    return [
        "# Each class's start, and the points that double the odds.",
        f"STARTS = { {labels[code]: card.starts[code] for code in card.possible} }",
        f"DOUBLING = {card.doubling}",
        "# On a scale where a higher score is safer, this is -1, and the printed points are the negatives of these.",
        f"SIGN = {card.sign}",
        "",
        "# Conditions, a class, and its points. Dates are milliseconds since 1970.",
        *_rules("RULES", card, effects),
        "",
        *_class_shapes(card),
        "",
        "# By predicted class: whose total tells, which way, and each reason's baseline; and then the last resort's.",
        *_by_column("REASONS", grounds),
        f"POLICY_REASONS = {_texts(rule_ground(card, index).code for index in card.policy)}",
        "",
        "# A scorecard needs none of these.",
        "AVERAGES = False",
        "DEFAULT = ()",
    ]


def _class_shapes(card: Card) -> list[str]:
    def head(own: Characteristic) -> str:
        return f"{str(own.column)!r}, {str(card.header.classes[own.output])!r}"

    slopes = []
    for own, slope, points in _slopes(card):
        slopes.append(f"    # {slope_text(slope, points)}")
        slopes.append(f"    ({head(own)}, {points.each:+}, {points.blank:+}, {points.base}, {slope.edges}),")
    return [
        "# A column, a class, the points for each edge that is reached, for a blank and for any row; and the edges.",
        *_listed("SLOPES", slopes),
        "",
        "# A column, a class, and the points of labels, with None for a blank. Any other gets none.",
        *_lookups(card, head, "{:+}".format),
    ]


def _with_amounts(card: NumberCard) -> list[str]:
    value = card.arithmetic.value
    match card.arithmetic:
        case Adding(exponent):
            word, places = "amount", -exponent
        case Multiplying():
            word, places = "factor", 0
        case _:
            assert_never(card.arithmetic)
    slopes = []
    for own, slope, points in _slopes(card):
        effects = f"{value(points.each)}, {value(points.blank)}"
        slopes.append(f"    # {slope_text(slope, points, card.arithmetic)}")
        slopes.append(f"    ({str(own.column)!r}, {effects}, {slope.centre}, {slope.edges}),")
    plain = {at: repr(value(line.points)) for at, line in enumerate(card.lines) if line.shape is None}
    exposure = card.header.exposure
    return [
        *_columns(card),
        "",
        "# Whether the start is multiplied by factors. Otherwise amounts are added, to so many decimal places.",
        f"MULTIPLIES = {word == 'factor'}",
        f"PLACES = {places}",
        f"START = {value(card.start)}",
        "",
        "# The column by which the rate is multiplied, if any; and those that give the rate.",
        f"EXPOSURE = {exposure and str(exposure.name)!r}",
        f"TESTED = {_texts(card.pieces)}",
        "",
        f"# Conditions, and their {word}. Dates are milliseconds since 1970.",
        *_rules("RULES", card, plain),
        "",
        f"# A column, the {word} for each edge that is reached, and for a blank; how many edges count for nothing, so",
        "# that fewer count the other way; and the edges.",
        *_listed("SLOPES", slopes),
        "",
        f"# A column, and the {word}s of labels, with None for a blank. Any other changes nothing.",
        *_lookups(card, lambda own: repr(str(own.column)), value),
        "",
        "# Each reason's typical values; and then the last resort's.",
        f"REASONS = ({_tiers(card, 0)})",
    ]


def _slopes(card: TermSum) -> Iterator[tuple[Characteristic, Slope, SlopePoints]]:
    for own in card.characteristics:
        match own.shape:
            case Slope():
                yield own, own.shape, slope_points([card.lines[at] for at in own.places])
            case None | Lookup():
                pass
            case _:
                assert_never(own.shape)


def _lookups(
    card: TermSum, head: Callable[[Characteristic], str], shown: Callable[[int], object]
) -> list[str]:
    lines = []
    for own in card.characteristics:
        if own.shape == Lookup():
            entries = sorted_entries(lookup_points([card.lines[at] for at in own.places]))
            rows = (f"        {label and str(label)!r}: {shown(points)}," for label, points in entries)
            lines += [f"    ({head(own)}, {{", *rows, "    }),"]
    return _listed("LOOKUPS", lines)


def _grounds(card: Card, code: int) -> str:
    output, sign = side_of(card, code)
    return f"({str(card.header.classes[output])!r}, {sign}, {_tiers(card, code)})"


def _tiers(card: Card | NumberCard, code: int) -> str:
    def values(ground: Ground) -> str:
        return ", ".join(
            f"{str(name)!r}: {_value(piece, card.header[name])}" for name, piece in ground.better.items()
        )

    tiers = (
        "".join(f"        {str(one.code)!r}: {{{values(one)}}},\n" for one in own)
        for own in card_grounds(card, code)
    )
    return ", ".join(f"{{\n{tier}    }}" for tier in tiers)


def _value(piece: Piece, attribute: Attribute) -> str:
    """An empty tuple equals no label."""
    if piece.kind == "missing":
        return "None"
    if attribute.is_ordered:
        return _number(float(piece.value))
    return repr(str(piece.labels[0])) if piece.labels else "()"


def _policy(rule_set: RuleSet, shares: Sequence[tuple[float, ...] | None]) -> list[str]:
    """In a list, an earlier rule keeps its rows from a policy rule, so it is named too, with no class."""
    effects = {}
    for index in rule_set.policy_order:
        label = str(rule_set.header.classes[rule_set.policy[index]]) if index in rule_set.policy else None
        effects[index] = f"{label!r}, {shares[index]}"
    comment = "# The first of these that fires fixes the class, and the probabilities, where it gives them."
    return [comment, *_rules("POLICY", rule_set, effects)]


def _decision(decision: Decision, classes: Iterable[str]) -> list[str]:
    labels = list(map(str, classes))
    cutoff = None
    costs = {}
    match decision:
        case None:
            pass
        case Cutoff(code, probability):
            cutoff = (labels[code], probability)
        case LeastCost(matrix):
            costs = {
                actual: repr(dict(zip(labels, row, strict=True)))
                for actual, row in zip(labels, matrix, strict=True)
            }
        case _:
            assert_never(decision)
    return [
        "# A class and the probability from which it is predicted; or costs, by actual and then predicted class.",
        f"CUTOFF = {cutoff!r}",
        *_by_column("COSTS", costs),
    ]


def _rules(name: str, rule_set: RuleSet, effects: dict[int, str]) -> list[str]:
    lines = []
    for index, effect in effects.items():
        conditions = ", ".join(map(_condition, tightest(rule_set.rules[index].conditions)))
        lines.append(f"    ([{conditions}], {effect}),  # rule {index + 1}")
    return _listed(name, lines)


def _listed(name: str, lines: Sequence[str]) -> list[str]:
    return [f"{name} = [", *lines, "]"] if lines else [f"{name} = []"]


def _by_column(name: str, entries: dict[str, str]) -> list[str]:
    lines = [f"    {str(column)!r}: {entry}," for column, entry in entries.items()]
    return [f"{name} = {{", *lines, "}"] if lines else [f"{name} = {{}}"]


def _codes(attribute: Attribute) -> str:
    """As text, and as the numbers or dates that they spell."""
    values = np.array(missing_values(attribute))
    values = to_gregorian(values) if attribute.kind == "date" else values
    codes = [*map(repr, attribute.notation.missing), *map(_number, values.tolist())]
    return f"[{', '.join(codes)}]"


def _spellings(attribute: Attribute) -> str:
    by_cell = Spellings(attribute).by_cell
    return repr({str(cell): label and str(label) for cell, label in by_cell.items() if cell != label})


def _one_a_line(texts: Iterable[str]) -> str:
    return "(\n" + "".join(f"        {text!r},\n" for text in texts) + "    )"


def _condition(condition: Condition) -> str:
    items = [repr(str(condition.attribute)), repr(condition.operator)]
    if condition.operator == "in":
        items.append(_texts(condition.labels))
    elif condition.labels:
        items.append(repr(str(condition.labels[0])))
    elif condition.operator not in PRESENCE_OPERATORS:
        operator, threshold = shortest(condition.operator, float(condition.threshold))
        items[1:] = [repr(operator), _number(threshold)]
    if condition.or_missing:
        items.append(repr("or missing"))
    return f"({', '.join(items)})"


def _number(value: float) -> str:
    return repr(value) if math.isfinite(value) else f"float('{value}')"


def _texts(labels: Iterable[str]) -> str:
    return repr(tuple(map(str, labels)))  # NumPy's strings have a repr that needs NumPy
