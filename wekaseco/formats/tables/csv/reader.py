"""Reading CSV and TSV files."""

import os
import sys
from itertools import islice
from typing import Any

from wekaseco.data import Attribute, Header, Table
from wekaseco.formats.tables.cell_file import CellFile, Texts
from wekaseco.formats.tables.csv.bulk import split_in_bulk
from wekaseco.formats.tables.csv.columns import SpannedColumn, WrittenColumn, has_kernels
from wekaseco.formats.tables.csv.layout import Layout
from wekaseco.formats.tables.csv.records import Records
from wekaseco.formats.tables.csv.spans import Told
from wekaseco.formats.tables.csv.totals import TOTAL, Total, check_last_row, check_sums
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.formats.tables.text.guards import unguarded
from wekaseco.formats.tables.text.plain import PlainColumn, Run, packed
from wekaseco.support.files import FilePath, read_text

_BLOCK_ROWS = 500
_LARGE = 100_000  # characters; a smaller file is not worth loading the kernels for
_CELL_SIZE = 5  # characters, about
_BULK_BYTES = 10  # that splitting in bulk may need for a character


def read_csv(path: FilePath, *, max_bytes: int | None = None, **options: Any) -> Table:
    """Read a CSV or TSV file. What is not given is detected.

    Args:
        path: the file, gzipped or not.
        max_bytes: the memory limit, in place of WEKASECO_MAX_MEMORY.
        **options: `class_attribute`, `ignore`, `nominal` and `numeric` choose columns; `group`, `time`,
            `weight` and `use` give them roles; `separator`, `decimal`,
            `encoding`, `header_line`, `no_header` and `date_format` give the file's form; and `missing`, `special`,
            `order` and `exact_labels` say what values mean.
    """
    chosen = ReadOptions.of(options)
    text = read_text(path, chosen.encoding, max_bytes)
    return CsvFile(text, os.fspath(path), chosen, max_bytes=max_bytes).table()


class CsvFile(CellFile):
    """Rows of cells under a line of names. `content` is the file's text, or records that need no splitting."""

    plain_heeds_options = True

    def __init__(
        self,
        content: str | Records,
        source: str,
        options: ReadOptions,
        like: Header | None = None,
        max_bytes: int | None = None,
    ) -> None:
        super().__init__(source, options, like, max_bytes)
        self.layout = Layout(content, source, options, like)
        self.separator = self.layout.separator
        self.totals: list[Total] = []
        columns = self._in_bulk() or self._row_by_row()
        present = [
            index
            for index, name in enumerate(self.layout.given_names)
            if name or options.no_header or not columns[index].is_blank()
        ]
        self.names = self.layout.names(present)
        self.indexes = dict(zip(self.names, present, strict=True))
        self.columns = {name: columns[index] for name, index in self.indexes.items()}
        has_unnamed_start = present[:1] == [0] and not (self.layout.given_names[0] or options.no_header)
        self.unnamed = self.names[0] if has_unnamed_start else None

    def cells(self, name: str) -> list[str]:
        return list(map(unguarded, self.columns[name].cells()))

    def table(self, keeps_digits: bool = False) -> Table:
        check_last_row(self.totals, len(self.lines), self.source)
        return super().table(keeps_digits)

    def _check(self, table: Table) -> None:
        check_sums(table, self.totals)

    def _in_bulk(self) -> list[WrittenColumn] | None:
        size = len(self.layout.records.text)
        if not (_is_large(size) and self.limit.allows(_BULK_BYTES * size)):
            return None
        width = len(self.layout.header)
        split = split_in_bulk(self.layout, lambda rows: self.limit.check_table(rows, width, self.source))
        if split is None:
            return None
        columns, lines = split
        has_no_gaps = lines[-1] - lines[0] == len(lines) - 1
        self.lines = range(lines[0], lines[-1] + 1) if has_no_gaps else lines.tolist()
        return list(map(SpannedColumn, columns))

    def _row_by_row(self) -> list[WrittenColumn]:
        runs: list[list[Run]] = [[] for _ in self.layout.header]
        rows = self.layout.rows()
        lines: list[int] = []
        self.lines = lines
        while block := list(islice(rows, max(1, min(_BLOCK_ROWS, 2**18 // len(runs))))):
            self.totals += [
                Total(row, line, cells[0], has_gaps=not all(map(str.strip, cells)))
                for row, (line, cells) in enumerate(block, len(self.lines))
                if TOTAL.fullmatch(cells[0])
            ]
            lines += [line for line, _ in block]
            self.limit.check_table(len(self.lines), len(runs), self.source)
            for column, cells in zip(runs, zip(*(cells for _, cells in block), strict=True), strict=True):
                column.append(packed(cells))
        return list(map(WrittenColumn, runs))

    def _plain(self, name: str) -> PlainColumn | None:
        told = Told(self._declarations.of(name).missing, self.options.date_format)
        return (
            self.columns[name].plain(told)
            if _is_large(_CELL_SIZE * len(self.lines) * len(self.names))
            else None
        )

    def _texts(self, name: str, trained: Attribute | None) -> Texts:
        cells, codes = self.columns.pop(name).coded()
        return Texts(cells, codes, quoted_forms=self.layout.records.quoted_forms)


def _is_large(characters: int) -> bool:
    return characters >= (_LARGE // 10 if "llvmlite" in sys.modules else _LARGE) and has_kernels()
