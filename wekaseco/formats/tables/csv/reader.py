"""Reading CSV and TSV files."""

import os
from collections import defaultdict
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Header, Indexes, Table
from wekaseco.data.identifiers import warn_of_identifiers
from wekaseco.formats.tables.csv.columns import TextColumn, Typed
from wekaseco.formats.tables.csv.layout import Layout
from wekaseco.formats.tables.csv.plain import PlainColumn, Run, packed, plain_column, unpacked
from wekaseco.formats.tables.read_options import ColumnChoice, ReadOptions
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
    return parse_csv(read_text(path, chosen.encoding, max_bytes), os.fspath(path), chosen, None, max_bytes)


def parse_csv(
    text: str, source: str, options: ReadOptions, like: Header | None = None, max_bytes: int | None = None
) -> Table:
    layout = Layout(text, source, options)
    limit = MemoryLimit(max_bytes)
    lines, runs = _gather(layout, limit)
    present = [
        index
        for index, name in enumerate(layout.given_names)
        if name or options.no_header or any("".join(run).strip() for run in runs[index])
    ]
    names = layout.names(present)
    choice = ColumnChoice.of(ReadOptions() if like else options, names, source)
    trained = {attribute.name: attribute for attribute in like.attributes} if like else {}
    may_be_plain = not (options.missing or options.date_format or options.decimal == ",")
    columns: dict[int, TextColumn | PlainColumn] = {}
    texts = 0
    for position, (index, name) in enumerate(zip(present, names, strict=True)):
        if position in choice.ignored:
            continue
        if like:
            takes_numbers = name in trained and trained[name].kind == "numeric"
        else:
            takes_numbers = position != choice.target and position not in choice.nominal
        if may_be_plain and takes_numbers and (plain := plain_column(runs[index])):
            columns[position] = plain
        else:
            cells, codes = _coded(runs[index])
            texts += len(cells)
            limit.check(texts * _BYTES_PER_TEXT, source, f"the texts in its {len(lines):,} rows need")
            columns[position] = TextColumn(name, cells, codes, lines, source, options, trained.get(name))
        runs[index].clear()
    mark = options.decimal or _decimal_mark(list(columns.values()), layout.separator)

    def typed(position: int) -> Typed:
        column = columns[position]
        if isinstance(column, PlainColumn):
            return Attribute(names[position]), column.numbers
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


def _gather(layout: Layout, limit: MemoryLimit) -> tuple[list[int], list[list[Run]]]:
    """Each row's line, and each column's cells."""
    runs: list[list[Run]] = [[] for _ in layout.header]
    lines: list[int] = []
    rows = layout.rows()
    while block := list(islice(rows, max(1, min(_BLOCK_ROWS, 2**18 // len(runs))))):
        lines += [line for line, _ in block]
        limit.check_table(len(lines), len(runs), layout.source)
        for column, cells in zip(runs, zip(*(cells for _, cells in block), strict=True), strict=True):
            column.append(packed(cells))
    return lines, runs


def _coded(runs: list[Run]) -> tuple[list[str], Indexes]:
    """A column's distinct cells, and the rows' positions among them."""
    seen: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(seen.__getitem__, chain.from_iterable(map(unpacked, runs))), np.intp)
    return list(seen), codes


def _decimal_mark(columns: list[TextColumn | PlainColumn], separator: str) -> str | None:
    """The mark that unambiguous columns use, or else the one that goes with the separator."""
    evident = {mark for column in columns if len(marks := column.possible_marks) == 1 for mark in marks}
    if evident:
        return evident.pop() if len(evident) == 1 else None
    numeric = (column for column in columns if isinstance(column, TextColumn) and column.possible_marks)
    has_commas = any("," in text for column in numeric for text in column.values)
    return "." if separator != ";" and not has_commas else None
