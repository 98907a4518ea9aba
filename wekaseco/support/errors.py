"""The errors and the warning that wekaseco raises on purpose. Each message stands on its own."""

import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class WekasecoError(Exception):
    """The base of every error that wekaseco raises on purpose.

    Args:
        message: the cause and, where there is one, the remedy.
    """


class DataError(WekasecoError, ValueError):
    """A file or table that cannot be read, written or learned from."""


class OptionError(WekasecoError, ValueError):
    """An option or parameter that is unknown, out of range or in conflict with another."""


class WekaError(WekasecoError, RuntimeError):
    """The JVM did not start, or Weka failed."""


class WekasecoWarning(UserWarning):
    """Something was left out or assumed, and the work went on.

    Args:
        message: what that was and, where there is one, the remedy.
    """


_collector: ContextVar[list[str] | None] = ContextVar("collector", default=None)


def warn(message: str) -> None:
    if (messages := _collector.get()) is None:
        warnings.warn(message, WekasecoWarning, stacklevel=_depth_of_caller())
    elif message not in messages:
        messages.append(message)


def _depth_of_caller() -> int:
    """The level of the first frame outside this package, whose line the user knows."""
    from traceback import walk_stack

    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe(1)))
    return next((depth for depth, name in enumerate(modules, 1) if name.partition(".")[0] != "wekaseco"), 1)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Hold back this thread's warnings, so that a worker can send them home."""
    messages: list[str] = []
    token = _collector.set(messages)
    try:
        yield messages
    finally:
        _collector.reset(token)


@contextmanager
def noted_warnings() -> Iterator[list[str]]:
    """Give this thread's warnings as usual, and keep them too."""
    try:
        with collected_warnings() as messages:
            yield messages
    finally:
        for message in messages:
            warn(message)


def describe_error(error: Exception) -> str:
    """Any failure, on one line."""
    if isinstance(error, WekasecoError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory; use fewer rows or attributes, or a machine with more memory"
    if isinstance(error, OSError):
        cause = error.strerror or str(error)
        return f"{error.filename}: {cause}" if error.filename else cause
    return f"unexpected {type(error).__name__}: {one_line(error)}; set WEKASECO_DEBUG=1 for a traceback"


def one_line(message: object) -> str:
    return " ".join(str(message).split())


def file_error(source: object, line: int | None, cause: str) -> DataError:
    return DataError(f"{source}: {cause}" if line is None else f"{source}, line {line}: {cause}")


def no_such(what: str, name: str, known: Collection[str], read_as: str | None = None) -> OptionError:
    """For a name that is none of the `known`. `read_as` is the form in which it was looked up."""
    near = suggestion(name if read_as is None else read_as, known)
    return OptionError(f"there is no {what} {name!r}{near}; choose from {', '.join(known)}")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A closing ' (did you mean …?)' for a message, or nothing if no known word is near."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in known}
    near = get_close_matches(word.casefold()[:100], by_folded, n=1, cutoff=0.7)
    return f" (did you mean {by_folded[near[0]]!r}?)" if near else ""
