"""JRip's random numbers, which begin from the text of one training row, and its order of the classes."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from wekaseco.data import Attribute, Floats, Table
from wekaseco.data.java_dates import format_date
from wekaseco.data.java_random import JavaRandom
from wekaseco.formats.tables.arff.tokens import quote_label
from wekaseco.search.columns import Rows

_SIX_DECIMALS = Decimal("1e-6")  # what Weka prints of a number
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)  # wide enough for the largest double with those


def begin(table: Table, labelled: Rows, class_weights: Floats, seed: int) -> tuple[JavaRandom, list[int]]:
    """The working generator, and the declared classes by ascending weight, with ties as JRip settles them."""
    text = row_text(table, int(labelled[JavaRandom(seed).next_int(len(labelled))]))
    random = JavaRandom(_string_hash(text) + int(seed))
    weights = class_weights.tolist()
    order = list(range(len(weights)))
    shuffler = JavaRandom(random.next_int())
    for last in order[:0:-1]:  # `shuffled` is made for many rows
        drawn = shuffler.next_int(last + 1)
        order[last], order[drawn] = order[drawn], order[last]
    _quicksort(order, weights)
    return random, order


def _string_hash(text: str) -> int:
    """Java's `String.hashCode`, as its specification gives it."""
    code = 0
    for unit in np.frombuffer(text.encode("utf-16-le", "surrogatepass"), dtype="<u2").tolist():
        code = (31 * code + unit) % 2**32
    return code - 2**32 if code >= 2**31 else code


def row_text(table: Table, row: int) -> str:
    """The row as Weka prints it, without its weight."""
    cells = list(enumerate(zip(table.attributes, table.values[row].tolist(), strict=True)))
    if table.sparse[row]:
        return "{" + ",".join(f"{at} {_cell_text(a, value)}" for at, (a, value) in cells if value != 0) + "}"
    return ",".join(_cell_text(attribute, value) for _, (attribute, value) in cells)


def _cell_text(attribute: Attribute, value: float) -> str:
    if math.isnan(value):
        return "?"
    if not attribute.is_ordered:
        return quote_label(attribute.labels[int(value)])
    if attribute.kind == "date":
        return quote_label(format_date(value, attribute.date_pattern))
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    if 2**53 <= abs(value) < 2**63:  # Java prints these as whole numbers, less the digits that mean nothing
        unit = 10 ** (len(str(2 ** max(math.frexp(value)[1] - 55, 0))) - 1)
        return "-" * (value < 0) + str((int(abs(value)) + unit // 2) // unit * unit)
    # Java rounds the shortest digits, and looks at the binary value only to settle a tie.
    shortest = Decimal(repr(value))
    is_tie = shortest.as_tuple().exponent == -7 and shortest.as_tuple().digits[-1] == 5
    rounded = _ROUNDING.quantize(Decimal(value) if is_tie else shortest, _SIX_DECIMALS)
    return f"{rounded:f}".rstrip("0").removesuffix(".")


def _quicksort(items: list[int], weights: list[float]) -> None:
    """A median-of-three quicksort. It is not stable, and JRip's class order depends on just how it is not."""

    def put_in_order(first: int, second: int) -> None:
        if weights[items[first]] > weights[items[second]]:
            items[first], items[second] = items[second], items[first]

    spans = [(0, len(items) - 1)]
    while spans:
        left, right = spans.pop()
        middle = (left + right) // 2
        if right - left == 1:
            put_in_order(left, right)
        elif right - left > 1:
            for pair in ((left, middle), (left, right), (middle, right)):
                put_in_order(*pair)
        if right - left <= 2:
            continue
        items[middle], items[right - 1] = items[right - 1], items[middle]
        pivot = weights[items[right - 1]]
        up = left
        down = right - 1
        while True:
            up = next(at for at in range(up + 1, right + 1) if weights[items[at]] >= pivot)
            down = next(at for at in range(down - 1, left - 1, -1) if weights[items[at]] <= pivot)
            if up >= down:
                break
            items[up], items[down] = items[down], items[up]
        items[up], items[right - 1] = items[right - 1], items[up]
        spans += [(left, up - 1), (up + 1, right)]
