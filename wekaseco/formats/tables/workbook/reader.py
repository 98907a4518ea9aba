"""Reading a workbook's sheet, by the rules for CSV."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wekaseco.data import Attribute, Header
from wekaseco.formats.tables.cell_file import Texts
from wekaseco.formats.tables.csv.reader import CsvFile
from wekaseco.formats.tables.csv.records import Records, Row
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.formats.tables.text.plain import PlainColumn, unpacked
from wekaseco.formats.tables.workbook.sheets import Sheet
from wekaseco.support.memory import MemoryLimit


@dataclass(frozen=True)
class _SheetRecords(Records):
    sheet: Sheet = field(kw_only=True)

    def read(self, strict: bool = True) -> Iterator[Row]:
        for line in range(self.first_line, next(reversed(self.sheet.rows), 0) + 1):
            cells = list(unpacked(self.sheet.rows.get(line, "")))
            yield line, cells + [""] * (self.sheet.width - len(cells))


class WorkbookFile(CsvFile):
    def __init__(
        self, data: bytes, source: str, options: ReadOptions, like: Header | None, max_bytes: int | None
    ) -> None:
        self.sheet = Sheet(data, source, options.sheet, MemoryLimit(max_bytes))
        records = _SheetRecords("", source, ",", options.header_line or 1, sheet=self.sheet)
        super().__init__(records, source, options, like, max_bytes)

    def _plain(self, name: str) -> PlainColumn | None:
        """A stored number is no evidence for the decimal mark of those that are text."""
        if self._pointed(name) - {name} or self.columns[name].has_commas():
            return None
        plain = super()._plain(name)
        return (
            plain._replace(possible_marks={".", ","}, needs_point=False)
            if plain and plain.possible_marks
            else None
        )

    def _texts(self, name: str, trained: Attribute | None) -> Texts:
        pointed = self._pointed(name)
        texts = super()._texts(name, trained)
        if trained is not None:
            for_kind = self.sheet.for_kind[self.indexes[name], trained.kind]
            texts = texts._replace(
                cells=[t if t in trained.codes else for_kind.get(t, t) for t in texts.cells]
            )
        return texts._replace(is_stored_number=lambda text: "." in text and text not in pointed)

    def _pointed(self, name: str) -> set[str]:
        return self.sheet.pointed[self.indexes[name]]
