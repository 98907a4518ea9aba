"""A characteristic's bands as they are printed, and read back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute
from wekaseco.data.labels import label_for
from wekaseco.formats.models.line_reader import LineReader, Mistake
from wekaseco.rules import Body, Condition
from wekaseco.rules.band_bodies import is_other, range_tests
from wekaseco.rules.pieces import Piece, passes, pieces_of
from wekaseco.rules.syntax import format_cell, format_value, quote, written_test
from wekaseco.support.messages import listed

# A line that begins with one of these is no band.
STATEMENTS = ("if", "else", "characteristic", "start", "never", "odds", "scale", "predict", "cost", "reason")

_WORDS = {*STATEMENTS, "missing", "any"}
_MOST_OTHERS = 12  # labels that are spelled out before 'any other'
_MOST_BETTER = 4
_SIGNS = ("<", "<=", ">", ">=")


def band_text(band: Body, attribute: Attribute) -> str:
    first = band[0]
    if first.operator == "is missing":
        return "missing"
    if first.operator == "is not missing":
        items = ["any"]
    elif is_other(band):
        named = {test.value for test in band}
        others = [label for label in attribute.labels if label not in named]
        others = ["0"] if attribute.is_ordered and named == {1} else others
        items = [*map(label_text, others if len(others) <= _MOST_OTHERS else ()), "any other"]
    elif first.labels:
        items = list(map(label_text, first.labels))
    else:
        items = [_range(band, attribute)]
    return ", ".join(items + ["missing"] * first.or_missing)


def label_text(label: str) -> str:
    return f"'{label}'" if label.lower() in _WORDS else quote(label)


def _range(band: Body, attribute: Attribute) -> str:
    tests = (written_test(test, attribute) for test in band)
    text = " to ".join(f"{sign} {format_value(threshold, attribute)}" for sign, threshold in tests)
    return text.removeprefix(">= " if len(band) > 1 else "= ")


def piece_text(piece: Piece, attribute: Attribute) -> str:
    match piece.kind:
        case "range":
            return _range(range_tests(attribute, piece.low, piece.high), attribute)
        case "labels" if len(piece.labels) <= _MOST_BETTER:
            return " or ".join(map(label_text, piece.labels))
        case "labels":
            return f"one of {listed(list(map(label_text, piece.labels)), _MOST_BETTER - 1)}"
        case "other":
            return " or ".join(piece.labels) or "any other value"
        case _:
            return format_cell(piece.value, attribute)


class WrittenBand(NamedTuple):
    """The `tests` of a band of other values are only those of the labels that it spells out."""

    tests: Body
    takes_others: bool
    takes_blanks: bool


def read_band(reader: LineReader, attribute: Attribute) -> WrittenBand:
    tests: list[Condition] = []
    labels = []
    words = set()
    while True:
        if word := next(filter(reader.skip, ("missing", "any")), None):
            words.add(word)
            reader.skip("other")
        elif not attribute.is_ordered:
            labels.append(label_for(reader.text("a label"), attribute))
        elif tests:
            raise Mistake("a band has one range or number; give each a line of its own")
        else:
            tests = _read_range(reader, attribute)
        if not reader.skip(","):
            break
    takes_others = "any" in words
    labels = [
        reader.known_label(label, attribute)
        for label in labels
        if not takes_others or label in attribute.codes
    ]
    if labels:
        tests = [Condition(attribute.name, "in", tuple(dict.fromkeys(labels)))]
    return WrittenBand(tuple(tests), takes_others, "missing" in words)


def _read_range(reader: LineReader, attribute: Attribute) -> list[Condition]:
    if any(map(reader.sees, _SIGNS)):
        first = reader.test_of_value(attribute)
    else:
        value = reader.threshold("a band, such as 20 to < 30", attribute)
        if not reader.sees("to") and attribute.kind == "numeric":
            return [Condition(attribute.name, "=", value)]
        first = Condition(attribute.name, ">=", value)
        reader.require("to", "write a range of dates, such as 2023-01-01 to < 2024-01-01", keeps=True)
    if not reader.skip("to"):
        return [first]
    if not (reader.sees("<") or reader.sees("<=")):
        raise reader.expected("< or <=", "say whether the end is in the band, as in: 20 to < 30")
    return [first, reader.test_of_value(attribute)]


def bodies_of(bands: Sequence[WrittenBand], attribute: Attribute) -> list[Body]:
    """They must take every value, and none twice."""
    name = attribute.name
    plain = [test for band in bands if not band.takes_others for test in band.tests]
    named = [value for test in plain for value in test.labels or [test.threshold] * (test.operator == "=")]
    others = [Condition(name, "!=", value) for value in named] or [Condition(name, "is not missing")]
    bodies = []
    for tests, takes_others, takes_blanks in bands:
        if takes_others and (twice := [label for test in tests for label in test.labels if label in named]):
            raise Mistake(f"two bands of {name!r} take {label_text(twice[0])}; delete it from one")
        body = tuple(replace(test, or_missing=takes_blanks) for test in (others if takes_others else tests))
        bodies.append(body or (Condition(name, "is missing"),))
    pieces = pieces_of(attribute, bodies)
    takers = passes(bodies, attribute, pieces).sum(axis=0)
    for place in np.flatnonzero(takers != 1).tolist():
        text = piece_text(pieces[place], attribute)
        if takers[place]:
            raise Mistake(
                f"two bands of {name!r} take {text}; let each end where the next begins, name no label twice, "
                "and declare any code with --special"
            )
        raise Mistake(f"no band of {name!r} takes {text}; add that to one, or give it a line")
    return bodies
