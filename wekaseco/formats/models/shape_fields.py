"""A card's slopes and lookups in a model file."""

from dataclasses import replace
from typing import Any, TypeVar, assert_never

from wekaseco.formats.models.json_nodes import Node
from wekaseco.rules.bands import with_true_shapes
from wekaseco.rules.shape_lines import slope_points
from wekaseco.rules.shapes import MOST_STEPS, Lookup, Slope
from wekaseco.rules.term_sum import TermSum

AnyCard = TypeVar("AnyCard", bound=TermSum)

_OF_SLOPE = ("low", "high", "unit")


def shape_fields(card: TermSum) -> list[dict[str, Any]]:
    fields: list[dict[str, Any]] = []
    for _, _, places, shape in card.characteristics:
        rules = {"first": places[0], "last": places[-1]}
        match shape:
            case None:
                pass
            case Slope():
                numbers = {key: float(getattr(shape, key)) for key in _OF_SLOPE}
                centre = {"centre": int(shape.centre)} if card.header.has_numbers else {}
                fields.append({"kind": "slope", **rules, **numbers, **centre})
            case Lookup():
                fields.append({"kind": "lookup", **rules})
            case _:
                assert_never(shape)
    return fields


def with_shapes(node: Node, card: AnyCard) -> AnyCard:
    terms = list(card.terms)
    begun = {}
    end = 0
    for item in node.items():
        shape = _read_shape(item, card.header.has_numbers)
        first = item.field("first").whole(end, len(terms) - 1)
        end = item.field("last").whole(first, len(terms) - 1) + 1
        terms[first:end] = [replace(term, shape=shape) for term in terms[first:end]]
        begun[tuple(range(first, end))] = item
    card = replace(card, terms=tuple(terms))
    true = with_true_shapes(card.lines, card.header, card.policy)
    found = {own.places for own in card.characteristics}
    for places, item in begun.items():
        if places not in found or true[places[0]].shape is None:
            raise item.damage("must agree with its rules and their points")
        if "centre" in item.value and slope_points([true[at] for at in places]).base:
            raise item.damage("must give no points at its centre")
    return card


def _read_shape(node: Node, is_centred: bool) -> Slope | Lookup:
    if node.field("kind").one_of(("slope", "lookup"), "slope or lookup") == "lookup":
        node.fields("kind", "first", "last")
        return Lookup()
    fields = node.fields("kind", "first", "last", *_OF_SLOPE, *["centre"] * is_centred)
    low, high, unit = (fields[key].number() for key in _OF_SLOPE)
    slope = Slope(low, high, unit, fields["centre"].whole(0, MOST_STEPS) if is_centred else 0)
    if slope.fault:
        raise node.damage(slope.fault)
    return slope
