"""The limit on the memory that one file may take: as text, as a dense table, and while rules are learned from it."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from wekaseco.support.errors import OptionError, file_error

VARIABLE = "WEKASECO_MAX_MEMORY"
_UNITS = "KMGT"
_SURELY_FITS = 64 * 2**20  # in half of any memory, so reading a small file need not wait for psutil to load
_BYTES_PER_VALUE = 8
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


class MemoryLimit:
    """`max_bytes` if given, else what WEKASECO_MAX_MEMORY says, else half of the memory."""

    def __init__(self, max_bytes: int | None = None) -> None:
        if max_bytes is not None and not max_bytes > 0:
            raise OptionError(f"max_bytes must be above zero, not {max_bytes!r}")
        self.chosen = max_bytes or _from_environment()

    @cached_property
    def bytes(self) -> int:
        if self.chosen is not None:
            return self.chosen
        return _memory_size() // 2

    def allows(self, size: int) -> bool:
        return size <= (self.chosen or _SURELY_FITS) or size <= self.bytes

    def check(self, size: int, source: object, what_needs: str) -> None:
        if not self.allows(size):
            cause = f"{what_needs} more than the memory limit of {_size_text(self.bytes)}"
            raise file_error(source, None, f"{cause}; use fewer rows or attributes, or raise {VARIABLE}")

    def check_table(self, rows: int, columns: int, source: object) -> None:
        self.check(
            rows * columns * _BYTES_PER_VALUE, source, f"the first {rows:,} rows of {columns:,} values need"
        )

    def has_room(self, more: int, held: int) -> bool:
        """For work on a table that is `held` already. Unless a limit was chosen, it may take all that is free."""
        if self.chosen is not None:
            return held + more <= self.chosen
        return more <= _SURELY_FITS or more <= _free_bytes()

    def check_room(self, more: int, held: int, source: object) -> None:
        if self.has_room(more, held):
            return
        needs = f"learning needs about {_size_text(more)} beside the table's {_size_text(held)}"
        if self.chosen is None:
            room = f"only {_size_text(_free_bytes())} are free"
        else:
            room = f"the memory limit is {_size_text(self.chosen)}"
        remedy = f"use fewer rows or attributes, round the numbers, or allow more with {VARIABLE}"
        raise file_error(source, None, f"{needs}, and {room}; {remedy}")


def _memory_size() -> int:
    """That of the machine, or of the container that this runs in."""
    import psutil

    size: int = psutil.virtual_memory().total
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # without a limit it says "max"
            size = min(size, int(path.read_text()))
    return size


def _free_bytes() -> int:
    import psutil

    unused = _memory_size() - psutil.Process().memory_info().rss
    return int(max(0, min(psutil.virtual_memory().available, unused)))


def _from_environment() -> int | None:
    setting = os.environ.get(VARIABLE, "").strip()
    if not setting:
        return None
    size = 0
    if match := re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,9})?) ?(?:([KMGT])I?)?B?", setting.upper()):
        power = _UNITS.index(match[2]) + 1 if match[2] else 0
        size = int(float(match[1]) * 1024**power)
    if size == 0:
        raise OptionError(f"{VARIABLE} is {setting!r}, which is not a size; write it like 500M or 8G")
    return size


def _size_text(size: float) -> str:
    for power in range(len(_UNITS), 0, -1):
        if size >= 1024**power:
            return f"{size / 1024**power:.1f}".removesuffix(".0") + _UNITS[power - 1]
    return f"{size} bytes"
