"""From conditions on stand-ins to those on the real columns."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from wekaseco.data import Attribute
from wekaseco.data.stand_ins import StandIns
from wekaseco.rules.conditions import PRESENCE_OPERATORS, Condition, passing_values
from wekaseco.rules.form import Form

AnyForm = TypeVar("AnyForm", bound=Form)


def on_real_columns(rules: AnyForm, stand_ins: StandIns) -> AnyForm:
    """Each condition passes the same rows, so all counts stay."""
    real = rules.with_conditions(partial(real_condition, stand_ins)) if stand_ins.are_needed else rules
    return replace(real, header=stand_ins.header)


def real_condition(stand_ins: StandIns, condition: Condition) -> Condition:
    if marker := stand_ins.markers.get(condition.attribute):
        assert (condition.operator, condition.or_missing) == ("=", False)
        return Condition(marker.column, "is missing" if marker.code is None else "=", marker.code)
    attribute = stand_ins.header[condition.attribute]
    if not attribute.usage.ordered or condition.operator in PRESENCE_OPERATORS:
        return condition
    ranks = np.arange(len(attribute.labels), dtype=np.float64)
    passes = passing_values(ranks, Attribute(attribute.name), condition)
    labels = tuple(label for label, is_in in zip(attribute.labels, passes, strict=True) if is_in)
    if len(labels) == 1:
        return replace(condition, operator="=", value=labels[0])
    return replace(condition, operator="in", value=labels)
