"""The lines of slopes and lookups, and a lookup's table, as they are printed and read back."""

from collections.abc import Iterator
from dataclasses import replace

from wekaseco.data import Attribute
from wekaseco.data.labels import number_text, truth_label
from wekaseco.formats.models.band_text import label_text
from wekaseco.formats.models.line_reader import LineReader, Mistake, is_numbered
from wekaseco.formats.models.words import points_text
from wekaseco.formats.tables.text.spellings import Spellings
from wekaseco.rules.arithmetic import Arithmetic
from wekaseco.rules.card import MOST_POINTS
from wekaseco.rules.shape_lines import SlopePoints
from wekaseco.rules.shapes import Slope
from wekaseco.support.options import for_shell

Entries = dict[str | None, int]  # points by label, with None for a blank

_SLOPE_FORM = "write a slope as: +1 for each 5 from 40 to 75, missing +3"
_NUMBER_SLOPE_FORM = "write a slope as: +1,000 for each 50 above 1500, from 500 to 3000, missing +200"
_ENTRY_FORM = "write a table's entries as: north +2, south -1, missing +3"
_WIDEST_TABLE = 108  # characters
_LONGEST_LABEL = 24  # that is padded in a table, or quoted in full as an extreme


def slope_text(slope: Slope, points: SlopePoints, arithmetic: Arithmetic | None = None) -> str:
    unit, low, high = map(number_text, (slope.unit, slope.low, slope.high))
    origin = "" if arithmetic is None else f" above {number_text(slope.origin)},"
    base = f"{points.base} and " * bool(points.base)
    blank = f", missing {points_text(points.blank, arithmetic)}" * bool(points.blank)
    return f"{base}{points_text(points.each, arithmetic)} for each {unit}{origin} from {low} to {high}{blank}"


def lookup_text(arithmetic: Arithmetic | None) -> str:
    return f"look up its table, any other {points_text(0, arithmetic)}"


def sees_slope(reader: LineReader) -> bool:
    """No band has these words, whatever its labels."""
    return reader.sees_later("for", "each") or reader.sees_next(None, "for") or reader.sees_next(None, "and")


def read_slope(reader: LineReader, attribute: Attribute) -> tuple[Slope, SlopePoints | None]:
    """Its points may be left to be fitted."""
    if attribute.kind != "numeric":
        raise Mistake(f"a slope needs numbers, but {attribute.name!r} is {attribute.kind}; give it bands")
    if reader.header.has_numbers:
        return _read_centred_slope(reader, attribute)
    base = 0
    each = None if reader.sees("for") else reader.points()
    if each is not None and reader.skip("and"):
        base = each
        each = reader.points()
    reader.require("for", _SLOPE_FORM)
    slope, blank = _read_rest(
        reader, attribute, _number_after("each", reader, attribute, _SLOPE_FORM), _SLOPE_FORM
    )
    if each is None:
        return slope, None
    if (most := max(abs(base + each * slope.steps), abs(base + blank))) > MOST_POINTS:
        raise Mistake(f"this slope comes to {most:,} points, but a line may give up to {MOST_POINTS:,}")
    return slope, SlopePoints(each, blank, base)


def _read_centred_slope(reader: LineReader, attribute: Attribute) -> tuple[Slope, SlopePoints | None]:
    """Without 'above', it counts from its lower bound."""
    form = _NUMBER_SLOPE_FORM
    each = None if reader.sees("for") else reader.points()
    reader.require("for", form)
    unit = _number_after("each", reader, attribute, form)
    origin = _number_after("above", reader, attribute, form) if reader.sees("above") else None
    reader.skip(",")
    slope, blank = _read_rest(reader, attribute, unit, form)
    steps = (slope.low, *slope.edges)
    if origin is not None and origin not in steps:
        nearest = number_text(min(steps, key=lambda step: abs(step - origin)))
        raise Mistake(
            f"a slope's 'above' lies within its bounds, whole units from the lower; write {nearest}"
        )
    slope = replace(slope, centre=0 if origin is None else steps.index(origin))
    if each is None:
        return slope, None
    units = round(blank / each) if each else 0
    # A blank that shares a step has that step's points, of which its printed factor lacks the last digits.
    shares_step = 0 <= slope.centre + units <= slope.steps and reader.are_alike(blank, each * units)
    return slope, SlopePoints(each, each * units if shares_step else blank)


def _read_rest(reader: LineReader, attribute: Attribute, unit: float, form: str) -> tuple[Slope, int]:
    """A slope's bounds, and the points for a blank."""
    low, high = (_number_after(word, reader, attribute, form) for word in ("from", "to"))
    slope = Slope(low, high, unit)
    if slope.fault:
        raise Mistake(f"this slope {slope.fault}; {form}")
    if not reader.skip(","):
        return slope, 0
    reader.require("missing", form)
    return slope, reader.points()


def _number_after(word: str, reader: LineReader, attribute: Attribute, form: str) -> float:
    reader.require(word, form)
    if not reader.sees_text():
        raise reader.expected("a number", form)
    return reader.threshold("a number", attribute)


def read_lookup(reader: LineReader, attribute: Attribute) -> None:
    if attribute.is_ordered:
        remedy = f"give --nominal {for_shell(attribute.name)}"
        raise Mistake(f"a lookup needs labels, but {attribute.name!r} is {attribute.kind}; {remedy}")
    if attribute.usage.ordered:
        raise Mistake(
            f"a lookup needs labels without an order, but {attribute.name!r} has one; give it bands"
        )
    for word in ("look", "up", "its", "table"):
        reader.require(word, f"write: {lookup_text(None)}")
    if not reader.skip(","):
        return
    remedy = _unlisted(reader)
    for word in ("any", "other") if reader.header.has_numbers else ("any", "other", "0"):
        reader.require(word, remedy)
    if reader.header.has_numbers and reader.points():
        raise Mistake(f"{remedy}; delete 'any other'")


def _unlisted(reader: LineReader) -> str:
    nothing = "has no effect" if reader.header.has_numbers else "gets 0"
    return f"a label that the table does not list always {nothing}"


def sorted_entries(entries: Entries) -> list[tuple[str | None, int]]:
    """As in a dictionary, with the blank last."""
    return sorted(entries.items(), key=lambda pair: (pair[0] is None, (pair[0] or "").casefold(), pair[0]))


def entry_label(label: str | None) -> str:
    if label is None:
        return "missing"
    text = label_text(label)
    return f"'{text}'" if is_numbered(text) else text


def extremes_text(entries: Entries, arithmetic: Arithmetic | None) -> str:
    count = f"{len(entries)} {'entry' if len(entries) == 1 else 'entries'}"
    if not entries:
        return count
    ends = dict.fromkeys((min(entries.values()), max(entries.values())))
    return f"{count}, {' to '.join(_extreme(entries, points, arithmetic) for points in ends)}"


def _extreme(entries: Entries, points: int, arithmetic: Arithmetic | None) -> str:
    (label, _), *others = sorted_entries({label: own for label, own in entries.items() if own == points})
    if label is not None and len(label) > _LONGEST_LABEL:
        label = f"{label[: _LONGEST_LABEL - 3]}..."
    return (
        f"{points_text(points, arithmetic)} ({entry_label(label)}{f' and {len(others)} more' * bool(others)})"
    )


def table_lines(entries: Entries, arithmetic: Arithmetic | None) -> Iterator[str]:
    """Several entries to a line, in columns, to be read across."""
    pairs = [
        (entry_label(label), points_text(points, arithmetic)) for label, points in sorted_entries(entries)
    ]
    width = max((len(label) for label, _ in pairs if len(label) <= _LONGEST_LABEL), default=_LONGEST_LABEL)
    digits = max((len(points) for _, points in pairs), default=0)
    cells = [f"{label:<{width}} {points:>{digits}}" for label, points in pairs]
    across = _WIDEST_TABLE // (width + digits + 4) or 1
    for first in range(0, len(cells), across):
        yield ",  ".join(cells[first : first + across])


class TableReader:
    """A lookup's entries. A label that the data lacks is noted in `unseen`, with its line."""

    def __init__(self, attribute: Attribute, line: int, unseen: dict[str, int]) -> None:
        self.attribute = attribute
        self.line = line
        self.entries: Entries = {}
        self._unseen = unseen
        self._spellings = Spellings(attribute)

    def read(self, reader: LineReader, number: int) -> None:
        while True:
            if reader.sees_next("any", "other"):
                raise Mistake(f"{_unlisted(reader)}; delete 'any other'")
            label = None if reader.skip("missing") else self._label(reader.text("a label"))
            if label in self.entries:
                raise Mistake(
                    f"the table of {self.attribute.name!r} has {entry_label(label)} twice; delete one of the two"
                )
            if not reader.sees_points():
                raise reader.expected("points", _ENTRY_FORM)
            self.entries[label] = reader.points()
            if label is not None and label not in self.attribute.codes:
                self._unseen.setdefault(label, number)
            if reader.sees_text():
                raise reader.expected("','", _ENTRY_FORM)
            if not reader.skip(","):
                return

    def _label(self, text: str) -> str:
        if text in self.attribute.codes:
            return text
        spelled = self._spellings.by_key.get(self._spellings.key(text))
        return spelled or truth_label(text, self.attribute) or text
