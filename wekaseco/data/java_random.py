"""Java's random number generator, and the shuffle that Weka builds on it."""

import numpy as np

from wekaseco.data import Indexes

# The linear congruential generator that Java's specification gives.
MULTIPLIER = 0x5DEECE66D
INCREMENT = 11
STATE_BITS = 48
MASK = 2**STATE_BITS - 1
# A rejected draw wastes the rest of its block, so blocks are short.
_BLOCK = 8192


class JavaRandom:
    """Gives the numbers of `java.util.Random(seed)`."""

    def __init__(self, seed: int) -> None:
        self.state = (int(seed) ^ MULTIPLIER) & MASK

    def next_int(self, bound: int | None = None) -> int:
        """A number from 0 to `bound` - 1, or with no bound any signed 32-bit number."""
        if bound is None:
            bits = self._next_bits(32)
            return bits - 2**32 if bits >= 2**31 else bits
        if not 0 < bound < 2**31:
            raise ValueError(f"the bound must be from 1 to 2**31 - 1, not {bound}")
        bound = int(bound)
        bits = self._next_bits(31)
        if bound & (bound - 1) == 0:
            return bound * bits >> 31
        while bits - bits % bound + bound > 2**31:
            bits = self._next_bits(31)
        return bits % bound

    def shuffled(self, count: int) -> Indexes:
        """The order in which Weka's `randomize` leaves `count` rows."""
        partners = np.zeros(count, dtype=np.intp)
        partners[:0:-1] = self._next_ints(np.arange(count, 1, -1))
        return _after_swaps(partners)

    def _next_bits(self, bits: int) -> int:
        self.state = (self.state * MULTIPLIER + INCREMENT) & MASK
        return self.state >> (STATE_BITS - bits)

    def _next_ints(self, bounds: Indexes) -> Indexes:
        """`next_int` of each bound in turn."""
        # k steps take a state s to s·scale[k] + offset[k]. Wrapping at 2**64 keeps the low 48 bits right.
        powers = np.full(min(len(bounds), _BLOCK) + 1, MULTIPLIER, dtype=np.uint64)
        powers[0] = 1
        powers = np.cumprod(powers)
        scale = powers[1:]
        offset = np.cumsum(powers[:-1]) * np.uint64(INCREMENT)
        draws = np.empty(len(bounds), dtype=np.intp)
        done = 0
        while done < len(bounds):
            block = bounds[done : done + _BLOCK]
            states = (scale * np.uint64(self.state) + offset)[: len(block)] & np.uint64(MASK)
            bits = (states >> np.uint64(STATE_BITS - 31)).astype(np.int64)
            remainders = bits % block
            rejected = np.flatnonzero(bits - remainders + block > 2**31)
            kept = int(rejected[0]) if len(rejected) else len(block)
            is_power_of_two = block & (block - 1) == 0
            draws[done : done + kept] = np.where(is_power_of_two, block * bits >> 31, remainders)[:kept]
            self.state = int(states[min(kept, len(block) - 1)])
            done += kept
        return draws


def _after_swaps(partners: Indexes) -> Indexes:
    """The result of swapping each position j, from last to first, with `partners[j]`, without that loop.

    Position j ends with what its partner held just then: the partner's own item, or the item that the
    previous swap with the same partner left there.
    """
    count = len(partners)
    if count < 2:
        return np.arange(count)
    targets, swaps = np.divmod(np.sort(partners * count + np.arange(count)), count)
    shares_target = targets[:-1] == targets[1:]
    is_latest = np.concatenate(([True], ~shares_target))
    filled_from = np.arange(count)
    filled_from[targets[is_latest]] = swaps[is_latest]
    order = partners.copy()
    order[swaps[:-1][shares_target]] = chain_ends(filled_from)[swaps[1:][shares_target]]
    return order


def chain_ends(links: Indexes) -> Indexes:
    """For each position, where following `links` stops: at a position that links to itself."""
    while not np.array_equal(further := links[links], links):
        links = further
    return links
