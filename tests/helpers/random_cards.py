"""Random scorecards of overlapping rules on every kind of column, and of slopes and lookups, with their points."""

import random
from decimal import Decimal

import numpy as np
import pandas as pd

from wekaseco import as_table, parse_rules

VALUES = {
    "x": [-3.0, 0.0, 0.3, 1.0, 2.5, 4.0, 7.0, np.nan],
    "burden": [0.0, 10.0, 20.0, 35.0, -7.0, -8.0, np.nan],
    "flag": [0.0, 1.0, 2.0, np.nan],
    "town": ["a", "b c", "missing", "any", "if", None],
    "pain": ["none", "low", "high", "severe", None],
}
PAINS = VALUES["pain"][:-1]
# A condition, and when it holds for a value that is not missing.
TESTS = {
    "x < 1": lambda v: v < 1,
    "x <= 2.5": lambda v: v <= 2.5,
    "x > 2.5": lambda v: v > 2.5,
    "x >= 0": lambda v: v >= 0,
    "x = 4": lambda v: v == 4,
    "burden < 20": lambda v: v < 20 and v not in (-7, -8),
    "burden >= 10": lambda v: v >= 10,
    "burden = -7": lambda v: v == -7,
    "burden is not missing": lambda v: True,
    "flag = 1": lambda v: v == 1,
    "flag != 0": lambda v: v != 0,
    "flag is missing": lambda v: False,
    "town = a": lambda v: v == "a",
    "town != 'if'": lambda v: v != "if",
    "town in {missing, any, 'b c'}": lambda v: v in ("missing", "any", "b c"),
    "pain >= high": lambda v: v in PAINS[2:],
    "pain = low": lambda v: v == "low",
}
# The unit, and the bounds.
SLOPES = {
    "x": [("0.1", "0", "0.4"), ("2", "1", "7.5"), ("1.5", "-4.5", "0")],
    "burden": [("10", "0", "30"), ("5", "-10", "15")],
}
SCALES = [
    "odds double every 3 points\nstart with {start} for y = bad",
    "scale 600:50:4\nstart with {score} against y = bad",
    "odds double every 1.7 points\nodds are even at 0.6 points\nstart with {start} for y = bad",
]
DECISIONS = [
    "",
    "cost 6 if y = bad is missed",
    "predict y = good from probability 0.3",
    "cost 9 if y = good is missed",
]


def random_rows(count, seed):
    draw = random.Random(seed)
    return pd.DataFrame({name: draw.choices(own, k=count) for name, own in VALUES.items()})


def holds(text, row):
    value = row[text.split()[0]]
    if pd.isna(value):
        return text.endswith(("is missing", "(or missing)"))
    return TESTS[text.removesuffix(" (or missing)")](value)


def random_slope(draw, name, numbers):
    """Its line, and a function from a row to its points."""
    unit, low, high = map(Decimal, numbers)
    each = draw.choice([-2, -1, 1, 2])
    base = draw.choice([0, 0, -3, 2])
    blank = draw.choice([0, each, 3])

    def points_of(row):
        if pd.isna(row[name]):
            return base + blank
        if name == "burden" and row[name] in (-7, -8):
            return base
        return base + each * int((min(max(Decimal(str(row[name])), low), high) - low) // unit)

    return f"{base} and {each:+} for each {unit} from {low} to {high}, missing {blank}", points_of


def random_shapes(seed):
    """Lines, and for each slope and lookup a function from a row to its points. Every third seed or so has none."""
    draw = random.Random(f"shapes {seed}")
    lines = []
    parts = []
    for name, choices in SLOPES.items():
        for numbers in draw.sample(choices, draw.choice([0, 0, 0, 0, 1, 1, 2])):
            line, points_of = random_slope(draw, name, numbers)
            lines += [f"characteristic {name}", line]
            parts.append(points_of)
    if draw.random() < 0.35:
        table = {
            town: draw.choice([-3, -1, 1, 2]) for town in draw.sample(VALUES["town"], draw.randint(2, 6))
        }
        lines += ["characteristic town", "look up its table", "table of town"]
        lines += [f"{'missing' if town is None else repr(town)} {points}" for town, points in table.items()]
        parts.append(lambda row: table.get(None if pd.isna(row["town"]) else row["town"], 0))
    return lines, parts


def random_card(seed):
    """The model, its training table, and a function from a row to its points. By seed, it has each scale and decision,
    a policy rule, slopes, a lookup, and a wording that two columns share."""
    draw = random.Random(seed)
    frame = random_rows(200, seed).assign(y=draw.choices(["bad", "good"], [1, 2], k=200))
    table = as_table(frame, special={"burden": [-7, -8]}, order={"pain": PAINS}, exact_labels=True)
    rules = []
    for size in [1] * draw.randint(0, 7) + [2, 2, 3][: draw.randint(seed % 2, 3)] or [1]:
        tests = draw.sample(sorted(TESTS), size)
        tests = [text + " (or missing)" * (" is " not in text and draw.random() < 0.2) for text in tests]
        rules.append((tests, draw.choice([-6, -4, -3, -2, -1, 1, 2, 3, 5])))
    start = draw.randint(-3, 1)
    lines = [DECISIONS[seed % 4], SCALES[seed % 3].format(start=start, score=577 + start)]
    lines += [f"if {' and '.join(tests)} then {points:+}" for tests, points in rules]
    lines[-1] += ", always y = bad" * (seed % 5 == 4)
    shape_lines, parts = random_shapes(seed)
    lines += shape_lines
    lines += ["reason for x = R1", "reason for flag = R1", "reason for town = 'Where it\\'s at'"] * (
        seed % 7 < 2
    )

    def points_of(row):
        own = sum(points for tests, points in rules if all(holds(text, row) for text in tests))
        return own + sum(part(row) for part in parts) + start + 577 * (seed % 3 == 1)

    return parse_rules("\n".join(lines), table), table, points_of
