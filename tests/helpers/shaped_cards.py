"""A card of slopes and a long lookup of awkward labels, with rows on and beside every edge."""

import math
from decimal import Decimal

import numpy as np
import pandas as pd

from wekaseco import Condition, Model, as_table, points
from wekaseco.rules.shape_lines import SlopePoints, lookup_lines, slope_lines
from wekaseco.rules.shapes import Slope
from wekaseco.rules.terms import Line

AWKWARD = ["it's", "=1+1", "a*", "*/ --", "<b> & ]", "back\\slash", "Zürich", "two  spaces", "007", "other"]
# The column, the bounds and the unit; and the points for each, for a blank and for any row.
SLOPES = [
    ("dose", "-0.3", "0.75", "0.1", 2, 5, 0),
    ("dose", "0.5", "2", "0.25", -3, 0, 1),
    ("age", "40", "75", "5", 1, 2, 0),
]
SPECIAL = [-7, 62]


def shaped_card(labels, classes=("bad", "good"), beside=math.nextafter):
    """The model, new rows, and the points of the first class for each. `beside` gives a number's neighbours."""
    draw = np.random.default_rng(labels)
    towns = [*AWKWARD, *(f"Town {number}" for number in range(labels - len(AWKWARD)))]
    entries = dict(zip([None, *towns], [4, *draw.integers(-3, 4, labels).tolist()], strict=True))
    entries |= {town: 1 + place % 2 for place, town in enumerate(AWKWARD)}
    count = 2 * labels
    training = {"dose": draw.normal(size=count), "age": draw.integers(20, 90, count), "town": towns * 2}
    table = as_table(pd.DataFrame(training).assign(y=np.resize(classes, count)), special={"age": SPECIAL})
    header = table.header
    lines = [Line((Condition("age", "<", 50.0),), 0, -2)]
    for name, *numbers, each, blank, base in SLOPES:
        lines += slope_lines(header[name], 0, Slope(*map(float, numbers)), SlopePoints(each, blank, base))
    lines += lookup_lines(header["town"], 0, entries)
    lines += [Line((Condition("dose", ">=", 0.2), Condition("town", "=", "it's")), 0, 3)]
    for code in range(1, len(classes) - 1):
        lines += lookup_lines(header["town"], code, dict.fromkeys(towns[::3], 9))
    card = points.counted_card(lines, [-9, *[0] * (len(classes) - 1)], 4, table)

    def near(edges):
        sides = [float(beside(edge, way)) for edge in edges for way in (-math.inf, math.inf)]
        return [*edges, *sides, None, -1e9, 1e9]

    doses = near([step / 20 for step in range(-8, 43)])
    ages = [*near(range(35, 85, 5)), *SPECIAL]
    met = [*AWKWARD, None, "never seen", "ab", *towns[-20:]]
    rows = [
        {"dose": dose, "age": ages[at % len(ages)], "town": met[at % len(met)]}
        for at, dose in enumerate(doses)
    ]
    return Model(card.profiled(table)), rows, [_by_hand(row, entries) for row in rows]


def _by_hand(row, entries):
    total = -9 + entries.get(row["town"], 0)
    total -= 2 * (row["age"] not in (None, *SPECIAL) and row["age"] < 50)
    total += 3 * (row["town"] == "it's" and row["dose"] is not None and row["dose"] >= 0.2)
    for name, *numbers, each, blank, base in SLOPES:
        low, high, unit = map(Decimal, numbers)
        total += base
        if row[name] is None:
            total += blank
        elif name != "age" or row[name] not in SPECIAL:
            value = min(Decimal(repr(row[name])), high)
            total += each * sum(value >= low + step * unit for step in range(1, 20))
    return total
