"""From one of Weka's requests to its reply, in the layout that `protocol` describes."""

import os
import traceback
from contextlib import nullcontext
from dataclasses import replace
from typing import assert_never, cast

import numpy as np

from wekaseco.data import Attribute, Floats, Header, Kind, Table
from wekaseco.decisions.choice import decided
from wekaseco.formats.models.plugin_conditions import OR_MISSING, decode_condition
from wekaseco.learners.adapters.weka_line import DEBUG
from wekaseco.learners.base import ConditionLearner, RuleLearner
from wekaseco.learners.registry import make_learner
from wekaseco.learners.wrappers.decision import DecidingLearner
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
    Body,
    Condition,
    FirstHit,
    Form,
    Points,
    RuleSet,
)
from wekaseco.rules.decision import Cutoff, Decision, LeastCost
from wekaseco.search.trace import NOTHING_TO_TRACE, tracing
from wekaseco.support.errors import OptionError, collected_warnings, describe_error, warn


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
    whole = make_learner(words)
    learner = whole.learner if isinstance(whole, DecidingLearner) else whole
    if not isinstance(learner, RuleLearner):
        raise OptionError(f"{words[0]} learns no rules, so the plugin cannot use it")
    if task == CHECK:
        return b""
    table = _read_table(request)
    offsets = {a.name: _read_array(request, len(table)) for a in table.attributes if a.kind == "date"}
    if task == COUNT:
        if not isinstance(learner, ConditionLearner):
            raise OptionError(f"{words[0]} does not count given rules")
        bodies = [_read_body(request, table.header) for _ in range(request.integer())]
        learnable = learner.prepared(table)
        rule_set = learner.finished(learner.counted(bodies, learnable), learnable)
        rule_set = replace(rule_set, relative_weights=learner.relative_weights)
    else:
        rule_set = learner.fit(table).rule_set
    if isinstance(whole, DecidingLearner):
        rule_set = decided(rule_set, whole.choice, table)
    whole.warn_of(Model(rule_set), table)
    shown = Model(_in_local_time(rule_set, table, offsets))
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
    conditions = []
    for _ in range(request.integer()):
        attribute = header.attributes[request.integer()]
        conditions.append(decode_condition(attribute, request.text(), request.doubles()))
    return tuple(conditions)


def _encode_rules(rule_set: RuleSet, header: Header) -> bytes:
    """`header` is Weka's, which still has the string attributes that the rule set's lacks."""
    return (
        listed([listed([_encode_condition(test, header) for test in body]) for body in rule_set.bodies])
        + listed([doubles(shares) for shares in rule_set.distributions.tolist()])
        + text(rule_set.vote)
        + _encode_form(rule_set.form)
        + _encode_decision(rule_set.applied_decision)
        + integer(rule_set.condition_count)
    )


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


def _encode_form(form: Form) -> bytes:
    match form:
        case FirstHit(order):
            return listed([integer(index) for index in order]) + doubles([])
        case Average(weights):
            return listed([]) + doubles(weights)
        case Points(doubling, _, classes, amounts):
            (starts,) = form.start_totals(1).tolist()
            by_rule = [integer(code) + integer(amount) for code, amount in zip(classes, amounts, strict=True)]
            return listed([]) + doubles([]) + integer(doubling) + doubles(starts) + listed(by_rule)
        case unhandled:
            assert_never(unhandled)


def _encode_condition(condition: Condition, header: Header) -> bytes:
    attribute = header[condition.attribute]
    codes = [attribute.codes[label] for label in condition.labels]
    has_threshold = attribute.is_ordered and condition.operator not in PRESENCE_OPERATORS
    operands = doubles([condition.threshold] if has_threshold else codes)
    test = condition.operator + OR_MISSING * condition.or_missing
    return integer(header.positions[attribute.name]) + text(test) + operands


def _in_local_time(rule_set: RuleSet, table: Table, offsets: dict[str, Floats]) -> RuleSet:
    """For printing only. Weka reads dates in its time zone and we print in UTC, which would move them."""

    def moved(condition: Condition) -> Condition:
        if condition.attribute not in offsets or condition.operator in PRESENCE_OPERATORS:
            return condition
        column = table.values[:, table.header.positions[condition.attribute]]
        nearest = np.nanargmin(np.abs(column - condition.threshold))
        return replace(condition, value=condition.threshold + float(offsets[condition.attribute][nearest]))

    rules = (replace(rule, conditions=tuple(map(moved, rule.conditions))) for rule in rule_set.rules)
    return replace(rule_set, rules=tuple(rules))
