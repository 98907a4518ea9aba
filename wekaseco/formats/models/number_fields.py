"""What only a card for a number has in a model file."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, assert_never, get_args

from wekaseco.data import Header
from wekaseco.formats.models.condition_fields import condition_items, read_body
from wekaseco.formats.models.json_nodes import Node
from wekaseco.rules import NumberCard, Rule
from wekaseco.rules.arithmetic import Adding, Arithmetic, LossName, Multiplying
from wekaseco.rules.number_card import Tally
from wekaseco.rules.ranges import LEVELS, Ranges
from wekaseco.rules.reach import LEAST_EXPONENT, MOST_EXPONENT, MOST_RESULT, MOST_TOTAL, is_within_reach
from wekaseco.rules.rule import ClassCounts
from wekaseco.rules.terms import Line, RuleTerm

_TOO_FAR = "can come to a total too large to compute with"


def number_fields(card: NumberCard) -> dict[str, Any]:
    number = {
        **_arithmetic_fields(card.arithmetic),
        "chosen": bool(card.is_chosen),
        "start": int(card.start),
        "amounts": [int(term.points) for term in card.terms],
    }
    fields = {"number": number, "tallies": card.tallies, "totals": card.by_total}
    if (ranges := card.ranges) is not None:
        fields["ranges"] = {
            "conditions": [list(map(condition_items, line.body)) for line in ranges.lines],
            "amounts": [int(line.points) for line in ranges.lines],
            "edges": ranges.edges,
            "errors": ranges.errors,
            "least": ranges.least,
            "whole": bool(ranges.are_whole),
        }
    return fields


def _arithmetic_fields(arithmetic: Arithmetic) -> dict[str, Any]:
    match arithmetic:
        case Adding(exponent):
            return {"loss": arithmetic.loss, "exponent": exponent}
        case Multiplying():
            return {"loss": arithmetic.loss}
        case _:
            assert_never(arithmetic)


def read_number_card(
    fields: dict[str, Node], header: Header, class_counts: ClassCounts, rules: Sequence[Rule]
) -> NumberCard:
    """The `rules` are those before the start."""
    exposures = [header.attributes[at] for at in header.in_role("exposure")]
    if len(exposures) > 1 or any(own.kind != "numeric" or own is header.class_attribute for own in exposures):
        raise fields["usages"].damage("can have one exposure, which is numeric and not the class")
    adds = fields["number"].field("loss").one_of(get_args(LossName), "squared or poisson") == Adding.loss
    number = fields["number"].fields("loss", "chosen", "start", "amounts", *["exponent"] * adds)
    amounts = map(_read_points, number["amounts"].items(len(rules)))
    card = NumberCard(
        header=header,
        class_counts=class_counts,
        terms=tuple(RuleTerm(rule, 0, points) for rule, points in zip(rules, amounts, strict=True)),
        start=_read_points(number["start"]),
        arithmetic=Adding(number["exponent"].whole(LEAST_EXPONENT, MOST_EXPONENT)) if adds else Multiplying(),
        tallies=tuple(map(_read_tally, fields["tallies"].items(len(rules) + 1))),
        by_total=_read_totals(fields["totals"]),
        is_chosen=number["chosen"].truth(),
        ranges=_read_ranges(fields["ranges"], header) if "ranges" in fields else None,
    )
    if not is_within_reach(card.lines, card.start, card.arithmetic, header):
        raise fields["number"].damage(_TOO_FAR)
    if not is_within_reach(
        [], max((abs(total) for total, _ in card.by_total), default=0), card.arithmetic, header
    ):
        raise fields["totals"].damage("hold a total too large to compute with")
    if not card.tallies[-1].rows:
        raise fields["tallies"].damage("must end with that of all training rows")
    return card


def _read_points(node: Node) -> int:
    return node.whole(-MOST_TOTAL, MOST_TOTAL)


def _read_tally(node: Node) -> Tally:
    tally = Tally(*(item.number() for item in node.items(len(Tally._fields))))
    if min(tally.rows, tally.exposure, tally.squared_errors) < 0 or bool(tally.rows) != bool(tally.exposure):
        raise node.damage(
            "needs rows and an exposure, or neither; and no negative sum of those or of squares"
        )
    return tally


def _read_totals(node: Node) -> tuple[tuple[int, Tally], ...]:
    pairs = (item.items(2) for item in node.items())
    by_total = tuple((_read_points(total), _read_tally(tally)) for total, tally in pairs)
    if any(not tally.rows for _, tally in by_total) or any(a[0] >= b[0] for a, b in pairwise(by_total)):
        raise node.damage("must ascend, and each have some rows")
    return by_total


def _read_ranges(node: Node, header: Header) -> Ranges:
    fields = node.fields("conditions", "amounts", "edges", "errors", "least", "whole")
    bodies = [read_body(item, header) for item in fields["conditions"].items()]
    amounts = map(_read_points, fields["amounts"].items(len(bodies)))
    lines = tuple(Line(body, 0, points) for body, points in zip(bodies, amounts, strict=True))
    if not is_within_reach(lines, 0, Multiplying(), header):
        raise fields["amounts"].damage(_TOO_FAR)
    edges = _read_ascending(fields["edges"])
    errors = tuple(_read_ascending(part, len(LEVELS)) for part in fields["errors"].items(len(edges) + 1))
    return Ranges(lines, errors, fields["least"].optional(Node.number), fields["whole"].truth(), edges)


def _read_ascending(node: Node, count: int | None = None) -> tuple[float, ...]:
    numbers = tuple(item.within(-MOST_RESULT, MOST_RESULT) for item in node.items(count))
    if any(a > b for a, b in pairwise(numbers)):
        raise node.damage("must ascend")
    return numbers
