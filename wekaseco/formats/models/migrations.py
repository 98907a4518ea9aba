"""What earlier releases stored, brought up to today's form. No other code knows of them.

A field that a class has gained since needs nothing here if it has a default, which its old pickles then find.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from wekaseco.data.labels import label_text
from wekaseco.formats.models.header_fields import read_header
from wekaseco.formats.models.json_nodes import Node
from wekaseco.rules import RuleSet
from wekaseco.rules.class_order import with_classes
from wekaseco.support.errors import warn

# The fields of a model file, by the version that brought them.
_ADDED_FIELDS = {
    2: "notations tie_order profile points class_weights relative_weights subject decision fixed given counted",
    3: "usages constraints witness_weights sketch scale totals wording",
    4: "shapes number tallies ranges",
}


def model_fields(root: Node, version: int) -> Node:
    """A model file of any version, as one of the latest."""
    later = {key for since, keys in _ADDED_FIELDS.items() if since > version for key in keys.split()}
    root.fields(*(key for key in root.value if key not in later))
    if version > 1:
        return root
    tie_order = list(read_header(root.field("header")).classes)
    return Node(root.value | {"notations": [], "profile": [], "tie_order": tie_order})


def least_version(keys: Iterable[str]) -> int:
    """That has all these fields."""
    present = set(keys)
    return max(since for since, added in _ADDED_FIELDS.items() if present & set(added.split()))


def warn_of_weighted_counts(rule_set: RuleSet, learner: str) -> None:
    """Version 1 multiplied class weights into the counts, which cannot be undone. It alone had no profile."""
    if "-class-weight" in learner and rule_set.bodies and not rule_set.profile:
        warn(
            "this model is of format 1, whose counts include its class weights; for true verdicts, learn it again"
        )


def rule_state(state: list[Any]) -> list[Any]:
    """Release 0.1.0 pickled a model's rule up to its probabilities, and it predicted the likeliest class."""
    return [*state, None, max(state[-1])] if len(state) == 5 else state


def in_estimators_order(rule_set: RuleSet, classes: Iterable[Any]) -> RuleSet:
    """In release 0.1.0, an estimator's model had its classes in the order of the table."""
    labels = tuple(map(label_text, classes))
    return rule_set if labels == rule_set.header.classes else with_classes(rule_set, labels)


def predictions_state(state: dict[str, Any]) -> dict[str, Any]:
    """Release 0.1.0 predicted the likeliest class, and kept no sizes of the folds' models."""
    if "decided" in state:
        return state
    sizes = np.full((len(state["train_sizes"]), 2), math.nan)
    return state | {"decided": state["distributions"].argmax(axis=1), "model_sizes": sizes}
