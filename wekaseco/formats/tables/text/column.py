"""A column of text, before it is read as numbers, dates or labels."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from wekaseco.data import Attribute, Column, Indexes
from wekaseco.data.labels import MISSING_AMONG_VALUES, MISSING_SPELLINGS
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.formats.tables.text.missing import masked
from wekaseco.formats.tables.text.values import may_be_number, to_number
from wekaseco.support.errors import DataError, file_error
from wekaseco.support.options import for_shell

_NO_VALUES = MISSING_SPELLINGS | MISSING_AMONG_VALUES


@dataclass(frozen=True)
class Origin:
    """Where text comes from. `lines` has each row's line in its file, and is None for a frame."""

    source: str
    lines: Sequence[int] | None = None
    options: ReadOptions = ReadOptions()  # noqa: RUF009
    was_padded: bool = False
    # Whether a cell was stored as a number, so that its point is a decimal point whatever the mark of the text.
    is_stored_number: Callable[[str], bool] | None = None


class TextColumn:
    """A column's distinct `cells`, in order of first appearance, and each row's position among them, or -1.

    `texts` are the cells that are not surely missing, and `values` those of them that never mean that.
    `trained` is the column's attribute in the model that the text is read for.
    """

    def __init__(
        self,
        name: str,
        cells: Sequence[str],
        codes: Indexes,
        origin: Origin,
        trained: Attribute | None = None,
    ) -> None:
        self.name = name
        self.codes = codes
        self.origin = origin
        self.source = origin.source
        self.options = origin.options
        self.trained = trained
        self.declared = trained.codes if trained else {}
        self.missing_codes = {*self.options.missing, *(trained.notation.missing if trained else ())}
        self.cells = [cell if cell in self.declared else cell.strip() for cell in cells]
        self.texts = self.values = list(dict.fromkeys(self.cells))
        # Most columns of many texts hold names or codes, and one look shows that none means no value.
        if self.missing_codes or not _NO_VALUES.isdisjoint(map(str.casefold, self.texts)):
            self.texts = [text for text in self.texts if not self._is_missing(text)]
            self.values = [text for text in self.texts if text.casefold() not in MISSING_AMONG_VALUES]

    def _is_missing(self, text: str) -> bool:
        is_empty_in_file = not text and self.origin.lines is not None
        if is_empty_in_file or text in self.missing_codes:
            return True
        return text.casefold() in MISSING_SPELLINGS and text not in self.declared

    @cached_property
    def readings(self) -> dict[str, dict[str, float]]:
        """For each possible decimal mark, the cells that are numbers under it."""
        marks = self.options.decimal or ".,"
        if is_stored_number := self.origin.is_stored_number:
            return {
                mark: self._numbers("." if is_stored_number(t) else mark for t in self.values)
                for mark in marks
            }
        if not any(map(may_be_number, self.values)):
            return {mark: {} for mark in marks}
        joined = "".join(self.values)
        if not re.search("[^-+.0-9eE]" if marks != "," else "[^-+0-9eE]", joined):
            try:  # the common case, at the speed of `float`
                plain = dict(zip(self.values, map(float, self.values), strict=True))
            except ValueError:
                pass
            else:
                if len(marks) == 1 or "." not in joined:
                    return dict.fromkeys(marks, plain)
                if any("." in text and to_number(text, ",") is None for text in self.values):
                    return {".": plain}
        return {mark: self._numbers(repeat(mark)) for mark in marks}

    def _numbers(self, marks: Iterable[str]) -> dict[str, float]:
        """The values that are numbers, each under its own mark."""
        numbers = zip(self.values, map(to_number, self.values, marks), strict=True)
        return {text: value for text, value in numbers if value is not None}

    @property
    def possible_marks(self) -> set[str]:
        """The decimal marks under which every cell is a number."""
        return {mark for mark, numbers in self.readings.items() if len(numbers) == len(self.values)}

    def typed(self, attribute: Attribute, by_text: Mapping[str, float]) -> Column:
        """The column with these values for its cells. The others are missing, which the attribute notes."""
        met = sorted(
            {cell for cell in self.cells if cell not in by_text and (cell or not attribute.is_ordered)}
        )
        missing = tuple(dict.fromkeys([*self.options.missing, *met]))
        attribute = replace(attribute, notation=replace(attribute.notation, missing=missing))
        by_code = np.array([*(by_text.get(cell, math.nan) for cell in self.cells), math.nan])
        return Column(attribute, masked(by_code, attribute)[self.codes])

    def remedy(self, word: str) -> str:
        """What to do about a cell that is not of the column's kind."""
        if self.origin.lines is None:
            return "blank or mend that"
        remedy = f"correct it, or give --missing {for_shell(word[:60])} if it means no value"
        return remedy if self.trained else f"{remedy}, or --nominal {for_shell(self.name)} for labels"

    def fault(self, text: str, cause: str, remedy: str) -> DataError:
        """An error at the first row that holds `text`."""
        row = int(np.argmax(self.codes == self.cells.index(text)))
        message = f"{text[:60]!r} in {self.name!r} {cause}; {remedy}"
        if self.origin.lines is None:
            return DataError(f"{self.source}, row {row + 1}: {message}")
        return file_error(self.source, self.origin.lines[row], message)
