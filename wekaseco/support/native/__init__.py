"""Kernels: plain Python functions that run as machine code, or as they stand with every index checked.

A kernel works on numbers, arrays and `Struct`s. It allocates nothing and raises nothing, and may do only this
with an array: `vector[index]`, `matrix[row][column]` and `records[index].field`, with indexes from 0.
`vectors.py` has a few more operations, on sets of rows.
Mark those that Python calls with `Kernels.entry`, and those that they call with `kernel`.
"""

from wekaseco.support.native.callbacks import Callback, call
from wekaseco.support.native.kernels import Entry, Kernels, checked_mode, kernel
from wekaseco.support.native.structs import (
    Array,
    BoolMatrix,
    Bools,
    ByteMatrix,
    Bytes,
    Float64Matrix,
    Float64s,
    Int32Matrix,
    Int32s,
    Int64Matrix,
    Int64s,
    Record,
    Struct,
)

# About how many values a kernel may visit before it returns, so that Python can answer Ctrl-C within 0.1 s.
WORK_PER_CALL = 20_000_000

__all__ = [
    "WORK_PER_CALL",
    "Array",
    "BoolMatrix",
    "Bools",
    "ByteMatrix",
    "Bytes",
    "Callback",
    "Entry",
    "Float64Matrix",
    "Float64s",
    "Int32Matrix",
    "Int32s",
    "Int64Matrix",
    "Int64s",
    "Kernels",
    "Record",
    "Struct",
    "call",
    "checked_mode",
    "kernel",
]
