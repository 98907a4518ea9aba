"""Reading a table file of any format, and writing whatever `as_table` takes."""

from typing import Any

from wekaseco.data import Table
from wekaseco.exchange.foreign import as_table
from wekaseco.formats.tables import any_format, by_name
from wekaseco.formats.tables.arff import writer as arff_writer
from wekaseco.formats.tables.csv import writer as csv_writer
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.support.files import FilePath


def read_table(path: FilePath, *, max_bytes: int | None = None, **options: Any) -> Table:
    """Read a table in any format. The options are those of `read_csv`, and `sheet`."""
    return any_format.read_table(path, ReadOptions.of(options), max_bytes=max_bytes)


def write_table(data: Any, path: FilePath) -> None:
    """Write the format that the name ends in: .arff, .csv, .tsv, .xlsx or .parquet."""
    by_name.write_table(as_table(data), path)


def write_arff(data: Any, path: FilePath) -> None:
    """Write ARFF, gzipped if the name ends in .gz."""
    arff_writer.write_arff(as_table(data), path)


def write_csv(data: Any, path: FilePath) -> None:
    """Write CSV, or TSV if the name says so."""
    csv_writer.write_csv(as_table(data), path)
