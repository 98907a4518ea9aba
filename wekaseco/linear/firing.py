"""Which rules fire on which rows, and the sums that a regression over rules needs."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Mask
from wekaseco.support.native import (
    WORK_PER_CALL,
    Bools,
    ByteMatrix,
    Float64Matrix,
    Float64s,
    Int32s,
    Int64s,
    Kernels,
    Struct,
    kernel,
)
from wekaseco.support.threads import in_threads, thread_count

KERNELS = Kernels("firing")

RULES_PER_BYTE = 8
PATTERNS = 2**RULES_PER_BYTE

_SAMPLED_ROWS = 100
_LANES = 3


class Bits(Struct):
    """A bit for each row and rule. Rule r is bit r % 8 of the row's byte r // 8."""

    rows: int
    width: int
    by_row: ByteMatrix


class _Summing(Struct):
    """A row's value is added once for each of its bytes, to the sum of that byte's pattern. Folding the patterns
    then gives a sum for each rule. With two rules to a byte:

        pattern     00  01  10  11
        sum          7   2   4   1      rule 1 has 4 + 1, and folding leaves [7 + 4, 2 + 1], so rule 0 has 3
    """

    bits: Bits
    values: Float64s  # by row
    rules: Int64s  # under each of which to sum
    is_inverted: Bools  # by place in `rules`: whether the sums are over the rows on which it does not fire
    may_invert: bool
    listed: Int32s
    pattern_sums: Float64Matrix  # bytes × patterns
    sums: Float64Matrix  # `rules` × all rules


class _Lanes(Struct):
    bits: Bits
    first: Float64s
    second: Float64s
    third: Float64s
    lane_sums: Float64Matrix  # bytes × patterns, each with its three sums side by side
    pattern_sums: Float64s
    sums: Float64Matrix


class _Combining(Struct):
    bits: Bits
    by_pattern: Float64Matrix  # bytes × patterns
    by_row: Float64s


class Firing:
    """Rows × rules. The first rule has no conditions, and stands for the intercept."""

    def __init__(self, by_row: NDArray[np.uint8], count: int) -> None:
        self.count = count
        self.bits = Bits(rows=by_row.shape[0], width=by_row.shape[1], by_row=by_row)
        self.threads = thread_count(by_row.size)

    @classmethod
    def of(cls, masks: Iterable[Mask], count: int, rows: int) -> "Firing":
        by_column = np.zeros((bytes_for(count), rows), dtype=np.uint8)
        for rule, mask in enumerate(masks):
            byte, bit = divmod(rule, RULES_PER_BYTE)
            by_column[byte] |= mask.view(np.uint8) << bit
        return cls(np.ascontiguousarray(by_column.T), count)

    @classmethod
    def always(cls, rows: int) -> "Firing":
        return cls(np.ones((rows, 1), dtype=np.uint8), 1)

    def mask(self, rule: int) -> Mask:
        byte, bit = divmod(rule, RULES_PER_BYTE)
        return self.bits.by_row[:, byte] & (1 << bit) != 0

    def values(self, term: int) -> Floats:
        """By row."""
        return self.mask(term).astype(np.float64)

    def squares(self, values: Floats, sums: Floats) -> Floats:
        """Like the `sums` of these values, under each term's square."""
        return sums

    def graded_totals(self, by_rule: Floats) -> Floats | None:
        """By row, what the `pattern_totals` leave out."""
        return None

    def sums(self, values: Floats) -> Floats:
        """For each rule, the sum over its rows."""
        return self.joint_sums(values, [0])[0]

    def three_sums(self, first: Floats, second: Floats, third: Floats) -> Floats:
        """3 × rules: the `sums` of each of these, in little more than the time of one."""
        sums = np.empty((_LANES, self.bits.width * RULES_PER_BYTE))
        lanes = _Lanes(
            bits=self.bits,
            first=first,
            second=second,
            third=third,
            lane_sums=np.zeros((self.bits.width, _LANES * PATTERNS)),
            pattern_sums=np.empty(PATTERNS),
            sums=sums,
        )
        _sum_lanes(lanes)
        return sums[:, : self.count]

    def joint_sums(self, values: Floats, rules: Sequence[int]) -> Floats:
        """These rules × all rules: the sum over the rows on which both fire."""
        bits = self.bits
        chosen = np.array(rules, dtype=np.int64)
        sums = np.empty((len(chosen), bits.width * RULES_PER_BYTE))
        is_inverted = np.empty(len(chosen), dtype=bool)
        step = 1 if self.threads > 1 else 1 + WORK_PER_CALL // (bits.rows * bits.width)

        def sum_from(first: int) -> None:
            summing = _Summing(
                bits=bits,
                values=values,
                rules=chosen,
                is_inverted=is_inverted,
                may_invert=rules[0] == 0,
                listed=np.empty(bits.rows, dtype=np.int32),
                pattern_sums=np.zeros((bits.width, PATTERNS)),
                sums=sums,
            )
            _sum_jointly(summing, first, min(first + step, len(chosen)))

        in_threads(sum_from, range(0, len(chosen), step), self.threads)
        sums[is_inverted] = sums[0] - sums[is_inverted]
        return sums[:, : self.count]

    def pattern_totals(self, by_rule: Floats) -> Floats:
        """Bytes × patterns: the total of the rules that fire."""
        padded = np.zeros(self.bits.width * RULES_PER_BYTE)
        padded[: self.count] = by_rule
        return padded.reshape(-1, RULES_PER_BYTE) @ _BITS_OF_PATTERNS

    def combined(self, by_pattern: Floats, multiplies: bool) -> Floats:
        """For each row, the sum or the product of these values at its bytes' patterns."""
        by_row = np.empty(self.bits.rows)
        _combine(_Combining(bits=self.bits, by_pattern=by_pattern, by_row=by_row), multiplies)
        return by_row


_BITS_OF_PATTERNS = (np.arange(PATTERNS) >> np.arange(RULES_PER_BYTE)[:, np.newaxis] & 1).astype(np.float64)


def bytes_for(rules: int) -> int:
    return -(-rules // RULES_PER_BYTE)


@kernel
def list_rows(bits: Bits, rule: int, is_inverted: bool, listed: Int32s) -> int:
    """Those on which the rule fires, or else the others. Returns how many there are."""
    byte = rule // RULES_PER_BYTE
    bit = rule % RULES_PER_BYTE
    count = 0
    for row in range(bits.rows):
        listed[count] = row
        count += ((bits.by_row[row][byte] >> bit) & 1) != is_inverted
    return count


@kernel
def is_common(bits: Bits, rule: int) -> bool:
    """Whether a rule, other than the first, seems to fire on most rows. Its sums then come sooner from those of the
    other rows."""
    count = 0
    for sample in range(_SAMPLED_ROWS):
        patterns = bits.by_row[sample * bits.rows // _SAMPLED_ROWS]
        count += (patterns[rule // RULES_PER_BYTE] >> (rule % RULES_PER_BYTE)) & 1
    return rule > 0 and 2 * count > _SAMPLED_ROWS


@KERNELS.entry
def _combine(combining: _Combining, multiplies: bool) -> None:
    bits = combining.bits
    for row in range(bits.rows):
        patterns = bits.by_row[row]
        value = combining.by_pattern[0][patterns[0]]
        for byte in range(1, bits.width):
            other = combining.by_pattern[byte][patterns[byte]]
            value = value * other if multiplies else value + other
        combining.by_row[row] = value


@KERNELS.entry
def _sum_jointly(summing: _Summing, first: int, end: int) -> None:
    bits = summing.bits
    for place in range(first, end):
        rule = summing.rules[place]
        summing.is_inverted[place] = summing.may_invert and is_common(bits, rule)
        for at in range(list_rows(bits, rule, summing.is_inverted[place], summing.listed)):
            row = summing.listed[at]
            value = summing.values[row]
            patterns = bits.by_row[row]
            for byte in range(bits.width):
                summing.pattern_sums[byte][patterns[byte]] += value
        for byte in range(bits.width):
            fold(summing.pattern_sums[byte], summing.sums[place], byte * RULES_PER_BYTE)


@KERNELS.entry
def _sum_lanes(lanes: _Lanes) -> None:
    bits = lanes.bits
    for row in range(bits.rows):
        first = lanes.first[row]
        second = lanes.second[row]
        third = lanes.third[row]
        patterns = bits.by_row[row]
        for byte in range(bits.width):
            own = lanes.lane_sums[byte]
            place = _LANES * np.int64(patterns[byte])
            own[place] += first
            own[place + 1] += second
            own[place + 2] += third
    for byte in range(bits.width):
        for lane in range(_LANES):
            for pattern in range(PATTERNS):
                lanes.pattern_sums[pattern] = lanes.lane_sums[byte][_LANES * pattern + lane]
            fold(lanes.pattern_sums, lanes.sums[lane], byte * RULES_PER_BYTE)


@kernel
def fold(pattern_sums: Float64s, sums: Float64s, first_rule: int) -> None:
    """Leaves `pattern_sums` zero."""
    for bit in range(RULES_PER_BYTE - 1, -1, -1):
        half = 1 << bit
        total = 0.0
        for pattern in range(half):
            total += pattern_sums[half + pattern]
            pattern_sums[pattern] += pattern_sums[half + pattern]
            pattern_sums[half + pattern] = 0.0
        sums[first_rule + bit] = total
    pattern_sums[0] = 0.0
