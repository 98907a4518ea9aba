"""The limit on the memory that one file may take, as text or as a dense table."""

import os
import re

from wekaseco.support.errors import DataError, OptionError, file_error

VARIABLE = "WEKASECO_MAX_MEMORY"
_UNITS = "KMGT"


def memory_limit(max_bytes: int | None = None) -> int:
    """`max_bytes` if given, else what WEKASECO_MAX_MEMORY says, else half of the physical memory."""
    if max_bytes is not None:
        if not max_bytes > 0:
            raise OptionError(f"max_bytes must be above zero, not {max_bytes!r}")
        return max_bytes
    setting = os.environ.get(VARIABLE, "").strip()
    if not setting:
        return _physical_memory() // 2
    match = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,9})?) ?(?:([KMGT])I?)?B?", setting.upper())
    size = int(float(match[1]) * 1024 ** (_UNITS.index(match[2]) + 1 if match[2] else 0)) if match else 0
    if size == 0:
        raise OptionError(f"{VARIABLE} is {setting!r}, which is not a size; write it like 500M or 8G")
    return size


def check_table_fits(source: object, rows: int, columns: int, limit: int) -> None:
    if rows * columns * 8 > limit:
        raise too_large(source, f"the first {rows:,} rows of {columns:,} values need", limit)


def too_large(source: object, what: str, limit: int) -> DataError:
    cause = f"{what} more than the memory limit of {_size_text(limit)}"
    return file_error(source, None, f"{cause}; use fewer rows or attributes, or raise {VARIABLE}")


def _physical_memory() -> int:
    import psutil

    return psutil.virtual_memory().total


def _size_text(size: float) -> str:
    for power in range(len(_UNITS), 0, -1):
        if size >= 1024**power:
            return f"{size / 1024**power:.1f}".removesuffix(".0") + _UNITS[power - 1]
    return f"{size} bytes"
