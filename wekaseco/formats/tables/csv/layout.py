"""Finding the table in a CSV file: its separator, its header and its rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from wekaseco.data import Header
from wekaseco.data.labels import essence
from wekaseco.formats.tables.csv.records import Records, Row
from wekaseco.formats.tables.csv.shapes import (
    agreement,
    extent,
    have_row_names,
    header_position,
    is_spaced,
    looks_like_data,
)
from wekaseco.formats.tables.csv.subheaders import subheader_count
from wekaseco.formats.tables.meanings import missing_codes
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.formats.tables.text.guards import unguarded
from wekaseco.support.errors import DataError, file_error, warn
from wekaseco.support.messages import counted

_SEPARATORS = "\t;|,"  # a comma is last, as it also turns up within numbers and names
_SAMPLE_ROWS = 200
_SAMPLED_LINES = 1000  # among which those are sought, to detect the separator
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*+(?=[\r\n])', re.IGNORECASE)


class Layout:
    """The names of a file's columns, and the rows under them.

    With `like`, the file is new data for a model with that header: the model's names show where the file's are,
    however few rows follow, and a record whose cells are all empty is still a row.
    """

    def __init__(
        self,
        content: str | Records,
        source: str,
        options: ReadOptions,
        like: Header | None,
    ) -> None:
        self.source = source
        self.options = options
        self.keeps_empty_rows = like is not None
        self.known_names = set(map(essence, like.positions)) if like and not options.no_header else set()
        self.records = self._split(content, like) if isinstance(content, str) else content
        self.separator = self.records.separator
        self._find_header(like)
        self.given_names = ["" if options.no_header else unguarded(cell.strip()) for cell in self.header]
        for _, cells in self._subheaders[:1]:  # a question with several answers names only its first column
            items = [*map(str.strip, cells), *[""] * len(self.header)]
            self.given_names = [name or item for name, item in zip(self.given_names, items, strict=False)]

    def _split(self, text: str, like: Header | None) -> Records:
        options = self.options
        trained_texts = [text for a in like.attributes for text in (a.name, *a.labels)] if like else []
        declared = _DECLARED.match(text)
        records = Records(
            text,
            self.source,
            options.separator or (declared[1] if declared else ","),
            first_line=options.header_line or (2 if declared else 1),
            may_be_wekas=not any(text.startswith("'") and text.endswith("'") for text in trained_texts),
        )
        return records if options.separator or declared else self._with_detected_separator(records)

    def rows(self) -> Iterator[Row]:
        """The rows of data, each as wide as the header."""
        width = len(self.header)
        short: list[Row] = []
        line = self.header_line
        for line, cells in self._records_of_data():
            if len(cells) != width:
                if extent(cells) > width:
                    raise self._ragged(line, cells)
                if 0 < len(cells) < extent(self.header) and extent(cells):
                    if len(cells) == 1 and width > 2:  # more likely a note than a row
                        raise self._ragged(line, cells)
                    short.append((line, cells if not short else []))
                cells = (cells + [""] * width)[:width]
            if cells == self.header and width > 1 and not self.options.no_header:
                remedy = "if the file has no names, give --no-header"
                warn(f"{self.source}, line {line}: skipped a repeat of the header; {remedy}")
                continue
            yield line, cells
        if short:
            self._report_short_rows(short[0], len(short), last_line=line)

    @property
    def first_line_of_data(self) -> int | None:
        return next((line for line, _ in self._records_of_data()), None)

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

    def _records_of_data(self) -> Iterator[Row]:
        records = self._with_empty_rows() if self.keeps_empty_rows else self.records.filled()
        first = max([self.header_line, *(line for line, _ in self._subheaders)]) + (
            not self.options.no_header
        )
        return (record for record in records if record[0] >= first)

    def _with_empty_rows(self) -> Iterator[Row]:
        """A blank line is a record only in a file of one column, and then not after the last value."""
        blanks: list[Row] = []
        for line, cells in self.records.read():
            if len(cells) > 1 or any(map(str.strip, cells)) or (cells == [""] and len(self.header) == 1):
                yield from blanks
                blanks.clear()
                yield line, cells
            elif len(self.header) == 1:
                blanks.append((line, cells))

    def _report_short_rows(self, first: Row, count: int, last_line: int) -> None:
        line, cells = first
        if line == last_line:  # the file is cut short, or ends in a note
            raise self._ragged(line, cells)
        rows = "this row has" if count == 1 else f"this row and {count - 1:,} more have"
        warn(
            f"{self.source}, line {line}: {rows} fewer than the {len(self.header)} cells of line {self.header_line}, "
            "so the last ones are read as missing; if others were left out, mend the file"
        )

    def _with_detected_separator(self, records: Records) -> Records:
        candidates = [replace(records, separator=separator) for separator in _SEPARATORS + " "]
        head = records.text_above(records.first_line + _SAMPLED_LINES)
        samples = {each.separator: _sample(replace(each, text=head)) for each in candidates}
        known = {separator: max(map(self._known_in, rows), default=0) for separator, rows in samples.items()}
        *usual, spaced = candidates
        if known[" "] <= max(known[each.separator] for each in usual) and not is_spaced(
            spaced.text, samples[" "]
        ):
            candidates = usual
        candidates = [each for each in candidates if known[each.separator] == max(known.values())]
        if len(candidates) > 1 and self._is_one_known_name(samples[candidates[0].separator]):
            return min(candidates, key=lambda each: max(map(len, samples[each.separator])))
        best = max(candidates, key=lambda each: agreement(samples[each.separator]))
        return best if len(candidates) == 1 or agreement(samples[best.separator]) else records

    def _known_in(self, cells: list[str]) -> int:
        return len(self.known_names.intersection(map(essence, cells))) if self.known_names else 0

    def _is_one_known_name(self, rows: list[list[str]]) -> bool:
        """Then the comma of 12,50 separates nothing."""
        return (
            bool(rows)
            and len(rows[0]) == 1
            and max(map(self._known_in, rows)) == self._known_in(rows[0]) == 1
        )

    def _codes(self, like: Header | None) -> Iterator[str]:
        """For no value, in any column."""
        for attribute in like.attributes if like else ():
            yield from attribute.notation.missing
        names = list(map(str.strip, self.header))
        for entry in self.options.missing:
            # A mapping's names are checked later, against the columns' final ones.
            _, codes, *_ = (
                next(missing_codes([entry], names, self.source)) if isinstance(entry, str) else entry
            )
            yield from codes

    def _find_header(self, like: Header | None) -> None:
        sample = list(islice(self.records.filled(), _SAMPLE_ROWS))
        if not sample:
            raise file_error(
                self.source, None, "there is no table here; it needs a line of names, and then rows"
            )
        rows = [cells for _, cells in sample]
        known = list(map(self._known_in, rows))
        is_told = self.options.header_line or self.options.no_header
        start = 0
        if not is_told:
            start = known.index(max(known)) if any(known) else header_position(rows)
        self.header_line, self.header = sample[start]
        count = 0
        if not self.options.no_header:
            count = subheader_count(rows[start + 1 :], bool(is_told), any(known), self._codes(like))
        self._subheaders = sample[start + 1 : start + 1 + count]
        below = rows[start + 1 + count :]
        if count:
            lines = " and ".join(str(line) for line, _ in self._subheaders)
            remedy = f"; if that is data, give --header-line {self.header_line}" * (not is_told)
            warn(
                f"{self.source}: skipped line{'s' * (count > 1)} {lines} as questions or units under the names{remedy}"
            )
        if start:
            warn(
                f"{self.source}: took line {self.header_line} as the header; if it is not, give --header-line"
            )
        if not self.options.no_header and have_row_names(self.header, below):
            cause = "there is a name too few, so the first column is taken for row names, as R writes them"
            warn(f"{self.source}, line {self.header_line}: {cause}; if it is not, mend that line")
            self.header = ["", *self.header]
        elif not is_told and not any(known) and looks_like_data(self.header, below):
            cause = "this looks like a row of data, not the columns' names"
            remedy = f"give --no-header, or --header-line {self.header_line} if these are the names"
            raise file_error(self.source, self.header_line, f"{cause}; {remedy}")

    def _ragged(self, line: int, cells: list[str]) -> DataError:
        return file_error(
            self.source,
            line,
            f"the row that begins {cells[0][:40]!r} has {counted(len(cells), 'cell')}, but line "
            f"{self.header_line} has {len(self.header)}; mend or delete the row, put quotes around cells "
            f"that hold {self.separator!r}, or give --header-line or --separator",
        )


def _sample(records: Records) -> list[list[str]]:
    return [cells for _, cells in islice(records.filled(strict=False), _SAMPLE_ROWS)]
