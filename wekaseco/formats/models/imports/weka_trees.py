"""J48 and PART, from the fields of their objects. A leaf of the one, and a path of the other, is a rule."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from wekaseco.data import Header
from wekaseco.formats.models.imports.given import above, path_body, uncounted
from wekaseco.formats.models.imports.java_objects import JavaObject
from wekaseco.rules import LIST_VOTE, Body, Condition, RuleSet
from wekaseco.support.errors import DataError

_MOST_CONDITIONS = 5_000_000  # on all paths together
_NO_WEIGHT = 1e-6  # as Weka compares


class _Leaf(NamedTuple):
    path: Body
    counts: list[float]


def of_j48(j48: JavaObject, header: Header) -> RuleSet:
    """Leaves share no row, so the rules need no order. The default is for what no branch takes, such as a new label."""
    root = j48["m_root"]
    leaves = list(_leaves(root, header))
    # Weka divides a row with a missing value among the branches, which leaves fractions of rows.
    saw_missing = any(count % 1 for leaf in leaves for count in leaf.counts)
    paths = (
        path if saw_missing else [replace(test, or_missing=False) for test in path] for path, _ in leaves
    )
    bodies = [] if root["m_isLeaf"] else list(map(path_body, paths))
    counts = [*(leaf.counts for leaf in leaves[: len(bodies)]), _counts(root)]
    return uncounted(header, bodies, [_shares(own, j48["m_useLaplace"]) for own in counts], "best")


def _leaves(root: JavaObject, header: Header) -> Iterator[_Leaf]:
    """A missing value follows the heaviest branch. An empty leaf has its parent's counts."""
    waiting: list[tuple[JavaObject, Body, list[float]]] = [(root, (), _counts(root))]
    conditions = 0
    while waiting:
        node, path, counts = waiting.pop()
        conditions += len(path)
        if conditions > _MOST_CONDITIONS:
            raise DataError(f"its rules have more than {_MOST_CONDITIONS:,} conditions, which is the limit")
        if node["m_isLeaf"]:
            yield _Leaf(path, counts if node["m_isEmpty"] else _counts(node))
            continue
        spread = node["m_localModel"]["m_distribution"]
        heaviest = spread["m_perBag"].index(max(spread["m_perBag"]))
        for branch in reversed(range(len(node["m_sons"]))):
            test = replace(_test(node, branch, header), or_missing=branch == heaviest)
            has_rows = spread["m_perBag"][branch] > _NO_WEIGHT
            inherited = spread["m_perClassPerBag"][branch] if has_rows else spread["m_perClass"]
            waiting.append((node["m_sons"][branch], (*path, test), inherited))


def of_part(part: JavaObject, header: Header) -> RuleSet:
    """Each rule is one path down a partial tree. Its conditions are kept as they are, since Weka counts them so."""
    roots = [root for root in part["m_root"]["theRules"]["elementData"] if root is not None]
    leaves = [_chosen_leaf(root, header) for root in roots]
    if leaves[-1].path:
        leaves.append(_Leaf((), _counts(roots[0])))
    bodies = [leaf.path for leaf in leaves[:-1]]
    return uncounted(header, bodies, [_shares(leaf.counts) for leaf in leaves], LIST_VOTE)


def _chosen_leaf(node: JavaObject, header: Header) -> _Leaf:
    path: dict[JavaObject, Condition] = {}
    while not node["m_isLeaf"]:
        if node in path:
            raise DataError("the model is damaged: a rule has no end")
        path[node] = _test(node, node["indeX"], header)
        node = node["m_sons"][node["indeX"]]
    return _Leaf(tuple(path.values()), _counts(node))


def _test(node: JavaObject, branch: int, header: Header) -> Condition:
    split = node["m_localModel"]
    attribute = header.attributes[split["m_attIndex"]]
    point = split["m_splitPoint"]
    if attribute.is_ordered:
        return above(attribute, point) if branch else Condition(attribute.name, "<=", point)
    if split.classes[-1].endswith(".BinC45Split"):
        return Condition(attribute.name, "!=" if branch else "=", attribute.labels[int(point)])
    return Condition(attribute.name, "=", attribute.labels[branch])


def _counts(node: JavaObject) -> list[float]:
    return node["m_localModel"]["m_distribution"]["m_perClass"]


def _shares(counts: list[float], by_laplace: bool = False) -> list[float]:
    """Taking rows out of a count can leave it just below zero."""
    smoothed = [max(count, 0.0) + by_laplace for count in counts]
    total = math.fsum(smoothed)
    return [count / total if total else 1 / len(counts) for count in smoothed]
