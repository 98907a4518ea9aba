"""What shows on a terminal that long work is alive: a bar for many tasks, and a line for one fit or compilation."""

import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

_QUIET_SECONDS = 2.0  # a shorter fit shows nothing, and does not pay for importing rich
_REFRESH_SECONDS = 0.5

# Approximate under threads, which is good enough to show.
searches = 0
_is_taken = threading.Lock()


@contextmanager
def _terminal() -> Iterator[bool]:
    """Whether the caller may draw on standard error: it is a terminal, and nothing else is drawing."""
    may_draw = sys.stderr is not None and sys.stderr.isatty() and _is_taken.acquire(blocking=False)
    try:
        yield may_draw
    finally:
        if may_draw:
            _is_taken.release()


@contextmanager
def bar(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each of the tasks."""
    with _terminal() as may_draw:
        if not may_draw:
            yield lambda: None
            return
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        with Progress(
            *(title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=math.inf,  # tasks differ too much for the last few to tell
        ) as display:
            display.console.show_cursor()
            task = display.add_task(title, total=total)
            yield lambda: display.advance(task)


def while_learning(rows: int) -> AbstractContextManager[None]:
    earlier_searches = searches

    def line(seconds: float) -> str:
        count = searches - earlier_searches
        tried = f", {count:,} rules tried" if count > 1 else ""
        return f"learning from {rows:,} rows, {seconds:.0f} s{tried}"

    return _showing(line, _QUIET_SECONDS)


def while_compiling(part: str, number: int) -> AbstractContextManager[None]:
    return _showing(lambda seconds: f"compiling part {number} ({part}), {seconds:.0f} s", 0)


@contextmanager
def _showing(line: Callable[[float], str], quiet_seconds: float) -> Iterator[None]:
    """`line` is given the seconds that have passed."""
    # A worker process leaves the terminal to its parent's progress bar.
    is_worker = (
        "multiprocessing" in sys.modules and sys.modules["multiprocessing"].parent_process() is not None
    )
    with _terminal() as may_draw:
        if is_worker or not may_draw:
            yield
            return
        start = time.monotonic()
        done = threading.Event()
        arguments = (lambda: line(time.monotonic() - start), quiet_seconds, done)
        drawer = threading.Thread(target=_draw, args=arguments, daemon=True)
        drawer.start()
        try:
            yield
        finally:
            done.set()
            drawer.join()


def _draw(line: Callable[[], str], quiet_seconds: float, done: threading.Event) -> None:
    if done.wait(quiet_seconds):
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(
        get_renderable=lambda: Text(f"wekaseco: {line()}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=1 / _REFRESH_SECONDS,
    ) as live:
        live.console.show_cursor()  # or work that is killed would leave it hidden
        done.wait()
