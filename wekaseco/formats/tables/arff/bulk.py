"""Many plain ARFF rows at once, through NumPy's parser. It declines whatever it is not sure of."""

import re
from typing import Any

import numpy as np

from wekaseco.data import Floats
from wekaseco.formats.tables.arff.rows import Column
from wekaseco.formats.tables.arff.tokens import BLANKS, parse_weight, quote_label, split_tokens

# Stand-ins that NumPy can parse, for a question mark and for a comma inside a label.
_MISSING = "+nAN"
_COMMA = "\0"
_MOST_COMMA_LABELS = 50  # each costs a pass over the text
_LARGE = 4_000_000  # characters; a smaller file is not worth loading, or first compiling, a kernel for
_SEPARATORS = BLANKS + ","
_NOT_FINITE_WORD = re.compile(r"(?<![a-z])(?:nan|inf)(?:inity)?(?![a-z])", re.IGNORECASE)


class _Fields(dict[str, float]):
    """The value of each distinct field of a column, worked out once by the exact reader."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.has_question_mark = False

    def __missing__(self, field: str) -> float:
        token = field.replace(_MISSING, "?").replace(_COMMA, ",").encode("latin-1").decode().strip(BLANKS)
        if split_tokens(token) != [token]:
            raise ValueError("not a single value")
        self.has_question_mark |= "?" in token and token != "?"
        value = self[field] = self.column.value(token)
        return value


class BulkReader:
    """Reads blocks of dense rows that have one comma between values."""

    def __init__(self, columns: list[Column], size: int) -> None:
        self.scanner = None
        if size >= _LARGE:
            from wekaseco.formats.tables.arff.scan import KERNELS, Scanner

            if KERNELS.load():  # as plain Python it would be far slower than NumPy's parser
                self.scanner = Scanner(columns)
        self.width = len(columns)
        self.fields = {
            index: _Fields(column)
            for index, column in enumerate(columns)
            if column.attribute.kind != "numeric"
        }
        labels = {label for column in columns for label in column.attribute.labels if "," in label}
        self.comma_labels = [quote_label(label) for label in sorted(labels)[:_MOST_COMMA_LABELS]]

    def read(self, block: str) -> tuple[Floats, list[float] | float] | None:
        """The block's values and row weights, or None if it has to be read row by row."""
        if self.scanner is not None and (values := self.scanner.read(block)) is not None:
            return values, 1.0
        text = block
        for label in self.comma_labels:
            text = text.replace(label, label.replace(",", _COMMA))
        # Spelled out as bytes, a no-break space beside a number is not taken for padding.
        text = text if text.isascii() else text.encode().decode("latin-1")
        stripped = (line.strip(_SEPARATORS) for line in text.split("\n"))
        lines = [line for line in stripped if line and line[0] != "%"]
        try:
            weights = _take_weights(lines) if "{" in text else 1.0
            return (self._parse(lines), weights) if lines else None
        except ValueError:
            return None

    def _parse(self, lines: list[str]) -> Floats:
        text = "\n".join(lines)
        if not all(lines) or ("+" in text and _MISSING in text):
            raise ValueError("a sparse row, or text that looks like the stand-in")
        marks = text.count("?") if "?" in text else 0
        converters: Any = {index: fields.__getitem__ for index, fields in self.fields.items()}
        rows = [line.replace("?", _MISSING) for line in lines] if marks else lines
        values = np.loadtxt(rows, delimiter=",", comments=None, converters=converters, ndmin=2, encoding=None)
        if values.shape != (len(lines), self.width):
            raise ValueError("too few or too many values")
        # NumPy also reads nan and inf, which Java does not: question marks must account for all of them.
        not_finite = values.size - np.count_nonzero(np.isfinite(values))
        is_sure = not_finite == marks and not any(f.has_question_mark for f in self.fields.values())
        if not_finite and not is_sure and _NOT_FINITE_WORD.search(text):
            raise ValueError("a spelling that Java may refuse")
        return values


def _take_weights(lines: list[str]) -> list[float]:
    """Cut the closing `{weight}` off the lines that have one."""
    weights = [1.0] * len(lines)
    for index, line in enumerate(lines):
        if line[-1] == "}":
            values, brace, weight = line.rpartition("{")
            weights[index] = parse_weight(split_tokens(brace + weight))
            lines[index] = values.rstrip(_SEPARATORS)
    return weights
