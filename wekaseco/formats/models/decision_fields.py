"""A model file's decision, and its rules' fixed outcomes."""

from collections.abc import Sequence
from typing import Any, assert_never

from wekaseco.data import Header
from wekaseco.formats.models.json_nodes import Node
from wekaseco.rules import RuleSet
from wekaseco.rules.decision import MOST_COST, Cutoff, LeastCost, Top


def decision_fields(decision: Cutoff | LeastCost, classes: Sequence[str]) -> dict[str, Any]:
    match decision:
        case Cutoff(code, probability, top):
            return {"kind": "cutoff", "class": classes[code], "probability": probability, "top": top}
        case LeastCost(matrix):
            return {"kind": "costs", "matrix": matrix}
        case _:
            assert_never(decision)


def read_decision(node: Node, header: Header) -> Cutoff | LeastCost:
    count = len(header.classes)
    if node.field("kind").one_of(("cutoff", "costs"), "cutoff or costs") == "costs":
        rows = node.fields("kind", "matrix")["matrix"].items(count)
        return LeastCost(
            tuple(tuple(item.within(-MOST_COST, MOST_COST) for item in row.items(count)) for row in rows)
        )
    fields = node.fields("kind", "class", "probability", "top")
    top = fields["top"].optional(lambda pair: Top(*(item.within(0, 1) for item in pair.items(2))))
    return Cutoff(read_class(fields["class"], header), fields["probability"].within(0, 1), top)


def read_fixed(node: Node, rule_set: RuleSet) -> tuple[int | None, ...]:
    items = node.items(len(rule_set.rules))
    fixed = tuple(item.optional(lambda label: read_class(label, rule_set.header)) for item in items)
    if fixed[-1] is not None and not rule_set.may_fix_default:
        raise node.damage("must end with null, since only a list's default rule can be fixed")
    return fixed


def read_class(node: Node, header: Header) -> int:
    codes = header.class_attribute.codes
    return codes[node.one_of(codes, "a class")]
