"""Reading Parquet. Its text is read by the rules for CSV, so that a table gives the same rules in either."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wekaseco.data import Attribute, Header
from wekaseco.data.labels import decimal_text, number_text
from wekaseco.formats.tables.cell_file import CellFile, Texts
from wekaseco.formats.tables.meanings import Declaration
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.formats.tables.text.plain import PlainColumn, keep_their_digits
from wekaseco.support.errors import WekasecoError, file_error, one_line, warn
from wekaseco.support.options import for_shell

_BATCH_ROWS = 2**16
_CAUTIOUS_BATCH_ROWS = 256  # of text that no dictionary holds, of which a few bytes can unpack to any length
_UNNAMED_INDEX = "__index_level_"
# The last three come of pandas' notes, which are JSON that Arrow does not check.
_DAMAGE = (pa.ArrowException, OSError, ValueError, OverflowError, LookupError, TypeError, AttributeError)


class ParquetFile(CellFile):
    """Columns are read one at a time, and only if they are asked for."""

    def __init__(
        self, data: bytes, source: str, options: ReadOptions, like: Header | None, max_bytes: int | None
    ) -> None:
        super().__init__(source, options, like, max_bytes)
        self._data = pa.py_buffer(data)
        self._bytes_read = 0
        with reading(source):
            file = opened(self._data)
            self._schema = file.schema_arrow
            groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
            self._ranges = _named_ranges(self._schema)
            self.names = [*self._ranges, *_stored_names(self._schema)]
            notes = {
                note["field_name"]: note for note in (self._schema.pandas_metadata or {}).get("columns", ())
            }
            self._periods = {
                n: t for n, note in notes.items() if (t := str(note["numpy_type"])).startswith("period[")
            }
            self.categorical = {field.name for field in self._schema if _is_categorical(field, notes)}
            ordered = [field.name for field in self._schema if _is_ordered(field, notes)]
            rows = sum(group.num_rows for group in groups)
            if rows < file.metadata.num_rows:  # Arrow would silently stop at the fewer
                raise ValueError(f"its parts have {rows:,} of its {file.metadata.num_rows:,} rows")
        if not self.names or len(set(self.names)) < len(self.names):
            raise file_error(source, None, "the table needs columns, each with a name of its own")
        self.limit.check_table(rows, len(self.names), source)
        self.limit.check(sum(group.total_byte_size for group in groups), source, "unpacking it needs")
        self.lines = range(1, rows + 1)
        if like is None:
            orders = (Declaration((name,), self._categories(name)) for name in ordered if name in self.names)
            self.orders = [order for order in orders if order.values]

    def _categories(self, name: str) -> tuple[str, ...]:
        """Only those of text keep their order in the file. Numbers are taken to rise."""
        with reading(self.source, name):
            batches = list(self._batches(name))
            if not pa.types.is_dictionary(self._kind(name)):
                values = pa.chunked_array(batches, self._kind(name)).unique().drop_null().sort()
                return tuple(filter(None, _spelled(values)))
            order = _one_order([list(filter(None, _spelled(batch.dictionary))) for batch in batches])
        if order is None:
            warn(f"{self.source}: its parts do not settle the order of {name!r}; for one, give --order")
        return order or ()

    def cells(self, name: str) -> list[str]:
        cells, codes, *_ = self._read(name)
        return [cells[code] for code in codes.tolist()]

    def _kind(self, name: str) -> Any:
        return pa.int64() if name in self._ranges else self._schema.field(name).type

    def _plain(self, name: str) -> PlainColumn | None:
        kind = self._kind(name)
        is_labelled = name in self._periods or (name in self.categorical and self.like is None)
        if is_labelled or not (pa.types.is_integer(kind) or pa.types.is_float64(kind)):
            return None
        with reading(self.source, name):
            numbers = pa.chunked_array(self._batches(name), kind).to_numpy().astype(np.float64)
        return PlainColumn(numbers, {".", ","}, ()) if keep_their_digits(numbers) else None

    def _texts(self, name: str, trained: Attribute | None) -> Texts:
        is_unneeded = self.like is not None and trained is None
        if is_unneeded and not _is_text(self._kind(name)):  # text may be the class under another name
            return Texts([""], np.zeros(len(self.lines), dtype=np.intp))
        return self._read(name, trained)

    def _read(self, name: str, trained: Attribute | None = None) -> Texts:
        kind = self._kind(name)
        if pa.types.is_nested(kind) or pa.types.is_fixed_size_binary(kind):
            cause = f"the cells of {name!r} are {kind}, not numbers, dates or text"
            raise file_error(
                self.source, None, f"{cause}; convert that column, or leave it out with --ignore"
            )
        places: dict[str, int] = {}
        codes = [np.empty(0, dtype=np.intp)]
        with reading(self.source, name):
            for batch in self._batches(name):
                cells, own_codes = _coded(
                    self._as_meant(name, batch, trained), trained.codes if trained else ()
                )
                by_code = np.array([places.setdefault(cell, len(places)) for cell in cells], dtype=np.intp)
                codes.append(by_code[own_codes])
        if pa.types.is_timestamp(kind):
            self._check_years(name, list(places), np.concatenate(codes))
        is_stored_number = (lambda _: True) if _is_number(kind) else None
        return Texts(list(places), np.concatenate(codes), is_stored_number)

    def _as_meant(self, name: str, batch: Any, trained: Attribute | None) -> Any:
        """A period is its first day, unless the model has it as a label or as its number."""
        if trained is not None and trained.notation.single and pa.types.is_float32(batch.type):
            return batch.cast(pa.float64())
        if name not in self._periods:
            return batch
        import pandas as pd

        ordinals = getattr(batch, "storage", batch)
        if trained is not None and trained.kind == "numeric":
            return ordinals
        periods = pd.arrays.PeriodArray(
            ordinals.fill_null(pd.NaT.value).to_numpy(), dtype=pd.api.types.pandas_dtype(self._periods[name])
        )
        if trained is not None and trained.kind == "nominal":
            return pa.array([None if period is pd.NaT else str(period) for period in periods], pa.string())
        return pa.array(periods.start_time.to_numpy(), from_pandas=True)

    def _check_years(self, name: str, cells: list[str], codes: np.ndarray) -> None:
        for code, cell in enumerate(cells):
            if cell and not (cell[:4].isdecimal() and cell[4] == "-"):
                cause = f"{name!r} has a date outside the years 1 to 9999; mend it, or give --ignore {for_shell(name)}"
                raise file_error(self.source, self.lines[int(np.argmax(codes == code))], cause)

    def _batches(self, name: str) -> Iterator[Any]:
        if name in self._ranges:
            start, step = self._ranges[name]
            yield pa.array(start + step * np.arange(len(self.lines)))
            return
        rows = 0
        for batch in self._stored_batches(name):
            rows += len(batch)
            if rows > len(self.lines):
                break
            yield batch
        if rows != len(self.lines):
            raise ValueError(f"it does not have the {len(self.lines):,} rows that the file declares")

    def _stored_batches(self, name: str) -> Iterator[Any]:
        """Text is kept in its dictionary where it can be, since one long value may stand in every row.

        Only trying shows where: asking Arrow for a damaged column's encodings aborts the process.
        """
        done = 0
        with suppress(OSError, pa.ArrowNotImplementedError):
            file = opened(self._data, read_dictionary=[name])
            for batch in file.iter_batches(_BATCH_ROWS, columns=[name]):
                yield batch.column(name)
                done += len(batch)
            return
        for batch in opened(self._data).iter_batches(_CAUTIOUS_BATCH_ROWS, columns=[name]):
            self._bytes_read += batch.nbytes
            self.limit.check(4 * self._bytes_read, self.source, "unpacking it needs")
            if done < len(batch):
                yield batch.column(name)[done:]
            done = max(done - len(batch), 0)


def opened(data: Any, **options: Any) -> Any:
    """Spark's timestamps would otherwise be held in nanoseconds, which wrap round after 2262."""
    return pq.ParquetFile(data, coerce_int96_timestamp_unit="ms", **options)


@contextmanager
def reading(source: str, name: str | None = None) -> Iterator[None]:
    try:
        yield
    except WekasecoError:
        raise
    except _DAMAGE as error:
        what = "is damaged" if name is None else f"is damaged, or {name!r} holds what no table can"
        cause = f"the Parquet file {what} ({one_line(error)[:120]})"
        raise file_error(source, None, f"{cause}; write it again") from None


def _named_ranges(schema: Any) -> dict[str, tuple[int, int]]:
    """The start and step of a pandas index that counts up, of which nothing more is stored."""
    index = (schema.pandas_metadata or {}).get("index_columns", ())
    ranges = (
        entry for entry in index if isinstance(entry, dict) and entry.get("name") not in (None, *schema.names)
    )
    return {str(entry["name"]): (entry["start"], entry["step"]) for entry in ranges}


def _stored_names(schema: Any) -> list[str]:
    """pandas puts its index last, where it would be taken for the class. A named one goes first, as in its CSV."""
    index = [name for name in (schema.pandas_metadata or {}).get("index_columns", ()) if name in schema.names]
    named = [name for name in index if not name.startswith(_UNNAMED_INDEX)]
    return named + [name for name in schema.names if name not in index]


def _one_order(orders: list[list[str]]) -> tuple[str, ...] | None:
    """The only one that keeps each of these, if there is such."""
    steps = {step for order in orders for step in pairwise(order)}
    sorter = TopologicalSorter[str]({label: () for order in orders for label in order})
    for lower, higher in steps:
        sorter.add(higher, lower)
    try:
        merged = tuple(sorter.static_order())
    except CycleError:
        return None
    return merged if steps.issuperset(pairwise(merged)) else None


def _is_categorical(field: Any, notes: Mapping[str, Any]) -> bool:
    """Arrow restores only categories of text, but pandas' notes tell of the others."""
    return pa.types.is_dictionary(field.type) or notes.get(field.name, {}).get("pandas_type") == "categorical"


def _is_ordered(field: Any, notes: Mapping[str, Any]) -> bool:
    if pa.types.is_dictionary(field.type):
        return field.type.ordered or any(key.startswith(b"_PL_ENUM") for key in field.metadata or ())
    if _is_text(field.type):  # from the names of folders, which have no order
        return False
    return _is_categorical(field, notes) and bool(notes[field.name]["metadata"]["ordered"])


def _is_text(kind: Any) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_dictionary(kind)


def _is_number(kind: Any) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def _coded(array: Any, labels: Container[str]) -> tuple[list[str], np.ndarray]:
    """The distinct cells in order of appearance, and the rows' positions among them."""
    if pa.types.is_null(array.type) or isinstance(array.type, pa.BaseExtensionType):  # such as UUID
        array = pa.array([None if value is None else str(value) for value in array.to_pylist()], pa.string())
    encoded = pc.dictionary_encode(array)
    positions = encoded.indices.cast(pa.int64()).fill_null(-1).to_numpy()
    # The last place is that of null.
    firsts = np.full(len(encoded.dictionary) + 1, len(positions))
    np.minimum.at(firsts, positions, np.arange(len(positions)))
    order = firsts.argsort()
    distinct = order[: np.count_nonzero(firsts < len(positions))]
    values = encoded.dictionary.take(pa.array(distinct, mask=distinct == len(encoded.dictionary)))
    return [text or "" for text in _spelled(values, labels)], order.argsort().take(positions)


def _spelled(values: Any, labels: Container[str] = ()) -> list[str | None]:
    """A decimal loses the zeros that its scale adds, unless it is one of the model's `labels` with them."""
    kind = values.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        moments = values.to_numpy(False).astype("datetime64[ms]")
        texts = np.datetime_as_string(moments, unit="ms").tolist()
        return [
            None if text == "NaT" else text.replace("T", " ").removesuffix(" 00:00:00.000") for text in texts
        ]
    if pa.types.is_duration(kind):  # in seconds, as in a frame
        return _spelled(pa.array(values.to_numpy(False) / np.timedelta64(1, "s"), from_pandas=True))
    if pa.types.is_boolean(kind):
        return [None if value is None else str(value) for value in values.to_pylist()]
    # Arrow gives the shortest text, so that 0.3 in single precision stays 0.3.
    texts = values.cast(pa.string()).to_pylist()
    if pa.types.is_decimal(kind):
        return [text if text is None or text in labels else decimal_text(Decimal(text)) for text in texts]
    return [text and number_text(float(text)) for text in texts] if pa.types.is_floating(kind) else texts
