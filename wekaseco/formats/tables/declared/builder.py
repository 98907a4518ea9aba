"""From declared columns and rows of text to a table."""

import math
from array import array
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Header, Table
from wekaseco.data.java_dates import parse_date
from wekaseco.data.labels import normalized
from wekaseco.formats.tables.arff.tokens import parse_number, shown
from wekaseco.formats.tables.text.labels import warn_of_lookalikes
from wekaseco.support.errors import DataError, file_error, suggestion, warn
from wekaseco.support.memory import MemoryLimit


class TableBuilder:
    """The columns at the `open_ended` positions declare no labels, and take those that they meet, as strings do."""

    def __init__(
        self,
        attributes: Sequence[Attribute],
        source: str,
        limit: MemoryLimit,
        open_ended: Collection[int] = (),
        read_date: Callable[[str, str], float] = parse_date,
    ) -> None:
        self.attributes = attributes
        self._source = source
        self._limit = limit
        self._read_date = read_date
        self._met: dict[int, dict[str, int]] = {
            at: {}
            for at, attribute in enumerate(attributes)
            if at in open_ended or attribute.kind == "string"
        }
        self._first_spellings: dict[tuple[int, str], str] = {}
        self._values = array("d")
        self._weights: list[float] = []
        self._sparse: list[bool] = []

    def add(self, line: int, cells: Sequence[str | None], weight: str | None = None) -> None:
        """None is a missing value."""
        if len(cells) != len(self.attributes):
            cause = f"this row has {len(cells)} values, but {len(self.attributes)} columns are declared"
            raise file_error(self._source, line, f"{cause}; mend the row, or the declarations")
        self.add_at(line, dict(enumerate(cells)), weight, is_sparse=False)

    def add_at(self, line: int, cells: dict[int, str | None], weight: str | None, is_sparse: bool) -> None:
        """The cells are given by position. One that is left out is 0, or the first label."""
        self._limit.check_table(len(self._weights) + 1, len(self.attributes), self._source)
        row = [0.0] * len(self.attributes)
        try:
            for at, text in cells.items():
                row[at] = math.nan if text is None else self._value(at, text)
            self._weights.append(1.0 if weight is None else weight_of(weight))
        except DataError as error:
            raise file_error(self._source, line, str(error)) from None
        self._values.extend(row)
        self._sparse.append(is_sparse)

    def table(self, class_index: int, relation: str, left_out: Sequence[int] = ()) -> Table:
        attributes = tuple(
            replace(attribute, labels=tuple(self._met[at])) if at in self._met else attribute
            for at, attribute in enumerate(self.attributes)
        )
        for at, labels in self._met.items():
            if attributes[at].kind == "nominal" and at not in left_out:
                warn_of_lookalikes(labels, attributes[at].name, self._source)
        values = np.reshape(self._values, (len(self._weights), len(attributes)))
        table = Table.build(
            Header(attributes, class_index, relation), values, self._weights, self._sparse, self._source
        )
        return table.without(left_out) if left_out else table

    def _value(self, at: int, text: str) -> float:
        attribute = self.attributes[at]
        if (met := self._met.get(at)) is not None:
            if attribute.kind == "nominal":
                text = self._first_spellings.setdefault((at, normalized("NFC", text)), text)
            return met.setdefault(text, len(met))
        if attribute.kind == "date":
            return self._read_date(text.strip(), attribute.date_pattern)
        value = parse_number(text.strip()) if attribute.kind == "numeric" else attribute.codes.get(text)
        if value is not None:
            return value
        if attribute.kind == "numeric":
            raise DataError(
                f"in {shown(attribute.name)}, {shown(text)} is not a number; write one like 1234.5"
            )
        near = suggestion(text, attribute.labels[:1000])
        raise DataError(
            f"{shown(text)} is not a declared label of {shown(attribute.name)}{near}; spell it as declared"
        )


def weight_of(text: str) -> float:
    weight = parse_number(text.strip())
    if weight is None or not 0 <= weight < math.inf:
        raise DataError(f"a weight is a number of 0 or more, not {shown(text)}")
    return weight


def warn_of_several_classes(source: str, called: str, names: Sequence[str]) -> None:
    if len(names) > 1:
        remedy = "choose it with -c, and --ignore the others"
        warn(f"{source}: its {called} are {', '.join(map(repr, names))}, but rules predict one; {remedy}")
