"""The best few of many numbers, within a kernel."""

from wekaseco.linear.ties import TIE
from wekaseco.support.native import Float64s, Int64s, kernel


@kernel
def rank(values: Float64s, count: int, floor: float, most: int, ranked: Int64s) -> int:
    """Lists the places of at most so many values above the floor, from the highest, and of equals the first. Returns
    how many there are."""
    size = 0
    for place in range(count if most else 0):
        value = values[place]
        if value > (values[ranked[most - 1]] if size == most else floor) + TIE:
            size = min(size + 1, most)
            at = size - 1
            while at > 0 and value > values[ranked[at - 1]] + TIE:
                ranked[at] = ranked[at - 1]
                at -= 1
            ranked[at] = place
    return size
