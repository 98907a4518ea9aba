"""Cost matrices, by label or in Weka's forms. Rows are actual classes and columns predicted ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats
from wekaseco.formats.labelled_costs import Cell, cost_of, from_cells, labelled_costs
from wekaseco.support.errors import file_error
from wekaseco.support.files import FilePath, read_text


class _Line(NamedTuple):
    number: int
    values: list[float]


class Costs(NamedTuple):
    matrix: Floats
    are_by_label: bool


def read_cost_matrix(path: FilePath, classes: Sequence[str]) -> Costs:
    return parse_cost_matrix(read_text(path), classes, path)


def parse_cost_matrix(text: str, classes: Sequence[str], source: FilePath) -> Costs:
    if (matrix := labelled_costs(text, classes, source)) is not None:
        return Costs(matrix, are_by_label=True)
    return Costs(_by_position(text, len(classes), source), are_by_label=False)


def _by_position(content: str, classes: int, path: FilePath) -> Floats:
    """Read a size and then the rows; `[0 1; 5 0]`; or lines of `actual predicted cost`, counted from 0."""
    texts = [text.partition("%")[0].strip() for text in content.splitlines()]
    bracketed = "".join(texts).startswith("[")
    lines = [
        _Line(number, [cost_of(word, path, number) for word in words])
        for number, text in enumerate(texts, 1)
        for row in (text.strip("[]").split(";") if bracketed else [text])
        if (words := row.replace(",", " ").split())
    ]
    if not lines:
        raise file_error(path, None, f"there is no cost matrix; write '{classes} {classes}', then its rows")
    if bracketed:
        if not "".join(texts).endswith("]"):
            cause = "the '[' is never closed; if the file is not cut short, end the matrix with ']'"
            raise file_error(path, lines[-1].number, cause)
        return _from_rows(lines, classes, path)
    if len(lines[0].values) == 3:
        return from_cells(_cells(lines, classes, path), classes, path)
    if lines[0].values != [classes, classes]:
        cause = f"the data has {classes} classes, so the cost matrix must begin with '{classes} {classes}'"
        raise file_error(path, lines[0].number, cause)
    return _from_rows(lines[1:], classes, path)


def _from_rows(lines: list[_Line], classes: int, path: FilePath) -> Floats:
    for line in lines:
        if len(line.values) != classes:
            cause = f"this row has {len(line.values)} costs; give {classes}, one for each class"
            raise file_error(path, line.number, cause)
    if len(lines) != classes:
        cause = f"the cost matrix has {len(lines)} rows; give {classes}, one for each class"
        raise file_error(path, lines[-1].number if lines else None, cause)
    return np.array([line.values for line in lines])


def _cells(lines: list[_Line], classes: int, path: FilePath) -> Iterator[Cell]:
    for line in lines:
        cell = line.values[:2]
        # A 3 × 3 matrix that lacks its size would otherwise be taken for three cells.
        if len(line.values) != 3 or not set(cell) <= set(range(classes)) or cell[0] == cell[1]:
            cause = (
                f"expected two different classes from 0 to {classes - 1} and a cost; "
                f"if this is a whole matrix, put the line '{classes} {classes}' before it"
            )
            raise file_error(path, line.number, cause)
        yield line.number, (int(cell[0]), int(cell[1])), line.values[2]
