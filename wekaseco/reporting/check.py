"""How a table was read, and what is odd about it."""

import os
import re
from dataclasses import dataclass
from typing import Any

from wekaseco.exchange.files import read_table
from wekaseco.exchange.foreign import as_table
from wekaseco.formats.text_tables import TextTable, as_html, as_plain, figure, printable
from wekaseco.screening.findings import ColumnFacts, Finding, facts_of
from wekaseco.support.options import for_shell

_TYPES = {"numeric": "number", "nominal": "label", "string": "text", "date": "date"}
_OF_ONE_COLUMN = ("--group", "--time", "--weight")
_POSITION = re.compile("first|last|[0-9]+")  # which an option would not take for a name
_LEGEND = "IV: the information value. Below 0.02 a column tells next to nothing of the class, and above 0.5 very much."
_OF_NUMBERS = "The target is a number, so its quarters stand for classes."


@dataclass(frozen=True, repr=False)
class Check:
    """What `check` gives. `given` are the options under which the file was read, if they were typed."""

    source: str
    rows: int
    columns: tuple[ColumnFacts, ...]
    findings: tuple[Finding, ...]
    given: tuple[str, ...] = ()

    @property
    def options(self) -> list[str]:
        """Those that deal with the findings, as the words of a command."""
        pairs = [(finding.option, value) for finding in self.findings for value in finding.values]
        for column in self.columns:
            for finding in column.findings:
                names = () if _POSITION.fullmatch(column.name) else (column.name,)
                pairs += [(finding.option, value) for value in finding.values or names]
        words = list(self.given)
        for flag, value in dict.fromkeys(pairs):
            if flag is not None and not (flag in _OF_ONE_COLUMN and flag in words):
                words += [flag, value]
        return words

    def as_dict(self) -> dict[str, Any]:
        """As `--json` has it."""
        columns = [column._asdict() | {"findings": _listed(column.findings)} for column in self.columns]
        fields = {"file": self.source, "rows": self.rows, "columns": columns}
        return fields | {"findings": _listed(self.findings), "options": self.options}

    def to_frame(self) -> Any:
        """A pandas frame with a row for each column."""
        import pandas as pd

        return pd.DataFrame([column._asdict() | {"findings": _texts(column)} for column in self.columns])

    def _blocks(self) -> list[TextTable | str]:
        rows = [
            [
                c.name,
                _TYPES[c.type],
                c.role,
                f"{c.blanks:,}",
                f"{c.distinct:,}",
                figure(c.information_value, 3),
            ]
            for c in self.columns
        ]
        title = f"{self.source}: {self.rows:,} rows, {len(rows):,} columns"
        has_numbers = any((c.role, c.type) == ("class", "numeric") for c in self.columns)
        legend = _LEGEND + f"\n{_OF_NUMBERS}" * has_numbers
        blocks: list[TextTable | str] = [
            TextTable(title, ["column", "type", "role", "blanks", "values", "IV"], rows, 3, legend)
        ]
        odd = [[column.name, _texts(column)] for column in self.columns if column.findings]
        note = "\n".join(finding.text for finding in self.findings)
        if odd or note:
            blocks.append(TextTable("What is odd", ["column", "finding"], odd, 2, note))
        if not (options := self.options):
            return [
                *blocks,
                "There are no options to paste."
                if odd or note
                else "Nothing is odd, and no options are needed.",
            ]
        return [*blocks, f"Options to paste, once you agree with each:\n{printable(for_shell(*options))}"]

    def __str__(self) -> str:
        return "\n\n".join(block if isinstance(block, str) else as_plain(block) for block in self._blocks())

    def __repr__(self) -> str:
        count = len(self.findings) + sum(len(column.findings) for column in self.columns)
        return f"<Check: {len(self.columns)} columns, {count} findings>"

    def _repr_html_(self) -> str:
        return as_html(*self._blocks())


def check(data: Any, **options: Any) -> Check:
    """Show how each column is read, and what is odd about it, before any learning.

    Args:
        data: whatever `as_table` takes.
        **options: for a file, those of `read_table`; and for anything else, those of `as_table`.
    """
    table = read_table(data, **options) if isinstance(data, str | os.PathLike) else as_table(data, **options)
    return Check(table.source, len(table), *facts_of(table))


def _listed(findings: tuple[Finding, ...]) -> list[dict[str, Any]]:
    return [finding._asdict() for finding in findings]


def _texts(column: ColumnFacts) -> str:
    return "; ".join(finding.text for finding in column.findings)
