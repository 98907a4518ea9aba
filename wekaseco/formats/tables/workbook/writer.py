"""Writing a workbook of one sheet, in which text stays text and numbers keep every digit."""

import io
import math
import re
from datetime import datetime, time
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter

from wekaseco.data.labels import number_text
from wekaseco.formats.tables.typed_columns import TypedColumns
from wekaseco.formats.tables.workbook.sheets import MOST_ROWS
from wekaseco.support.errors import file_error
from wekaseco.support.files import FilePath, write_whole

_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_FIRST_SOUND_DAY = datetime(1900, 3, 1)  # Excel takes 1900 for a leap year, and has no earlier dates
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDTHS = (10, 60)  # of a column, in characters
_ROWS_MEASURED = 100


def write_workbook(columns: TypedColumns, path: FilePath) -> None:
    _check_size(columns, path)
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("data")
    sheet.freeze_panes = "A2"
    for number, (name, cells) in enumerate(columns, 1):
        longest = max(len(str(cell)) for cell in [name, *cells[:_ROWS_MEASURED]])
        sheet.column_dimensions[get_column_letter(number)].width = min(
            max(longest + 2, _WIDTHS[0]), _WIDTHS[1]
        )
    sheet.append([sheet_cell(name, sheet) for name, _ in columns])
    for row in zip(*(cells for _, cells in columns), strict=True):
        # An empty row at the end of a sheet would be lost.
        sheet.append(
            [sheet_cell(value, sheet) for value in row] if any(value is not None for value in row) else ["?"]
        )
    content = io.BytesIO()
    workbook.save(content)
    write_whole(path, content.getvalue())


def _check_size(columns: TypedColumns, path: FilePath) -> None:
    if len(columns) > _MOST_COLUMNS or len(columns[0][1]) >= MOST_ROWS:
        cause = f"a sheet holds {MOST_ROWS - 1:,} rows of {_MOST_COLUMNS:,} columns under their names"
        raise file_error(path, None, f"{cause}, which is too few; write .parquet or .csv")
    for name, cells in columns:
        if any(isinstance(cell, str) and len(_escaped(cell)) > _MOST_CHARACTERS for cell in {name, *cells}):
            cause = f"{name[:60]!r} has a text longer than the {_MOST_CHARACTERS:,} characters of a cell"
            raise file_error(path, None, f"{cause}; write .parquet or .csv")


def sheet_cell(value: Any, sheet: Any) -> Any:
    if isinstance(value, datetime):
        if value >= _FIRST_SOUND_DAY:
            return value.date() if value.time() == time() else value
        value = value.isoformat(" ", "milliseconds")
    if isinstance(value, float):
        # openpyxl would round to 16 digits.
        cell = WriteOnlyCell(sheet, number_text(value))
        cell.data_type = "n" if math.isfinite(value) else "s"
        return cell
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, _escaped(value))
    if value.startswith(("=", "+", "-", "@", "#")):
        cell.data_type = "s"
        cell.quotePrefix = True  # so that editing the cell does not make a formula of it either
    return cell


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
