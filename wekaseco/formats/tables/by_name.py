"""Table files by name: which format one is in, what its data set is called, and which a folder holds.

A format is imported when it is met, to keep start-up short.
"""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wekaseco.data import Header, Table
from wekaseco.data.choosing import columns_named
from wekaseco.data.labels import as_nominal
from wekaseco.formats.tables.read_options import ColumnChoice, ReadOptions
from wekaseco.support.errors import file_error, warn
from wekaseco.support.files import FilePath, decoded, read_bytes

if TYPE_CHECKING:
    from wekaseco.formats.tables.cell_file import CellFile
    from wekaseco.formats.tables.typed_columns import TypedColumns

ARFF_EXTENSIONS = (".arff", ".arff.gz")
_CSV_EXTENSIONS = (".csv", ".csv.gz", ".tsv", ".tsv.gz")
EXTENSIONS = ARFF_EXTENSIONS + _CSV_EXTENSIONS  # of text
BINARY_EXTENSIONS = (".xlsx", ".parquet")
_EXTENSION_LIST = ".arff, .csv, .tsv, .xlsx or .parquet"
_ARFF_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute|data)\s", re.IGNORECASE)
_ZIP_START = b"PK\x03\x04"
_OFFICE_START = b"\xd0\xcf\x11\xe0"
_PARQUET_START = re.compile(rb"PAR1[\x00-\x08\x15\x19]")  # not a column named PAR1
_DETECT_ALL = ReadOptions()


def read_table(
    path: FilePath,
    options: ReadOptions = _DETECT_ALL,
    like: Header | None = None,
    keeps_digits: bool = False,
    max_bytes: int | None = None,
) -> Table:
    """Read any format. Unless the name ends in .arff, the content tells which, so that pipes work.

    With `like`, columns are read as those of that name in it, and the options that name columns are unused.
    With `keeps_digits`, whole numbers that a float would round are labels, but in ARFF.
    """
    file = _opened(path, options, like, max_bytes)
    if isinstance(file, str):
        return _from_arff(file, os.fspath(path), options, like, max_bytes)
    return file.table(keeps_digits)


def read_with_copies(
    path: FilePath, options: ReadOptions, like: Header, copied: Sequence[str]
) -> tuple[Table, list[tuple[str, list[str]]]]:
    """The table as `read_table` gives it, and the name and the very cells of each `copied` column."""
    source = os.fspath(path)
    file = _opened(path, options, like, keeps_padding=bool(copied))
    if isinstance(file, str):
        from wekaseco.formats.tables.arff.reader import parse_arff, written_column

        table = parse_arff(file, source)
        positions = [
            at for which in copied for at in columns_named(which, list(table.header.positions), source)
        ]
        copies = [(table.attributes[at].name, written_column(file, table, at)) for at in positions]
        return _as_trained(table, options, like), copies
    names = [file.names[at] for which in copied for at in columns_named(which, file.names, source)]
    copies = [(name, file.cells(name)) for name in names]
    return file.table(), copies


def _opened(
    path: FilePath,
    options: ReadOptions,
    like: Header | None,
    max_bytes: int | None = None,
    keeps_padding: bool = False,
) -> "CellFile | str":
    """The file's cells, or the text of an ARFF file."""
    source = os.fspath(path)
    data = read_bytes(path, max_bytes)
    if data.startswith(_ZIP_START):
        from wekaseco.formats.tables.workbook.reader import WorkbookFile

        return WorkbookFile(data, source, options, like, max_bytes)
    if _PARQUET_START.match(data):
        from wekaseco.formats.tables.parquet.reader import ParquetFile

        return ParquetFile(data, source, options, like, max_bytes)
    if data.startswith(_OFFICE_START):
        cause = "this is an Office document in the old format, or one with a password; save it as .xlsx, without one"
        raise file_error(path, None, cause)
    text = decoded(data, path, options.encoding)
    del data
    if _is_arff(text, source):
        return text
    from wekaseco.formats.tables.csv.reader import CsvFile

    return CsvFile(text, source, options, like, max_bytes, keeps_padding)


def _is_arff(text: str, source: str) -> bool:
    return source.lower().endswith(ARFF_EXTENSIONS) or bool(_ARFF_START.match(text))


def _from_arff(
    text: str, source: str, options: ReadOptions, like: Header | None, max_bytes: int | None
) -> Table:
    from wekaseco.formats.tables.arff.reader import parse_arff

    table = parse_arff(text, source, max_bytes)
    if like is not None:
        return _as_trained(table, options, like)
    table = _without_given_codes(table, options)
    choice = ColumnChoice.of(options, list(table.header.positions), source)
    for index in choice.nominal:
        table = as_nominal(table, index)
    table = replace(table, header=replace(table.header, class_index=choice.target))
    return table.without(sorted(choice.ignored)) if choice.ignored else table


def _as_trained(table: Table, options: ReadOptions, like: Header) -> Table:
    table = _without_given_codes(table, options)
    for index, attribute in enumerate(table.attributes):
        if attribute.name in like.positions and like[attribute.name].kind == "nominal":
            table = as_nominal(table, index, like[attribute.name])
    return table


def _without_given_codes(table: Table, options: ReadOptions) -> Table:
    if not options.missing:
        return table
    from wekaseco.formats.tables.text.missing import without_codes

    return without_codes(table, options.missing)


def write_table(table: Table, path: FilePath) -> None:
    """Write a table in the format that the extension names. A device such as /dev/stdout gets ARFF."""
    from wekaseco.formats.tables.arff.writer import write_arff
    from wekaseco.formats.tables.csv.writer import warn_of_losses, write_csv
    from wekaseco.formats.tables.typed_columns import columns_of

    check_table_name(path)
    name = os.fspath(path).lower()
    if name.endswith(BINARY_EXTENSIONS):
        write_columns(columns_of(table), path)
        warn_of_losses(table, path, "a workbook" if name.endswith(".xlsx") else "Parquet")
    elif name.endswith(_CSV_EXTENSIONS):
        write_csv(table, path)
    else:
        write_arff(table, path)


def check_table_name(path: FilePath) -> None:
    is_device = os.path.dirname(path) in ("/dev", "/dev/fd")
    if not (is_device or os.fspath(path).lower().endswith(EXTENSIONS + BINARY_EXTENSIONS)):
        raise file_error(path, None, f"the name gives no known format; end it in {_EXTENSION_LIST}")


def write_columns(columns: "TypedColumns", path: FilePath) -> None:
    """`path` ends in one of `BINARY_EXTENSIONS`."""
    if os.fspath(path).lower().endswith(".xlsx"):
        from wekaseco.formats.tables.workbook.writer import write_workbook

        write_workbook(columns, path)
    else:
        from wekaseco.formats.tables.parquet.writer import write_parquet

        write_parquet(columns, path)


def dataset_name(path: FilePath) -> str:
    """The file's name less its extension: colic.ORIG.arff.gz gives colic.ORIG."""
    name = Path(path)
    return Path(name.stem).stem if name.suffix.lower() == ".gz" else name.stem


def table_files(paths: Iterable[FilePath]) -> list[Path]:
    """The given files, with each folder replaced by the table files directly in it, sorted by name."""
    files = []
    for given in paths:
        if not os.path.exists(given):
            raise file_error(given, None, "there is no such file or folder; check the name")
        files += _folder_tables(Path(given)) if os.path.isdir(given) else [Path(given)]
    return files


def _folder_tables(folder: Path) -> list[Path]:
    """Workbooks and Parquet count only where there is no text table, beside which they are often copies or notes."""
    try:
        # Excel's lock files begin with ~$.
        files = [
            path
            for path in sorted(folder.iterdir())
            if not path.name.startswith((".", "~$")) and not path.is_dir()
        ]
    except OSError as error:
        raise file_error(folder, None, f"the folder cannot be read: {error.strerror}") from None
    texts = [path for path in files if path.name.lower().endswith(EXTENSIONS)]
    others = [path for path in files if path.name.lower().endswith(BINARY_EXTENSIONS)]
    if not texts and not others:
        cause = f"the folder holds no {_EXTENSION_LIST} file; folders inside it are not searched"
        raise file_error(folder, None, cause)
    if texts and others:
        more = f" and {len(others) - 1} more" * (len(others) > 1)
        warn(f"{folder}: took its ARFF, CSV and TSV files; to have {others[0].name}{more} too, name each")
    return texts or others
