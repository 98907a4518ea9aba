"""A model file's description of the columns: the header, and their notations, usages and profile."""

import math
from dataclasses import asdict, replace
from typing import Any, get_args

from wekaseco.data import DEFAULT_DATE_PATTERN, Attribute, Header, Kind
from wekaseco.data.java_dates import check_pattern
from wekaseco.data.notation import PLAIN, Notation
from wekaseco.data.usage import Role, Usage
from wekaseco.formats.models.json_nodes import Node
from wekaseco.rules.profile import ColumnProfile, Profile
from wekaseco.support.errors import DataError

_FIELDS_OF_KIND = {"numeric": (), "nominal": ("labels",), "string": ("labels",), "date": ("date_pattern",)}
# These came with version 3, and are left out where they have these values.
LATER_NOTATION: dict[str, Any] = {"spellings": [], "ignores_case": False, "limits": [], "single": False}
_MOST_ROWS = 2**48  # few enough that a share of them is never rounded to 1


def attribute_fields(attribute: Attribute) -> dict[str, Any]:
    own = {key: getattr(attribute, key) for key in _FIELDS_OF_KIND[attribute.kind]}
    return {"name": attribute.name, "kind": attribute.kind, **own, "weight": float(attribute.weight)}


def profile_fields(name: str, column: ColumnProfile) -> dict[str, Any]:
    span = column.span and list(map(bound_field, column.span))
    return {"attribute": name, "rows": column.rows, "missing": column.missing, "span": span}


def bound_field(value: float) -> float | str:
    return repr(float(value)) if math.isinf(value) else float(value)


def read_header(node: Node, has_numbers: bool = False) -> Header:
    fields = node.fields("relation", "class_index", "attributes")
    attributes = tuple(map(_read_attribute, fields["attributes"].items()))
    if not attributes:
        raise fields["attributes"].damage("must not be empty")
    header = Header(
        attributes, fields["class_index"].whole(0, len(attributes) - 1), fields["relation"].text()
    )
    if len(header.positions) != len(attributes):
        raise fields["attributes"].damage("has two of the same name")
    if has_numbers and not header.has_numbers:
        raise fields["class_index"].damage("must point to a numeric attribute, since the vote is 'number'")
    if not has_numbers and (header.class_attribute.kind != "nominal" or not header.classes):
        raise fields["class_index"].damage("must point to a nominal attribute with labels")
    return header


def _read_attribute(node: Node) -> Attribute:
    kind = node.field("kind").one_of(get_args(Kind), "numeric, nominal, string or date")
    fields = node.fields("name", "kind", "weight", *_FIELDS_OF_KIND[kind])
    labels = tuple(item.text() for item in fields["labels"].items()) if "labels" in fields else ()
    if kind == "nominal" and len(set(labels)) != len(labels):
        raise fields["labels"].damage("holds a label twice")
    pattern = fields["date_pattern"].text() if kind == "date" else DEFAULT_DATE_PATTERN
    return Attribute(fields["name"].text(), kind, labels, pattern, fields["weight"].number())


def _by_attribute(node: Node, header: Header, *keys: str) -> dict[str, dict[str, Node]]:
    """A list of objects, each about another attribute."""
    entries = {}
    for item in node.items():
        fields = item.fields("attribute", *keys)
        name = fields["attribute"].one_of(header.positions, "an attribute")
        if name in entries:
            raise node.damage(f"describes {name[:60]!r} twice")
        entries[name] = fields
    return entries


def notation_fields(attribute: Attribute) -> dict[str, Any]:
    own = {
        key: value for key, value in asdict(attribute.notation).items() if value or key not in LATER_NOTATION
    }
    return {"attribute": attribute.name, **own}


def with_notations(node: Node, header: Header) -> Header:
    attributes = list(header.attributes)
    items = (
        item.value if not isinstance(item.value, dict) else LATER_NOTATION | item.value
        for item in node.items()
    )
    for name, fields in _by_attribute(Node(list(items), node.place), header, *vars(PLAIN)).items():
        notation = Notation(
            missing=tuple(item.text() for item in fields["missing"].items()),
            decimal=fields["decimal"].optional(lambda mark: mark.one_of((".", ","), "a decimal mark")),
            date_pattern=fields["date_pattern"].optional(_read_pattern),
            padded=fields["padded"].truth(),
            spellings=tuple(_read_spelling(item, header[name]) for item in fields["spellings"].items()),
            ignores_case=fields["ignores_case"].truth(),
            limits=tuple(item.text() for item in fields["limits"].items()),
            single=fields["single"].truth(),
        )
        attributes[header.positions[name]] = replace(header[name], notation=notation)
    return replace(header, attributes=tuple(attributes))


def _read_spelling(node: Node, attribute: Attribute) -> tuple[str, str]:
    cell, label = node.items(2)
    return cell.text(), label.one_of(attribute.codes, f"a label of {attribute.name!r}")


def with_usages(node: Node, header: Header) -> Header:
    attributes = list(header.attributes)
    for name, fields in _by_attribute(node, header, "role", "special", "ordered").items():
        usage = Usage(
            role=fields["role"].one_of(get_args(Role), "a role"),
            special=tuple(item.number() for item in fields["special"].items()),
            ordered=fields["ordered"].truth(),
        )
        attributes[header.positions[name]] = replace(header[name], usage=usage)
    return replace(header, attributes=tuple(attributes))


def read_directions(node: Node, header: Header) -> dict[str, int]:
    entries = _by_attribute(node, header, "direction")
    return {name: fields["direction"].whole(-1, 1) for name, fields in entries.items()}


def read_wording(node: Node, header: Header) -> dict[str, str]:
    return {name: fields["text"].text() for name, fields in _by_attribute(node, header, "text").items()}


def _read_pattern(node: Node) -> str:
    try:
        check_pattern(node.text())
    except DataError as error:
        raise node.damage(f"is no date pattern: {error}") from None
    return node.text()


def read_profile(node: Node, header: Header) -> Profile:
    profile = {}
    for name, fields in _by_attribute(node, header, "rows", "missing", "span").items():
        rows = fields["rows"].whole(1, _MOST_ROWS)
        profile[name] = ColumnProfile(
            rows, fields["missing"].whole(0, rows), fields["span"].optional(_read_span)
        )
    return profile


def _read_span(node: Node) -> tuple[float, float]:
    least, most = (item.bound() for item in node.items(2))
    if least > most:
        raise node.damage("must have the least value first")
    return least, most
