"""Writing whatever `as_table` takes."""

from typing import Any

from wekaseco.exchange.foreign import as_table
from wekaseco.formats.tables.arff import writer as arff_writer
from wekaseco.formats.tables.csv import writer as csv_writer
from wekaseco.support.files import FilePath


def write_arff(data: Any, path: FilePath) -> None:
    """Write ARFF, gzipped if the name ends in .gz."""
    arff_writer.write_arff(as_table(data), path)


def write_csv(data: Any, path: FilePath) -> None:
    """Write CSV, or TSV if the name says so."""
    csv_writer.write_csv(as_table(data), path)
