"""A test file must describe the same columns as the training file."""

from itertools import zip_longest

from wekaseco.data import Attribute, Table
from wekaseco.errors import DataError


def for_testing(test: Table, train: Table) -> Table:
    """`test` with the class and the columns that `train.for_learning()` has. Their headers must match."""
    if difference := _difference(test, train):
        raise DataError(
            f"{test.source}: the header does not match that of {train.source}: {difference}; "
            "give both files the same @attribute lines"
        )
    if not len(test):
        raise DataError(f"{test.source}: there are no rows to test on; add some after @data")
    strings = [index for index, attribute in enumerate(test.attributes) if attribute.kind == "string"]
    test = test.with_class(train.header.class_index + 1)
    return test.without(strings) if strings else test


def _difference(test: Table, train: Table) -> str | None:
    if len(test.attributes) != len(train.attributes):
        return f"it has {len(test.attributes)} attributes, not {len(train.attributes)}"
    for position, (found, wanted) in enumerate(zip(test.attributes, train.attributes, strict=True), 1):
        if found.name != wanted.name:
            return f"attribute {position} is {found.name!r}, not {wanted.name!r}"
        if found.kind != wanted.kind:
            return f"{found.name!r} is {found.kind}, not {wanted.kind}"
        if found.kind == "nominal" and found.labels != wanted.labels:
            return _label_difference(found, wanted)
    return None


def _label_difference(found: Attribute, wanted: Attribute) -> str:
    pairs = enumerate(zip_longest(found.labels, wanted.labels), 1)
    position, (label, expected) = next((place, pair) for place, pair in pairs if pair[0] != pair[1])
    if label is None:
        return f"{found.name!r} lacks the label {expected!r}"
    if expected is None:
        return f"{found.name!r} has the extra label {label!r}"
    return f"label {position} of {found.name!r} is {label!r}, not {expected!r}"
