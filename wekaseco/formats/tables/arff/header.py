"""The declarations at the top of an ARFF file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wekaseco.data import Attribute, Header
from wekaseco.data.java_dates import check_pattern
from wekaseco.formats.tables.arff.cells import written_cells
from wekaseco.formats.tables.arff.tokens import parse_weight, quote_losslessly, shown, split_tokens, unquote
from wekaseco.support.errors import DataError, file_error, suggestion

_TYPES = ("numeric", "real", "integer", "string", "date")
_KEYWORDS = ("@relation", "@attribute", "@data")
_MOST_LABELS_ADVISED = 30


def parse_header(text: str, source: str) -> tuple[Header, int]:
    """The header, with the class last, and the position in `text` just after `@data`."""
    relation: str | None = None
    attributes: list[Attribute] = []
    declared_on: dict[str, int] = {}
    for number, line in enumerate(re.finditer(r"(?m)^.*", text), 1):
        if not (tokens := split_tokens(line[0])):
            continue
        keyword = tokens[0].lower()
        try:
            if relation is None:
                relation = _relation(tokens)
            elif keyword == "@attribute":
                attribute = _attribute(tokens[1:], written_cells(text, len(attributes), omitted=""))
                if (first := declared_on.setdefault(attribute.name, number)) != number:
                    raise DataError(
                        f"the name {shown(attribute.name)} is already declared on line {first}; rename one"
                    )
                attributes.append(attribute)
            elif keyword == "@data" and attributes:
                end = line.start() + line[0].index(tokens[0]) + len(keyword)
                return Header(tuple(attributes), len(attributes) - 1, relation), end
            else:
                raise DataError(_misplaced(tokens[0]))
        except DataError as error:
            raise file_error(source, number, str(error)) from None
    if relation is None:
        raise file_error(source, None, "the file is empty; ARFF needs @relation, @attribute and @data lines")
    last_line = text.rstrip("\n").count("\n") + 1
    raise file_error(source, last_line, "the file ends before any @data line; is it cut short?")


def _relation(tokens: list[str]) -> str:
    if tokens[0].lower() != "@relation":
        raise DataError(f"an ARFF file begins with '@relation NAME', not {shown(tokens[0])}; is this ARFF?")
    if len(tokens) == 1:
        raise DataError("@relation needs a name after it")
    return " ".join(map(unquote, tokens[1:]))


def _misplaced(word: str) -> str:
    if word.lower() == "@data":
        return "no attribute is declared before @data; add an @attribute line for each column"
    if word.lower() == "@relation":
        return "a second @relation; a file holds one table"
    if word.startswith("@"):
        return f"{shown(word)} is not a keyword{suggestion(word, _KEYWORDS)}; expected @attribute or @data"
    return "a row appears before any @data line; put @data above the rows, and % before a comment"


def _attribute(tokens: list[str], cells: Iterator[str]) -> Attribute:
    """`cells` are the column's values, which are only read for advice."""
    if len(tokens) < 2:
        if tokens:
            unquote(tokens[0])  # an unclosed quote is the likelier cause
        raise DataError("@attribute needs a name and a type, as in '@attribute age numeric'")
    name = unquote(tokens[0])
    rest = tokens[2:]
    kind = tokens[1] if tokens[1] == "{" else unquote(tokens[1]).lower()
    if tokens[1] == "{":
        if "}" not in rest:
            list(map(unquote, rest))  # as above
            raise DataError(f"the labels of {shown(name)} have no closing brace; keep them on one line")
        end = rest.index("}")
        attribute = Attribute(name, "nominal", _labels(name, rest[:end]))
        rest = rest[end + 1 :]
    elif kind == "date":
        attribute = Attribute(name, "date")
        if rest and rest[0] != "{":
            attribute = replace(attribute, date_pattern=unquote(rest.pop(0)))
            check_pattern(attribute.date_pattern)
        if rest and rest[0] != "{":
            raise DataError(f"the date pattern of {shown(name)} has a space or comma, so it needs quotes")
    elif kind in _TYPES:
        attribute = Attribute(name, "string" if kind == "string" else "numeric")
    elif kind == "relational":
        raise DataError(
            f"{shown(name)} is a relational attribute, and those are not supported; "
            "flatten the file first, for example with Weka's MultiInstanceToPropositional filter"
        )
    elif not rest and not suggestion(kind, _TYPES):
        raise DataError(f"{shown(tokens[1])} is not a type; {_type_advice(cells)}")
    else:
        raise DataError(
            f"{shown(tokens[1])} is not a type{suggestion(kind, _TYPES)}; use numeric, string, date or "
            f"{{labels}}, and quote a name that has a space: {shown(f'{name} {tokens[1]}')}"
        )
    # Weka ignores other words after the type, such as a range.
    return replace(attribute, weight=parse_weight(rest[rest.index("{") :])) if "{" in rest else attribute


def _type_advice(cells: Iterator[str]) -> str:
    labels = [label for label in dict.fromkeys(cells) if label]
    if not 0 < len(labels) <= _MOST_LABELS_ADVISED:
        return "use numeric, string, date or {labels}"
    return f"for labels, write {{{','.join(map(quote_losslessly, labels))}}}, or else numeric, string or date"


def _labels(name: str, tokens: list[str]) -> tuple[str, ...]:
    labels: dict[str, None] = {}
    for label in map(unquote, tokens):
        if label in labels:
            raise DataError(
                f"{shown(name)} declares the label {shown(label)} twice; "
                "remove one, or quote labels that have spaces"
            )
        labels[label] = None
    return tuple(labels)
