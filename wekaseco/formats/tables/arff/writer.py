"""Writing ARFF files that read back as the same table."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Floats, Table
from wekaseco.data.java_dates import format_date, parse_date
from wekaseco.formats.tables.arff.tokens import quote_losslessly
from wekaseco.support.errors import DataError, warn
from wekaseco.support.files import FilePath, write_whole

_FULL_DATE_PATTERN = "yyyy-MM-dd'T'HH:mm:ss.SSS"
_CELLS_AT_ONCE = 200_000


def write_arff(table: Table, path: FilePath) -> None:
    """Write the table whole or not at all, in UTF-8, gzipped if the name ends in .gz."""
    write_whole(path, _parts(table))


def arff_text(table: Table) -> str:
    return "".join(_parts(table))


def _parts(table: Table) -> Iterator[str]:
    if weights := table.header.in_role("weight"):  # which the rows carry, and no learner must see
        table = table.without(weights)
    columns = [_column(a, cells) for a, cells in zip(table.attributes, table.values.T, strict=True)]
    yield f"@relation {quote_losslessly(table.header.relation)}\n\n"
    yield "".join(_declaration(attribute) for attribute, _ in columns)
    yield "\n@data\n"
    spellings = [spelling for _, spelling in columns]
    # An omitted string would read back as its column's first text in the file, so none is omitted.
    is_string = np.array([attribute.kind == "string" for attribute in table.attributes])
    step = max(1, _CELLS_AT_ONCE // len(columns))
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        lines = []
        for row, weight, sparse in zip(
            table.values[rows], table.weights[rows].tolist(), table.sparse[rows], strict=True
        ):
            if sparse:
                listed = np.flatnonzero((row != 0) | np.signbit(row) | is_string).tolist()
                line = "{" + ",".join(f"{at} {_cell(float(row[at]), spellings[at])}" for at in listed) + "}"
            else:
                line = ",".join(map(_cell, row.tolist(), spellings))
            lines.append(f"{line}\n" if weight == 1 else f"{line},{{{_number(weight)}}}\n")
        yield "".join(lines)


def _column(attribute: Attribute, cells: Floats) -> tuple[Attribute, dict[float, str] | None]:
    """The attribute to declare, and how each of its values is spelled unless it is numeric."""
    if attribute.kind == "numeric":
        return attribute, None
    if attribute.kind != "date":
        return attribute, {code: quote_losslessly(label) for code, label in enumerate(attribute.labels)}
    moments = set(cells[~np.isnan(cells)].tolist())
    for pattern in (attribute.date_pattern, _FULL_DATE_PATTERN):
        if (texts := _exact_dates(moments, pattern)) is not None:
            if pattern != attribute.date_pattern:
                warn(f"{attribute.name!r} has dates that its pattern cannot hold; wrote it as {pattern}")
            return replace(attribute, date_pattern=pattern), texts
    raise DataError(
        f"{attribute.name!r} holds a value that cannot be written as a date; "
        "dates are whole milliseconds since 1970, from the year 1 on"
    )


def _exact_dates(moments: set[float], pattern: str) -> dict[float, str] | None:
    try:
        texts = {moment: format_date(moment, pattern) for moment in moments}
        if any(parse_date(text, pattern) != moment for moment, text in texts.items()):
            return None
    except DataError:
        return None
    return {moment: quote_losslessly(text) for moment, text in texts.items()}


def _declaration(attribute: Attribute) -> str:
    kind: str = attribute.kind
    if kind == "nominal":
        kind = "{" + ",".join(map(quote_losslessly, attribute.labels)) + "}"
    elif kind == "date":
        kind = f"date {quote_losslessly(attribute.date_pattern)}"
    weight = "" if attribute.weight == 1 else f" {{{_number(float(attribute.weight))}}}"
    return f"@attribute {quote_losslessly(attribute.name)} {kind}{weight}\n"


def _cell(value: float, spelling: dict[float, str] | None) -> str:
    if math.isnan(value):
        return "?"
    return _number(value) if spelling is None else spelling[value]


def _number(value: float) -> str:
    return repr(value).removesuffix(".0").replace("inf", "Infinity")
