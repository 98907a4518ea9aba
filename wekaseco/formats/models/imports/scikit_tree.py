"""A fitted decision tree of scikit-learn's, as a rule set."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Header
from wekaseco.data.labels import label_text
from wekaseco.formats.models.imports.given import above, path_body, uncounted
from wekaseco.rules import Body, Condition, RuleSet

_NO_CHILD = -1
_TRUTHS = ("False", "True")


def is_tree(estimator: Any) -> bool:
    """Whether it is a fitted tree that predicts one class."""
    return hasattr(estimator, "tree_") and hasattr(estimator, "classes_") and estimator.n_outputs_ == 1


def of_tree(estimator: Any, trained_on: Header | None = None) -> RuleSet:
    """Its columns have the names that they were fitted under, or those of `trained_on`, or else x0, x1, … Only that
    header tells the class's name, and which columns are truth values."""
    names = [f"x{index}" for index in range(estimator.n_features_in_)]
    class_name = "class"
    truths = set()
    if trained_on is not None:
        class_name = trained_on.class_attribute.name
        others = [attribute.name for attribute in trained_on.attributes if attribute.name != class_name]
        names = others if len(others) == len(names) else names
        truths = {attribute.name for attribute in trained_on.attributes if attribute.labels == _TRUTHS}
    names = list(map(str, getattr(estimator, "feature_names_in_", names)))
    attributes = [
        Attribute(name, "nominal", _TRUTHS) if name in truths else Attribute(name) for name in names
    ]
    while class_name in names:
        class_name += "_"
    target = Attribute(class_name, "nominal", tuple(map(label_text, estimator.classes_)))
    tree = estimator.tree_
    leaves = dict(_leaves(tree, attributes)) if tree.node_count > 1 else {}
    shares = tree.value[[*leaves, 0], 0]
    header = Header((*attributes, target), len(attributes))
    return uncounted(
        header, list(leaves.values()), (shares / shares.sum(axis=1, keepdims=True)).tolist(), "best"
    )


def _leaves(tree: Any, attributes: list[Attribute]) -> Iterator[tuple[int, Body]]:
    waiting: list[tuple[int, Body]] = [(0, ())]
    while waiting:
        node, path = waiting.pop()
        if tree.children_left[node] == _NO_CHILD:
            yield node, path_body(path)
            continue
        attribute = attributes[tree.feature[node]]
        missing_goes_left = bool(tree.missing_go_to_left[node])
        if math.isinf(tree.threshold[node]):
            left = Condition(attribute.name, "is not missing")
            right = Condition(attribute.name, "is missing")
        elif attribute.labels:
            left = Condition(attribute.name, "=", _TRUTHS[0], missing_goes_left)
            right = Condition(attribute.name, "=", _TRUTHS[1], not missing_goes_left)
        else:
            largest = _largest_on_the_left(float(tree.threshold[node]))
            left = Condition(attribute.name, "<=", largest, missing_goes_left)
            right = above(attribute, largest, not missing_goes_left)
        waiting += [
            (int(tree.children_right[node]), (*path, right)),
            (int(tree.children_left[node]), (*path, left)),
        ]


def _largest_on_the_left(threshold: float) -> float:
    """The tree rounds each value to single precision before it compares."""
    low = np.float32(threshold)
    if float(low) > threshold:
        low = np.nextafter(low, np.float32(-np.inf))
    middle = (float(low) + float(np.nextafter(low, np.float32(np.inf)))) / 2
    return middle if np.float32(middle) == low else math.nextafter(middle, -math.inf)
