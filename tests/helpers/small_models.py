"""Tables of one column and models of one rule, and a table's cells as Python's values."""

import math

import numpy as np

from wekaseco.data import Attribute, Header, Table
from wekaseco.rules import Condition
from wekaseco.search.rule_counts import count_rules

CLASS = Attribute("class", "nominal", ("no", "yes"))
AWKWARD = ("it's", 'say "hi"', "two\nlines\r\t", "a<b&c", "-- */", "日本語 😀", "back\\", "`; '''", " pad ")
DAY = 1706659200000.0  # 2024-01-31


def cells(table):
    def cell(attribute, value):
        return None if math.isnan(value) else value if attribute.is_ordered else attribute.labels[int(value)]

    return [list(map(cell, table.attributes, row)) for row in table.values.tolist()]


def one_column(attribute, values):
    rows = [[value, position % 2] for position, value in enumerate(values)]
    return Table.build(Header((attribute, CLASS), 1), rows, weights=np.arange(len(rows)) + 1)


def one_rule(attribute, operator, value, values=(0, 0), or_missing=False):
    body = (Condition(attribute.name, operator, value, or_missing),)
    return count_rules([body], one_column(attribute, values))


def random_bodies(table, draw, count):
    """Conditions of every kind, on the table's own values."""

    def condition():
        attribute = draw.choice([a for a in table.attributes if a is not table.header.class_attribute])
        if draw.random() < 0.2:
            return Condition(attribute.name, draw.choice(["is missing", "is not missing"]))
        or_missing = draw.random() < 0.4
        if attribute.is_ordered:
            threshold = float(draw.choice(table.values[:3, table.header.positions[attribute.name]]))
            return Condition(attribute.name, draw.choice(["<", "<=", ">="]), threshold, or_missing)
        operator = draw.choice(["=", "!=", "in"])
        labels = tuple(draw.sample(attribute.labels, 2))
        return Condition(attribute.name, operator, labels if operator == "in" else labels[0], or_missing)

    return [tuple(condition() for _ in range(draw.randint(1, 3))) for _ in range(count)]
