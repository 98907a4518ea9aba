"""What kernels ask of the processor's vector units, where LLVM would not find the way from a plain loop.

Each stands here in NumPy, for the checked mode, and in `numba_vectors.py` as vector instructions. A set of rows is an
array of *words*, in which row r is bit r % 64 of word r // 64. A *tile* holds a number for each row of a few words,
from that with the index `first`.
"""

import numpy as np

from wekaseco.support.native.structs import Bytes, Float64Matrix, Float64s, Int32s, Int64s

WORD = 64
TILE_WORDS = 32
TILE_LENGTH = TILE_WORDS * WORD + 72  # a little more, so that tiles do not compete for one place in the cache
BLOCK = 8  # tiles that are summed in one pass

_ALL_BITS = 2**WORD - 1


def words_for(rows: int) -> int:
    return -(-rows // WORD)


def bit_count(word: int) -> int:
    return (word & _ALL_BITS).bit_count()


def lowest_bit(word: int) -> int:
    """Its position. The word is not 0."""
    return (word & -word).bit_length() - 1


def prefetch(data: Bytes, at: int) -> None:
    """A hint that this byte will soon be read."""


def eight_bytes(data: Bytes, at: int) -> int:
    """With the first as the lowest."""
    return int.from_bytes(data[at : at + 8].tobytes(), "little", signed=True)


def bits_between(cells: Int32s | Bytes, word: int, low: int, high: int) -> int:
    """The rows of a whole word whose cells are from low to high."""
    own = _span(cells, word, 1)
    return np.packbits((low <= own) & (own <= high), bitorder="little").view(np.int64).item()


def add_term(tile: Float64s, term: Int64s | Bytes, first: int, count: int, coefficient: float) -> None:
    """A `term` is a set of rows, or has a byte for each row. `count` is in words."""
    _span(tile, 0, count)[:] += coefficient * _factors(term, first, count)


def multiply_by_term(tile: Float64s, term: Int64s | Bytes, first: int, count: int, height: float) -> None:
    _span(tile, 0, count)[:] *= height * _factors(term, first, count)


def tile_sum(tile: Float64s, term: Int64s | Bytes, first: int, count: int) -> float:
    """Of the tile's numbers times the term's."""
    return _span(tile, 0, count) @ _factors(term, first, count)


def add_block_sums(
    sums: Float64s,
    place: int,
    tiles: Float64Matrix,
    term: Int64s | Bytes,
    first: int,
    count: int,
    height: float,
) -> None:
    """Adds the `tile_sum` of each of a block's tiles, times the height, to the sums from that place on."""
    factors = height * _factors(term, first, count)
    for tile in range(BLOCK):
        sums[place + tile] += _span(tiles[tile], 0, count) @ factors


def _factors(term: Int64s | Bytes, first: int, count: int) -> Bytes:
    if term.dtype == np.uint8:
        return _span(term, first, count)
    return np.unpackbits(term[first : first + count].view(np.uint8), bitorder="little")


def _span(by_row: np.ndarray, first: int, count: int) -> np.ndarray:
    return by_row[first * WORD : (first + count) * WORD]
