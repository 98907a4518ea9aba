"""Finding the table in a CSV file: its separator, its header and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wekaseco.formats.tables.csv.writer import unguarded
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.support.errors import DataError, file_error, warn

Row = tuple[int, list[str]]  # its first line, and its cells

_SEPARATORS = "\t;|,"  # a comma is last, as it also turns up within numbers and names
_SAMPLE_ROWS = 200
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*+(?=[\r\n])', re.IGNORECASE)
_VALUE = re.compile(r"[-+]?[.,]?[0-9][-0-9.,:/]*+")
_FOOTER = re.compile(r"(?:grand |sub)?totals?:?|sum:?|summe|gesamt", re.IGNORECASE)


class Layout:
    """The names of a file's columns, and the rows under them."""

    def __init__(self, text: str, source: str, options: ReadOptions) -> None:
        self.source = source
        self.text = text
        self.options = options
        declared = _DECLARED.match(text)
        self.first_line = options.header_line or (2 if declared else 1)
        self.separator = options.separator or (declared[1] if declared else self._detect_separator())
        sample = list(islice(self._records(self.separator), _SAMPLE_ROWS))
        if not sample:
            raise file_error(source, None, "there is no table here; it needs a line of names, and then rows")
        start = 0 if options.header_line or options.no_header else self._header_position(sample)
        self.header_line, self.header = sample[start]
        if start:
            warn(f"{source}: took line {self.header_line} as the header; if it is not, give --header-line")
        if not (options.header_line or options.no_header):
            self._check_is_header(sample[start + 1 :])
        self.given_names = ["" if options.no_header else unguarded(cell.strip()) for cell in self.header]

    def rows(self) -> Iterator[Row]:
        """The rows of data, each as wide as the header."""
        width = len(self.header)
        last = None
        for line, cells in self._records(self.separator):
            if line < self.header_line + (not self.options.no_header):
                continue
            if len(cells) != width:
                if len(cells) < _extent(self.header) or _extent(cells) > width:
                    raise self._ragged(line, cells)
                cells = (cells + [""] * width)[:width]
            if cells == self.header and width > 1 and not self.options.no_header:
                warn(f"{self.source}, line {line}: skipped a repeat of the header")
                continue
            yield (last := (line, cells))
        if last and _FOOTER.fullmatch(last[1][0].strip()) and not all(map(str.strip, last[1])):
            raise file_error(self.source, last[0], f"{last[1][0]!r} begins a row of totals; delete that row")

    def names(self, kept: list[int]) -> list[str]:
        """A name of its own for each of these columns."""
        given = [self.given_names[index] or f"column{index + 1}" for index in kept]
        taken = set(given)
        seen = Counter[str]()
        names = []
        for name in given:
            seen[name] += 1
            if seen[name] > 1:
                while f"{name}_{seen[name]}" in taken:
                    seen[name] += 1
                warn(f"{self.source}: two columns are named {name!r}; the later is now {name}_{seen[name]}")
                taken.add(name := f"{name}_{seen[name]}")
            names.append(name)
        return names

    def _records(self, separator: str, strict: bool = True) -> Iterator[Row]:
        lines = (match[0] for match in islice(_LINE.finditer(self.text), self.first_line - 1, None))
        # Strictness finds a quote left open, but would also refuse padding after a closing one.
        padding = re.compile(f'" ++(?=[{re.escape(separator)}\r\n]|$)')
        if separator != " " and '" ' in self.text:
            lines = (_unpadded(line, padding) for line in lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        line = self.first_line
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield line, cells
                line = self.first_line + reader.line_num
        except csv.Error:
            if strict:
                cause = "a quote is left open or followed by text, or a cell is too long"
                raise file_error(self.source, line, f'{cause}; write a quote within quotes as ""') from None

    def _detect_separator(self) -> str:
        def agreement(separator: str) -> float:
            rows = [cells for _, cells in islice(self._records(separator, strict=False), _SAMPLE_ROWS)]
            widths = Counter(len(cells) for cells in rows if len(cells) > 1)
            if not widths or widths.total() * 4 < len(rows):
                return 0
            return max(widths.values()) / len(rows)

        best = max(_SEPARATORS, key=agreement)
        return best if agreement(best) else ","

    def _header_position(self, sample: list[Row]) -> int:
        """Titles and notes are narrower than the table, even where a spreadsheet has padded them."""
        usual = Counter(_extent(cells) for _, cells in sample[len(sample) // 2 :]).most_common(1)[0][0]
        for position, (_, cells) in enumerate(sample[:-1]):
            filled = sum(bool(cell.strip()) for cell in cells)
            is_comment = cells[0].startswith("#") and len(cells) != len(sample[-1][1])
            if not is_comment and len(cells) >= usual and filled >= min(usual, usual // 2 + 1):
                # What looks like a title above a row of values is a header with too few names.
                return 0 if any(_VALUE.fullmatch(cell.strip()) for cell in cells) else position
        return 0

    def _check_is_header(self, below: list[Row]) -> None:
        if not below or len(self.header) != len(below[0][1]):
            return
        pairs = [(name.strip(), cell.strip()) for name, cell in zip(self.header, below[0][1], strict=True)]
        above_values = [
            bool(_VALUE.fullmatch(name)) for name, cell in pairs if name and _VALUE.fullmatch(cell)
        ]
        repeated = {
            i for _, row in below for i, cell in enumerate(row[: len(pairs)]) if cell == self.header[i]
        }
        is_repeat = any(cells == self.header for _, cells in below)
        if all(above_values) and (above_values or (len(repeated) * 2 > len(pairs) and not is_repeat)):
            cause = "this looks like a row of data, not the columns' names"
            remedy = f"give --no-header, or --header-line {self.header_line} if these are the names"
            raise file_error(self.source, self.header_line, f"{cause}; {remedy}")

    def _ragged(self, line: int, cells: list[str]) -> DataError:
        return file_error(
            self.source,
            line,
            f"the row that begins {cells[0][:40]!r} has {len(cells)} cell{'s' * (len(cells) > 1)}, but line "
            f"{self.header_line} has {len(self.header)}; mend or delete the row, put quotes around cells "
            f"that hold {self.separator!r}, or give --header-line or --separator",
        )


def _unpadded(line: str, padding: re.Pattern[str]) -> str:
    """Drop the spaces after closing quotes, which are every second quote on a line."""
    parts = []
    start = 0
    quotes = 0
    for match in padding.finditer(line):
        quotes += line.count('"', start, match.end())
        parts.append(line[start : match.end() if quotes % 2 else match.start() + 1])
        start = match.end()
    return "".join(parts) + line[start:]


def _extent(cells: list[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return next((index + 1 for index in reversed(range(len(cells))) if cells[index].strip()), 0)
