"""The comments that say how a printed model reads its columns, and what constrains it. They are read back."""

from collections.abc import Callable, Iterator, Sequence

from wekaseco.data import Attribute, Header
from wekaseco.data.labels import NO_VALUES, number_text, trimmed
from wekaseco.formats.models.line_reader import LineReader, Mistake
from wekaseco.formats.tables.meanings import Declaration, Declarations
from wekaseco.rules import Card, NumberCard, RuleSet
from wekaseco.rules.constraints import Directions
from wekaseco.rules.syntax import quote
from wekaseco.support.options import number_in

_MISSING = "Codes for no value:"
_SPECIAL = "Special codes, which fail every comparison:"
_ORDER = "Labels from the lowest:"
_CONSTRAINTS = {1: "The points may only rise with:", -1: "The points may only fall with:"}
_NUMBER_CONSTRAINTS = {1: "The result may only rise with:", -1: "The result may only fall with:"}
_DIRECTIONS = {heading: sign for own in (_CONSTRAINTS, _NUMBER_CONSTRAINTS) for sign, heading in own.items()}

_VALUES: dict[str, Callable[[Attribute], Sequence[str]]] = {
    _MISSING: lambda a: [
        code
        for code in a.notation.missing
        if code == trimmed(code) and code.strip("'\"").casefold() not in NO_VALUES
    ],
    _SPECIAL: lambda a: list(map(number_text, a.usage.special)),
    _ORDER: lambda a: a.labels if a.usage.ordered else (),
}


def column_notes(rule_set: RuleSet) -> Iterator[str]:
    """Of the columns that the rules test."""
    tested = rule_set.tested_attributes
    attributes = [attribute for attribute in rule_set.header.attributes if attribute.name in tested]
    for heading, values_of in _VALUES.items():
        names: dict[tuple[str, ...], list[str]] = {}
        for attribute in attributes:
            names.setdefault(tuple(values_of(attribute)), []).append(attribute.name)
        yield from (
            f"{heading} {{{_listed(values)}}} in {_listed(own)}" for values, own in names.items() if values
        )


def constraint_notes(card: Card | NumberCard) -> Iterator[str]:
    directions = card.directions
    for direction, heading in (_NUMBER_CONSTRAINTS if card.header.has_numbers else _CONSTRAINTS).items():
        if names := [name for name in directions if card.sign * directions[name] == direction]:
            yield f"{heading} {_listed(names)}"
    policy = (body for body, fixed in zip(card.bodies, card.fixed, strict=False) if fixed is not None)
    if any(condition.attribute in directions for body in policy for condition in body):
        yield "Policy rules are exempt from that."


def _listed(texts: Sequence[str]) -> str:
    return ", ".join(map(quote, texts))


def read_note(line: str) -> tuple[str, Declaration] | None:
    """A comment's heading, if it has one of these. That takes no table, which is to be read under the notes."""
    comment = line.lstrip("# \t") if line.startswith("#") else ""
    for heading in (*_VALUES, *_DIRECTIONS):
        if comment.lower().startswith(heading.lower()):
            reader = LineReader(f" {comment[len(heading) :]}", Header((), 0))
            values = reader.set_before("in") if heading in _VALUES else ()
            if heading == _SPECIAL and None in map(number_in, values):
                raise Mistake("special codes are numbers; mend or delete this comment")
            return heading, Declaration(tuple(reader.names()), values, is_stated=True)
    return None


def stated_codes(notes: Sequence[tuple[str, Declaration]]) -> Declarations:
    missing, special = ([note for heading, note in notes if heading == own] for own in (_MISSING, _SPECIAL))
    return Declarations(missing, special)


def stated_declarations(notes: Sequence[tuple[str, Declaration]], header: Header) -> Declarations:
    """An order that the table has of its own comes first."""
    found: dict[str, list[Declaration]] = {heading: [] for heading in _VALUES}
    inputs = header.positions.keys() - {header.class_attribute.name}
    for heading, (names, values, _) in notes:
        for name in names if heading in _VALUES else ():
            if name in inputs and not (heading == _ORDER and header[name].usage.ordered):
                found[heading].append(Declaration((name,), values))
    return Declarations(found[_MISSING], found[_SPECIAL], found[_ORDER])


def stated_directions(notes: Sequence[tuple[str, Declaration]], header: Header) -> Directions:
    stated = {name: _DIRECTIONS[own] for own, note in notes if own in _DIRECTIONS for name in note.columns}
    return {name: direction for name, direction in stated.items() if name in header.positions}
