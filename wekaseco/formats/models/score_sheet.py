"""A scorecard as text, with the table in which to look a total up."""

import math

import numpy as np

from wekaseco.formats.models.decision_text import decision_lines
from wekaseco.formats.models.words import (
    UNCOUNTED,
    format_body,
    format_class,
    format_weight,
    missing_values_note,
    policy_notes,
    weights_notes,
)
from wekaseco.rules import Points, RuleSet
from wekaseco.rules.bands import decision_bands

HEADING = "A scorecard: to the start, add the points of every rule that fires"

_WIDEST_PADDED = 64  # characters; a longer rule runs on, rather than push all points to the right
_TABLE_COLUMNS = 6
_MOST_ENTRIES = 240
_LAST_DOUBLING = 11  # beyond so many, a probability prints as 0.000 or 1.000


def format_scorecard(rule_set: RuleSet, points: Points) -> str:
    legend = [
        f"{HEADING}. The table below gives the probability.",
        *policy_notes(rule_set),
        missing_values_note(rule_set),
        "[rows, rate] counts, by weight, the training rows that fit a rule, and the share of them in its class.",
        *[UNCOUNTED] * (not rule_set.is_counted),
        *weights_notes(rule_set),
    ]
    table = _weights(points) if points.subject is None else _probabilities(rule_set, points, points.subject)
    decision = decision_lines(rule_set.decision, rule_set.header)
    blocks = [[f"# {line}" for line in legend], decision, [_scale(points)], *_sections(rule_set, points)]
    blocks.append([f"# {line}".rstrip() for line in table])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _scale(points: Points) -> str:
    return f"odds double every {points.doubling} point{'s' * (points.doubling > 1)}"


def scale_lines(rule_set: RuleSet, points: Points) -> list[str]:
    """What a table of the rules alone leaves out of the sheet."""
    if (subject := points.subject) is None:
        return [f"The {_scale(points)}.", *(_start(rule_set, points, code) for code in points.possible)]
    which = format_class(rule_set.header, subject)
    even = (
        f" They are even at a total of {points.even_total(subject):.0f}." if len(points.possible) > 1 else ""
    )
    return [
        f"The points are for {which}, whose {_scale(points)}.{even}",
        *_winning_totals(rule_set, points, subject),
    ]


def format_rate(rule_set: RuleSet, index: int, code: int) -> str:
    if not rule_set.is_counted:
        return "not counted"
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
        always = (
            f", always {format_class(header, rule_set.policy[index])}" if index in rule_set.policy else ""
        )
        last.append(f"{lines[index]}{own_class}{always}  [{format_rate(rule_set, index, code)}]")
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
    lowest, highest = points.reach(subject)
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
    return [title, *table, *_winning_totals(rule_set, points, subject)]


def _winning_totals(rule_set: RuleSet, points: Points, subject: int) -> list[str]:
    """Totals are whole, so ties are common."""
    if len(points.possible) == 1:
        return []
    first, *later = decision_bands(rule_set, points, subject)
    if not later:
        return [f"Every total that the rules can reach predicts {format_class(rule_set.header, first.code)}."]
    return [
        f"{'It' if code == subject else format_class(rule_set.header, code)} is the predicted class "
        f"from a total of {least}."
        for least, code in later
    ]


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
