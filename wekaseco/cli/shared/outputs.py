"""A command's outputs, which are checked before its work begins."""

import sys
from collections.abc import Collection, Iterable, Mapping

from wekaseco.support.errors import OptionError
from wekaseco.support.files import FilePath, check_writable, write_whole
from wekaseco.support.output_guards import check_name_for_text, file_identity


def check_outputs(
    outputs: Mapping[str, str | None], inputs: Iterable[FilePath | None], binary: Collection[str] = ()
) -> None:
    """`outputs` has a path, or None, for each flag. None may overwrite an input or another. All are text
    but those of the flags in `binary`."""
    taken = {file_identity(path): "one of the inputs" for path in inputs if path}
    for flag, path in outputs.items():
        if path is None:
            continue
        if not path:
            raise OptionError(f"{flag} needs the name of a file")
        if owner := taken.get(file_identity(path)):
            raise OptionError(f"{flag} {path} would overwrite {owner}; choose another name")
        check_writable(path)
        if flag not in binary:
            check_name_for_text(path)
        taken[file_identity(path)] = f"the file of {flag}"


def write_text(text: str, path: str | None) -> None:
    """To the file, or else to standard output: as UTF-8, since the console's encoding would alter labels."""
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode("utf-8"))
    else:
        write_whole(path, text)
