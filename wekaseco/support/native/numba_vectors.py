"""The functions of `vectors.py` as LLVM's vector instructions, which it fits to whatever the processor has."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin

from wekaseco.support.native import vectors
from wekaseco.support.native.numba_types import type_calls
from wekaseco.support.native.vectors import BLOCK, TILE_LENGTH, WORD

_LANES = 8  # doubles in the widest vectors, and so the rows of a byte of bits
_BYTE = ir.IntType(8)
_CELL = ir.IntType(32)
_INTEGER = ir.IntType(64)
_DOUBLES = ir.VectorType(ir.DoubleType(), _LANES)


@cache
def register() -> None:
    """None stands for an array, which is taken as it comes."""
    whole = types.int64
    real = types.float64
    _define(vectors.bit_count, whole, [whole], _bit_count)
    _define(vectors.lowest_bit, whole, [whole], _lowest_bit)
    _define(vectors.prefetch, types.void, [None, whole], _prefetch)
    _define(vectors.eight_bytes, whole, [None, whole], _eight_bytes)
    _define(vectors.bits_between, whole, [None, whole, whole, whole], _bits_between)
    _define(vectors.add_term, types.void, [None, None, whole, whole, real], _add_term)
    _define(vectors.multiply_by_term, types.void, [None, None, whole, whole, real], _multiply_by_term)
    _define(vectors.tile_sum, real, [None, None, whole, whole], _tile_sum)
    _define(
        vectors.add_block_sums, types.void, [None, whole, None, None, whole, whole, real], _add_block_sums
    )


def _define(
    function: Callable[..., Any], result: Any, kinds: list[Any], generate: Callable[..., Any]
) -> None:
    type_calls(
        function, lambda *given: result(*(kind or own for kind, own in zip(kinds, given, strict=True)))
    )

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        has_bytes = any(getattr(kind, "item", None) == types.uint8 for kind in signature.args)
        return generate(_Builder(builder, has_bytes), *arguments) or context.get_dummy_value()


class _Builder:
    """If it `has_bytes`, the term or the cells at hand have one for each row."""

    def __init__(self, builder: ir.IRBuilder, has_bytes: bool) -> None:
        self.ir = builder
        self.has_bytes = has_bytes

    def address(self, array: Any, item: Any, index: Any) -> Any:
        return self.ir.gep(self.ir.bitcast(array, item.as_pointer()), [index])

    def load(self, array: Any, item: Any, index: Any) -> Any:
        return self.ir.load(self.address(array, item, index), align=1)

    def repeated(self, value: Any, lanes: int) -> Any:
        blank = ir.Constant(ir.VectorType(value.type, lanes), None)
        first = self.ir.insert_element(blank, value, _CELL(0))
        return self.ir.shuffle_vector(first, blank, ir.Constant(ir.VectorType(_CELL, lanes), None))

    def plus_product(self, total: Any, values: Any, term: Any, index: Any) -> Any:
        """`index` counts vectors of rows."""
        if not self.has_bytes:
            mask = self.ir.bitcast(self.load(term, _BYTE, index), ir.VectorType(ir.IntType(1), _LANES))
            return self.ir.select(mask, self.ir.fadd(total, values), total)
        grades = self.ir.uitofp(self.load(term, ir.VectorType(_BYTE, _LANES), index), _DOUBLES)
        product = self.ir.fmul(values, grades, flags=["contract"])
        return self.ir.fadd(total, product, flags=["contract"])

    def accumulators(self, count: int) -> list[Any]:
        return [cgutils.alloca_once_value(self.ir, ir.Constant(_DOUBLES, None)) for _ in range(count)]

    def accumulate(self, accumulator: Any, values: Any, term: Any, index: Any) -> None:
        self.ir.store(self.plus_product(self.ir.load(accumulator), values, term, index), accumulator)

    def neighbours_added(self, left: Any, right: Any) -> Any:
        """The sums of lanes 0 and 1, 2 and 3, and so on through both vectors."""
        halves = (ir.VectorType(_CELL, _LANES)(list(range(odd, 2 * _LANES, 2))) for odd in range(2))
        return self.ir.fadd(*(self.ir.shuffle_vector(left, right, half) for half in halves))

    def lane_sums(self, totals: list[Any]) -> Any:
        """Of as many vectors as each has lanes."""
        while len(totals) > 1:
            totals = [self.neighbours_added(*pair) for pair in zip(totals[::2], totals[1::2], strict=True)]
        return totals[0]

    def vectors_in(self, words: Any) -> Any:
        return self.ir.mul(words, _INTEGER(WORD // _LANES))

    @contextmanager
    def each(self, count: Any) -> Iterator[Any]:
        with cgutils.for_range(self.ir, count) as loop:
            yield loop.index


def _bit_count(builder: _Builder, word: Any) -> Any:
    return builder.ir.ctpop(word)


def _lowest_bit(builder: _Builder, word: Any) -> Any:
    return builder.ir.cttz(word, cgutils.true_bit)


def _prefetch(builder: _Builder, data: Any, at: Any) -> None:
    """For reading, into all caches, as data."""
    arguments = [builder.address(data, _BYTE, at), _CELL(0), _CELL(3), _CELL(1)]
    prototype = ir.FunctionType(ir.VoidType(), [own.type for own in arguments])
    builder.ir.call(
        cgutils.get_or_insert_function(builder.ir.module, prototype, "llvm.prefetch.p0"), arguments
    )


def _eight_bytes(builder: _Builder, data: Any, at: Any) -> Any:
    return builder.load(builder.address(data, _BYTE, at), _INTEGER, _INTEGER(0))


def _bits_between(builder: _Builder, cells: Any, word: Any, low: Any, high: Any) -> Any:
    """Without a sign, a cell below `low` lies far above it."""
    item = _BYTE if builder.has_bytes else _CELL
    lows, spans = (
        builder.repeated(builder.ir.trunc(own, item), WORD) for own in (low, builder.ir.sub(high, low))
    )
    distances = builder.ir.sub(builder.load(cells, lows.type, word), lows)
    return builder.ir.bitcast(builder.ir.icmp_unsigned("<=", distances, spans), _INTEGER)


def _add_term(builder: _Builder, tile: Any, term: Any, first: Any, count: Any, coefficient: Any) -> None:
    coefficients = builder.repeated(coefficient, _LANES)
    with builder.each(builder.vectors_in(count)) as index:
        old = builder.load(tile, _DOUBLES, index)
        new = builder.plus_product(old, coefficients, term, builder.ir.add(builder.vectors_in(first), index))
        builder.ir.store(new, builder.address(tile, _DOUBLES, index), align=1)


def _multiply_by_term(builder: _Builder, tile: Any, term: Any, first: Any, count: Any, height: Any) -> None:
    heights = builder.repeated(height, _LANES)
    with builder.each(builder.vectors_in(count)) as index:
        old = builder.ir.fmul(builder.load(tile, _DOUBLES, index), heights)
        new = builder.plus_product(
            _DOUBLES(None), old, term, builder.ir.add(builder.vectors_in(first), index)
        )
        builder.ir.store(new, builder.address(tile, _DOUBLES, index), align=1)


def _tile_sum(builder: _Builder, tile: Any, term: Any, first: Any, count: Any) -> Any:
    """Each vector of a word has its own total, so that no addition waits for the last."""
    accumulators = builder.accumulators(WORD // _LANES)
    start = builder.vectors_in(first)
    with builder.each(count) as word:
        for part, accumulator in enumerate(accumulators):
            index = builder.ir.add(builder.vectors_in(word), _INTEGER(part))
            values = builder.load(tile, _DOUBLES, index)
            builder.accumulate(accumulator, values, term, builder.ir.add(start, index))
    totals = builder.lane_sums(list(map(builder.ir.load, accumulators)))
    return builder.ir.extract_element(builder.lane_sums([totals] * _LANES), _CELL(0))


def _add_block_sums(
    builder: _Builder, sums: Any, place: Any, tiles: Any, term: Any, first: Any, count: Any, height: Any
) -> None:
    first_tile = builder.ir.extract_value(tiles, 0)
    own_tiles = [
        builder.address(first_tile, ir.DoubleType(), _INTEGER(tile * TILE_LENGTH)) for tile in range(BLOCK)
    ]
    accumulators = builder.accumulators(BLOCK)
    start = builder.vectors_in(first)
    with builder.each(builder.vectors_in(count)) as index:
        for tile, accumulator in zip(own_tiles, accumulators, strict=True):
            values = builder.load(tile, _DOUBLES, index)
            builder.accumulate(accumulator, values, term, builder.ir.add(start, index))
    totals = builder.lane_sums(list(map(builder.ir.load, accumulators)))
    totals = builder.ir.fmul(totals, builder.repeated(height, _LANES))
    address = builder.ir.bitcast(builder.address(sums, ir.DoubleType(), place), _DOUBLES.as_pointer())
    builder.ir.store(builder.ir.fadd(builder.ir.load(address, align=1), totals), address, align=1)
