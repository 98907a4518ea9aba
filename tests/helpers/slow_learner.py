"""A slow, obvious SeCo learner: lists of rows, no presorting, no shortcuts."""

import math
import struct
from fractions import Fraction
from itertools import pairwise

from wekaseco.rules import Condition

MASK = 2**64 - 1


def mix(bits):
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
    return bits ^ bits >> 31


def draw(seed, rule_number, depth, predictor, operator, value):
    bits = seed & MASK
    for part in (rule_number, depth, predictor, ["=", "!=", ">=", "<"].index(operator)):
        bits = mix(bits + 0x9E3779B97F4A7C15 & MASK) ^ part
    return mix(mix(bits) ^ struct.unpack("Q", struct.pack("d", value + 0.0))[0]) >> 1


def records(table):
    """The labelled rows with weight, each a dict by attribute name, with its class and weight."""
    rows = []
    for values, weight in zip(table.values.tolist(), table.weights.tolist(), strict=True):
        row = {
            attribute.name: None if math.isnan(v) else v if attribute.is_ordered else attribute.labels[int(v)]
            for attribute, v in zip(table.attributes, values, strict=True)
        }
        row["_class"], row["_weight"] = row[table.header.class_attribute.name], weight
        if row["_class"] is not None and weight > 0:
            rows.append(row)
    return rows


def holds(condition, row):
    value, wanted = row[condition.attribute], condition.value
    if value is None:
        return False
    match condition.operator:
        case "=":
            return value == wanted
        case "!=":
            return value != wanted
        case "in":
            return value in wanted
        case "<":
            return value < wanted
        case "<=":
            return value <= wanted
    return value >= wanted


def covered_by(body, rows):
    return [row for row in rows if all(holds(condition, row) for condition in body)]


def weigh(rows, label):
    p = sum(row["_weight"] for row in rows if row["_class"] == label)
    return p, sum(row["_weight"] for row in rows) - p


def conditions(header, rows):
    """Each condition that the rows suggest, with its predictor's number and the value that it draws by."""
    predictors = [attribute for attribute in header.attributes if attribute != header.class_attribute]
    for number, attribute in enumerate(predictors):
        if attribute.kind == "nominal":
            for code, label in enumerate(attribute.labels):
                yield Condition(attribute.name, "=", label), number, code
        else:
            for low, high in pairwise(sorted({row[attribute.name] for row in rows} - {None})):
                middle = float((Fraction(str(low)) + Fraction(str(high))) / 2)
                yield Condition(attribute.name, "<", middle), number, low
                yield Condition(attribute.name, ">=", middle), number, high


def find_rule(header, rows, label, heuristic, seed, rule_number):
    totals = weigh(rows, label)
    body = best = ()
    best_score = heuristic(*totals, *totals)
    while weigh(rows, label)[1] > 0:
        options = []
        for condition, predictor, value in conditions(header, rows):
            kept = covered_by([condition], rows)
            p, n = weigh(kept, label)
            if p > 0 and len(kept) < len(rows):
                luck = draw(seed, rule_number, len(body), predictor, condition.operator, value)
                options.append((heuristic(p, n, *totals), p, luck, condition, kept))
        if not options:
            break
        score, _, _, condition, rows = max(options, key=lambda option: option[:3])
        body += (condition,)
        if score > best_score:
            best, best_score = body, score
    return best


def learn(table, heuristic, seed=1):
    rows = records(table)
    present = [label for label in table.header.classes if weigh(rows, label)[0]]
    bodies, searches = [], 0
    for label in sorted(present, key=lambda label: weigh(rows, label)[0])[:-1]:
        while weigh(rows, label)[0] > 0:
            body = find_rule(table.header, rows, label, heuristic, seed, searches)
            searches += 1
            p, n = weigh(covered_by(body, rows), label)
            if p <= n:
                break
            if not body:
                return bodies
            bodies.append(body)
            rows = [row for row in rows if not covered_by(body, [row])]
        rows = [row for row in rows if row["_class"] != label]
    return bodies
