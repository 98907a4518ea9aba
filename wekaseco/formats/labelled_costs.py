"""Costs that name their classes, so that the order of a file's rows cannot change what they mean."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from wekaseco.data import Attribute, Floats
from wekaseco.data.labels import label_for
from wekaseco.formats.tables.arff.tokens import split_tokens, unquote
from wekaseco.support.errors import DataError, file_error, suggestion
from wekaseco.support.files import FilePath
from wekaseco.support.options import number_in

Line = tuple[int, list[str]]
Cell = tuple[int, tuple[int, int], float]  # its line, its row and column, and its cost

_MAY_BE_THOUSANDS = re.compile("-?[1-9][0-9]{0,2}[.,][0-9]{3}")


def _number(word: str) -> float | None:
    return number_in(word.replace(",", "."))


def cost_of(word: str, path: FilePath, line: int) -> float:
    value = _number(word)
    if value is None or not math.isfinite(value):
        raise file_error(path, line, f"{word[:40]!r} is not a finite number; write each cost as a number")
    return value


def labelled_costs(text: str, classes: Sequence[str], path: FilePath) -> Floats | None:
    """Read a table with labels above and beside it, or lines of `actual predicted cost`. None means that the text
    is in one of Weka's forms, in which numbers are positions even where they are also labels."""
    target = Attribute("class", "nominal", tuple(classes))
    lines = _lines(text, path)
    if not lines or (lines[0][1][0].startswith("[") and lines[0][1][0] not in classes):
        return None
    first = lines[0][1]
    count = len(classes)
    is_square = len(lines) == count + 1 and all(len(words) == count + 1 for _, words in lines[1:])
    are_numbers = [_number(word) is not None for word in first]
    are_labels = [label_for(word, target) in target.codes for word in first]
    if all(are_numbers) and not (is_square and len(first) == count and all(are_labels)):
        return None
    has_corner = len(first) > 2 and not are_labels[0] and all(are_labels[1:])
    if len(first) == 3 and are_numbers[2] and not has_corner and not (is_square and count == 3):
        return from_cells(_cells(lines, target, path), count, path)
    return _from_table(lines, target, path)


def _lines(text: str, path: FilePath) -> list[Line]:
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if line.strip(" \t,;") and not line.lstrip().startswith("%"):
                lines.append((number, _words(line)))
        except (DataError, csv.Error) as error:
            raise file_error(path, number, str(error)) from None
    return lines


def _words(line: str) -> list[str]:
    """The cells of a spreadsheet's row, or else words with the quotes and comments of ARFF."""
    for separator in "\t;,":
        cells = [
            cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ]
        is_plain_numbers = all(number_in(word) is not None for word in split_tokens(line)) and cells[0] != ""
        if len(cells) > 1 and " %" not in line and not is_plain_numbers:
            for cell in cells:
                if _MAY_BE_THOUSANDS.fullmatch(cell) and (separator == ";" or "," in cell):
                    raise DataError(
                        f"{cell!r} may be in thousands; leave out its mark if so, or else add a 0 to it"
                    )
            return cells
    return list(map(unquote, split_tokens(line))) or [""]


def _code(word: str, target: Attribute, path: FilePath, line: int) -> int:
    if (label := label_for(word, target)) not in target.codes:
        cause = f"{word[:40]!r} is neither a cost nor a class{suggestion(word, target.labels)}"
        raise file_error(path, line, f"{cause}; the classes are {target.listed_labels()}")
    return target.codes[label]


def _cells(lines: list[Line], target: Attribute, path: FilePath) -> Iterator[Cell]:
    for number, words in lines:
        if len(words) != 3:
            cause = "expected the actual class, the predicted class and a cost; quote labels with spaces"
            raise file_error(path, number, cause)
        place = _code(words[0], target, path, number), _code(words[1], target, path, number)
        yield number, place, cost_of(words[2], path, number)


def from_cells(cells: Iterable[Cell], classes: int, path: FilePath) -> Floats:
    """Any other error costs 1."""
    matrix = 1 - np.eye(classes)
    given_on: dict[tuple[int, int], int] = {}
    for number, place, cost in cells:
        if (first := given_on.setdefault(place, number)) != number and matrix[place] != cost:
            cause = f"line {first} gives these two classes another cost; delete one of the lines"
            raise file_error(path, number, cause)
        matrix[place] = cost
    return matrix


def _from_table(lines: list[Line], target: Attribute, path: FilePath) -> Floats:
    count = len(target.labels)
    (top, heads), *rows = lines
    columns = [_code(word, target, path, top) for word in heads[len(heads) > count :]]
    if sorted(columns) != list(range(count)):
        raise file_error(path, top, f"the line above the costs must name each of the {count} classes once")
    costs: dict[int, list[float]] = {}
    for number, (label, *words) in rows:
        code = _code(label, target, path, number)
        if len(words) != count or code in costs:
            raise file_error(path, number, f"each class needs one row, with its label and then {count} costs")
        costs[code] = [cost_of(word, path, number) for word in words]
    if absent := [label for code, label in enumerate(target.labels) if code not in costs]:
        raise file_error(path, lines[-1][0], f"there is no row for the class {absent[0]!r}; add one")
    return np.array([costs[code] for code in range(count)])[:, np.argsort(columns)]
