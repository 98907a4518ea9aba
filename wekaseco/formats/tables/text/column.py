"""A column of text, before it is read as numbers, dates or labels."""

import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from wekaseco.data import Attribute, Column, Indexes
from wekaseco.data.labels import MISSING_AMONG_VALUES, MISSING_SPELLINGS, NO_VALUES, PADDING, trimmed
from wekaseco.formats.tables.meanings import Meaning
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.formats.tables.text.guards import unguarded
from wekaseco.formats.tables.text.values import LIMIT, may_be_number, to_measurement, to_number
from wekaseco.support.errors import DataError, file_error
from wekaseco.support.options import for_shell


@dataclass(frozen=True)
class Origin:
    """Where text comes from. `lines` has each row's line in its file, and is None for a frame."""

    source: str
    lines: Sequence[int] | None = None
    options: ReadOptions = ReadOptions()  # noqa: RUF009
    meaning: Meaning = Meaning()  # noqa: RUF009
    # Whether a cell was stored as a number, so that its point is a decimal point whatever the mark of the text.
    is_stored_number: Callable[[str], bool] | None = None
    # Only CSV has this: the forms that a cell may have had before its file's unusual quotes were taken off.
    quoted_forms: Callable[[str], Iterable[str]] | None = None


class TextColumn:
    """A column's distinct `cells`, in order of first appearance, and each row's position among them, or -1.

    This is the one place where cells are cleaned. `texts` are those that are not surely missing, and `values` those
    of them that never mean that.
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
        self.missing_codes = {*origin.meaning.missing, *(trained.notation.missing if trained else ())}
        self._stored = cells
        self.cells = list(map(str.strip, cells, repeat(PADDING)))
        if origin.quoted_forms and "'" in "".join(cells):
            self.cells = list(map(unguarded, self.cells))
        if self.declared:
            self.cells = [
                old if old in self.declared else new for old, new in zip(cells, self.cells, strict=True)
            ]
        self.texts = self.values = list(dict.fromkeys(self.cells))
        # Most columns of many texts hold names or codes, and one look shows that none means no value.
        if self.missing_codes or not NO_VALUES.isdisjoint(map(str.casefold, self.texts)):
            self.texts = [text for text in self.texts if not self._is_missing(text)]
            no_values = MISSING_AMONG_VALUES | {trimmed(code).casefold() for code in self.missing_codes}
            self.values = [text for text in self.texts if text.casefold() not in no_values]

    def as_stored(self) -> Iterator[tuple[str, str]]:
        """Each cell as another program would load it, and as it is here."""
        quoted_forms = self.origin.quoted_forms
        for stored, cell in zip(self._stored, self.cells, strict=True):
            yield stored, cell
            for form in quoted_forms(stored) if quoted_forms else ():
                yield form, cell

    @property
    def is_as_stored(self) -> bool:
        quoted_forms = self.origin.quoted_forms
        return self.cells == list(self._stored) and not (quoted_forms and any(quoted_forms("a")))

    @cached_property
    def counts(self) -> Indexes:
        """Each cell's rows."""
        return np.bincount(self.codes + 1, minlength=len(self.cells) + 1)[1:]

    def row_count(self, texts: Container[str]) -> int:
        return sum(
            count for cell, count in zip(self.cells, self.counts.tolist(), strict=True) if cell in texts
        )

    @cached_property
    def limits(self) -> list[str]:
        joined = "".join(self.values)
        return list(filter(LIMIT.fullmatch, self.values)) if any(sign in joined for sign in "<>≤≥") else []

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
        numbers = zip(self.values, map(to_measurement, self.values, marks), strict=True)
        return {text: value for text, value in numbers if value is not None}

    @property
    def possible_marks(self) -> set[str]:
        """The decimal marks under which every cell is a number."""
        return {mark for mark, numbers in self.readings.items() if len(numbers) == len(self.values)}

    def typed(self, attribute: Attribute, by_text: Mapping[str, float]) -> Column:
        """The column with these values for its cells. The others are missing, which the attribute notes."""
        absent = {cell for cell in self.cells if cell not in by_text and (cell or not attribute.is_ordered)}
        if absent and not attribute.is_ordered:
            absent |= {stored for stored, cell in self.as_stored() if cell in absent}
        notation = replace(attribute.notation, missing=tuple(sorted(absent)))
        attribute = replace(attribute, notation=notation)
        by_code = np.array([*(by_text.get(cell, math.nan) for cell in self.cells), math.nan])
        return Column(attribute, by_code.take(self.codes))

    def remedy(self, word: str) -> str:
        """What to do about a cell that is not of the column's kind."""
        if self.origin.lines is None:
            return "blank or mend that"
        remedy = f"correct it, or give --missing {for_shell(word[:60])} if it means no value"
        if self.trained:
            return remedy
        remedy = f"{remedy}, or --nominal {for_shell(self.name)} for labels"
        has_header = self.origin.quoted_forms or self.origin.is_stored_number
        if has_header and self.codes[0] >= 0 and self.cells[self.codes[0]] == word:
            return f"{remedy}; if this line has the columns' names, give --header-line {self.origin.lines[0]}"
        return remedy

    def fault(self, text: str, cause: str, remedy: str) -> DataError:
        """An error at the first row that holds `text`."""
        row = int(np.argmax(self.codes == self.cells.index(text)))
        message = f"{text[:60]!r} in {self.name!r} {cause}; {remedy}"
        if self.origin.lines is None:
            return DataError(f"{self.source}, row {row + 1}: {message}")
        return file_error(self.source, self.origin.lines[row], message)
