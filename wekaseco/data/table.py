"""Tables, as Weka sees them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wekaseco.support.errors import DataError, suggestion, warn

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Kind = Literal["numeric", "nominal", "string", "date"]

DEFAULT_DATE_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class Attribute:
    """A column. `labels` are a nominal attribute's declared values, or the texts that a string one holds."""

    name: str
    kind: Kind = "numeric"
    labels: tuple[str, ...] = ()
    date_pattern: str = DEFAULT_DATE_PATTERN
    weight: float = 1.0

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("numeric", "date")

    @cached_property
    def codes(self) -> dict[str, int]:
        """Each label's position, which is what a table stores for it."""
        return {label: code for code, label in enumerate(self.labels)}


@dataclass(frozen=True)
class Header:
    """A table's columns, and which of them is the class."""

    attributes: tuple[Attribute, ...]
    class_index: int
    relation: str = "data"

    @property
    def class_attribute(self) -> Attribute:
        return self.attributes[self.class_index]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.class_attribute.labels

    @cached_property
    def positions(self) -> dict[str, int]:
        return {attribute.name: index for index, attribute in enumerate(self.attributes)}

    def __getitem__(self, name: str) -> Attribute:
        return self.attributes[self.positions[name]]


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Rows under a header.

    `values` is rows × attributes, stored by column. It holds a number as itself, a date as milliseconds
    since 1970 in UTC, a label or string as its position in `labels`, and a missing value as NaN.
    `sparse` marks the rows that were stored sparsely, which changes JRip's random numbers.
    `source` names the table in messages.
    """

    header: Header
    values: Floats
    weights: Floats
    sparse: Mask
    source: str = field(default="data")

    def __post_init__(self) -> None:
        # Kernels would silently misread any other layout.
        object.__setattr__(self, "values", np.asarray(self.values, dtype=np.float64, order="F"))
        object.__setattr__(self, "weights", np.ascontiguousarray(self.weights, dtype=np.float64))

    @classmethod
    def build(
        cls,
        header: Header,
        values: ArrayLike,
        weights: ArrayLike | None = None,
        sparse: ArrayLike | None = None,
        source: str | None = None,
    ) -> Table:
        """Make a table from coded values. Rows weigh 1 and are dense, unless told otherwise."""
        source = header.relation if source is None else source
        cells = np.asarray(values, dtype=np.float64, order="F")
        if cells.size == 0:
            cells = cells.reshape(0, len(header.attributes))
        if cells.ndim != 2 or cells.shape[1] != len(header.attributes):
            raise DataError(f"{source}: each row needs {len(header.attributes)} values, one per attribute")
        rows = len(cells)
        row_weights = np.ones(rows) if weights is None else np.ascontiguousarray(weights, dtype=np.float64)
        if row_weights.shape != (rows,):
            raise DataError(f"{source}: {rows} rows need {rows} weights, not an array of {row_weights.shape}")
        with np.errstate(over="ignore"):
            if not ((row_weights >= 0).all() and np.isfinite(row_weights.sum())):
                raise DataError(f"{source}: row weights must be finite and not negative")
        _check_columns(header, cells, source)
        row_is_sparse = np.zeros(rows, dtype=bool) if sparse is None else np.asarray(sparse, dtype=bool)
        return cls(header, cells, row_weights, row_is_sparse, source)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return (
            f"<Table {self.header.relation!r}: {len(self)} rows, {len(self.attributes)} attributes, "
            f"class {self.header.class_attribute.name!r}>"
        )

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.header.attributes

    @cached_property
    def class_codes(self) -> Indexes:
        """Each row's class as its position among the labels, or -1 where it is missing."""
        column = self.values[:, self.header.class_index]
        return np.where(np.isnan(column), -1, column).astype(np.intp)

    def class_weights(self) -> Floats:
        """The total weight of each declared class."""
        bins = len(self.header.classes) + 1
        return np.bincount(self.class_codes + 1, self.weights, bins)[1:].astype(np.float64)

    def take(self, rows: Indexes) -> Table:
        """The given rows, in the given order."""
        values = self.values.T.take(rows, axis=1).T
        return replace(self, values=values, weights=self.weights[rows], sparse=self.sparse[rows])

    def with_class(self, which: int | str) -> Table:
        """Choose the class: by name, as `first` or `last`, or by its position from 1, as in Weka."""
        return replace(self, header=replace(self.header, class_index=self.position_of(which)))

    def position_of(self, which: int | str) -> int:
        """The 0-based index of a column given as `with_class` takes it."""
        count, text = len(self.attributes), str(which)
        if text in ("first", "last"):
            return 0 if text == "first" else count - 1
        is_number = text.isascii() and text.isdigit() and len(text) < 10
        if is_number and 1 <= int(text) <= count:
            return int(text) - 1
        if text in self.header.positions:
            return self.header.positions[text]
        raise DataError(
            f"{self.source}: there is no attribute {text!r}{suggestion(text, self.header.positions)}; "
            f"give a name, a number from 1 to {count}, first or last"
        )

    def without(self, columns: Sequence[int]) -> Table:
        """Leave out some columns, by 0-based index."""
        left_out = set(columns)
        if self.header.class_index in left_out:
            raise DataError(
                f"{self.source}: the class {self.header.class_attribute.name!r} cannot be left out"
            )
        kept = [index for index in range(len(self.attributes)) if index not in left_out]
        attributes = tuple(self.attributes[index] for index in kept)
        header = Header(attributes, kept.index(self.header.class_index), self.header.relation)
        return replace(self, header=header, values=self.values.T[kept].T)

    def for_learning(self) -> Table:
        """Check that rules can be learned from this table, and leave out its string attributes."""
        target = self.header.class_attribute
        if target.kind != "nominal":
            raise DataError(
                f"{self.source}: the class {target.name!r} is {target.kind}, but rules need a nominal class "
                "(regression is out of scope); choose another attribute with -c, or declare its labels"
            )
        if not self.class_weights().any():
            raise DataError(
                f"{self.source}: there is nothing to learn from: no row has both a value for the class "
                f"{target.name!r} and a weight above zero; choose another class with -c, or add rows"
            )
        if self.weights.sum() < 0.1 * np.count_nonzero(self.weights):
            warn(
                f"{self.source}: the row weights average under 0.1, and a weight counts as that many rows, so "
                "little will be learned; scale them to average 1"
            )
        strings = [index for index, attribute in enumerate(self.attributes) if attribute.kind == "string"]
        if not strings:
            return self
        names = ", ".join(repr(self.attributes[index].name) for index in strings)
        warn(f"{self.source}: left out the string attribute{'s' * (len(strings) > 1)} {names}")
        return self.without(strings)


def _check_columns(header: Header, cells: Floats, source: str) -> None:
    """The kernels index memory by these codes, unchecked."""
    if len(header.positions) != len(header.attributes):
        raise DataError(f"{source}: two attributes have the same name")
    for attribute, column in zip(header.attributes, cells.T, strict=True):
        if attribute.is_ordered:
            continue
        if attribute.kind == "nominal" and len(attribute.codes) != len(attribute.labels):
            raise DataError(f"{source}: {attribute.name!r} declares a label twice")
        if ((column < 0) | (column >= len(attribute.labels)) | (column > np.floor(column))).any():
            raise DataError(f"{source}: {attribute.name!r} holds a code that is not one of its labels")
