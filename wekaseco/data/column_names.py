"""Columns as users name them: by name, by position from 1 as in Weka, as `first` or `last`, or in ranges."""

import re
from collections.abc import Sequence

from wekaseco.support.errors import DataError, file_error, suggestion, warn


def column_named(which: int | str, names: Sequence[str], source: str) -> int:
    """One column's index, from 0. `source` names the table in messages."""
    index = _index(str(which), names)
    if index is None:
        raise _no_such_column(str(which), names, source)
    if str(which) in names and names[index] != str(which):
        warn(
            f"{source}: took {which} as a position, which is that of {names[index]!r}; "
            f"for the column named {str(which)!r}, give its position, {names.index(str(which)) + 1}"
        )
    return index


def columns_named(which: str, names: Sequence[str], source: str) -> list[int]:
    """The indexes of one column, a range such as 2-5, or a list of those. A name that holds a comma comes first."""
    if _index(which, names) is not None:
        return [column_named(which, names, source)]
    if "," in which:
        return [index for part in which.split(",") for index in columns_named(part.strip(), names, source)]
    if span := re.fullmatch("(first|last|[0-9]+)-(first|last|[0-9]+)", which):
        start = _index(span[1], names)
        stop = _index(span[2], names)
        if start is not None and stop is not None:
            return list(range(min(start, stop), max(start, stop) + 1))  # Weka takes 5-2 as 2-5
    raise _no_such_column(which, names, source)


def _index(which: str, names: Sequence[str]) -> int | None:
    if which == "first":
        return 0
    if which == "last":
        return len(names) - 1
    if re.fullmatch("[0-9]{1,9}", which) and 1 <= int(which) <= len(names):
        return int(which) - 1
    return names.index(which) if which in names else None


def _no_such_column(which: str, names: Sequence[str], source: str) -> DataError:
    remedy = f"give a name, a number from 1 to {len(names)}, first or last"
    return file_error(source, None, f"there is no attribute {which!r}{suggestion(which, names)}; {remedy}")
