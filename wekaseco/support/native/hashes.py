"""Well-spread bits from any bits, for hash tables and for drawing lots."""

import numpy as np

from wekaseco.support.native import kernel


@kernel
def mix(bits: np.uint64) -> np.uint64:
    """The finaliser of the SplitMix64 generator, with its constants: every input bit affects every output bit."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def integer_bits(value: int) -> np.uint64:
    """Negative numbers too, in two's complement."""
    return np.uint64(np.int64(value))


@kernel
def float_bits(value: float) -> np.uint64:
    return np.float64(value).view(np.uint64)


@kernel
def slot_for(bits: np.uint64, slot_count: int) -> int:
    """Where to look first in a hash table whose size is a power of two."""
    return int(np.int64(bits)) & (slot_count - 1)
