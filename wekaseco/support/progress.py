"""A line on the terminal that shows that a long fit is alive."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 2.0

# Approximate under threads, which is good enough to show.
searches = 0
_is_taken = threading.Lock()


@contextmanager
def terminal_line() -> Iterator[bool]:
    """Whether the caller may draw on standard error: it is a terminal, and nothing else is drawing."""
    may_draw = sys.stderr is not None and sys.stderr.isatty() and _is_taken.acquire(blocking=False)
    try:
        yield may_draw
    finally:
        if may_draw:
            _is_taken.release()


@contextmanager
def while_learning(rows: int) -> Iterator[None]:
    # A worker process leaves the terminal to its parent's progress bar.
    is_worker = (
        "multiprocessing" in sys.modules and sys.modules["multiprocessing"].parent_process() is not None
    )
    with terminal_line() as may_draw:
        if is_worker or not may_draw:
            yield
            return
        done = threading.Event()
        drawer = threading.Thread(target=_draw, args=(rows, searches, time.monotonic(), done), daemon=True)
        drawer.start()
        try:
            yield
        finally:
            done.set()
            drawer.join()


def _draw(rows: int, earlier_searches: int, start: float, done: threading.Event) -> None:
    line = ""
    while not done.wait(0.5 if line else _QUIET_SECONDS):
        tried = f", {searches - earlier_searches:,} rules tried" * (searches > earlier_searches)
        line = f"wekaseco: learning from {rows:,} rows, {time.monotonic() - start:.0f} s{tried}"
        print(f"\r{line}", end="", file=sys.stderr, flush=True)
    if line:
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
