"""A model's rules as tables: with their evidence in training, and beside that on another file."""

from collections.abc import Sequence
from functools import partial
from typing import Any, assert_never, cast

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.formats.models.amount_text import figure_text
from wekaseco.formats.models.card_layout import Shaped, Shared, blocks, line_names, shortened
from wekaseco.formats.models.decision_text import decision_lines
from wekaseco.formats.models.number_tables import effect_name, lines_table, sum_fields
from wekaseco.formats.models.printer import heading, tiers_notes
from wekaseco.formats.models.score_sheet import (
    BLANKS,
    POOLED,
    SHARED,
    missing_notes,
    shape_notes,
    start_statement,
)
from wekaseco.formats.models.shape_text import entry_label, sorted_entries
from wekaseco.formats.models.totals_text import totals_table
from wekaseco.formats.models.words import (
    UNCOUNTED,
    arithmetic_of,
    form_words,
    format_class,
    format_places,
    format_weight,
    missing_values_note,
    points_text,
    policy_notes,
    rule_points,
    rule_texts,
    signed,
    weights_notes,
)
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RatedRules, RuleSet
from wekaseco.rules.evidence import Evidence, counts_by_class, evidence
from wekaseco.rules.monitoring import VERDICTS, Monitoring, monitoring
from wekaseco.rules.number_monitoring import Sums, number_monitoring, sums_of
from wekaseco.rules.shapes import Lookup
from wekaseco.rules.sketch import Seen
from wekaseco.support.messages import listed

TRAINING_DATA = "These are the training rows, on which the figures flatter the rules."

_MOST_NAMED = 12
_OF_ENDS = ("points", "WoE", "rate", "lift")
_ATTRIBUTED = (
    "A change of actual against predicted is put on the line that explains it best, or on the start if all rows have "
    "it. Other lines are judged on what is left."
)
_PRECISION = (
    "precision: the share of them that has the rule's class; probability: what the model expects that to be."
)


def monitored(rule_set: RuleSet, table: Table) -> Monitoring:
    match rule_set:
        case DecisionList() | BestRule() | Average() | Card():
            return monitoring(rule_set, table)
        case NumberCard():
            return number_monitoring(rule_set, table)
        case _:
            assert_never(rule_set)


def rule_columns(rule_set: RuleSet, table: Table | None, found: Monitoring | None = None) -> dict[str, Any]:
    """The columns of `Model.to_frame`, on the training rows or on a matched table. `found` is that table's
    monitoring, if it is at hand."""
    if found is None and table is not None and table.weights.any():
        found = monitored(rule_set, table)
    match rule_set:
        case DecisionList() | BestRule() | Average():
            of_card = {}
        case Card():
            of_card = _card_columns(rule_set, counts_by_class(rule_set, table)[:, :-1])
        case NumberCard():
            return _number_columns(rule_set, table, found)
        case _:
            assert_never(rule_set)
    outcomes = rule_set.outcomes
    columns: dict[str, Any] = {"rule": rule_texts(rule_set), "label": _labels(rule_set, outcomes), **of_card}
    columns["probability"] = rule_set.distributions[np.arange(len(outcomes)), outcomes]
    columns["conditions"] = [len(rule.conditions) for rule in rule_set.rules]
    figures = evidence(rule_set, table)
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
        training = evidence(rule_set)
        columns |= {"training_coverage": training.coverage, "training_rate": training.rate}
        columns |= {"stability": found.stability, "verdict": found.verdicts}
    return columns


def _number_columns(card: NumberCard, table: Table | None, found: Monitoring[Sums] | None) -> dict[str, Any]:
    own = _card_columns(card, None)
    columns = {"rule": rule_texts(card), "characteristic": own["characteristic"], "band": own["band"]}
    columns |= {effect_name(card): own["points"], "shape": own["shape"]}
    if found is None:
        return columns | sum_fields(card, sums_of(card, table))
    columns |= sum_fields(card, found.current)
    trained = sum_fields(card, found.training)
    columns |= {f"training_{name}": trained[name] for name in ("coverage", "actual", "predicted")}
    return columns | {
        "stability": found.stability,
        "verdict": found.verdicts,
        "change": changes(found, "actual"),
    }


def _card_columns(card: Card | NumberCard, counts: Floats | None) -> dict[str, Any]:
    """An adjustment and the start have no characteristic. The `shape` is the line of a slope or a lookup."""
    names = ("characteristic", "band", "woe", "information_value", "least_points", "most_points")
    by_line: list[tuple[Any, ...]] = [(None, None, *[np.nan] * 4)] * len(card.rules)
    found = blocks(card, counts)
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
            title, notes = "Scorecard", [*shape_notes(rule_set), *missing_notes(rule_set, blocks(rule_set))]
            notes += [SHARED] * bool(rule_set.shared)
            notes += [start_statement(rule_set, code) for code in rule_set.possible if subject is None]
            more = [] if subject is None else [totals_table(rule_set, subject)]
            more += lookup_tables(rule_set)
        case NumberCard():
            notes = [*heading(rule_set), *shape_notes(rule_set), *missing_notes(rule_set, blocks(rule_set))]
            title = "Scorecard, on the training rows"
            lines = lines_table(rule_set, sums_of(rule_set), title, [*notes, *weights_notes(rule_set)])
            return [lines, *lookup_tables(rule_set)]
        case _:
            assert_never(rule_set)
    legend = [*heading(rule_set), *decision, *policy_notes(rule_set), *notes, *weights_notes(rule_set)]
    title += ", on the training rows" * rule_set.is_counted
    return [_evidence_table(rule_set, None, evidence(rule_set, is_pooled=True), title, legend), *more]


def file_table(rule_set: RuleSet, table: Table, found: Monitoring, seen: Seen | None) -> TextTable:
    legend = [] if seen is None else [seen.sentence]
    legend = [TRAINING_DATA] if found.is_training_data else legend
    title = f"Rules on {table.source}"
    match rule_set:
        case DecisionList() | BestRule() | Average() | Card():
            return _evidence_table(rule_set, table, found.current, title, [*legend, *tiers_notes(rule_set)])
        case NumberCard():
            return lines_table(rule_set, found.current, title, legend)
        case _:
            assert_never(rule_set)


def _evidence_table(
    rule_set: RatedRules | Card, table: Table | None, figures: Evidence, title: str, legend: list[str]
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
            own = _card_columns(rule_set, counts_by_class(rule_set, table)[:, :-1])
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
            meanings += [POOLED] * any(own["shape"])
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
    rows = list(zip(*columns.values(), strict=True))
    return TextTable(title, list(columns), _as_printed(rule_set, list(columns), rows), left, note)


def _as_printed(rule_set: RuleSet, names: list[str], rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """A slope or a lookup has one row, with the figures of its two ends."""
    printed = dict(enumerate(rows))
    for own in _shaped(rule_set):
        first, last = (rows[at] for at in own.ends)
        cells = dict(zip(names, rows[own.places.start], strict=True))
        cells |= dict.fromkeys(("rows", "coverage", "95% interval"), "")
        cells |= {name: f"{first[at]} to {last[at]}" for at, name in enumerate(names) if name in _OF_ENDS}
        for at in own.places[1:]:
            del printed[at]
        printed[own.places.start] = list(cells.values())
    return list(printed.values())


def printed_places(rule_set: RuleSet) -> list[range]:
    """The rules that each row of its table stands for."""
    shaped = {at: own.places for own in _shaped(rule_set) for at in own.places}
    return list(dict.fromkeys(shaped.get(at, range(at, at + 1)) for at in range(len(rule_set.rules))))


def _shaped(rule_set: RuleSet) -> list[Shaped]:
    match rule_set:
        case DecisionList() | BestRule() | Average():
            return []
        case Card() | NumberCard():
            return [own for block in blocks(rule_set) for own in block.shaped]
        case _:
            assert_never(rule_set)


def lookup_tables(card: Card | NumberCard) -> list[TextTable]:
    match card:
        case Card():
            name, names_class = "points", card.subject is None
        case NumberCard():
            name, names_class = effect_name(card), False
        case _:
            assert_never(card)
    text = partial(points_text, arithmetic=arithmetic_of(card))
    tables = []
    for block in blocks(card):
        own_class = f" for {format_class(card.header, block.output)}" if names_class else ""
        for own in (own for own in block.shaped if own.shape == Lookup()):
            rows = [[entry_label(label), text(points)] for label, points in sorted_entries(own.table)]
            title = f"Table of {block.column}{own_class}"
            tables.append(TextTable(title, ["label", name], rows, 1, f"Any other label gets {text(0)}."))
    return tables


def _naming_columns(rule_set: RatedRules | Card, table: Table | None) -> dict[str, list[str]]:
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
                kind = "shared adjustments" if block.shared else "adjustments"
                titles[block.all_entries[0].place] = kind if block.column is None else title
                for entry in block.entries:
                    texts[entry.place] = (
                        f"{entry.place + 1}. {entry.text}" + f" ({BLANKS})" * entry.scores_blanks
                    )
                for own in block.shaped:
                    mark = f" ({BLANKS})" * own.scores_blanks
                    texts[own.places.start] = f"{format_places(own.places)}. {own.text}{mark}"
                for shared in block.shared:
                    texts[shared.places.start : shared.places.stop] = _shared_texts(shared)
            return {"characteristic": titles, "line": texts} | (classes if rule_set.subject is None else {})
        case _:
            assert_never(rule_set)


def _shared_texts(own: Shared) -> list[str]:
    """Each class keeps its row, for its own figures, but the conditions are given once."""
    mark = f" ({BLANKS})" * own.scores_blanks
    return [f"{format_places(own.places)}. {own.entries[0].text}{mark}", *[""] * len(own.places[1:])]


def rate_name(rule_set: RuleSet) -> str:
    """The rate of the class that a rule predicts is its precision, which needs no second column."""
    match rule_set:
        case DecisionList() | BestRule() | Average():
            return "precision" if rule_set.subject is None else "rate"
        case Card():
            return "rate"
        case NumberCard():
            return "actual"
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
        "rule": [format_places(pool) for pool in found.pools for _ in pool],
        "verdict": list(map(str, found.verdicts)),
    }
    columns["change"] = changes(found, rate_name(rule_set))
    (then, rates_then), (now, rates_now) = (_monitored_cells(rule_set, found, own) for own in found[:2])
    columns |= {"coverage then": then, "coverage now": now, "stability": _shares(found.stability)}
    for when, rates in (("then", rates_then), ("now", rates_now)) if found.has_classes else ():
        columns |= {f"{name} {when}": cells for name, cells in rates.items()}
    has_numbers = rule_set.header.has_numbers
    lacked = "actual values" if has_numbers else "classes"
    notes = [
        "then: in training; stability: the population stability index of the coverage, which is 0 if it is the same.",
        "holds: no clear change, given that training flatters; shifted: a clear change.",
        "broken: its effect or its rows are mostly gone. unclear: these rows show neither its effect nor a change.",
        *[_ATTRIBUTED] * (has_numbers and found.has_classes),
        *[f"The file has no {lacked}, so only coverage is judged."] * (not found.has_classes),
        f"Verdict: {summary(found)}.",
    ]
    if is_named := has_numbers or len(found.pools) < len(found.verdicts):
        columns = {
            "rule": columns["rule"],
            "rows with": [*map(shortened, line_names(cast(Card, rule_set))), "start"],
        } | columns
    rows = [[cells[pool.start] for cells in columns.values()] for pool in found.pools]
    return TextTable("Beside training", list(columns), rows, 3 + is_named, "\n".join(notes))


def _monitored_cells(
    rule_set: RuleSet, found: Monitoring, side: Any
) -> tuple[list[str], dict[str, list[str]]]:
    """Of training or of the file: the coverage, and what came of its rows."""
    match rule_set:
        case DecisionList() | BestRule() | Average() | Card():
            return _shares(side.coverage), {rate_name(rule_set): _shares(side.rate)}
        case NumberCard():
            pooled = side.pooled(found.pools)
            actual, predicted = (list(map(figure_text, own)) for own in pooled.means.tolist())
            return _shares(pooled.coverage), {"actual": actual, "predicted": predicted}
        case _:
            assert_never(rule_set)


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
        if pools := [pool for pool in found.pools if found.verdicts[pool.start] == verdict]:
            which = listed(list(map(format_places, pools)), _MOST_NAMED)
            parts.append(
                f"rules {which} are {verdict}" if sum(map(len, pools)) > 1 else f"rule {which} is {verdict}"
            )
    if "unclear" in found.verdicts:
        parts[-1] += ", for want of evidence" + ", and the others hold" * (found.verdict == "holds")
    return "; ".join(parts) or ("every rule holds" if found.has_classes else "every rule's coverage holds")
