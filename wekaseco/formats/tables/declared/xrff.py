"""XRFF, which is ARFF as XML. No entity is ever resolved, and nothing is fetched."""

from dataclasses import replace
from typing import NamedTuple, NoReturn, cast, get_args
from xml.parsers import expat

from wekaseco.data import DEFAULT_DATE_PATTERN, Attribute, Kind, Table
from wekaseco.data.java_dates import check_pattern
from wekaseco.formats.tables.declared.builder import TableBuilder, weight_of
from wekaseco.support.errors import DataError, file_error
from wekaseco.support.memory import MemoryLimit

_MOST_DEPTH = 100


class _Element(NamedTuple):
    tag: str
    settings: dict[str, str]
    line: int
    texts: list[str]


def parse_xrff(text: str, source: str, limit: MemoryLimit) -> Table:
    return _Reader(source, limit).read(text)


class _Reader:
    def __init__(self, source: str, limit: MemoryLimit) -> None:
        self._source = source
        self._limit = limit
        self._open: list[_Element] = []
        self._relation = "data"
        self._attributes: list[Attribute] = []
        self._class_index: int | None = None
        self._labels: list[str] = []
        self._weight = 1.0
        self._cells: list[_Element] = []
        self._builder: TableBuilder | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = lambda text: self._open[-1].texts.append(text)
        self._parser.EntityDeclHandler = self._refuse_entity
        self._parser.SkippedEntityHandler = self._refuse_entity

    def read(self, text: str) -> Table:
        try:
            self._parser.Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            cause = f"the XML is damaged or cut short ({expat.ErrorString(error.code)})"
            raise file_error(self._source, error.lineno, cause) from None
        if self._builder is None:
            raise file_error(self._source, None, "there are no <attributes>, so this XML is not XRFF")
        class_index = len(self._attributes) - 1 if self._class_index is None else self._class_index
        return self._builder.table(class_index, self._relation)

    def _refuse(self, cause: str) -> NoReturn:
        raise file_error(self._source, self._parser.CurrentLineNumber, cause)

    def _refuse_entity(self, name: str, *_: object) -> None:
        self._refuse(f"the XML entity {name[:40]!r} is never resolved; write its text in its place")

    def _start(self, tag: str, settings: dict[str, str]) -> None:
        if len(self._open) >= _MOST_DEPTH:
            self._refuse(f"its elements are nested more than {_MOST_DEPTH} deep")
        if tag == "attribute" and settings.get("type") not in get_args(Kind):
            self._refuse(
                f"the type of an attribute is numeric, nominal, string or date, not {settings.get('type')!r}"
            )
        self._open.append(_Element(tag, settings, self._parser.CurrentLineNumber, []))

    def _end(self, tag: str) -> None:
        element = self._open.pop()
        parent = self._open[-1].tag if self._open else ""
        if (parent, tag) == ("instances", "instance"):
            self._open[-1].texts.clear()  # the spaces between rows
            self._add_row(element)
            return
        try:
            self._take(parent, element)
        except DataError as error:
            raise file_error(self._source, element.line, str(error)) from None

    def _take(self, parent: str, element: _Element) -> None:
        match parent, element.tag:
            case "", "dataset":
                self._relation = element.settings.get("name", self._relation)
            case "labels", "label":
                self._labels.append("".join(element.texts))
            case "metadata", "property" if element.settings.get("name") == "weight":
                self._weight = weight_of("".join(element.texts))
            case "attributes", "attribute":
                self._add_attribute(element.settings)
            case "header", "attributes" if self._attributes and self._builder is None:
                self._builder = TableBuilder(tuple(self._attributes), self._source, self._limit)
            case "instance", "value":
                self._cells.append(element)

    def _add_attribute(self, settings: dict[str, str]) -> None:
        if "name" not in settings or self._builder is not None:
            raise DataError("each attribute needs a name, and a place in the one <header>")
        kind = cast(Kind, settings["type"])
        attribute = Attribute(
            settings["name"], kind, tuple(self._labels) * (kind == "nominal"), weight=self._weight
        )
        if kind == "date":
            attribute = replace(attribute, date_pattern=settings.get("format") or DEFAULT_DATE_PATTERN)
            check_pattern(attribute.date_pattern)
        if settings.get("class") == "yes":
            if self._class_index is not None:
                raise DataError('a second attribute has class="yes"; leave that to one')
            self._class_index = len(self._attributes)
        self._attributes.append(attribute)
        self._labels = []
        self._weight = 1.0

    def _add_row(self, row: _Element) -> None:
        if self._builder is None:
            self._refuse("a row comes before the <attributes>")
        cells, self._cells = self._cells, []
        texts = [None if cell.settings.get("missing") == "yes" else "".join(cell.texts) for cell in cells]
        weight = row.settings.get("weight")
        if row.settings.get("type") != "sparse":
            self._builder.add(row.line, texts, weight)
            return
        indexes = [cell.settings.get("index", "") for cell in cells]
        places = [int(index) - 1 if index.isdecimal() and len(index) < 10 else -1 for index in indexes]
        if len(set(places)) < len(places) or not all(0 <= place < len(self._attributes) for place in places):
            self._refuse(
                f"each value of a sparse row needs an index of its own, from 1 to {len(self._attributes)}"
            )
        self._builder.add_at(row.line, dict(zip(places, texts, strict=True)), weight, is_sparse=True)
