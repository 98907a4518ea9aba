"""A CSV file's column, as it was written: as texts, or in a large file as spans of bytes."""

from collections import defaultdict
from itertools import chain, count

import numpy as np

from wekaseco.data import Indexes
from wekaseco.formats.tables.csv import bulk, plain_dates, plain_numbers, spans
from wekaseco.formats.tables.csv.spans import NEWLINE, SPARE_BYTES, Spans, Told
from wekaseco.formats.tables.text.plain import PlainColumn, Run, unpacked


def has_kernels() -> bool:
    return bulk.KERNELS.load() and spans.KERNELS.load()


class WrittenColumn:
    def __init__(self, runs: list[Run]) -> None:
        self._runs = runs

    def cells(self) -> list[str]:
        return list(chain.from_iterable(map(unpacked, self._runs)))

    def is_blank(self) -> bool:
        return not any("".join(run).strip() for run in self._runs)

    def has_commas(self) -> bool:
        return any("," in (run if isinstance(run, str) else "".join(run)) for run in self._runs)

    def spans(self) -> Spans | None:
        """None if a cell holds a line end or a zero byte."""
        lines = [run for run in self._runs if isinstance(run, str) and "\0" not in run]
        if len(lines) < len(self._runs):
            return None
        data = np.frombuffer(
            "\n".join(["", *lines, " " * SPARE_BYTES]).encode("utf-8", "surrogatepass"), np.uint8
        )
        starts = np.flatnonzero(data == NEWLINE) + 1
        return Spans(
            data=data, has_quotes=False, rows=len(starts) - 1, starts=starts[:-1], next_starts=starts[1:]
        )

    def plain(self, told: Told) -> PlainColumn | None:
        if (own := self.spans()) is None or not (sample := spans.sample(own, told)):
            return None
        return plain_numbers.plain_numbers(own, sample, told) or plain_dates.plain_dates(own, sample, told)

    def coded(self) -> tuple[list[str], Indexes]:
        """Its distinct cells, and the rows' positions among them."""
        seen: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, chain.from_iterable(map(unpacked, self._runs))), np.intp)
        return list(seen), codes


class SpannedColumn(WrittenColumn):
    def __init__(self, own: Spans) -> None:
        self._spans = own

    def cells(self) -> list[str]:
        return spans.texts(self._spans)

    def is_blank(self) -> bool:
        return not "".join(self.cells()).strip()

    def spans(self) -> Spans:
        return self._spans

    def coded(self) -> tuple[list[str], Indexes]:
        return spans.coded(self._spans)
