"""Table files by name: which format one is in, what its data set is called, and which a folder holds.

A format is imported when it is met, to keep start-up short.
"""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wekaseco.data import Header, Table
from wekaseco.data.choosing import columns_named
from wekaseco.data.labels import as_nominal
from wekaseco.formats.tables.read_options import ColumnChoice, ReadOptions
from wekaseco.support.errors import file_error
from wekaseco.support.files import FilePath, read_text

ARFF_EXTENSIONS = (".arff", ".arff.gz")
_CSV_EXTENSIONS = (".csv", ".csv.gz", ".tsv", ".tsv.gz")
EXTENSIONS = ARFF_EXTENSIONS + _CSV_EXTENSIONS
_EXTENSION_LIST = ".arff, .csv or .tsv"
_ARFF_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute|data)\s", re.IGNORECASE)
_DETECT_ALL = ReadOptions()


def read_table(
    path: FilePath, options: ReadOptions = _DETECT_ALL, like: Header | None = None, keeps_digits: bool = False
) -> Table:
    """Read ARFF, CSV or TSV. Unless the name ends in .arff, the content tells which, so that pipes work.

    With `like`, columns are read as those of that name in it, and the options that name columns are unused.
    With `keeps_digits`, a CSV's whole numbers that a float would round are labels.
    """
    source = os.fspath(path)
    text = read_text(path, options.encoding)
    if _is_arff(text, source):
        return _from_arff(text, source, options, like)
    from wekaseco.formats.tables.csv.reader import CsvFile

    return CsvFile(text, source, options, like).table(keeps_digits)


def read_with_copies(
    path: FilePath, options: ReadOptions, like: Header, copied: Sequence[str]
) -> tuple[Table, list[tuple[str, list[str]]]]:
    """The table as `read_table` gives it, and the name and the very cells of each `copied` column."""
    source = os.fspath(path)
    text = read_text(path, options.encoding)
    if _is_arff(text, source):
        from wekaseco.formats.tables.arff.reader import parse_arff, written_column

        table = parse_arff(text, source)
        positions = [
            at for which in copied for at in columns_named(which, list(table.header.positions), source)
        ]
        copies = [(table.attributes[at].name, written_column(text, table, at)) for at in positions]
        return _as_trained(table, options, like), copies
    from wekaseco.formats.tables.csv.reader import CsvFile

    file = CsvFile(text, source, options, like, keeps_padding=bool(copied))
    names = [file.names[at] for which in copied for at in columns_named(which, file.names, source)]
    copies = [(name, file.cells(name)) for name in names]
    return file.table(), copies


def _is_arff(text: str, source: str) -> bool:
    return source.lower().endswith(ARFF_EXTENSIONS) or bool(_ARFF_START.match(text))


def _from_arff(text: str, source: str, options: ReadOptions, like: Header | None) -> Table:
    from wekaseco.formats.tables.arff.reader import parse_arff

    table = parse_arff(text, source)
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
    from wekaseco.formats.tables.csv.writer import write_csv

    if not _has_table_extension(path) and os.path.dirname(path) not in ("/dev", "/dev/fd"):
        raise file_error(path, None, f"the name gives no known format; end it in {_EXTENSION_LIST}")
    write = write_csv if os.fspath(path).lower().endswith(_CSV_EXTENSIONS) else write_arff
    write(table, path)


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
    try:
        visible = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
        found = [path for path in visible if _has_table_extension(path) and not path.is_dir()]
    except OSError as error:
        raise file_error(folder, None, f"the folder cannot be read: {error.strerror}") from None
    if not found:
        cause = f"the folder holds no {_EXTENSION_LIST} file; folders inside it are not searched"
        raise file_error(folder, None, cause)
    return found


def _has_table_extension(path: FilePath) -> bool:
    return os.fspath(path).lower().endswith(EXTENSIONS)
