"""Threads for large tables. Kernels release the GIL, and no result depends on how many threads there are."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from wekaseco.support.errors import OptionError

Item = TypeVar("Item")
Result = TypeVar("Result")

_LEAST_CELLS = 1_000_000  # below this, starting threads costs more than it saves
_MOST_THREADS = 4096  # more is a slip of the hand


def thread_count(cells: int) -> int:
    """For work on this many values. joblib and Dask set OMP_NUM_THREADS to their workers' share of the cores."""
    given = os.environ.get("WEKASECO_THREADS")
    if given is not None and not (given.isascii() and given.isdigit() and 0 < int(given) <= _MOST_THREADS):
        raise OptionError(f"WEKASECO_THREADS must be a whole number from 1, not {given!r}")
    if cells < _LEAST_CELLS:
        return 1
    with suppress(KeyError, ValueError):
        return max(1, int(given or os.environ["OMP_NUM_THREADS"]))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    if threads == 1 or len(items) < 2:
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(min(threads, len(items)), thread_name_prefix="wekaseco")
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
