"""Reading CSV and TSV files."""

import os
from collections import defaultdict
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Header, Indexes, Table
from wekaseco.data.identifiers import warn_of_identifiers
from wekaseco.data.labels import Column, paired_names
from wekaseco.data.notation import Notation
from wekaseco.formats.tables.csv.layout import Layout
from wekaseco.formats.tables.csv.plain import PlainColumn, Run, packed, plain_column, unpacked
from wekaseco.formats.tables.csv.totals import TOTAL, Total, check_last_row, check_sums
from wekaseco.formats.tables.csv.writer import unguarded
from wekaseco.formats.tables.read_options import ColumnChoice, ReadOptions
from wekaseco.formats.tables.text.column import Origin, TextColumn
from wekaseco.formats.tables.text.decimal_marks import detected_mark, trained_marks
from wekaseco.formats.tables.text.kinds import read_as_detected, read_as_trained
from wekaseco.formats.tables.text.labels import read_labels
from wekaseco.formats.tables.text.numbers import read_numbers
from wekaseco.support.errors import warn
from wekaseco.support.files import FilePath, read_text
from wekaseco.support.memory import MemoryLimit

_BLOCK_ROWS = 500
_BYTES_PER_TEXT = 200  # a distinct cell, with its places in dictionaries


def read_csv(path: FilePath, *, max_bytes: int | None = None, **options: Any) -> Table:
    """Read a CSV or TSV file, gzipped or not. What is not given is detected.

    Columns are chosen with `class_attribute`, `ignore`, `nominal` and `numeric`. The file's form is given
    with `separator`, `decimal`, `encoding`, `header_line`, `no_header`, `missing` and `date_format`.
    """
    chosen = ReadOptions.of(options)
    text = read_text(path, chosen.encoding, max_bytes)
    return CsvFile(text, os.fspath(path), chosen, max_bytes=max_bytes).table()


class CsvFile:
    """A file's cells, by column. With `like`, they are new data for a model with that header."""

    def __init__(
        self,
        text: str,
        source: str,
        options: ReadOptions,
        like: Header | None = None,
        max_bytes: int | None = None,
        keeps_padding: bool = False,
    ) -> None:
        self.source = source
        self.options = options
        self.like = like
        self.limit = MemoryLimit(max_bytes)
        self.layout = Layout(text, source, options, like, keeps_padding)
        self.lines: list[int] = []
        self.totals: list[Total] = []
        runs = self._gather()
        present = [
            index
            for index, name in enumerate(self.layout.given_names)
            if name or options.no_header or any("".join(run).strip() for run in runs[index])
        ]
        self.names = self.layout.names(present)
        self.indexes = dict(zip(self.names, present, strict=True))
        self.runs = {name: runs[index] for name, index in self.indexes.items()}
        has_unnamed_start = present[:1] == [0] and not (self.layout.given_names[0] or options.no_header)
        self.unnamed = self.names[0] if has_unnamed_start else None
        self.distinct_texts = 0

    def cells(self, name: str) -> list[str]:
        """A column as it was written. Ask before `table`, which frees the text."""
        return [unguarded(cell) for run in self.runs[name] for cell in unpacked(run)]

    def table(self, keeps_digits: bool = False) -> Table:
        """With `keeps_digits`, whole numbers that a float would round are labels."""
        check_last_row(self.totals, len(self.lines), self.source)
        choice = ColumnChoice.of(ReadOptions() if self.like else self.options, self.names, self.source)
        columns = self._as_trained(self.like) if self.like else self._as_detected(choice, keeps_digits)
        attributes, values = zip(*columns.values(), strict=True)
        relation = Path(Path(self.source).name.removesuffix(".gz")).stem
        header = Header(attributes, list(columns).index(self.names[choice.target]), relation)
        table = Table.build(header, np.array(values).T, source=self.source)
        check_sums(table, self.totals)
        self._warn_of_empty_rows(table)
        if self.like is None:
            warn_of_identifiers(table, unnamed=self.unnamed)
        return table

    def _gather(self) -> list[list[Run]]:
        runs: list[list[Run]] = [[] for _ in self.layout.header]
        rows = self.layout.rows()
        while block := list(islice(rows, max(1, min(_BLOCK_ROWS, 2**18 // len(runs))))):
            self.totals += [
                Total(row, line, cells[0], has_gaps=not all(map(str.strip, cells)))
                for row, (line, cells) in enumerate(block, len(self.lines))
                if TOTAL.fullmatch(cells[0])
            ]
            self.lines += [line for line, _ in block]
            self.limit.check_table(len(self.lines), len(runs), self.source)
            for column, cells in zip(runs, zip(*(cells for _, cells in block), strict=True), strict=True):
                column.append(packed(cells))
        return runs

    def _as_detected(self, choice: ColumnChoice, keeps_digits: bool) -> dict[str, Column]:
        kept = {name: position for position, name in enumerate(self.names) if position not in choice.ignored}
        columns = {
            name: self._column(
                name, takes_numbers=position != choice.target and position not in choice.nominal
            )
            for name, position in kept.items()
        }
        mark = self.options.decimal or detected_mark(columns, self.layout.separator)

        def typed(name: str, position: int) -> Column:
            column = columns[name]
            if isinstance(column, PlainColumn):
                return _of_plain(name, column, mark)
            if position in choice.nominal:
                return read_labels(column, mark)
            if position in choice.numeric:
                return read_numbers(column, mark)
            return read_as_detected(column, mark, position == choice.target, keeps_digits)

        return {name: typed(name, position) for name, position in kept.items()}

    def _as_trained(self, like: Header) -> dict[str, Column]:
        trained = {own: like[name] for name, own in paired_names(like.positions, self.runs).items()}
        plain = {name for name, a in trained.items() if a.kind == "numeric" and a.notation.decimal != ","}
        columns = {name: self._column(name, name in plain, trained.get(name)) for name in self.names}
        marks = dict.fromkeys(columns, self.options.decimal)
        if self.options.decimal is None:
            marks = trained_marks(columns, self.layout.separator, trained)
        return {
            name: _of_plain(name, column, marks[name])
            if isinstance(column, PlainColumn)
            else read_as_trained(column, marks[name])
            for name, column in columns.items()
        }

    def _column(
        self, name: str, takes_numbers: bool, trained: Attribute | None = None
    ) -> TextColumn | PlainColumn:
        options = self.options
        runs = self.runs.pop(name)
        may_be_plain = takes_numbers and not (
            options.missing or options.date_format or options.decimal == ","
        )
        if may_be_plain and (plain := plain_column(runs)):
            return plain
        cells, codes = _coded(runs)
        self.distinct_texts += len(cells)
        needed = self.distinct_texts * _BYTES_PER_TEXT
        self.limit.check(needed, self.source, f"the texts in its {len(self.lines):,} rows need")
        declared = trained.codes if trained else {}
        is_padded = self.like is None and self._is_padded(name, cells)  # only a model keeps this
        cells = [cell if cell in declared else unguarded(cell.strip()) for cell in cells]
        return TextColumn(name, cells, codes, Origin(self.source, self.lines, options, is_padded), trained)

    def _is_padded(self, name: str, cells: list[str]) -> bool:
        is_indented = self.indexes[name] in self.layout.indented_columns
        return is_indented or any(cell != cell.strip(" ") for cell in cells)

    def _warn_of_empty_rows(self, table: Table) -> None:
        if self.like is not None:
            if len(empty := np.flatnonzero(np.isnan(table.values).all(axis=1))):
                rows = "this row holds" if len(empty) == 1 else f"this row and {len(empty) - 1:,} more hold"
                warn(f"{self.source}, line {self.lines[empty[0]]}: {rows} no value at all")
        elif self.lines and np.isnan(table.values[0]).all():
            remedy = "if it is a row of units, delete it"
            warn(f"{self.source}, line {self.lines[0]}: the first row holds no value; {remedy}")


def _of_plain(name: str, column: PlainColumn, mark: str | None) -> Column:
    decimal = mark if len(column.possible_marks) > 1 else "."
    return Column(Attribute(name, notation=Notation(column.missing, decimal)), column.numbers)


def _coded(runs: list[Run]) -> tuple[list[str], Indexes]:
    """A column's distinct cells, and the rows' positions among them."""
    seen: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(seen.__getitem__, chain.from_iterable(map(unpacked, runs))), np.intp)
    return list(seen), codes
