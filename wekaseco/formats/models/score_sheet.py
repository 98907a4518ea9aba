"""A scorecard as text, with the table in which to look a total up."""

import math

import numpy as np

from wekaseco.formats.models.words import (
    format_body,
    format_class,
    format_weight,
    missing_values_note,
    weights_notes,
)
from wekaseco.rules import Points, RuleSet

HEADING = "A scorecard: to the start, add the points of every rule that fires"

_WIDEST_PADDED = 64  # characters; a longer rule runs on, rather than push all points to the right
_TABLE_COLUMNS = 6
_MOST_ENTRIES = 240
_LAST_DOUBLING = 11  # beyond so many, a probability prints as 0.000 or 1.000


def format_scorecard(rule_set: RuleSet, points: Points) -> str:
    legend = [
        f"{HEADING}. The table below gives the probability.",
        missing_values_note(rule_set),
        "[rows, rate] counts, by weight, the training rows that fit a rule, and the share of them in its class.",
        *weights_notes(rule_set),
    ]
    scale = f"odds double every {points.doubling} point{'s' * (points.doubling > 1)}"
    table = _weights(points) if points.subject is None else _probabilities(rule_set, points, points.subject)
    blocks = [[f"# {line}" for line in legend], [scale], *_sections(rule_set, points)]
    blocks.append([f"# {line}".rstrip() for line in table])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def format_rate(rule_set: RuleSet, index: int, code: int) -> str:
    counts = rule_set.rules[index].counts
    rows = sum(counts)
    return f"{format_weight(rows)} row{'s' * (rows != 1)}, {counts[code] / rows:.1%}" if rows else "0 rows"


def _sections(rule_set: RuleSet, points: Points) -> list[list[str]]:
    """Rules keep their order, so a rule that is not for the class of the last start names its own."""
    header = rule_set.header
    lines = _rule_lines(rule_set, points)
    sections: dict[int, list[str]] = {}
    for index, code in enumerate(points.classes):
        section = sections.setdefault(code, [_start(rule_set, points, code)])
        last = next(reversed(sections.values()))
        own_class = "" if section is last else f" for {format_class(header, code)}"
        last.append(f"{lines[index]}{own_class}  [{format_rate(rule_set, index, code)}]")
    others = [code for code in range(len(header.classes)) if code not in sections]
    if len(header.classes) == 2 and points.subject is not None:
        others = [code for code in others if code == points.subject or points.starts[code] != 0]
    return [*sections.values(), [_start(rule_set, points, code) for code in others]]


def _rule_lines(rule_set: RuleSet, points: Points) -> list[str]:
    digits = len(str(len(points.amounts)))
    tests = [
        f"{number:>{digits}}. if {format_body(body, rule_set.header)}"
        for number, body in enumerate(rule_set.bodies, 1)
    ]
    width = max((len(test) for test in tests if len(test) <= _WIDEST_PADDED), default=0)
    amount_width = max((len(f"{amount:+}") for amount in points.amounts), default=0)
    return [
        f"{test:<{width}} then {amount:>+{amount_width}}"
        for test, amount in zip(tests, points.amounts, strict=True)
    ]


def _start(rule_set: RuleSet, points: Points, code: int) -> str:
    which = format_class(rule_set.header, code)
    if points.starts[code] is None:
        return f"never {which}"
    return f"start with {points.starts[code]} for {which}  [{format_rate(rule_set, -1, code)}]"


def _probabilities(rule_set: RuleSet, points: Points, subject: int) -> list[str]:
    """For the totals that the rules could reach, as far as three decimals tell them apart."""
    starts = points.start_totals(1)
    start = int(starts[0, subject])
    lowest = start + sum(amount for amount in points.amounts if amount < 0)
    highest = start + sum(amount for amount in points.amounts if amount > 0)
    even = points.even_total(subject) if len(points.possible) > 1 else start
    reach = _LAST_DOUBLING * points.doubling
    first = min(max(lowest, math.floor(even) - reach), highest)
    last = max(min(highest, math.ceil(even) + reach), first)
    shown = _spaced(first, last)
    totals = starts.repeat(len(shown), axis=0)
    totals[:, subject] = shown
    names = list(map(str, shown))
    names[0] = f"<= {first}" if lowest < first else names[0]
    names[-1] = f">= {last}" if last < highest else names[-1]
    title = f"The probability of {format_class(rule_set.header, subject)} for each total:"
    table = _in_columns("total", names, "p", points.probabilities(totals)[:, subject].tolist())
    return [title, *table, *_least_winning_total(rule_set, points, subject)]


def _least_winning_total(rule_set: RuleSet, points: Points, subject: int) -> list[str]:
    """Totals are whole, so ties are common."""
    (totals,) = points.start_totals(1)
    if len(points.possible) == 1:
        return []
    totals[subject] = np.delete(totals, subject).max()
    loses_tie = rule_set.decide(totals[np.newaxis])[0] != subject
    return [f"It is the predicted class from a total of {int(totals[subject]) + loses_tie}."]


def _weights(points: Points) -> list[str]:
    gaps = _spaced(0, _LAST_DOUBLING * points.doubling)
    names = [*map(str, gaps[:-1]), f">= {gaps[-1]}"]
    return [
        "The class with the highest total is the likeliest. Look up each class's weight by how far its total is",
        "behind that one. Its probability is its weight divided by the sum of all weights.",
        *_in_columns("behind", names, "weight", np.exp2(-np.array(gaps) / points.doubling).tolist()),
    ]


def _spaced(first: int, last: int) -> list[int]:
    """Every total, unless rules were written on so fine a scale that they are too many."""
    return [*range(first, last, 1 + (last - first) // _MOST_ENTRIES), last]


def _in_columns(key: str, names: list[str], value: str, values: list[float]) -> list[str]:
    width = max(map(len, [key, *names]))
    entries = [f"{name:>{width}}  {number:6.3f}" for name, number in zip(names, values, strict=True)]
    height = math.ceil(len(entries) / _TABLE_COLUMNS)
    rows = [entries[row::height] for row in range(height)]
    heading = [f"{key:>{width}}  {value:>6}"] * len(rows[0])
    return [" | ".join(row) for row in [heading, *rows]]
