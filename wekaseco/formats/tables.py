"""Table files by name: which format one is in, what its data set is called, and which a folder holds."""

import os
from collections.abc import Iterable
from pathlib import Path

from wekaseco.data import Table
from wekaseco.errors import file_error
from wekaseco.formats.arff_reader import read_arff
from wekaseco.formats.arff_writer import write_arff
from wekaseco.formats.files import FilePath

EXTENSIONS = (".arff", ".arff.gz")
_EXTENSION_LIST = " or ".join(EXTENSIONS)


def read_table(path: FilePath, class_attribute: int | str = "last") -> Table:
    """Read a table. Any name is tried as ARFF, so that pipes and files with no extension work."""
    return read_arff(path, class_attribute=class_attribute)


def write_table(table: Table, path: FilePath) -> None:
    """Write a table in the format that the extension names. A device such as /dev/stdout gets ARFF."""
    if not _has_table_extension(path) and os.path.dirname(path) not in ("/dev", "/dev/fd"):
        raise file_error(path, None, f"the name gives no known format; end it in {_EXTENSION_LIST}")
    write_arff(table, path)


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
