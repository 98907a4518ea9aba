"""Reading ARFF files."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Floats, Header, Table
from wekaseco.formats.tables.arff.header import parse_header
from wekaseco.formats.tables.arff.rows import Column, read_dense_row, read_sparse_row
from wekaseco.formats.tables.arff.tokens import shown, split_tokens
from wekaseco.screening.identifiers import with_suspects
from wekaseco.support.errors import DataError, file_error, warn
from wekaseco.support.files import FilePath, read_text
from wekaseco.support.memory import MemoryLimit
from wekaseco.support.messages import listed

_BLOCK_SIZE = 2**17  # characters; an odd row slows down only its own block
_LARGE = 250_000  # characters; smaller rows are read before the kernel would have loaded
_MOST_REMEMBERED = 2**17  # tokens of all columns, at about 100 bytes each
_ROW_START = re.compile(r"\n[\0-\t\v- ,]*+[^\n%]")


def read_arff(
    path: FilePath,
    *,
    class_attribute: int | str = "last",
    encoding: str | None = None,
    max_bytes: int | None = None,
) -> Table:
    """Read an ARFF file.

    Args:
        path: the file, gzipped or not.
        class_attribute: the class, as a name, `first`, `last` or a position from 1.
        encoding: that of the text. By default it is detected.
        max_bytes: the memory limit, in place of WEKASECO_MAX_MEMORY.
    """
    text = read_text(path, encoding, max_bytes)
    table = parse_arff(text, os.fspath(path), max_bytes)
    warn_of_several_targets(table)
    return with_suspects(table if class_attribute == "last" else table.with_class(class_attribute))


def warn_of_several_targets(table: Table) -> None:
    """MEKA names them in the relation: -C 2 for the first two attributes, and -C -2 for the last two."""
    options = table.header.relation.partition(":")[2]
    if not (found := re.search(r"(?:^|\s)-C\s+(-?[1-9][0-9]{0,8})(?:\s|$)", options)):
        return
    count = int(found[1])
    attributes = table.attributes[:count] if count > 0 else table.attributes[count:]
    targets = listed([repr(attribute.name) for attribute in attributes], 10)
    warn(
        f"{table.source}: MEKA's -C {count} in the relation's name makes {targets} the targets, but rules predict one "
        "class; choose it with -c, and --ignore the others"
    )


def parse_arff(text: str, source: str, max_bytes: int | None = None) -> Table:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    header, start = parse_header(text, source)
    limit = MemoryLimit(max_bytes)
    rows = 0
    for block in _blocks(text, start):
        rows += len(_ROW_START.findall("\n" + block))
        limit.check_table(rows, len(header.attributes), source)
    try:
        builder = _TableBuilder(header, rows, source, first_line=text.count("\n", 0, start) + 1)
    except MemoryError:
        raise file_error(source, None, f"its {rows:,} rows do not fit in memory; use fewer") from None
    for block in _blocks(text, start):
        builder.add_block(block, is_large=len(text) - start >= _LARGE)
    return builder.finish()


def _blocks(text: str, start: int) -> Iterator[str]:
    """Runs of whole lines, each without its last line end."""
    while start < len(text):
        end = text.find("\n", start + _BLOCK_SIZE)
        end = len(text) if end < 0 else end
        yield text[start:end]
        start = end + 1


class _TableBuilder:
    def __init__(self, header: Header, rows: int, source: str, first_line: int) -> None:
        self.header = header
        self.source = source
        self.line = first_line
        self.columns = [Column(attribute) for attribute in header.attributes]
        self.values = np.zeros((rows, len(self.columns)), order="F")
        self.weights = np.ones(rows)
        self.sparse = np.zeros(rows, dtype=bool)
        self.filled = 0
        self.surplus: list[tuple[int, str]] = []
        self.string_columns = [index for index, a in enumerate(header.attributes) if a.kind == "string"]

    def add_block(self, block: str, is_large: bool) -> None:
        if sum(map(len, self.columns)) > _MOST_REMEMBERED:
            for column in self.columns:
                column.clear()
        # The kernel declines sparse rows, so a file of those need not load it.
        if is_large and not block.lstrip().startswith("{") and self._scan(block):
            return
        for line in block.split("\n"):
            if tokens := split_tokens(line):
                try:
                    self._add_row(tokens)
                except DataError as error:
                    raise file_error(self.source, self.line, str(error)) from None
            self.line += 1

    def _scan(self, block: str) -> bool:
        """Whether the kernel has read the block. As plain Python it would be far slower than the exact reader."""
        from wekaseco.formats.tables.arff.scan import KERNELS, scanned

        if not KERNELS.load() or (read := scanned(block, self.columns)) is None:
            return False
        rows = slice(self.filled, self.filled + len(read))
        self.values[rows] = read[:, :-1]
        self.weights[rows] = read[:, -1]
        self.filled = rows.stop
        self.line += block.count("\n") + 1
        return True

    def _add_row(self, tokens: list[str]) -> None:
        row = self.values[self.filled]
        if tokens[0] == "{":
            self.sparse[self.filled] = True
            row[self.string_columns] = -1  # stays where the row omits the string
            weight = read_sparse_row(tokens, self.columns, row)
        else:
            weight, surplus = read_dense_row(tokens, self.columns, row)
            if surplus is not None:
                self.surplus.append((self.line, surplus))
        self.weights[self.filled] = weight
        self.filled += 1

    def finish(self) -> Table:
        if self.surplus:
            self._warn_of_surplus()
        attributes = tuple(map(self._finish_column, self.columns, self.values.T))
        header = replace(self.header, attributes=attributes)
        return Table.build(header, self.values, self.weights, self.sparse, self.source)

    def _finish_column(self, column: Column, cells: Floats) -> Attribute:
        name = shown(column.attribute.name)
        if column.cut_date is not None:
            warn(
                f"{self.source}: in {name}, dates such as {shown(column.cut_date)} go on beyond the pattern "
                f"{column.attribute.date_pattern!r}; the rest is ignored, as in Weka"
            )
        if column.attribute.kind == "string" and (omitted := cells == -1).any():
            cells[omitted] = 0
            first = next(iter(column.strings), "")
            column.strings.setdefault(first, 0)
            warn(f"{self.source}: sparse rows that omit the string {name} get its first text, {shown(first)}")
        return column.finished()

    def _warn_of_surplus(self) -> None:
        (line, value) = self.surplus[0]
        others = self.surplus[1:]
        message = f"{self.source}, line {line}: dropped the surplus value {shown(value)}, as Weka does"
        if others:
            lines = ", ".join(str(number) for number, _ in others[:5]) + ", ..." * (len(others) > 5)
            plural = "s" * (len(others) > 1)
            message += f", and one on {len(others)} more row{plural} (line{plural} {lines})"
        warn(f"{message}; check for a stray comma or an undeclared attribute")
