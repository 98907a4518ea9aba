"""The readers of tables."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from mutating import mutate_in_place, mutate_xml
from target import EXAMPLES, FILES, STEM, Target, as_file, as_text, contents

from wekaseco.data import Header
from wekaseco.formats.tables.any_format import read_table, read_with_copies
from wekaseco.formats.tables.arff.reader import read_arff
from wekaseco.formats.tables.arff.writer import write_arff
from wekaseco.formats.tables.csv import reader as csv_reader
from wekaseco.formats.tables.csv.writer import write_csv
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.support.errors import WekasecoError, collected_warnings

READ_OPTIONS = (
    ReadOptions(),
    ReadOptions(no_header=True),
    ReadOptions(separator=";", decimal="comma"),
    ReadOptions(separator="space", header_line=2),
    ReadOptions(date_format="dd/MM/yyyy", missing=["-"]),
    ReadOptions(class_attribute="first", nominal=[2], numeric=[3]),
)
PART_BREAK = b"\0"  # between the files that one input holds
WORKBOOK_PARTS = ("xl/workbook.xml", "xl/styles.xml", "xl/worksheets/sheet1.xml")
SHORT_CUTS_OFF = {
    "wekaseco.formats.tables.csv.columns.WrittenColumn.plain": lambda _: None,
    "wekaseco.formats.tables.text.labels._are_plain_words": lambda _: False,
    "wekaseco.formats.tables.text.column.may_be_number": lambda _: True,
    "wekaseco.formats.tables.text.kinds.may_be_date": lambda _: True,
}


def check_arff(data: bytes) -> None:
    table = read_arff(as_file(".arff", data))
    write_arff(table, "again.arff")
    try:
        again = read_arff("again.arff")
    except WekasecoError as error:
        raise AssertionError("what was written cannot be read") from error
    assert list(again.header.positions) == list(table.header.positions)
    assert np.array_equal(again.weights, table.weights)
    for attribute, before, after in zip(table.attributes, table.values.T, again.values.T, strict=True):
        assert attribute.kind == "string" or np.array_equal(before, after, equal_nan=True)


def check_csv(data: bytes) -> None:
    options = READ_OPTIONS[data[0] % len(READ_OPTIONS) if data else 0]
    path = as_file(".csv", data[1:])
    table = read_table(path, options)
    with suppress(WekasecoError):
        assert len(read_table(path, options, like=table.header)) >= len(table)  # empty records stay
    write_csv(table, "again.csv")


def csv_seeds() -> Iterator[bytes]:
    texts = (
        b"".join((EXAMPLES / "loans.csv").read_bytes().splitlines(keepends=True)[:8]),
        b'sep=;\r\nsum;day;ok\r\n"1.234,5";31.01.2024;1\r\n(2,5);01.02.2024 10:30;0\r\n',
        b"Title\n\na\tb\tc\n5%\t2024-01-31T10:00:00+01:00\tNA\n7%\t3 Jan 2024\t'=x\n",
        b"'a b',c\n'it\\'s, so',?\n",
        b'"a" "b"\n"1" 01JAN2020 NA\n"2" 02JAN2020 5\n',
        b'a,b,a\n13/01/2024 9:30 PM,007,"$1,200"\n02/01/2024,1e5,inf\n',
    )
    return (bytes([choice]) + text for text in texts for choice in range(len(READ_OPTIONS)))


def check_short_cuts(data: bytes) -> None:
    """The quick ways of reading CSV give what the careful one gives, in training and for new data."""
    options = READ_OPTIONS[data[0] % len(READ_OPTIONS) if data else 0]
    training, _, new = as_text(data[1:]).partition(as_text(PART_BREAK))
    if (header := _read_in_every_way(training, options, None)) is not None:
        _read_in_every_way(new or training, options, header)


def _read_in_every_way(text: str, options: ReadOptions, like: Header | None) -> Header | None:
    with ExitStack() as patches:
        for name, declining in SHORT_CUTS_OFF.items():
            patches.enter_context(patch(name, declining))
        careful = _outcome(text, options, like)
    assert _outcome(text, options, like) == careful
    with patch.object(csv_reader, "_LARGE", 0):
        assert _outcome(text, options, like) == careful
    return careful[0]


def _outcome(text: str, options: ReadOptions, like: Header | None) -> tuple[Any, ...]:
    with collected_warnings() as messages:
        try:
            file = csv_reader.CsvFile(text, f"{STEM}.csv", options, like)
            cells = [file.cells(name) for name in file.names]
            table = file.table()
        except WekasecoError as error:
            return None, str(error)
    notations = [attribute.notation for attribute in table.attributes]
    return table.header, notations, table.values.tobytes(), list(file.lines), cells, messages


def short_cut_seeds() -> Iterator[bytes]:
    yield from csv_seeds()
    yield b'\0a,b,c\r\n"p, q",1.5,x\r\n"two\nlines",NA,"say ""so"""\r\n\r\ny, -2e3,z\r\n'
    for first, second in (
        (b"2024-01-31", b"1999-12-01"),
        (b"31.01.2024 9:30", b"1.2.2024 23:05"),
        (b"1/31/2024 12:30:01 AM", b"2/3/2024 1:05:59 PM"),
        (b"2024-01-31T10:00:00.25+05:30", b"2024-02-29T23:59:59.999500+01:00"),
        (b"2024/1/31 10:00:00 UTC", b"2024/2/3 00:00:00 UTC"),
    ):
        text = b"a,c\n%b,x\n%b,y\nNA,x\n" % (first, second)
        yield b"\0" + text
        yield b"\0" + text + PART_BREAK + text


def check_table(path: Path) -> None:
    """A table that was read can be read again as new data, with its columns copied, and can be written."""
    table = read_table(path)
    with suppress(WekasecoError):
        again, copies = read_with_copies(path, ReadOptions(), table.header, list(table.header.positions))
        assert all(len(cells) == len(again) for _, cells in copies)
    with suppress(WekasecoError):
        write_csv(table, "again.csv")


def xrff_seeds() -> Iterator[bytes]:
    yield b"""<?xml version="1.0"?><dataset name="d"><header><attributes>
<attribute name="y" type="nominal" class="yes"><labels><label>a &amp; b</label><label>c</label></labels></attribute>
<attribute name="x" type="numeric"><metadata><property name="weight">2</property></metadata></attribute>
<attribute name="day" type="date" format="yyyy-MM-dd"/><attribute name="note" type="string"/>
</attributes></header><body><instances>
<instance weight="0.5"><value>c</value><value missing="yes"/><value>2024-01-31</value><value>so</value></instance>
<instance type="sparse"><value index="2">1.5</value><value index="4">more</value></instance>
</instances></body></dataset>"""


def check_c45(data: bytes) -> None:
    names, _, rows = data.partition(PART_BREAK)
    paths = as_file(".names", names), as_file(".data", rows)
    check_table(paths[len(data) % 2])


def c45_seeds() -> Iterator[bytes]:
    yield (
        b"yes, no. | classes\nage: continuous.\nkind: a, b\\,c,\n ?.\nid: ignore.\n\0"
        b"3, a, 7, yes.\n?, ?, 8, no\n"
    )
    yield (
        b"y.\ny: discrete 3.\nday: date.\nat: time.\ncase weight: continuous.\nsize: [ordered] s, m.\n\0"
        b"a, 2024/01/31, 10:30:00, 2, s\nb, ?, ?, 0.5, m\n"
    )


def keel_seeds() -> Iterator[bytes]:
    yield (
        b"@relation 'r'\n@attribute x real [0.0, 9.0]\n@attribute 'a b' {p, 'q, r'}\n@attribute n integer\n"
        b"@attribute y{yes,no}\n@inputs x, 'a b'\n@outputs y\n@data\n1.5, p, 1, yes\n<null>, 'q, r', ?, no\n"
    )


def orange_seeds() -> Iterator[bytes]:
    yield (
        b"x\tkind\tday\tw\tnote\ty\ncontinuous\ta b\\ c\ttime\tc\tstring\td\n\t\t\tweight\tmeta\tclass\n"
        b"1.5\ta\t2024-01-31\t2\tso\tyes\n?\tb c\t86400\t1\t\tno\n"
    )
    yield b"C#x,mS#note,T#day,i#id,n,cD#y\n1,so,2024-01-31 10:30,7,3,yes\n~,,,8,4,no\n"


def check_workbook(data: bytes) -> None:
    """An input holds some parts' XML, and is zipped here so that its checksums are right."""
    parts = WORKBOOK | dict(zip(WORKBOOK_PARTS, data.split(PART_BREAK), strict=False))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    check_table(as_file(".xlsx", content.getvalue()))


def _small_workbook() -> dict[str, bytes]:
    book = openpyxl.Workbook()
    book.active.append(["x", "day", "share", "at", "sum", "y"])
    book.active.append([1.5, date(2024, 1, 31), 0.25, time(10, 30), "=A2+1", "yes"])
    book.active.append(["2.5", datetime(2024, 2, 1, 9), 7, timedelta(hours=30), "#N/A", True])
    book.active["C2"].number_format = "0%"
    book.active["C3"].number_format = "000"
    book.create_sheet("other").append(["a", "b"])
    content = io.BytesIO()
    book.save(content)
    with zipfile.ZipFile(content) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook_seeds() -> Iterator[bytes]:
    seed = PART_BREAK.join(WORKBOOK[name] for name in WORKBOOK_PARTS)
    yield seed
    yield seed.replace(b"</f>", b"</f><v>2.5</v>")


def parquet_seeds() -> Iterator[bytes]:
    labels = ["yes", "no", None]
    columns = (
        [1.5, None, 2.0],
        [2**60, 1, 2],
        [True, None, False],
        [Decimal("1.25"), None, Decimal(2)],
        [date(2024, 1, 31), None, date(1, 1, 1)],
        [time(10, 30), None, time()],
        [timedelta(hours=30), None, timedelta()],
        pa.array([0, None, 10**12], pa.timestamp("ms", "Europe/Berlin")),
        pa.array(labels).dictionary_encode(),
    )
    tables = [pa.table({"x": column, "y": labels}) for column in columns]
    for index in (pd.RangeIndex(2, 8, 2, name="id"), pd.Index([5, 3, 4], name="id")):
        tables.append(pa.Table.from_pandas(pd.DataFrame({"y": labels}, index=index)))
    for table in tables:
        for stores_schema in (True, False):
            content = io.BytesIO()
            with pq.ParquetWriter(
                content, table.schema, compression="none", store_schema=stores_schema
            ) as writer:
                writer.write_table(table)
                writer.add_key_value_metadata(table.schema.metadata or {})
            yield content.getvalue()


WORKBOOK = _small_workbook()
TARGETS = {
    "arff": Target(check_arff, lambda: contents(FILES / "arff", "*.arff*")),
    "csv": Target(check_csv, csv_seeds),
    "short-cuts": Target(check_short_cuts, short_cut_seeds, most_bytes=400),
    "xrff": Target(lambda data: check_table(as_file(".xrff", data)), xrff_seeds, mutate_xml),
    "c45": Target(check_c45, c45_seeds),
    "keel": Target(lambda data: check_table(as_file(".dat", data)), keel_seeds),
    "orange": Target(lambda data: check_table(as_file(".tab", data)), orange_seeds),
    "workbook": Target(check_workbook, workbook_seeds, mutate_xml, most_bytes=2**13),
    "parquet": Target(lambda data: check_table(as_file(".parquet", data)), parquet_seeds, mutate_in_place),
}
