"""From one of Weka's requests to its reply, in the layout that `protocol` describes."""

import os
import traceback
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import assert_never, cast

import numpy as np

from wekaseco.data import Attribute, Floats, Header, Kind, Table
from wekaseco.data.roles import with_roles
from wekaseco.decisions.choice import decided
from wekaseco.formats.models.plugin_conditions import NOT_IN, OR_MISSING, decode_conditions, encode_shape
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.learners.adapters.weka_line import DEBUG, by_flag, take_options
from wekaseco.learners.base import ConditionLearner, RuleLearner
from wekaseco.learners.registry import make_learner
from wekaseco.learners.wrappers.decision import DecidingLearner
from wekaseco.learners.wrappers.policy import PolicyLearner
from wekaseco.learners.wrappers.wrapper import innermost
from wekaseco.model import Model
from wekaseco.plugin.protocol import (
    CHECK,
    COUNT,
    CUTOFF,
    DONE,
    FAILED,
    LEAST_COST,
    LIKELIEST,
    Reader,
    doubles,
    integer,
    listed,
    text,
)
from wekaseco.rules import (
    PRESENCE_OPERATORS,
    Average,
    BestRule,
    Body,
    Card,
    Condition,
    DecisionList,
    NumberCard,
    RatedRules,
    RuleSet,
)
from wekaseco.rules.arithmetic import Adding, Multiplying
from wekaseco.rules.conditions import condensed
from wekaseco.rules.decision import Cutoff, Decision, LeastCost
from wekaseco.screening.identifiers import warn_of_suspects, with_suspects
from wekaseco.search.trace import NOTHING_TO_TRACE, tracing
from wekaseco.support.errors import OptionError, collected_warnings, describe_error, warn
from wekaseco.support.options import Option

_USE = Option("-use", "use", "Of the table, and so no option of a learner.", "COLUMNS")
_EXPOSURE = Option("-exposure", "exposure", "Likewise.", "COLUMN")


def answer(request: bytes) -> bytes:
    try:
        reader = Reader(request)
        task = reader.integer()
        words = reader.texts()
        is_traced = DEBUG.flag in words
        with collected_warnings() as warnings, tracing() if is_traced else nullcontext() as trace:
            model = _carry_out(task, [word for word in words if word != DEBUG.flag], reader)
            if trace and not trace.events:
                warn(NOTHING_TO_TRACE)
        shown = f"{trace}\n\n" if trace and trace.events else ""
        return integer(DONE) + listed([text(warning) for warning in warnings]) + text(shown) + model
    except Exception as error:
        if os.environ.get("WEKASECO_DEBUG"):
            traceback.print_exc()
        return integer(FAILED) + text(describe_error(error))


def _carry_out(task: int, words: list[str], request: Reader) -> bytes:
    use, words = take_options(words, by_flag([_USE]))
    exposure, words = take_options(words, by_flag([_EXPOSURE]))
    whole = make_learner(words)
    learner = innermost(whole)
    if not isinstance(learner, RuleLearner):
        raise OptionError(f"{words[0]} learns no rules, so the plugin cannot use it")
    if task == CHECK:
        return b""
    table = _read_table(request)
    options = ReadOptions(use=use[1:], exposure=exposure[-1] if exposure else None)
    roles = options.roles(list(table.header.positions), table.source)
    if roles.get(table.header.class_attribute.name) == "exposure":
        raise OptionError("the class cannot be its own exposure; give -exposure another attribute")
    table = with_suspects(with_roles(table, roles), roles)
    offsets = {a.name: _read_array(request, len(table)) for a in table.attributes if a.kind == "date"}
    undecided = whole.learner if isinstance(whole, DecidingLearner) else whole
    if task == COUNT:
        if not isinstance(learner, ConditionLearner):
            raise OptionError(f"{words[0]} does not count given rules")
        bodies = [_read_body(request, table.header) for _ in range(request.integer())]
        learnable, weighing = learner.prepared(table)
        rule_set = learner.finished(learner.counted(bodies, learnable), learnable)
        rule_set = replace(rule_set, relative_weights=weighing == "relative")
    elif isinstance(undecided, PolicyLearner):
        # A policy's dates are written as Weka shows them.
        local = _in_local_time(table, offsets)
        rule_set = _moved(undecided.fit(local).rule_set, local, {name: -own for name, own in offsets.items()})
    else:
        rule_set = learner.fit(table).rule_set
    if isinstance(whole, DecidingLearner):
        rule_set = decided(rule_set, whole.choice, table)
    whole.warn_of(Model(rule_set), table)
    warn_of_suspects(table, whole.sees_suspects(), leaving="remove it with a filter")
    # Weka reads dates in its time zone and we print in UTC, which would move them.
    shown = Model(_moved(rule_set, table, offsets))
    return _encode_rules(rule_set, table.header) + text(str(shown))


def _read_array(request: Reader, count: int) -> Floats:
    return np.frombuffer(request.take(8 * count), ">f8").astype(np.float64)


def _read_table(request: Reader) -> Table:
    relation = request.text()
    class_index = request.integer()
    attributes = tuple(
        Attribute(request.text(), cast(Kind, request.text()), request.texts(), request.text())
        for _ in range(request.integer())
    )
    rows = request.integer()
    values = _read_array(request, rows * len(attributes)).reshape(len(attributes), rows).T
    weights = _read_array(request, rows)
    sparse = np.frombuffer(request.take(rows), np.uint8) != 0
    return Table.build(Header(attributes, class_index, relation), values, weights, sparse)


def _read_body(request: Reader, header: Header) -> Body:
    conditions: list[Condition] = []
    for _ in range(request.integer()):
        attribute = header.attributes[request.integer()]
        conditions += decode_conditions(attribute, request.text(), request.doubles())
    return tuple(conditions)


def _encode_rules(rule_set: RuleSet, header: Header) -> bytes:
    """`header` is Weka's, which still has the string attributes that the rule set's lacks."""
    return (
        listed(
            [
                listed([_encode_condition(test, header) for test in condensed(body)])
                for body in rule_set.bodies
            ]
        )
        + _encode_outcomes(rule_set, header)
        + integer(rule_set.condition_count)
        + integer(rule_set.lookup_entries)
    )


def _encode_outcomes(rule_set: RuleSet, header: Header) -> bytes:
    match rule_set:
        case NumberCard():
            distributions: list[list[float]] = [[]] * len(rule_set.rules)
            form = listed([]) + doubles([]) + _encode_amounts(rule_set, header)
            decision = None
            policy_order: Sequence[int] = ()
        case DecisionList() | BestRule() | Average() | Card():
            distributions = rule_set.distributions.tolist()
            form = _encode_form(rule_set)
            decision = rule_set.applied_decision
            policy_order = rule_set.policy_order
        case _:
            assert_never(rule_set)
    return (
        listed([doubles(shares) for shares in distributions])
        + text(rule_set.vote)
        + form
        + _encode_decision(decision)
        + listed([integer(index) for index in policy_order])
        + listed([integer(-1 if code is None else code) for code in rule_set.fixed])
    )


def _encode_amounts(card: NumberCard, header: Header) -> bytes:
    match card.arithmetic:
        case Adding(exponent):
            arithmetic = integer(0) + integer(exponent)
        case Multiplying():
            arithmetic = integer(1) + integer(0)
        case _:
            assert_never(card.arithmetic)
    exposure = -1 if card.header.exposure is None else header.positions[card.header.exposure.name]
    return arithmetic + integer(exposure) + doubles([*(term.points for term in card.terms), card.start])


def _encode_decision(decision: Decision) -> bytes:
    match decision:
        case None:
            return integer(LIKELIEST)
        case Cutoff(code, probability):
            return integer(CUTOFF) + integer(code) + doubles([probability])
        case LeastCost(matrix):
            return integer(LEAST_COST) + listed([doubles(row) for row in matrix])
        case _:
            assert_never(decision)


def _encode_form(rule_set: RatedRules | Card) -> bytes:
    match rule_set:
        case DecisionList(order=order) | BestRule(order=order):
            return listed([integer(index) for index in order]) + doubles([])
        case Average(policy=policy, weights=weights):
            return listed([integer(index) for index in policy]) + doubles(weights)
        case Card(doubling=doubling, terms=terms):
            (starts,) = rule_set.start_totals(1).tolist()
            by_rule = [
                integer(term.code) + integer(term.points) + doubles(encode_shape(term.shape))
                for term in terms
            ]
            return listed([]) + doubles([]) + doubles([doubling]) + doubles(starts) + listed(by_rule)
        case _:
            assert_never(rule_set)


def _encode_condition(condition: Condition, header: Header) -> bytes:
    attribute = header[condition.attribute]
    codes = [attribute.codes[label] for label in condition.labels]
    has_threshold = attribute.is_ordered and condition.operator not in PRESENCE_OPERATORS
    operands = doubles([condition.threshold] if has_threshold else codes)
    operator = NOT_IN if condition.operator == "!=" and len(codes) > 1 else condition.operator
    test = operator + OR_MISSING * condition.or_missing
    return integer(header.positions[attribute.name]) + text(test) + operands


def _in_local_time(table: Table, offsets: dict[str, Floats]) -> Table:
    local = table.copy()
    for name, own in offsets.items():
        local.values[:, table.header.positions[name]] += own
    return local


def _moved(rule_set: RuleSet, table: Table, offsets: dict[str, Floats]) -> RuleSet:
    """Each threshold of a date moves by the offset of the row that is nearest to it."""

    def moved(condition: Condition) -> Condition:
        if condition.attribute not in offsets or condition.operator in PRESENCE_OPERATORS:
            return condition
        column = table.values[:, table.header.positions[condition.attribute]]
        nearest = np.nan_to_num(np.abs(column - condition.threshold), nan=np.inf).argmin()
        return replace(condition, value=condition.threshold + float(offsets[condition.attribute][nearest]))

    return rule_set.with_conditions(moved)
