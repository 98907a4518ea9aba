"""Deciding what a column of text holds: numbers, dates or labels."""

import math
import re
import shlex
from collections.abc import Sequence
from functools import cached_property
from typing import Literal
from unicodedata import combining, normalize

import numpy as np

from wekaseco.data import Attribute, Floats, Indexes
from wekaseco.data.java_dates import iso_pattern
from wekaseco.data.labels import MISSING_SPELLINGS, number_labels
from wekaseco.formats.tables.csv.values import looks_like_date, to_date, to_number, units
from wekaseco.formats.tables.csv.writer import unguarded
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.support.errors import DataError, file_error, warn

Typed = tuple[Attribute, Floats]

# Among words, these may be labels.
_MISSING_AMONG_VALUES = frozenset({"na", "n.a.", "none", "nil", "missing", "-", "--", "–", "—", "."})
_DOUBTFUL_LABELS = ("NA", "-", "--", ".")
_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:[.,]0{1,2})?")
_LEADING_ZERO = re.compile("0[0-9]+")
_MOST_NUMBERED_CLASSES = 30
_MOST_ACCENTS = 1000


def _normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    # Sorting a pile of accents takes quadratic time.
    is_pile = len(text) > _MOST_ACCENTS and sum(map(bool, map(combining, text))) > _MOST_ACCENTS
    return text if is_pile else normalize(form, text)


def _are_class_numbers(numbers: Floats) -> bool:
    distinct = np.unique(numbers[~np.isnan(numbers)])
    return len(distinct) <= _MOST_NUMBERED_CLASSES and bool((distinct == np.floor(distinct)).all())


class TextColumn:
    """A column's distinct cells, in order of first appearance, and each row's position among them."""

    def __init__(
        self,
        name: str,
        cells: Sequence[str],
        codes: Indexes,
        lines: Sequence[int],
        source: str,
        options: ReadOptions,
        like: Attribute | None = None,
    ) -> None:
        self.name = name
        self.codes = codes
        self.lines = lines
        self.source = source
        self.options = options
        self.like = like
        self.declared = like.codes if like else {}
        self.cells = [cell if cell in self.declared else unguarded(cell.strip()) for cell in cells]
        self.texts = [text for text in dict.fromkeys(self.cells) if not self._is_missing(text)]
        self.values = [text for text in self.texts if text.casefold() not in _MISSING_AMONG_VALUES]

    def _is_missing(self, text: str) -> bool:
        spelled_so = text.casefold() in MISSING_SPELLINGS and (not text or text not in self.declared)
        return spelled_so or text in self.options.missing

    @cached_property
    def readings(self) -> dict[str, dict[str, float]]:
        """For each possible decimal mark, the cells that are numbers under it."""
        marks = self.options.decimal or ".,"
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
        return {
            mark: {text: value for text in self.values if (value := to_number(text, mark)) is not None}
            for mark in marks
        }

    @property
    def possible_marks(self) -> set[str]:
        """The decimal marks under which every cell is a number."""
        return {mark for mark, numbers in self.readings.items() if len(numbers) == len(self.values)}

    def detected(self, mark: str | None, is_class: bool) -> Typed:
        """`mark` is the decimal mark that the rest of the file points to."""
        patterns = [self.options.date_format] if self.options.date_format else []
        if patterns and self._mostly({t for t in self.values if to_date(t, patterns) is not None}):
            return self.dates(patterns)
        if self.values and self.possible_marks:
            if padded := next(filter(_LEADING_ZERO.fullmatch, self.values), None):
                if not is_class:
                    warn(
                        f"{self.source}: read {self.name!r} as labels, as {padded!r} has a leading zero; "
                        f"for numbers, give --numeric {shlex.quote(self.name)}"
                    )
                return self.labels(mark)
            attribute, numbers = self.numbers(mark)
            return self.labels(mark) if is_class and _are_class_numbers(numbers) else (attribute, numbers)
        numeric = {text for numbers in self.readings.values() for text in numbers}
        if self._mostly(numeric):
            return self.numbers(mark)
        if self._mostly(set(filter(looks_like_date, self.values))):
            return self.dates(patterns)
        if numeric and len(numeric) * 2 >= len(self.values) and not is_class:
            word = next(text for text in self.values if text not in numeric)
            warn(
                str(self._fault(word, "is not a number, so the column is read as labels", self._remedy(word)))
            )
        return self.labels(mark)

    def as_trained(self, mark: str | None) -> Typed:
        """Read as `like` was. A column that the model does not know is kept as text."""
        if self.like is None or self.like.kind == "string":
            texts = tuple(self.texts)
            return Attribute(self.name, "string", texts), self._spread({t: i for i, t in enumerate(texts)})
        if self.like.kind == "date":
            return self.dates([self.options.date_format or self.like.date_pattern])
        return self.numbers(mark) if self.like.kind == "numeric" else self.labels(mark)

    def numbers(self, mark: str | None) -> Typed:
        best = max(sorted(self.readings, key=lambda m: m != mark), key=lambda m: len(self.readings[m]))
        numbers = self.readings[best]
        if len(numbers) < len(self.values):
            word = next(text for text in self.values if text not in numbers)
            raise self._fault(word, "is not a number like the others", self._remedy(word))
        if mark is None and len(self.possible_marks) == 2:
            for text in self.values:
                if (point := self.readings["."][text]) != (comma := self.readings[","][text]):
                    remedy = "give --decimal point for the first, or --decimal comma for the second"
                    raise self._fault(text, f"can mean {point:g} or {comma:g}", remedy)
        if signs := units("".join(self.values)):
            for text in self.values:
                if units(text) != signs[0] and (units(text) or (signs == "%" and numbers[text])):
                    raise self._fault(text, f"stands among values in {signs[0]}", "write all in one unit")
        return Attribute(self.name), self._spread(numbers)

    def dates(self, patterns: Sequence[str]) -> Typed:
        moments = {text: to_date(text, patterns) for text in self.values}
        if (open_texts := [t for t in self.values if moments[t] is None]) and not self.options.date_format:
            days, months = ({t: to_date(t, (), order) for t in open_texts} for order in (True, False))
            by_day, by_month = (sum(m is not None for m in read.values()) for read in (days, months))
            unclear = next((t for t in open_texts if days[t] != months[t]), None)
            if by_day == by_month == len(open_texts) and unclear:
                mark = re.sub("[0-9]", "", unclear)[0]
                year = "yyyy" if re.search("[0-9]{4}", unclear) else "yy"
                time = ("", " HH:mm", " HH:mm:ss")[min(unclear.count(":"), 2)]
                forms = [shlex.quote(mark.join((*o, year)) + time) for o in (("dd", "MM"), ("MM", "dd"))]
                if mark != ".":  # with points, the day always comes first
                    remedy = f"give --date-format {forms[0]} or --date-format {forms[1]}"
                    raise self._fault(unclear, "can have the day or the month first", remedy)
            moments |= days if by_day >= by_month else months
        known = {text: moment for text, moment in moments.items() if moment is not None}
        if word := next((text for text in self.values if text not in known), None):
            raise self._fault(word, "is not a date", f"{self._remedy(word)}, or a pattern with --date-format")
        pattern = iso_pattern(np.array(list(known.values())))
        return Attribute(self.name, "date", date_pattern=pattern), self._spread(known)

    def labels(self, mark: str | None) -> Typed:
        spelled = {text: text for text in self.texts}
        marks = self.possible_marks if self.values else set()
        numbers = self.readings[mark if mark in marks else max(marks or self.readings)]
        if marks:
            spelled = {text: text for text in sorted(numbers, key=numbers.__getitem__)}
            spelled |= {text: text for text in self.texts if text in self.declared}
        elif self.like is None and (odd := next((t for t in self.texts if t in _DOUBTFUL_LABELS), None)):
            remedy = f"if it means no value, give --missing {odd}"
            warn(f"{self.source}: kept {odd!r} in {self.name!r} as a label; {remedy}")
        if marks or self.like:
            # Codes such as 007, 1.10 beside 1.1, or more digits than a float holds keep their spelling.
            whole = [text for text in numbers if _WHOLE.fullmatch(text) and text not in self.declared]
            labels = number_labels(map(numbers.__getitem__, whole), self.like, self.source)
            spelled.update(zip(whole, labels, strict=True))
        if not marks:
            self._unify_spellings(spelled)
        codes = {label: code for code, label in enumerate(dict.fromkeys(spelled.values()))}
        attribute = Attribute(self.name, "nominal", tuple(codes))
        return attribute, self._spread({text: codes[label] for text, label in spelled.items()})

    def _unify_spellings(self, spelled: dict[str, str]) -> None:
        """Two encodings of one accent make one label. Labels that only look alike stay apart."""
        composed = {_normalized("NFC", label): label for label in self.declared}
        for text, label in spelled.items():
            if label not in self.declared:
                spelled[text] = composed.setdefault(_normalized("NFC", label), label)
        folded: dict[str, str] = {}
        for label in spelled.values() if self.like is None else ():
            twin = folded.setdefault(_normalized("NFKC", label).casefold().rstrip("."), label)
            if twin != label:
                remedy = "if they mean the same, spell them alike"
                warn(f"{self.source}: {twin!r} and {label!r} in {self.name!r} are two labels; {remedy}")
                return

    def _mostly(self, texts: set[str]) -> bool:
        """Whether the other cells are strays: few rows, or few spellings beside many values."""
        if not texts:
            return False
        counts = np.bincount(self.codes, minlength=len(self.cells)).tolist()
        others = set(self.values) - texts
        fitting = sum(count for cell, count in zip(self.cells, counts, strict=True) if cell in texts)
        strays = sum(count for cell, count in zip(self.cells, counts, strict=True) if cell in others)
        return fitting >= 4 * strays or (len(texts) >= 10 * len(others))

    def _spread(self, by_text: dict[str, float] | dict[str, int]) -> Floats:
        return np.array([by_text.get(cell, math.nan) for cell in self.cells], dtype=np.float64)[self.codes]

    def _remedy(self, word: str) -> str:
        remedy = f"correct it, or give --missing {shlex.quote(word[:60])} if it means no value"
        return remedy if self.like else f"{remedy}, or --nominal {shlex.quote(self.name)} for labels"

    def _fault(self, text: str, cause: str, remedy: str) -> DataError:
        line = self.lines[int(np.argmax(self.codes == self.cells.index(text)))]
        return file_error(self.source, line, f"{text[:60]!r} in {self.name!r} {cause}; {remedy}")
