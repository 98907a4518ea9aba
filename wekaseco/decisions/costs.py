"""Costs as users give them: by label or by position; in a file, as text or as Python's values."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Floats, Header
from wekaseco.data.labels import label_for
from wekaseco.formats.cost_matrix import Costs, parse_cost_matrix
from wekaseco.rules.decision import MOST_COST
from wekaseco.support.errors import OptionError
from wekaseco.support.files import read_text
from wekaseco.support.options import check_range, labelled_numbers

_OPTION = "--costs"
_FORM = f"{_OPTION} takes a file, or LABEL=COST,…, such as fraud=5"
_ENDS_IN_A_NUMBER = re.compile(r"=\s*[-+]?[.0-9][-+.0-9eE]*\s*\Z")


@dataclass(frozen=True)
class CostText:
    """One of the forms of a cost file. `source` names it in messages."""

    text: str
    source: str


# A mapping has the cost of any error on a class by its label, and that of one error by (actual, predicted).
GivenCosts = CostText | Mapping[Any, float] | Floats


def given_costs(given: Any) -> GivenCosts:
    """What can be checked without the classes is, and a file is read, so that the result travels to any worker."""
    if isinstance(given, str) and given.lstrip().startswith("["):
        return CostText(given, _OPTION)
    if isinstance(given, str) and _ENDS_IN_A_NUMBER.search(given):
        given = labelled_numbers(given, _FORM)
    if isinstance(given, str) and not os.path.exists(given):
        raise OptionError(f"{_FORM}; there is no such file as {given!r}")
    if isinstance(given, str | os.PathLike):
        return CostText(read_text(given), os.fspath(given))
    if hasattr(given, "stack") and hasattr(given, "columns"):
        given = given.stack()  # a frame, whose labels would be lost as an array
    if hasattr(given, "items"):
        for key, cost in given.items():
            check_range(f"the cost of {key!r}", cost, -MOST_COST if isinstance(key, tuple) else 0, MOST_COST)
        return dict(given.items())
    try:
        return np.array(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise OptionError(
            f"costs are a mapping from labels, a square matrix or a file, not {given!r}"
        ) from None


def cost_matrix(given: GivenCosts, target: Attribute) -> Costs:
    """For the labels of `target`, in their order."""
    classes = target.labels
    if isinstance(given, CostText):
        costs = parse_cost_matrix(given.text, classes, given.source)
    elif isinstance(given, Mapping):
        costs = Costs(_by_label(given, target), are_by_label=True)
    else:
        costs = Costs(given, are_by_label=False)
    if costs.matrix.shape != (len(classes), len(classes)):
        raise OptionError(
            f"{len(classes)} classes need as many rows and columns of costs, not {costs.matrix.shape}"
        )
    check_range("the size of a cost", float(np.abs(costs.matrix).max()), 0, MOST_COST)
    return costs


def _by_label(given: Mapping[Any, float], target: Attribute) -> Floats:
    header = Header((target,), 0)
    matrix = 1 - np.eye(len(target.labels))
    cells = {}
    for key, cost in given.items():
        actual, predicted = key if isinstance(key, tuple) and len(key) == 2 else (key, None)
        row = header.class_code(label_for(actual, target), _OPTION)
        if predicted is None:
            matrix[row] = cost
            matrix[row, row] = 0
        else:
            cells[row, header.class_code(label_for(predicted, target), _OPTION)] = cost
    for cell, cost in cells.items():
        matrix[cell] = cost
    return matrix
