"""Reading the statements that only a scorecard has: its scale, starts, characteristics and tables."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, assert_never

from wekaseco.data import Attribute, Header
from wekaseco.formats.models.band_text import STATEMENTS, WrittenBand, bodies_of, read_band
from wekaseco.formats.models.line_reader import LineReader, Mistake
from wekaseco.formats.models.shape_text import TableReader, lookup_text, read_lookup, read_slope, sees_slope
from wekaseco.formats.models.words import format_class
from wekaseco.formats.models.written_text import Written
from wekaseco.rules.card import LEAST_DOUBLING, MOST_POINTS, Scale, parse_scale
from wekaseco.rules.shape_lines import SlopePoints, lookup_lines, slope_lines
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.syntax import quote
from wekaseco.rules.terms import Line
from wekaseco.support.errors import OptionError, file_error

_OR_FIT = "or have all points fitted to the data with --points"


@dataclass
class _Begun:
    """A characteristic whose bands are being read."""

    attribute: Attribute
    label: str | None
    line: int
    bands: list[WrittenBand] = field(default_factory=list)
    has_shape: bool = False


class _Shaped(NamedTuple):
    """A slope's or a lookup's line. Its bands go in at this `place` in the end, when the tables have been read."""

    place: int
    line: int
    points: SlopePoints | None


class CardReader:
    def __init__(self, written: Written, source: object) -> None:
        self._written = written
        self._source = source
        self._begun: _Begun | None = None
        self._shaped: dict[tuple[Attribute, str | None, Slope | Lookup], _Shaped] = {}
        self._tables: dict[tuple[str, str | None], TableReader] = {}
        self._table: TableReader | None = None

    def reads(self, reader: LineReader, number: int) -> bool:
        """Whether the line is one of its own."""
        is_statement = any(map(reader.sees, STATEMENTS)) or reader.sees_next("table", "of")
        if self._begun is not None and not is_statement:
            self._read_line(reader, self._begun, number)
            return True
        if self._table is not None and not is_statement:
            self._table.read(reader, number)
            return True
        self._end_characteristic()
        self._table = None
        if reader.skip("characteristic"):
            attribute = reader.attribute()
            self._begun = _Begun(
                attribute, reader.head() if reader.skip("for") else self._written.last_started, number
            )
        elif reader.sees_next("table", "of"):
            self._begin_table(reader, number)
        elif reader.header.has_numbers:
            return False
        elif reader.skip("odds"):
            self._read_odds(reader)
        elif reader.skip("scale"):
            self._read_scale(reader)
        elif reader.sees("start") or reader.sees("never"):
            self._read_start(reader)
        else:
            return False
        return True

    def finish(self) -> None:
        self._end_characteristic()
        written = self._written
        for (attribute, label, shape), (place, number, points) in reversed(self._shaped.items()):
            match shape:
                case Slope():
                    lines = slope_lines(attribute, 0, shape, points or SlopePoints(1))
                    amounts = [None if points is None else line.points for line in lines]
                case Lookup():
                    sign = -1 if written.scale else 1  # the order of its bands goes by the points as stored
                    lines = self._lookup_lines(attribute, label, number, sign)
                    amounts = [sign * line.points for line in lines]
                case _:
                    assert_never(shape)
            written.bodies[place:place] = [line.body for line in lines]
            written.shapes[place:place] = [shape] * len(lines)
            written.amounts[place:place] = amounts
            written.classes[place:place] = [label] * len(lines)
            written.fixed[place:place] = [None] * len(lines)
            written.lines[place:place] = [number] * len(lines)
        for (name, _), table in self._tables.items():
            remedy = f"write '{lookup_text(None)}' under 'characteristic {quote(name)}', or delete the table"
            raise file_error(self._source, table.line, f"no line looks up this table; {remedy}")

    def _lookup_lines(self, attribute: Attribute, label: str | None, number: int, sign: int) -> list[Line]:
        name = attribute.name
        table = self._tables.pop((name, label), None) or self._tables.pop((name, None), None)
        if table is None:
            remedy = f"add 'table of {quote(name)}' and its entries at the end, or delete this line"
            raise file_error(self._source, number, f"this lookup has no table; {remedy}")
        widened = replace(attribute, labels=(*attribute.labels, *self._written.unseen[name]))
        return lookup_lines(widened, 0, {label: sign * points for label, points in table.entries.items()})

    def _end_characteristic(self) -> None:
        begun = self._begun
        self._begun = None
        if begun is None or (begun.has_shape and not begun.bands):
            return
        try:
            self._written.bodies += bodies_of(begun.bands, begun.attribute)
        except Mistake as mistake:
            raise file_error(self._source, begun.line, str(mistake)) from None
        self._written.shapes += [None] * len(begun.bands)

    def _begin_table(self, reader: LineReader, number: int) -> None:
        reader.skip("table")
        reader.skip("of")
        attribute = reader.attribute()
        key = (attribute.name, reader.head() if reader.skip("for") else None)
        if key in self._tables:
            raise Mistake(f"line {self._tables[key].line} begins this table already; join the two")
        self._table = TableReader(attribute, number, self._written.unseen.setdefault(attribute.name, {}))
        self._tables[key] = self._table

    def _read_line(self, reader: LineReader, begun: _Begun, number: int) -> None:
        if sees_slope(reader):
            self._add_shape(begun, number, *read_slope(reader, begun.attribute))
        elif reader.sees_next("look", "up"):
            read_lookup(reader, begun.attribute)
            self._add_shape(begun, number, Lookup(), None)
        else:
            self._read_band(reader, begun, number)

    def _add_shape(
        self, begun: _Begun, number: int, shape: Slope | Lookup, points: SlopePoints | None
    ) -> None:
        key = (begun.attribute, begun.label, shape)
        if key in self._shaped:
            kind = type(shape).__name__.lower()
            raise Mistake(f"line {self._shaped[key].line} has this {kind} already; make one line of the two")
        self._shaped[key] = _Shaped(len(self._written.lines), number, points)
        begun.has_shape = True

    def _read_band(self, reader: LineReader, begun: _Begun, number: int) -> None:
        written = self._written
        begun.bands.append(read_band(reader, begun.attribute))
        written.amounts.append(reader.points() if reader.sees_text() else None)
        written.classes.append(begun.label)
        written.fixed.append(None)
        written.lines.append(number)

    def _read_odds(self, reader: LineReader) -> None:
        written = self._written
        if reader.skip("are"):
            form = "write: odds are even at 8.5 points"
            reader.require("even", form)
            reader.require("at", form)
            if written.even_total is not None or written.scale is not None:
                raise Mistake("an earlier line says where the odds are even; delete one of the two")
            written.even_total = reader.number("the total of even odds", -MOST_POINTS, MOST_POINTS)
        elif not (reader.skip("double") and reader.skip("every")):
            raise reader.expected("'double every'", "write: odds double every 4 points")
        elif written.doubling is not None:
            raise Mistake("an earlier line says when the odds double; delete one of the two")
        else:
            written.doubling = reader.number("the points that double the odds", LEAST_DOUBLING, MOST_POINTS)
        reader.skip_unit()

    def _read_scale(self, reader: LineReader) -> None:
        written = self._written
        if written.doubling is not None or written.even_total is not None or written.starts:
            raise Mistake("a scale comes before the start, and takes the place of the lines about the odds")
        try:
            score, odds, written.doubling = parse_scale(reader.text("SCORE:ODDS:DOUBLING"))
        except OptionError as error:
            raise Mistake(str(error)) from None
        written.scale = (score, odds)

    def _read_start(self, reader: LineReader) -> None:
        written = self._written
        start = None
        if not reader.skip("never"):
            side = "for" if written.scale is None else "against"
            form = f"write: start with {-5 if written.scale is None else 500} {side} CLASS = LABEL"
            if not (reader.skip("start") and reader.skip("with")):
                raise reader.expected("'with'", form)
            start = reader.points()
            reader.require(side, f"{form}; points are against a class on a scale, and else for it")
        if (label := reader.head()) in written.starts:
            raise Mistake(f"an earlier line starts the class {label!r}; delete one of the two")
        written.starts[label] = start


def written_points(
    written: Written, header: Header, source: object
) -> tuple[list[Line], list[float | None], float, Scale | None]:
    """A scorecard's lines, starts, doubling and scale. It must state all but the last."""
    for index, (line, amount) in enumerate(zip(written.lines, written.amounts, strict=True)):
        if index == len(written.bodies):
            raise file_error(
                source, line, "a scorecard has no 'else', since its start applies to all; delete it"
            )
        if amount is None:
            remedy = f"write '+3' after a band or 'then +3' after a rule, {_OR_FIT}"
            raise file_error(source, line, f"this line of a scorecard has no points; {remedy}")
    if written.doubling is None:
        raise file_error(
            source, None, f"a scorecard needs a line like 'odds double every 4 points', {_OR_FIT}"
        )
    starts, scale = _starts(written, written.doubling, header, source)
    classes = []
    for line, named in zip(written.lines, written.classes, strict=True):
        is_rival = named not in written.starts and (scale or written.even_total)
        if named is None or is_rival or starts[header.class_attribute.codes[named]] is None:
            remedy = "put them below its 'start'" if named is None else f"give {named!r} one, or delete them"
            raise file_error(source, line, f"these points are for no class with a start; {remedy}")
        classes.append(header.class_attribute.codes[named])
    amounts = ((amount or 0) * (-1 if scale else 1) for amount in written.amounts)
    return list(map(Line, written.bodies, classes, amounts, written.shapes)), starts, written.doubling, scale


def _starts(
    written: Written, doubling: float, header: Header, source: object
) -> tuple[list[float | None], Scale | None]:
    """Of two classes that occur, one may go unmentioned. It starts at the total of even odds."""
    started = [code for code, label in enumerate(header.classes) if written.starts.get(label) is not None]
    absent = [code for code, label in enumerate(header.classes) if label not in written.starts]
    has_one_rival = len(started) == len(absent) == 1
    if absent and not has_one_rival:
        which = format_class(header, absent[0])
        remedy = f"write 'start with N for {which}' or 'never {which}', {_OR_FIT}"
        raise file_error(source, None, f"the class {header.classes[absent[0]]!r} has no start; {remedy}")
    if not started:
        raise file_error(source, None, "every class is under 'never'; give one a start")
    if (written.scale or written.even_total is not None) and not has_one_rival:
        raise file_error(
            source, None, "a scale or a total of even odds needs two classes, and a start for just one"
        )
    starts: list[float | None] = [
        written.starts.get(label, written.even_total or 0) for label in header.classes
    ]
    if written.scale is None:
        return starts, None
    scale = Scale(*written.scale, started[0])
    starts[absent[0]] = scale.even_total(doubling)
    starts[scale.code] = -(starts[scale.code] or 0)
    return starts, scale
