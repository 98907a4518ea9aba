"""Files that must not be written: a command's own inputs, and text under the name of a binary format."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from wekaseco.support.errors import file_error

FilePath = str | os.PathLike[str]

# Not .model, .pkl and the like, under which people save whatever a program will load again.
_BINARY_FORMATS = {
    "a spreadsheet": "xlsx xlsm xlsb xls ods numbers",
    "a binary table": "parquet pq feather arrow orc avro npy npz h5 hdf5 mat sav dta sas7bdat rds rdata",
    "a database": "db sqlite sqlite3 duckdb mdb accdb",
    "an archive": "zip 7z rar tar tgz bz2 xz zst",
    "a document or a picture": "pdf doc docx odt ppt pptx png jpg jpeg gif",
}

_inputs: ContextVar[set[object] | None] = ContextVar("inputs", default=None)


@contextmanager
def inputs_protected() -> Iterator[None]:
    """Within this, no file that was read can be written, whichever option or learner named it."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: FilePath) -> None:
    if (inputs := _inputs.get()) is not None and os.path.isfile(path):
        inputs.add(file_identity(path))


def check_is_no_input(path: FilePath) -> None:
    if (inputs := _inputs.get()) and file_identity(path) in inputs:
        raise file_error(path, None, "writing it would overwrite one of the inputs; choose another name")


def file_identity(path: FilePath) -> object:
    """The same for every name of one file."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def check_name_for_text(path: FilePath) -> None:
    extension = os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]
    for kind, extensions in _BINARY_FORMATS.items():
        if extension[1:] in extensions.split():
            cause = f"a name ending in {extension} promises {kind}, but this would be text"
            raise file_error(path, None, f"{cause}; choose another ending, such as .csv for a table")
