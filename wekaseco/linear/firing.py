"""Which terms hold on which rows, and the sums that a regression over them needs."""

import threading
from collections.abc import Iterable, Sequence
from itertools import count as count_up

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Mask
from wekaseco.support.native import (
    ByteMatrix,
    Float64Matrix,
    Float64s,
    Int64Matrix,
    Int64s,
    Kernels,
    Struct,
    kernel,
)
from wekaseco.support.native.vectors import (
    BLOCK,
    TILE_LENGTH,
    TILE_WORDS,
    WORD,
    add_block_sums,
    add_term,
    multiply_by_term,
    tile_sum,
    words_for,
)
from wekaseco.support.threads import in_parts

KERNELS = Kernels("firing")

Grades = NDArray[np.uint8]

_BLOCK_WORDS = 8  # of each tile of a block, so that all fit the processor's first cache
_LINE = 8  # numbers in a line of the cache
_THREAD = threading.local()


class Terms(Struct):
    """A rule is a set of rows. A *graded* term holds by degrees, as a slope does: it has a byte for each row, and is
    worth so many times that as its height says. Both are 0 beyond the last row."""

    rows: int
    count: int
    bits: Int64Matrix  # terms × words
    graded: Int64s  # by term: its place among the grades, or -1
    grades: ByteMatrix
    heights: Float64s  # by term; a rule has 1


class _Summing(Struct):
    """A *partner* is a term times some values."""

    terms: Terms
    values: Float64Matrix  # kinds × rows
    kinds_alone: (
        int  # the first partners are these kinds; the others are the last kind times each of the first terms
    )
    count: int
    tiles: Float64Matrix
    sums: Float64Matrix  # terms × partners


class Firing:
    """Terms × rows. The first term has no conditions, and stands for the intercept."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.count = terms.count
        self.rows = terms.rows
        self._words = words_for(self.rows)

    @classmethod
    def of(cls, masks: Iterable[Mask], rows: int, grades: Sequence[Grades] = ()) -> "Firing":
        """The graded terms come after those of the masks."""
        packed = [np.packbits(mask, bitorder="little") for mask in masks]
        terms = blank_terms(rows, [False] * len(packed) + [True] * len(grades))
        terms.bits.view(np.uint8)[: len(packed), : len(packed[0])] = packed
        for place, own in enumerate(grades):
            terms.grades[place, :rows] = own
        return cls(terms)

    @classmethod
    def always(cls, rows: int) -> "Firing":
        return cls.of([np.ones(rows, dtype=bool)], rows)

    def mask(self, rule: int) -> Mask:
        return np.unpackbits(self.terms.bits[rule].view(np.uint8), count=self.rows, bitorder="little").view(
            bool
        )

    def values(self, term: int, rows: NDArray[np.intp] | slice = slice(None)) -> Floats:
        place = self.terms.graded[term]
        by_row = self.mask(term) if place < 0 else self.terms.grades[place, : self.rows]
        return self.terms.heights[term] * by_row[rows]

    def totals(
        self, coefficients: Floats, offset: Floats | None = None, exponentiates: bool = False
    ) -> Floats:
        """By row, the sum of its terms times their coefficients."""
        totals = np.empty(self.rows)

        def add_up(first: int, end: int) -> None:
            _add_up(self.terms, coefficients, totals, own_tiles()[0], first, end)
            rows = slice(first * WORD, end * WORD)
            if offset is not None:
                totals[rows] += offset[rows]
            if exponentiates:
                with np.errstate(over="ignore"):  # such a fit is refused for its deviance
                    np.exp(totals[rows], out=totals[rows])

        in_parts(add_up, self._words, 8 * self.count + 3 * WORD)
        return totals

    def sums(self, values: Floats, partner: int = 0) -> Floats:
        """For each term, that of these values times it, and times the partner."""

        def sum_part(first: int, end: int) -> Floats:
            sums = np.zeros(self.count)
            _sum_singly(self.terms, values, partner, own_tiles()[0], sums, first, end)
            return sums

        return _added(in_parts(sum_part, self._words, 8 * self.count + WORD, TILE_WORDS))

    def gram(self, values: Floats) -> Floats:
        """Terms × terms: the sums of these values times both."""
        return self.joint_sums(values[np.newaxis], self.count)

    def joint_sums(self, values: Floats, partners: int) -> Floats:
        """The `sums` of each row of values but the last; and then those of the last, with each of the first few terms
        as the partner. Together they take less time."""
        count = len(values) - 1 + partners

        def sum_part(first: int, end: int) -> Floats:
            sums = np.zeros((self.count, count + BLOCK))
            summing = _Summing(
                terms=self.terms,
                values=values,
                kinds_alone=len(values) - 1,
                count=count,
                tiles=own_tiles(),
                sums=sums,
            )
            _sum_jointly(summing, first, end)
            return sums

        return _added(in_parts(sum_part, self._words, 4 * count * (self.count + 8), TILE_WORDS))[:, :count].T

    def squares(self, values: Floats, sums: Floats) -> Floats:
        """Like the `sums` of these values, under each term's square."""
        if not len(self.terms.grades):
            return sums

        def sum_part(first: int, end: int) -> Floats:
            squares = np.zeros(self.count)
            _sum_squares(self.terms, values, own_tiles()[0], squares, first, end)
            return squares

        squares = _added(in_parts(sum_part, self._words, 40 * len(self.terms.grades), TILE_WORDS))
        return np.where(self.terms.graded < 0, sums, squares)


def own_tiles() -> Floats:
    """This thread's block of them. They begin at the cache's lines, since a vector across two loads half as fast."""
    if not hasattr(_THREAD, "tiles"):
        space = np.zeros(BLOCK * TILE_LENGTH + _LINE)
        first = -space.ctypes.data // space.itemsize % _LINE
        _THREAD.tiles = space[first : first + BLOCK * TILE_LENGTH].reshape(BLOCK, TILE_LENGTH)
    return _THREAD.tiles


def blank_terms(rows: int, is_graded: Sequence[int]) -> Terms:
    words = words_for(rows)
    places = count_up()
    graded = np.array([next(places) if own else -1 for own in is_graded], dtype=np.int64)
    return Terms(
        rows=rows,
        count=len(graded),
        bits=np.zeros((len(graded), words), dtype=np.int64),
        graded=graded,
        grades=np.zeros((next(places), words * WORD), dtype=np.uint8),
        heights=np.ones(len(graded)),
    )


def _added(parts: list[Floats]) -> Floats:
    return sum(parts[1:], parts[0])


@KERNELS.entry
def _add_up(
    terms: Terms, coefficients: Float64s, totals: Float64s, tile: Float64s, first_word: int, end_word: int
) -> None:
    for first in range(first_word, end_word, TILE_WORDS):
        words = min(TILE_WORDS, end_word - first)
        for at in range(words * WORD):
            tile[at] = 0.0
        for term in range(terms.count):
            _add(terms, term, coefficients[term], tile, first, words)
        for at in range(min(words * WORD, terms.rows - first * WORD)):
            totals[first * WORD + at] = tile[at]


@KERNELS.entry
def _sum_singly(
    terms: Terms,
    values: Float64s,
    partner: int,
    tile: Float64s,
    sums: Float64s,
    first_word: int,
    end_word: int,
) -> None:
    for first in range(first_word, end_word, TILE_WORDS):
        words = min(TILE_WORDS, end_word - first)
        fill_tile(terms, partner, values, tile, first, words)
        for term in range(terms.count):
            sums[term] += term_sum(terms, term, tile, first, words)


@KERNELS.entry
def _sum_jointly(summing: _Summing, first_word: int, end_word: int) -> None:
    """A partner needs no sums with the terms before its own, since those are the same the other way round."""
    alone = summing.kinds_alone
    for first in range(first_word, end_word, _BLOCK_WORDS):
        words = min(_BLOCK_WORDS, end_word - first)
        for block in range(0, summing.count, BLOCK):
            for partner in range(block, min(block + BLOCK, summing.count)):
                values = summing.values[min(partner, alone)]
                fill_tile(
                    summing.terms,
                    max(partner - alone, 0),
                    values,
                    summing.tiles[partner - block],
                    first,
                    words,
                )
            for term in range(max(block - alone, 0), summing.terms.count):
                _add_block(summing, term, block, first, words)
    for term in range(summing.count - alone):
        for later in range(term + 1, summing.count - alone):
            summing.sums[term][alone + later] = summing.sums[later][alone + term]


@kernel
def _add_block(summing: _Summing, term: int, block: int, first: int, words: int) -> None:
    terms = summing.terms
    place = terms.graded[term]
    if place < 0:
        add_block_sums(summing.sums[term], block, summing.tiles, terms.bits[term], first, words, 1.0)
    else:
        add_block_sums(
            summing.sums[term], block, summing.tiles, terms.grades[place], first, words, terms.heights[term]
        )


@KERNELS.entry
def _sum_squares(
    terms: Terms, values: Float64s, tile: Float64s, squares: Float64s, first_word: int, end_word: int
) -> None:
    for first in range(first_word, end_word, TILE_WORDS):
        words = min(TILE_WORDS, end_word - first)
        for term in range(terms.count):
            if terms.graded[term] >= 0:
                fill_tile(terms, term, values, tile, first, words)
                squares[term] += term_sum(terms, term, tile, first, words)


@kernel
def fill_tile(terms: Terms, term: int, values: Float64s, tile: Float64s, first: int, words: int) -> None:
    """With the values times the term."""
    size = min(words * WORD, terms.rows - first * WORD)
    for at in range(size):
        tile[at] = values[first * WORD + at]
    for at in range(size, words * WORD):
        tile[at] = 0.0
    place = terms.graded[term]
    if place < 0:
        multiply_by_term(tile, terms.bits[term], first, words, 1.0)
    else:
        multiply_by_term(tile, terms.grades[place], first, words, terms.heights[term])


@kernel
def term_sum(terms: Terms, term: int, tile: Float64s, first: int, words: int) -> float:
    place = terms.graded[term]
    if place < 0:
        return tile_sum(tile, terms.bits[term], first, words)
    return terms.heights[term] * tile_sum(tile, terms.grades[place], first, words)


@kernel
def _add(terms: Terms, term: int, coefficient: float, tile: Float64s, first: int, words: int) -> None:
    place = terms.graded[term]
    if place < 0:
        add_term(tile, terms.bits[term], first, words, coefficient)
    else:
        add_term(tile, terms.grades[place], first, words, coefficient * terms.heights[term])
