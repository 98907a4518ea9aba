"""From a file's cells to a table, for the formats whose columns get their kinds as a CSV file's do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute, Column, Header, Indexes, Table
from wekaseco.data.class_numbers import are_class_numbers
from wekaseco.data.java_dates import iso_pattern
from wekaseco.data.labels import MISSING_SPELLINGS, paired_names, trimmed
from wekaseco.data.notation import Notation
from wekaseco.data.roles import with_roles
from wekaseco.data.usage import Role
from wekaseco.formats.tables.declaring import declared, warn_of_unmatched
from wekaseco.formats.tables.meanings import Declaration, Declarations
from wekaseco.formats.tables.read_options import ColumnChoice, ReadOptions
from wekaseco.formats.tables.text.column import Origin, TextColumn
from wekaseco.formats.tables.text.decimal_marks import detected_mark, trained_marks
from wekaseco.formats.tables.text.kinds import read_as_detected, read_as_trained
from wekaseco.formats.tables.text.labels import read_labels
from wekaseco.formats.tables.text.numbers import read_numbers
from wekaseco.formats.tables.text.plain import PlainColumn
from wekaseco.screening.identifiers import without_identifiers
from wekaseco.support.errors import DataError, warn
from wekaseco.support.memory import MemoryLimit

_BYTES_PER_TEXT = 200  # a distinct cell, with its places in dictionaries


class Texts(NamedTuple):
    """A column's distinct cells in order of appearance, and the rows' positions among them."""

    cells: list[str]
    codes: Indexes
    is_stored_number: Callable[[str], bool] | None = None
    quoted_forms: Callable[[str], Iterable[str]] | None = None


class CellFile(ABC):
    """A file's cells, by column. With `like`, they are new data for a model with that header.

    A subclass sets `names`, and each row's number in `lines`. `unnamed` is a first column that had no name.
    The file declares that its `categorical` columns hold labels, and the `orders` of some.
    """

    names: list[str]
    lines: Sequence[int]
    separator: str | None = None
    unnamed: str | None = None
    categorical: Collection[str] = ()
    orders: Sequence[Declaration] = ()
    plain_heeds_options = False  # --missing and --date-format

    def __init__(self, source: str, options: ReadOptions, like: Header | None, max_bytes: int | None) -> None:
        self.source = source
        self.options = options
        self.like = like
        self.limit = MemoryLimit(max_bytes)
        self.distinct_texts = 0

    @abstractmethod
    def cells(self, name: str) -> list[str]:
        """A column as it was written. Ask before `table`, which may free the text."""

    @abstractmethod
    def _plain(self, name: str) -> PlainColumn | None:
        """The column's numbers, or None if its cells need a closer look."""

    @abstractmethod
    def _texts(self, name: str, trained: Attribute | None) -> Texts: ...

    def _check(self, table: Table) -> None:  # noqa: B027
        """Refuse what only the values can show."""

    @cached_property
    def _declarations(self) -> Declarations:
        given = self.options.declarations(self.names, self.source)
        if self.like is not None:
            return Declarations(given.missing)
        told = {name for order in given.order for name in order.columns}
        return given._replace(
            order=[*given.order, *(own for own in self.orders if own.columns[0] not in told)]
        )

    def table(self, keeps_digits: bool = False) -> Table:
        """With `keeps_digits`, whole numbers that a float would round are labels."""
        choice = ColumnChoice.of(ReadOptions() if self.like else self.options, self.names, self.source)
        roles = self.options.roles(self.names, self.source) if self.like else choice.roles
        columns = self._as_trained(self.like, roles) if self.like else self._as_detected(choice, keeps_digits)
        relation = Path(Path(self.source).name.removesuffix(".gz")).stem
        target = list(columns).index(self.names[choice.target])
        table = _assembled(columns, len(self.lines), target, relation, self.source)
        warn_of_unmatched(table, self._declarations, self.like)
        table = declared(table, self._declarations)
        self._check(table)
        self._warn_of_empty_rows(table)
        table = with_roles(table, roles, self.lines)
        if self.like is not None:
            return table
        if choice.ignored:
            table = replace(table, aside=tuple(self._ignored(choice)))
        return without_identifiers(table, used=roles, unnamed=self.unnamed)

    def _ignored(self, choice: ColumnChoice) -> Iterator[Column]:
        """All that is asked of them is which cells are equal, so their texts are not kept."""
        for name in (self.names[position] for position in sorted(choice.ignored)):
            with suppress(DataError):  # a column may be ignored because it cannot be read
                if plain := self._plain(name):
                    yield Column(Attribute(name), plain.numbers)
                    continue
                cells, codes, *_ = self._texts(name, None)
                cells = list(map(trimmed, cells))
                places = {
                    cell: place for place, cell in enumerate(cells) if cell.lower() not in MISSING_SPELLINGS
                }
                by_code = np.array([places.get(cell, np.nan) for cell in cells], dtype=np.float64)
                yield Column(Attribute(name, "string"), by_code[codes])

    def _as_detected(self, choice: ColumnChoice, keeps_digits: bool) -> dict[str, Column]:
        kept = {name: position for position, name in enumerate(self.names) if position not in choice.ignored}
        by_role = {role: kept[name] for name, role in choice.roles.items()}
        # Long numbers of accounts must not be rounded into one group.
        nominal = choice.nominal | {at for role, at in by_role.items() if role == "group"}
        nominal |= {
            kept[name] for order in self._declarations.order for name in order.columns if name in kept
        }
        numeric = choice.numeric | {at for role, at in by_role.items() if role in ("weight", "exposure")}
        choice = replace(choice, nominal=nominal, numeric=numeric)
        columns = {name: self._column(name, _kinds_of(position, choice)) for name, position in kept.items()}
        mark = self.options.decimal or detected_mark(columns, self.separator)

        def typed(name: str, position: int) -> Column:
            column = columns[name]
            if isinstance(column, PlainColumn) and column.needs_point and mark != ".":
                column = self._column(name, [])
            if isinstance(column, PlainColumn):
                return _of_plain(name, column, mark)
            if position in choice.numeric:
                return read_numbers(column, mark)
            if position in choice.nominal or name in self.categorical:
                return read_labels(column, mark)
            is_class = position == choice.target and self.options.may_have_class_numbers
            return read_as_detected(column, mark, is_class, keeps_digits)

        return {name: typed(name, position) for name, position in kept.items()}

    def _as_trained(self, like: Header, roles: Mapping[str, Role]) -> dict[str, Column]:
        trained = {name: Attribute(name) for name, role in roles.items() if role in ("weight", "exposure")}
        trained |= {own: like[name] for name, own in paired_names(like.positions, self.names).items()}
        kinds = {name: [attribute.kind] for name, attribute in trained.items() if _is_plain(attribute)}
        columns = {name: self._column(name, kinds.get(name, []), trained.get(name)) for name in self.names}
        marks = dict.fromkeys(columns, self.options.decimal)
        if self.options.decimal is None:
            marks = trained_marks(columns, self.separator, trained)
        return {
            name: _of_plain(name, column, marks[name])
            if isinstance(column, PlainColumn)
            else read_as_trained(column, marks[name])
            for name, column in columns.items()
        }

    def _column(
        self, name: str, kinds: Collection[str], trained: Attribute | None = None
    ) -> TextColumn | PlainColumn:
        """It may be plain only if it is of one of these `kinds`."""
        options = self.options
        meaning = self._declarations.of(name)
        is_told = meaning.missing or options.date_format
        plain = self._plain(name) if kinds and (self.plain_heeds_options or not is_told) else None
        if plain and plain.possible_marks:
            is_wanted = "numeric" in kinds or ("amounts" in kinds and not are_class_numbers(plain.numbers))
            if (
                is_wanted
                and options.decimal in (None, *plain.possible_marks)
                and not (trained and plain.needs_point)
            ):
                return plain
        elif plain and "date" in kinds:
            if trained is None or options.date_format:
                return plain
            if plain.date_pattern == trained.notation.date_pattern:
                return plain._replace(date_pattern=trained.written_pattern)
        cells, codes, is_stored_number, quoted_forms = self._texts(name, trained)
        self.distinct_texts += len(cells)
        needed = self.distinct_texts * _BYTES_PER_TEXT
        self.limit.check(needed, self.source, f"the texts in its {len(self.lines):,} rows need")
        origin = Origin(self.source, self.lines, options, meaning, is_stored_number, quoted_forms)
        return TextColumn(name, cells, codes, origin, trained)

    def _warn_of_empty_rows(self, table: Table) -> None:
        if self.like is not None:
            if len(empty := np.flatnonzero(np.isnan(table.values).all(axis=1))):
                rows = "this row holds" if len(empty) == 1 else f"this row and {len(empty) - 1:,} more hold"
                warn(f"{self.source}, line {self.lines[empty[0]]}: {rows} no value at all")
        elif self.lines and np.isnan(table.values[0]).all():
            remedy = "if it is a row of units, delete it"
            warn(f"{self.source}, line {self.lines[0]}: the first row holds no value; {remedy}")


def _assembled(columns: dict[str, Column], rows: int, target: int, relation: str, source: str) -> Table:
    """This empties the columns, so that no more than one is in memory twice."""
    header = Header(tuple(column.attribute for column in columns.values()), target, relation)
    values = np.empty((rows, len(columns)), order="F")
    for position, name in enumerate(list(columns)):
        values[:, position] = columns.pop(name).values
    return Table.build(header, values, source=source)


def _kinds_of(position: int, choice: ColumnChoice) -> list[str]:
    """Amounts are any numbers but the few whole ones that stand for classes."""
    if position in choice.nominal:
        return []
    if position in choice.numeric:
        return ["numeric"]
    return ["amounts"] if position == choice.target else ["numeric", "date"]


def _is_plain(trained: Attribute) -> bool:
    """Whether cells of digits mean for it what they would in a new file."""
    if trained.kind == "date":
        is_year_first = trained.date_pattern.startswith("yyyy-MM-dd") and "S" not in trained.date_pattern
        return is_year_first or trained.notation.date_pattern is not None
    return trained.kind == "numeric"


def _of_plain(name: str, column: PlainColumn, mark: str | None) -> Column:
    if not column.possible_marks:
        notation = Notation(column.missing, date_pattern=column.date_pattern)
        shown = iso_pattern(column.numbers)
        return Column(Attribute(name, "date", date_pattern=shown, notation=notation), column.numbers)
    decimal = mark if len(column.possible_marks) > 1 else min(column.possible_marks)
    return Column(Attribute(name, notation=Notation(column.missing, decimal)), column.numbers)
