"""Naming a table's columns, and values that are worked out once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from wekaseco.data import Header
from wekaseco.formats.models.exports.sql_literals import by_engine, quoted
from wekaseco.support.errors import DataError, OptionError

_POSTGRESQL_NAME_BYTES = 63
_MOST_REPEATED = 200_000  # characters; MySQL takes statements of a few megabytes


@dataclass(frozen=True)
class Scope:
    header: Header
    dialect: str
    table: str | None

    def column(self, name: str) -> str:
        self._check_name(name)
        mark = "`" if self.dialect in ("sqlite", "mysql") else '"'
        column = quoted(name, mark)
        return column if self.table is None else f"{quoted(self.table, mark)}.{column}"

    def named(
        self, expressions: Mapping[str, str], word: str, source: str = "", longest: int = _MOST_REPEATED
    ) -> tuple[list[str], str]:
        """What stands for each expression, and the FROM clause that defines those. The expressions may draw on the
        FROM clause `source`. In MariaDB such a clause cannot see the row, so there each stands in full."""
        if self.dialect == "mysql":
            if max(map(len, expressions.values()), default=0) > longest:
                raise OptionError("this model is too large for MySQL; export the probabilities, or to python")
            return [f"({expression})" for expression in expressions.values()], ""
        if not expressions:
            return [], source
        names = list(map(self.alias, expressions))
        columns = ",\n    ".join(
            f"{text} AS {name}" for text, name in zip(expressions.values(), names, strict=True)
        )
        # Or SQLite and PostgreSQL would work each out again wherever it is named.
        once = " LIMIT 1" * (self.dialect != "duckdb" and bool(source))
        return names, f"\n  FROM (SELECT\n    {columns}{source}{once}\n  ) AS {self.alias(word)}"

    def alias(self, word: str) -> str:
        """A name that no column has, since in DuckDB an alias hides a column."""
        taken = {_folded(name) for name in (*self.header.positions, self.table or "")}
        while _folded(word) in taken:
            word += "_"
        return word

    def absence_guard(self, names: Iterable[str]) -> list[str]:
        """Branches of a CASE that are never taken. SQLite takes an unknown "name" for a string, but never an unknown
        `name`."""
        columns = [quoted(name, "`") for name in names if "*/" not in name and "/*" not in name]
        if self.dialect != "standard" or self.table is not None or not columns:
            return []
        tests = "\n  ".join(f"WHEN {column} <> {column} THEN NULL" for column in columns)
        return ["/* So that an absent column is an error. */", by_engine(tests, "", self.dialect).rstrip()]

    def _check_name(self, name: str) -> None:
        for other in self.header.positions.keys() - {name}:
            if self.dialect in ("standard", "postgresql") and _cut(other) == _cut(name):
                raise DataError(
                    f"PostgreSQL cuts the columns {name!r} and {other!r} to the same {_POSTGRESQL_NAME_BYTES} bytes; "
                    "rename one and learn again, or choose another dialect"
                )
            is_twin = (
                other.lower() == name.lower() if self.dialect == "mysql" else _folded(other) == _folded(name)
            )
            if is_twin and self.dialect != "postgresql":
                raise DataError(
                    f"SQLite, DuckDB and MySQL cannot tell the columns {name!r} and {other!r} apart; "
                    "rename one and learn again, or choose the dialect postgresql"
                )


def selected(expression: str, source: str) -> str:
    """`source` is a FROM clause, or nothing."""
    return f"(SELECT {expression}{source})" if source else expression


def _folded(name: str) -> bytes:
    """SQLite and DuckDB ignore the case of ASCII letters only."""
    return name.encode("utf-8", "surrogatepass").lower()


def _cut(name: str) -> str:
    return name.encode("utf-8", "surrogatepass")[:_POSTGRESQL_NAME_BYTES].decode(errors="ignore")
