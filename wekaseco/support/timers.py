"""How a fit's time divides among its phases, for the benchmarks."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Literal, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

Phase = Literal["coding", "histograms", "candidates", "choosing", "refits", "finishing", "model", "other"]


class _Clock:
    def __init__(self) -> None:
        self.seconds: dict[Phase, float] = defaultdict(float)
        self._phase: Phase = "other"
        self._since = time.perf_counter()

    def switch(self, phase: Phase) -> Phase:
        """Returns the phase that has ended."""
        ended = self._phase
        now = time.perf_counter()
        self.seconds[ended] += now - self._since
        self._phase = phase
        self._since = now
        return ended


_clock: ContextVar[_Clock | None] = ContextVar("clock", default=None)


@contextmanager
def phase_seconds() -> Iterator[dict[Phase, float]]:
    """Of what this thread does meanwhile. They add up to all of that time."""
    clock = _Clock()
    token = _clock.set(clock)
    try:
        yield clock.seconds
    finally:
        clock.switch("other")
        _clock.reset(token)


def timed(phase: Phase) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """A function's time counts for this phase, but for that of any timed function that it calls."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
            if (clock := _clock.get()) is None:
                return function(*arguments, **named)
            outer = clock.switch(phase)
            try:
                return function(*arguments, **named)
            finally:
                clock.switch(outer)

        return run

    return decorate
