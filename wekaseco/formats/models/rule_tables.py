"""A model's rules as tables: with their evidence in training, and beside that on another file."""

from typing import Any, assert_never

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.formats.models.card_layout import blocks
from wekaseco.formats.models.decision_text import decision_lines
from wekaseco.formats.models.printer import heading, tiers_notes
from wekaseco.formats.models.score_sheet import BLANKS, missing_notes, start_statement
from wekaseco.formats.models.totals_text import totals_table
from wekaseco.formats.models.words import (
    UNCOUNTED,
    form_words,
    format_class,
    format_weight,
    missing_values_note,
    policy_notes,
    rule_points,
    rule_texts,
    signed,
    weights_notes,
)
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.rules import Average, BestRule, Card, DecisionList, RuleSet
from wekaseco.rules.evidence import Evidence, counts_by_class, evidence
from wekaseco.rules.monitoring import VERDICTS, Monitoring, monitoring
from wekaseco.rules.sketch import Seen
from wekaseco.support.messages import listed

TRAINING_DATA = "These are the training rows, on which the figures flatter the rules."

_MOST_NAMED = 12
_PRECISION = (
    "precision: the share of them that has the rule's class; probability: what the model expects that to be."
)


def rule_columns(rule_set: RuleSet, table: Table | None, found: Monitoring | None = None) -> dict[str, Any]:
    """The columns of `Model.to_frame`, on the training rows or on a matched table. `found` is that table's
    monitoring, if it is at hand."""
    if found is None and table is not None and table.weights.any():
        found = monitoring(rule_set, table)
    outcomes = rule_set.outcomes
    columns: dict[str, Any] = {"rule": rule_texts(rule_set), "label": _labels(rule_set, outcomes)}
    match rule_set:
        case DecisionList() | BestRule() | Average():
            pass
        case Card():
            columns |= _card_columns(rule_set, table)
        case _:
            assert_never(rule_set)
    columns["probability"] = rule_set.distributions[np.arange(len(outcomes)), outcomes]
    columns["conditions"] = [len(rule.conditions) for rule in rule_set.rules]
    figures = evidence(rule_set, table) if found is None else found.current
    columns |= {"rows": figures.rows, "coverage": figures.coverage}
    columns["precision"] = evidence(rule_set, table, of_own_class=True).rate
    low, high = figures.interval
    columns |= {"rate": figures.rate, "lift": figures.lift, "rate_low": low, "rate_high": high}
    columns["rate_of"] = _labels(rule_set, figures.classes)
    if rule_set.policy:
        columns["always"] = [
            None if code is None else rule_set.header.classes[code] for code in rule_set.fixed
        ]
    if found is not None:
        columns |= {"training_coverage": found.training.coverage, "training_rate": found.training.rate}
        columns |= {"stability": found.stability, "verdict": found.verdicts}
    return columns


def _card_columns(card: Card, table: Table | None) -> dict[str, Any]:
    """An adjustment and the start have no characteristic. The `shape` is the line of a slope or a lookup."""
    names = ("characteristic", "band", "woe", "information_value", "least_points", "most_points")
    by_line: list[tuple[Any, ...]] = [(None, None, *[np.nan] * 4)] * len(card.rules)
    found = blocks(card, counts_by_class(card, table)[:, :-1])
    shapes = {at: own.text for block in found for own in block.shaped for at in own.places}
    for block in found:
        for entry in block.all_entries:
            band = None if block.column is None else entry.text
            span = (np.nan, np.nan) if block.column is None else block.span
            by_line[entry.place] = (block.column, band, entry.woe, block.information_value, *span)
    columns = dict(zip(names, map(list, zip(*by_line, strict=True)), strict=True))
    return {
        "characteristic": columns["characteristic"],
        "band": columns["band"],
        "points": rule_points(card),
        **columns,
        "shape": [shapes.get(at) for at in range(len(card.rules))],
    }


def _labels(rule_set: RuleSet, codes: Any) -> list[str]:
    return [rule_set.header.classes[code] for code in codes]


def training_tables(rule_set: RuleSet) -> list[TextTable]:
    """The whole model, with the legend of its printed text as the note."""
    decision = [line.removeprefix("# ") for line in decision_lines(rule_set.decision, rule_set.header)]
    match rule_set:
        case DecisionList() | BestRule() | Average():
            title, notes, more = "Rules", [missing_values_note(rule_set)], []
        case Card(subject=subject):
            title, notes = "Scorecard", list(missing_notes(rule_set, blocks(rule_set)))
            notes += [start_statement(rule_set, code) for code in rule_set.possible if subject is None]
            more = [] if subject is None else [totals_table(rule_set, subject)]
        case _:
            assert_never(rule_set)
    legend = [*heading(rule_set), *decision, *policy_notes(rule_set), *notes, *weights_notes(rule_set)]
    title += ", on the training rows" * rule_set.is_counted
    return [_evidence_table(rule_set, None, evidence(rule_set), title, legend), *more]


def file_table(rule_set: RuleSet, table: Table, found: Monitoring, seen: Seen | None) -> TextTable:
    legend = [] if seen is None else [seen.sentence]
    legend = [TRAINING_DATA] if found.is_training_data else legend
    return _evidence_table(
        rule_set, table, found.current, f"Rules on {table.source}", [*legend, *tiers_notes(rule_set)]
    )


def _evidence_table(
    rule_set: RuleSet, table: Table | None, figures: Evidence, title: str, legend: list[str]
) -> TextTable:
    outcomes = rule_set.outcomes
    columns = _naming_columns(rule_set, table)
    if rule_set.policy:
        columns["policy"] = [_always(rule_set, code) for code in rule_set.fixed]
    left = len(columns)
    reach = {"rows": list(map(format_weight, figures.rows)), "coverage": _shares(figures.coverage)}
    meanings = [f"rows: those that {form_words(rule_set).reach}; coverage: their share of all rows."]
    match rule_set:
        case DecisionList() | BestRule() | Average():
            expected = rule_set.unweighted_distributions[np.arange(len(outcomes)), outcomes]
            columns |= {"probability": _shares(expected), **reach}
            meanings.append(_PRECISION)
            if rule_set.subject is not None:
                columns["precision"] = _shares(evidence(rule_set, table, of_own_class=True).rate)
                meanings.append(
                    f"rate: the share of them with {format_class(rule_set.header, rule_set.subject)}."
                )
        case Card():
            own = _card_columns(rule_set, table)
            columns |= {"points": list(map(signed, own["points"])), **reach}
            columns["WoE"] = [figure(woe, 2) for woe in own["woe"]]
            which = (
                "the line's class"
                if rule_set.subject is None
                else format_class(rule_set.header, rule_set.subject)
            )
            meanings.append(
                f"rate: the share of them with {which}; WoE: weight of evidence; IV: information value."
            )
        case _:
            assert_never(rule_set)
    name = rate_name(rule_set)
    meanings.append(
        f"95% interval: where the true {name} lies; lift: the {name} over that class's share of all rows."
    )
    columns[name] = _shares(figures.rate)
    columns["95% interval"] = [_interval(*ends) for ends in zip(*figures.interval, strict=True)]
    columns["lift"] = [figure(lift, 2) for lift in figures.lift]
    note = "\n".join([*legend, *[UNCOUNTED] * (not rule_set.is_counted), *meanings])
    return TextTable(title, list(columns), list(zip(*columns.values(), strict=True)), left, note)


def _naming_columns(rule_set: RuleSet, table: Table | None) -> dict[str, list[str]]:
    classes = {"class": _labels(rule_set, rule_set.outcomes)}
    match rule_set:
        case DecisionList() | BestRule() | Average():
            return {
                "rule": [f"{number}. {text}" for number, text in enumerate(rule_texts(rule_set), 1)]
            } | classes
        case Card():
            titles = [""] * len(rule_set.rules)
            texts = [f"{len(titles)}. start"] * len(titles)
            for block in blocks(rule_set, counts_by_class(rule_set, table)[:, :-1]):
                least, most = map(signed, block.span)
                title = f"{block.column} (IV {figure(block.information_value, 3)}, {least} to {most})"
                titles[block.entries[0].place] = "adjustments" if block.column is None else title
                for entry in block.entries:
                    texts[entry.place] = (
                        f"{entry.place + 1}. {entry.text}" + f" ({BLANKS})" * entry.scores_blanks
                    )
            return {"characteristic": titles, "line": texts} | (classes if rule_set.subject is None else {})
        case _:
            assert_never(rule_set)


def rate_name(rule_set: RuleSet) -> str:
    """The rate of the class that a rule predicts is its precision, which needs no second column."""
    match rule_set:
        case DecisionList() | BestRule() | Average():
            return "precision" if rule_set.subject is None else "rate"
        case Card():
            return "rate"
        case _:
            assert_never(rule_set)


def _always(rule_set: RuleSet, code: int | None) -> str:
    return "" if code is None else f"always {rule_set.header.classes[code]}"


def _shares(shares: Floats) -> list[str]:
    return [figure(share, 3) for share in shares]


def _interval(low: float, high: float) -> str:
    return "-" if np.isnan(low) else f"{low:.3f} to {high:.3f}"


def monitoring_table(rule_set: RuleSet, found: Monitoring) -> TextTable:
    columns = {
        "rule": [str(number) for number in range(1, len(found.verdicts) + 1)],
        "verdict": list(map(str, found.verdicts)),
    }
    columns["change"] = changes(found, rate_name(rule_set))
    shares = {"coverage then": found.training.coverage, "coverage now": found.current.coverage}
    shares["stability"] = found.stability
    if found.has_classes:
        shares |= {
            f"{rate_name(rule_set)} then": found.training.rate,
            f"{rate_name(rule_set)} now": found.current.rate,
        }
    columns |= {name: _shares(column) for name, column in shares.items()}
    notes = [
        "then: in training; stability: the population stability index of the coverage, which is 0 if it is the same.",
        "holds: no clear change, given that training flatters; shifted: a clear change.",
        "broken: its effect or its rows are mostly gone. unclear: these rows show neither its effect nor a change.",
        *["The file has no classes, so only coverage is judged."] * (not found.has_classes),
        f"Verdict: {summary(found)}.",
    ]
    return TextTable(
        "Beside training", list(columns), list(zip(*columns.values(), strict=True)), 3, "\n".join(notes)
    )


def changes(found: Monitoring, rate: str = "rate") -> list[str]:
    """By rule, what has moved beyond chance."""
    return [
        ", ".join(
            f"{name} {'up' if move > 0 else 'down'}"
            for name, move in zip(("coverage", rate), moves, strict=True)
            if move
        )
        for moves in zip(found.coverage_moves, found.rate_moves, strict=True)
    ]


def summary(found: Monitoring) -> str:
    parts = []
    for verdict in reversed(VERDICTS[1:]):
        numbers = [str(number) for number, own in enumerate(found.verdicts, 1) if own == verdict]
        if numbers:
            which = listed(numbers, _MOST_NAMED)
            parts.append(f"rules {which} are {verdict}" if len(numbers) > 1 else f"rule {which} is {verdict}")
    if "unclear" in found.verdicts:
        parts[-1] += ", for want of evidence" + ", and the others hold" * (found.verdict == "holds")
    return "; ".join(parts) or ("every rule holds" if found.has_classes else "every rule's coverage holds")
