"""Reading CSV and TSV files."""

import os
from collections import defaultdict
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from wekaseco.data import Header, Indexes, Table
from wekaseco.errors import warn
from wekaseco.formats.csv_columns import TextColumn, Typed
from wekaseco.formats.csv_layout import Layout
from wekaseco.formats.files import FilePath, read_text
from wekaseco.formats.identifiers import warn_of_identifiers
from wekaseco.formats.limits import check_table_fits, memory_limit, too_large
from wekaseco.formats.read_options import ColumnChoice, ReadOptions

_BLOCK_ROWS = 2000
_BYTES_PER_TEXT = 200  # a distinct cell, with its places in dictionaries


def read_csv(path: FilePath, *, max_bytes: int | None = None, **options: Any) -> Table:
    """Read a CSV or TSV file, gzipped or not. What is not given is detected.

    Columns are chosen with `class_attribute`, `ignore`, `nominal` and `numeric`. The file's form is given
    with `separator`, `decimal`, `encoding`, `header_line`, `no_header`, `missing` and `date_format`.
    """
    chosen = ReadOptions.of(options)
    return parse_csv(read_text(path, chosen.encoding, max_bytes), os.fspath(path), chosen, None, max_bytes)


def parse_csv(
    text: str, source: str, options: ReadOptions, like: Header | None = None, max_bytes: int | None = None
) -> Table:
    layout = Layout(text, source, options)
    lines, cells, codes = _gather(layout, memory_limit(max_bytes))
    present = [
        index
        for index, name in enumerate(layout.given_names)
        if name or options.no_header or any(map(str.strip, cells[index]))
    ]
    names = layout.names(present)
    choice = ColumnChoice.of(ReadOptions() if like else options, names, source)
    trained = {attribute.name: attribute for attribute in like.attributes} if like else {}
    columns = {
        position: TextColumn(name, cells[index], codes[index], lines, source, options, trained.get(name))
        for position, (index, name) in enumerate(zip(present, names, strict=True))
        if position not in choice.ignored
    }
    mark = options.decimal or _decimal_mark(list(columns.values()), layout.separator)

    def typed(position: int) -> Typed:
        column = columns[position]
        if like:
            return column.as_trained(mark)
        if position in choice.nominal:
            return column.labels(mark)
        if position in choice.numeric:
            return column.numbers(mark)
        return column.detected(mark, is_class=position == choice.target)

    attributes, values = zip(*map(typed, columns), strict=True)
    relation = Path(Path(source).name.removesuffix(".gz")).stem
    header = Header(attributes, list(columns).index(choice.target), relation)
    table = Table.build(header, np.array(values).T, source=source)
    if lines and np.isnan(table.values[0]).all():
        warn(f"{source}, line {lines[0]}: the first row holds no value; if it is a row of units, delete it")
    if like is None:
        warn_of_identifiers(table)
    return table


def _gather(layout: Layout, limit: int) -> tuple[list[int], list[list[str]], list[Indexes]]:
    """Each row's line, and for each column its distinct cells and the rows' positions among them."""
    distinct: list[dict[str, int]] = [defaultdict(count().__next__) for _ in layout.header]
    blocks = [np.empty((len(distinct), 0), dtype=np.intp)]
    lines: list[int] = []
    rows = layout.rows()
    while block := list(islice(rows, max(1, min(_BLOCK_ROWS, 2**18 // len(distinct))))):
        lines += [line for line, _ in block]
        check_table_fits(layout.source, len(lines), len(distinct), limit)
        columns = zip(distinct, zip(*(cells for _, cells in block), strict=True), strict=True)
        blocks.append(np.array([list(map(seen.__getitem__, cells)) for seen, cells in columns], np.intp))
        if sum(map(len, distinct)) * _BYTES_PER_TEXT > limit:
            raise too_large(layout.source, f"the first {len(lines):,} rows need", limit)
    return lines, [list(seen) for seen in distinct], list(np.hstack(blocks))


def _decimal_mark(columns: list[TextColumn], separator: str) -> str | None:
    """The mark that unambiguous columns use, or else the one that goes with the separator."""
    evident = {mark for column in columns if len(marks := column.possible_marks) == 1 for mark in marks}
    if evident:
        return evident.pop() if len(evident) == 1 else None
    has_commas = any("," in text for column in columns if column.possible_marks for text in column.values)
    return "." if separator != ";" and not has_commas else None
