"""Checking a command's output files before its work begins."""

import os
from collections.abc import Iterable, Mapping

from wekaseco.support.errors import OptionError
from wekaseco.support.files import FilePath, check_writable


def check_outputs(outputs: Mapping[str, str | None], inputs: Iterable[FilePath | None]) -> None:
    """`outputs` has a path, or None, for each flag. None may overwrite an input or another."""
    taken = {_identity(path): "one of the inputs" for path in inputs if path}
    for flag, path in outputs.items():
        if path is None:
            continue
        if not path:
            raise OptionError(f"{flag} needs the name of a file")
        if owner := taken.get(_identity(path)):
            raise OptionError(f"{flag} {path} would overwrite {owner}; choose another name")
        check_writable(path)
        taken[_identity(path)] = f"the file of {flag}"


def _identity(path: FilePath) -> object:
    """The same for every name of one file."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
