"""Threads for large tables. Kernels release the GIL, and no result depends on how many threads there are."""

import math
import os
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from wekaseco.support.errors import OptionError

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

_LEAST_CELLS = 1_000_000  # below this, waking threads costs more than it saves
_PART_CELLS = 1_000_000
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


def without_other_threads(cells: int) -> AbstractContextManager[object]:
    """For work on this many values. After each product of long vectors, BLAS's own threads spin on the cores."""
    if thread_count(cells) == 1:
        return nullcontext()
    return _blas().limit(limits=1)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    """The caller works too, so a call from within another never waits for a free thread."""
    if threads == 1 or len(items) < 2:
        return [work(item) for item in items]
    waiting = deque(enumerate(items))
    results: dict[int, Result] = {}

    def take_turns() -> None:
        try:
            while turn := _next_of(waiting):
                place, item = turn
                results[place] = work(item)
        finally:
            waiting.clear()  # after a failure or Ctrl-C, nobody begins more

    helpers = [_pool(os.getpid()).submit(take_turns) for _ in range(min(threads, len(items)) - 1)]
    take_turns()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [results[place] for place in range(len(items))]


def _next_of(waiting: deque[Item]) -> Item | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """It starts threads as they are needed, and keeps them. A forked process has none of its parent's."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="wekaseco")


def in_parts(work: Callable[[int, int], Result], count: int, cost: float, multiple: int = 1) -> list[Result]:
    """Calls `work` with the first and the end of each part of so many items, each of which costs about as much as
    visiting so many values. The parts begin at multiples, and are the same for any number of threads."""
    if count * cost <= _PART_CELLS or count <= multiple:
        return [work(0, count)]
    parts = 2 * math.ceil(count * cost / (2 * _PART_CELLS))
    step = multiple * math.ceil(count / (parts * multiple))
    firsts = range(0, count, step)
    return in_threads(
        lambda first: work(first, min(first + step, count)), firsts, thread_count(int(count * cost))
    )
