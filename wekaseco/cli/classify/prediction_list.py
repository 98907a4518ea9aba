"""Each row's prediction, as Weka's `-p` and `-classifications` list them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wekaseco.cli.classify.weka_layout import aligned, rounded
from wekaseco.data import Attribute, Table
from wekaseco.data.column_names import columns_named
from wekaseco.data.labels import value_text
from wekaseco.evaluation.predictions import AnyPredictions, NumberPredictions, Predictions
from wekaseco.formats.tables.arff.tokens import quote_label
from wekaseco.formats.tables.csv.writer import Verbatim, csv_text
from wekaseco.support.errors import DataError, OptionError, no_such
from wekaseco.support.options import Option, check_range, integer, parse_options, split_words

_STYLES = ("PlainText", "CSV", "Null")
_TITLES = ("inst#", "actual", "predicted", "error")
_WEKA_PACKAGE = "weka.classifiers.evaluation.output.prediction."
_OPTIONS = (
    Option("-p", "attributes", "", "RANGE"),
    Option("-distribution", "distribution", ""),
    Option("-decimals", "decimals", "", "COUNT", integer),
    Option("-file", "file", "", "FILE"),
    Option("-suppress", "suppress", ""),
)


@dataclass(frozen=True)
class Listing:
    """What to list. `attributes` is a range such as `1,3-last`. `suppress` keeps it off standard output."""

    style: str = "PlainText"
    attributes: str = "0"
    distribution: bool = False
    decimals: int = 3
    file: str | None = None
    suppress: bool = False

    @classmethod
    def parse(cls, text: str) -> Listing:
        """Read the value of `-classifications`."""
        name, *words = split_words(text) or [""]
        style = name.removeprefix(_WEKA_PACKAGE).removeprefix(".")
        if style not in _STYLES:
            raise no_such("output", name, _STYLES, read_as=style)
        usage = f"{style} takes -p RANGE, -distribution, -decimals COUNT, -file FILE and -suppress"
        parsed = parse_options(words, _OPTIONS, style, advice=usage)
        if stray := parsed.operands:
            raise OptionError(f"{stray[0]!r} is not an option; {usage}")
        listing = cls(style, **parsed.values)
        check_range("-decimals", listing.decimals, 0, 30, whole=True)
        if listing.suppress and listing.file is None:
            raise OptionError("-suppress would leave the predictions nowhere; add -file FILE")
        return listing

    def columns(self, table: Table, class_name: str) -> list[int]:
        """The indexes of the attributes to show, in the table's order. The class is shown anyway."""
        if self.attributes == "0":
            return []
        # As in Weka, only by position: a column may well be named 1-2.
        positions = [str(number) for number in range(1, len(table.attributes) + 1)]
        chosen: set[int] = set()
        for part in self.attributes.split(","):
            try:
                chosen.update(columns_named(part.strip(), positions, table.source))
            except DataError:
                raise OptionError(
                    f"-p: {part!r} is not among the attributes 1 to {len(positions)} of {table.source}; "
                    "give a range such as 1,3-last, or 0 for none"
                ) from None
        return [index for index in sorted(chosen) if table.attributes[index].name != class_name]

    def text(self, predictions: AnyPredictions, table: Table, columns: list[int]) -> str:
        """`table` holds the rows that `predictions.rows` point to, and the `columns` to show."""
        if self.style == "Null":
            return ""
        names = [table.attributes[column].name for column in columns]
        if isinstance(predictions, NumberPredictions):
            return self._numbers_text(predictions, table, columns, names)
        figure_names = ["distribution" if self.distribution else "prediction"]
        header = (list(_TITLES), figure_names, names)
        rows = self._rows(predictions, table, columns)
        if self.style == "PlainText":
            return "".join(_plain_line(*parts) for parts in [header, *rows])
        if self.distribution:
            figure_names += [""] * (len(predictions.classes) - 1)
        lines = ([*start[:3], Verbatim(start[3]), *figures, *values] for start, figures, values in rows)
        return csv_text([name for part in header for name in part], lines)

    def _numbers_text(
        self, run: NumberPredictions, table: Table, columns: list[int], names: list[str]
    ) -> str:
        rows = self._number_rows(run, table, columns)
        if self.style == "CSV":
            lines = ([number, *map(Verbatim, figures), *values] for number, figures, values in rows)
            return csv_text([*_TITLES, *names], lines)
        header = (_TITLES[0], [title.rjust(10) for title in _TITLES[1:]], names)
        return "".join(
            f"{number:>9} {' '.join(figures)} {_bracketed(values)}\n"
            for number, figures, values in [header, *rows]
        )

    def _number_rows(
        self, run: NumberPredictions, table: Table, columns: list[int]
    ) -> Iterator[tuple[str, list[str], list[str]]]:
        """Each row's number in its fold; its actual and predicted value and the error; and its chosen attributes."""
        width = 0 if self.style == "CSV" else 7 + self.decimals
        numbers = np.arange(1, len(run) + 1) - np.searchsorted(run.folds, run.folds)
        figures = np.column_stack((run.actual, run.predicted, run.predicted - run.actual))
        for number, row, own in zip(numbers.tolist(), run.rows.tolist(), figures.tolist(), strict=True):
            cells = [
                "?".rjust(width) if math.isnan(each) else aligned(each, width, self.decimals) for each in own
            ]
            values = [self._value(table.attributes[column], table.values[row, column]) for column in columns]
            yield str(number), cells, values

    def _rows(
        self, predictions: Predictions, table: Table, columns: list[int]
    ) -> Iterator[tuple[list[str], list[str], list[str]]]:
        """Each row's number, classes and error mark; its probabilities; and its chosen attributes."""
        labels = [f"{number}:{label}" for number, label in enumerate(predictions.classes, 1)]
        figure = lru_cache(maxsize=4096)(lambda probability: rounded(probability, self.decimals))
        number = previous_fold = 0
        for row, fold, actual, predicted, distribution in zip(
            predictions.rows.tolist(),
            predictions.folds.tolist(),
            predictions.actual.tolist(),
            predictions.predicted.tolist(),
            predictions.distributions,
            strict=True,
        ):
            number = number + 1 if fold == previous_fold else 1
            previous_fold = fold
            start = [
                str(number),
                labels[actual] if actual >= 0 else "1:?",
                labels[predicted] if predicted >= 0 else "?",
                "+" if min(actual, predicted) >= 0 and actual != predicted else "",
            ]
            if predicted < 0:
                figures = ["?"] * (len(labels) if self.distribution else 1)
            elif self.distribution:
                figures = [figure(probability) for probability in distribution.tolist()]
                figures[predicted] = "*" + figures[predicted]
            else:
                figures = [figure(distribution[predicted])]
            values = [self._value(table.attributes[column], table.values[row, column]) for column in columns]
            yield start, figures, values

    def _value(self, attribute: Attribute, value: float) -> str:
        if math.isnan(value):
            return "?"
        if attribute.kind == "numeric":
            return rounded(value, 6)
        text = value_text(value, attribute)
        return text if self.style == "CSV" else quote_label(text)


def _bracketed(values: list[str]) -> str:
    return f"({','.join(values)})" if values else ""


def _plain_line(start: list[str], figures: list[str], values: list[str]) -> str:
    number, actual, predicted, error = start
    attributes = f" {_bracketed(values)}" if values else ""
    return f"{number:>9} {actual:>10} {predicted:>10} {error:^5} {','.join(figures)}{attributes}\n"
