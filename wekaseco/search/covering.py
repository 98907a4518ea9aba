"""The covering loop. It knows nothing of how a rule is found."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

Found = TypeVar("Found")
Found_co = TypeVar("Found_co", covariant=True)


class Finder(Protocol[Found_co]):
    @property
    def has_positives(self) -> bool: ...

    def find(self) -> Found_co: ...

    def remove_last(self) -> None: ...


def cover(finder: Finder[Found], accept: Callable[[Found], bool], tries: int = 1) -> Iterator[Found]:
    """Find rules and remove what they cover, until no positive row is left or so many in a row are not accepted."""
    failures = 0
    while finder.has_positives and failures < tries:
        rule = finder.find()
        if accept(rule):
            failures = 0
            yield rule
            finder.remove_last()
        else:
            failures += 1
