"""Cards for numbers: tables with planted ones, and random ones with what they come to by hand."""

import random
from dataclasses import replace
from decimal import Decimal
from math import prod

import numpy as np
import pandas as pd

from helpers.planted_scorecards import columns
from helpers.random_cards import PAINS, SLOPES, TESTS, VALUES, holds, random_rows
from wekaseco import Model, amounts, as_table
from wekaseco.formats.models.parser import parse_rules
from wekaseco.rules.arithmetic import Adding, Multiplying
from wekaseco.rules.shape_lines import SlopePoints, lookup_lines, slope_lines
from wekaseco.rules.shapes import Slope
from wekaseco.rules.terms import Line


def planted_amounts(rows, seed=1, noise=4000):
    """The frame, with the target y, and its true means."""
    X = columns(rows, seed)
    truth = 50_000 + 12_000 * (X.age < 30) - 8_000 * X.flag + 20_000 * X.town.isin(["b", "e"])
    truth += 10_000 * ((X.debt >= 0.6) & (X.income < 40000))
    return X.assign(y=truth + noise * np.random.default_rng(seed + 1000).normal(size=rows)), truth.to_numpy()


def planted_factors(rows, seed=1, exposed=False):
    """Counts. If they are `exposed`, it is for the `years` of a further column, and the true means are rates."""
    X = columns(rows, seed)
    draw = np.random.default_rng(seed + 1000)
    truth = 4 * 2.0 ** (X.age < 30) * 0.6**X.flag * 1.5 ** X.town.isin(["b", "e"])
    if exposed:
        X = X.assign(years=draw.uniform(0.05, 2, rows).round(2))
    return X.assign(y=draw.poisson(truth * X.get("years", 1))), truth.to_numpy()


def random_number_card(seed):
    """The model, its training table, and a function from a row to its rate. Odd seeds multiply, and every third has
    the exposure `years`. New rows are those of `random_rows`, with that column."""
    draw = random.Random(seed)
    multiplies = seed % 2
    frame = random_rows(200, seed).assign(years=draw.choices([0.25, 1, 2.5], k=200))
    frame = frame.assign(y=[draw.randrange(40) / 4 for _ in frame.index])
    roles = {"exposure": "years"} if seed % 3 == 0 else {}
    table = as_table(frame, special={"burden": [-7, -8]}, order={"pain": PAINS}, exact_labels=True, **roles)
    effects = ["0.5", "0.85", "1.03", "1.25", "3"] if multiplies else ["-12500", "-0.35", "0.1", "7", "1200"]
    nothing = Decimal(multiplies)
    arithmetic = Multiplying() if multiplies else Adding(-2)
    lines, parts = [], []

    def points(effect):
        return arithmetic.points(float(effect))

    def add_rule(tests, effect):
        classed = replace(table.header.class_attribute, kind="nominal", labels=("a",))
        header = replace(table.header, attributes=(*table.attributes[:-1], classed))
        (body,) = parse_rules(f"if {' and '.join(tests)} then y = a", header, "a test").bodies
        lines.append(Line(body, 0, points(effect)))
        parts.append(lambda row: effect if all(holds(text, row) for text in tests) else nothing)

    def add_slope(name, numbers, each):
        unit, low, high = map(Decimal, numbers)
        centre = draw.randint(0, int((high - low) // unit))
        blank = draw.choice([nothing, nothing, each, Decimal(draw.choice(effects))])
        slope = Slope(float(low), float(high), float(unit), centre)
        lines.extend(slope_lines(table.header[name], 0, slope, SlopePoints(points(each), points(blank))))

        def effect_of(row):
            if pd.isna(row[name]):
                return blank
            if name == "burden" and row[name] in (-7, -8):
                return nothing
            units = int((min(max(Decimal(str(row[name])), low), high) - low) // unit) - centre
            return each**units if multiplies else each * units

        parts.append(effect_of)

    for size in [1] * draw.randint(0, 5) + [2, 2, 3][: draw.randint(seed % 2, 3)] or [1]:
        tests = draw.sample(sorted(TESTS), size)
        tests = [text + " (or missing)" * (" is " not in text and draw.random() < 0.2) for text in tests]
        add_rule(tests, Decimal(draw.choice(effects)))
    for name, choices in SLOPES.items():
        for numbers in draw.sample(choices, draw.choice([0, 0, 1, 1, 2])):
            add_slope(name, numbers, Decimal(draw.choice(effects)))
    if draw.random() < 0.35:
        entries = {
            town: Decimal(draw.choice(effects)) for town in draw.sample(VALUES["town"], draw.randint(2, 6))
        }
        lines += lookup_lines(table.header["town"], 0, {town: points(own) for town, own in entries.items()})
        parts.append(lambda row: entries.get(None if pd.isna(row["town"]) else row["town"], nothing))
    start = Decimal(draw.choice(["0.04", "180000", "6.5"]))

    def rate_of(row):
        return float((prod if multiplies else sum)([start, *(part(row) for part in parts)]))

    card = amounts.counted_card(lines, points(start), arithmetic, table)
    return Model(card.profiled(table)), table, rate_of
