"""A number for each row that is the same in any file, format and order of the columns and labels.

Saved models depend on these numbers, so they must never change.
"""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Column, Table
from wekaseco.support.threads import in_threads, thread_count

Hashes = NDArray[np.uint64]

_MISSING = 2**32  # which no value's key is
_PART_ROWS = 2**15
_ROWS_PER_LABEL = 100


def mixed(keys: Hashes) -> Hashes:
    """The last step of Steele, Lea and Flood's SplitMix64."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))


def cell_hashes(column: Column) -> Hashes:
    """Numbers count to seven digits, since files and frames keep more or fewer."""
    attribute, values = column
    is_missing = np.isnan(values)
    if attribute.kind == "date":
        keys = (values + 0.0).view(np.uint64).copy()
    elif attribute.kind == "numeric":
        with np.errstate(over="ignore", invalid="ignore"):
            keys = (values.astype(np.float32) + np.float32(0)).view(np.uint32).astype(np.uint64)
    else:
        by_code = np.array([*map(_text_key, attribute.labels), _MISSING], dtype=np.uint64)
        keys = by_code[np.where(is_missing, -1, values).astype(np.intp)]
    keys[is_missing] = _MISSING
    return mixed(keys + np.uint64(_text_key(attribute.name) << 32))


def row_hashes(table: Table, names: Iterable[str]) -> Hashes:
    """Of the cells in these columns: the sum of their hashes."""
    hashes = np.zeros(len(table), dtype=np.uint64)
    columns = [table.column(table.header.positions[name]) for name in names]
    # A part stays in the processor's cache, and has enough rows to be worth hashing the labels again.
    step = max([_PART_ROWS, *(_ROWS_PER_LABEL * len(column.attribute.labels) for column in columns)])

    def add_up(first: int) -> None:
        for attribute, values in columns:
            hashes[first : first + step] += cell_hashes(Column(attribute, values[first : first + step]))

    in_threads(add_up, range(0, len(table), step), thread_count(len(table) * len(columns)))
    return hashes


def hashed_inputs(table: Table) -> list[str]:
    """The columns by which two rows are the same."""
    return [attribute.name for attribute in table.header.inputs if attribute.kind != "string"]


def _text_key(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))
