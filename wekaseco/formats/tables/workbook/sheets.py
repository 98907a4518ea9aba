"""One sheet of a workbook, as rows of the text that a CSV file of it would hold."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time
from functools import cache
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from wekaseco.data.labels import number_text
from wekaseco.formats.tables.csv.writer import unguarded
from wekaseco.formats.tables.text.plain import Run, packed
from wekaseco.support.errors import OptionError, WekasecoError, file_error, one_line, suggestion, warn
from wekaseco.support.memory import MemoryLimit

MOST_ROWS = 1_048_576  # of a sheet, in Excel

_QUOTED_IN_FORMAT = re.compile(r'"[^"]*"|\\.|\[[^]]*]')


class Sheet:
    """`rows` has each line that holds anything, by its number. `pointed` has, by column, the cells with a point that
    were stored as text; any other number's point is a decimal point."""

    def __init__(self, data: bytes, source: str, wanted: int | str | None, limit: MemoryLimit) -> None:
        self._data = data
        self._source = source
        self._limit = limit
        self.rows: dict[int, Run] = {}
        self.width = 0
        self.pointed: dict[int, set[str]] = defaultdict(set)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
                self._check_archive()
                self._read(wanted)
        except (WekasecoError, MemoryError):
            raise
        except Exception as error:  # openpyxl raises whatever its parts do
            cause = f"the workbook is damaged or cut short ({one_line(error)[:120]})"
            raise file_error(
                source, None, f"{cause}; open it and save it again, or get a fresh copy"
            ) from None

    def _check_archive(self) -> None:
        """No part can unpack to more than it declares, since `zipfile` stops there."""
        with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            parts = archive.infolist()
            self._limit.check(4 * sum(part.file_size for part in parts), self._source, "unpacking it needs")
            if "xl/workbook.xml" not in archive.namelist():
                cause = "this is a zip archive or a spreadsheet, but no .xlsx workbook; unpack it, or save it as .xlsx"
                raise file_error(self._source, None, cause)
            # Programs that write formulas without working them out store 0, and ask Excel to do it.
            self._awaits_calculation = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")

    def _read(self, wanted: int | str | None) -> None:
        sheets = load_workbook(io.BytesIO(self._data), read_only=True, keep_links=False).worksheets
        if wanted is not None:
            self._gather(_named(sheets, wanted, self._source))
            return
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        for place, sheet in enumerate(visible, 1):
            self._gather(sheet)
            if self.rows:
                if others := [other.title for other in visible[place:] if _has_cells(other)]:
                    listed = ", ".join(map(repr, others[:5]))
                    warn(
                        f"{self._source}: read the sheet {sheet.title!r}; for another, such as {listed}, give --sheet"
                    )
                return

    def _gather(self, sheet: Any) -> None:
        self._results = self._results_of(sheet.title)
        self._formulas: list[tuple[int, str]] = []
        characters = 0
        for line, cells in enumerate(_rows_of(sheet), 1):
            if line > MOST_ROWS:
                raise file_error(
                    self._source, None, f"a sheet has {MOST_ROWS:,} rows at most, so this one is damaged"
                )
            if any(cell.data_type == "f" for cell in cells):
                values = self._computed(line, cells)
            else:
                values = [cell.value for cell in cells]
            texts = [
                self._text(value, cell, at)
                for at, (value, cell) in enumerate(zip(values, cells, strict=True))
            ]
            while texts and not texts[-1]:
                texts.pop()
            if texts:
                characters += sum(map(len, texts))
                self.width = max(self.width, len(texts))
                self._limit.check(4 * characters, self._source, "the text of its cells needs")
                self._limit.check_table(line, self.width, self._source)
                self.rows[line] = packed(tuple(texts))
        if self._formulas:
            line, formula = self._formulas[0]
            more = f" and {len(self._formulas) - 1:,} more" * (len(self._formulas) > 1)
            warn(
                f"{self._source}, line {line}: no value is stored for the formula {formula[:60]!r}{more}, so it is "
                "read as text; to have the values, open the workbook and save it again"
            )

    def _computed(self, line: int, cells: Any) -> list[Any]:
        """The row's values, with the stored result of each formula, or else its text."""
        results = next(row for number, row in self._results if number == line)
        values = []
        for cell, result in zip(cells, results, strict=True):
            is_unknown = result.data_type == "n" and (
                result.value is None or (result.value == 0 and self._awaits_calculation)
            )
            if cell.data_type == "f" and is_unknown:
                self._formulas.append((line, str(getattr(cell.value, "text", cell.value))))
                values.append(self._formulas[-1][1])
            else:
                values.append(result.value)
        return values

    def _results_of(self, title: str) -> Iterator[tuple[int, Any]]:
        """openpyxl gives formulas or their results, so a sheet with any is read twice."""
        workbook = load_workbook(io.BytesIO(self._data), read_only=True, keep_links=False, data_only=True)
        yield from enumerate(_rows_of(workbook[title]), 1)

    def _text(self, value: Any, cell: Any, column: int) -> str:
        if value is None:
            return ""
        if isinstance(value, str):
            text = unescape(value)
            if "." in text:
                self.pointed[column].add(text.strip())
            return text if unguarded(text) == text else f"'{text}"  # which the reader of records takes off
        if isinstance(value, datetime):
            return (
                value.date().isoformat() if value.time() == time() else value.isoformat(" ", "milliseconds")
            )
        if isinstance(value, bool) or not isinstance(value, int | float):
            return str(value)
        return _as_shown(value, cell.number_format)


def _rows_of(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs declare too few rows, and others millions
    return sheet.iter_rows()


def _has_cells(sheet: Any) -> bool:
    rows = zip(range(MOST_ROWS), _rows_of(sheet), strict=False)
    return any(cell.value is not None for _, cells in rows for cell in cells)


def _named(sheets: list[Any], wanted: int | str, source: str) -> Any:
    """A name comes before a number, since sheets are often named for years."""
    by_name = {sheet.title: sheet for sheet in sheets}
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    if (found := (by_number | by_name).get(str(wanted))) is None:
        listed = ", ".join(map(repr, list(by_name)[:20]))
        raise OptionError(
            f"{source} has no sheet {wanted!r}{suggestion(str(wanted), by_name)}; choose from {listed}"
        )
    return found


def _as_shown(number: float, number_format: str) -> str:
    """With all its digits. A percentage and a code with leading zeros are as the sheet shows them, and so as in CSV."""
    if _is_percentage(number_format):
        return number_text(float(f"{number * 100:.15g}")) + "%"
    text = str(number) if isinstance(number, int) else number_text(number)
    return text.zfill(len(number_format)) if not number_format.strip("0") and text.isdecimal() else text


@cache
def _is_percentage(number_format: str) -> bool:
    return "%" in _QUOTED_IN_FORMAT.sub("", number_format)
