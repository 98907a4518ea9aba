"""Putting a model's report together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, assert_never

import numpy as np

from wekaseco.data import Table
from wekaseco.exchange.new_data import read_new
from wekaseco.formats.models.card_layout import line_names, shortened
from wekaseco.formats.models.printer import tiers_notes
from wekaseco.formats.models.rule_tables import changes, printed_places, summary
from wekaseco.formats.models.validation_tables import detail_tables, figures_table
from wekaseco.formats.models.words import form_words, format_places
from wekaseco.model import Model, match_to_judge, reviewed
from wekaseco.reporting.model_report import provenance, sentences
from wekaseco.reporting.model_report.card import MOST_LINES, CardPart, card_part
from wekaseco.reporting.model_report.number_card import number_parts
from wekaseco.reporting.model_report.performance import MOST_CLASSES, Performance
from wekaseco.reporting.model_report.sentences import Clause, amount, percent, shown
from wekaseco.reporting.pages import own_versions, write_page
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RatedRules, RuleSet
from wekaseco.rules.evidence import Evidence
from wekaseco.rules.importances import importances
from wekaseco.rules.monitoring import Monitoring, Verdict, monitoring
from wekaseco.rules.number_monitoring import number_monitoring
from wekaseco.rules.validation import focus_of
from wekaseco.support.errors import DataError, OptionError, noted_warnings
from wekaseco.support.files import FilePath


class _Figures(NamedTuple):
    rows: str
    coverage: str
    rate: str
    interval: str
    lift: str


class _Line(NamedTuple):
    """One rule, or a pool of them. `outcome` is what it predicts or gives points to, and `about` the class of its
    rates. A pool has no `clauses`, and goes by its `name`."""

    number: int
    numbers: str
    clauses: list[Clause] | None
    outcome: str
    name: str
    probability: str
    always: str | None
    about: str
    then: _Figures
    now: _Figures
    stability: str
    verdict: Verdict | None
    change: str


def write_model_report(model: Model, data: Any, path: FilePath, by: str | None = None) -> None:
    """Write a page about a model and how it fares.

    Args:
        model: a Model, such as a fitted estimator's `model_`.
        data: the rows to judge it on, which should have the class column.
        path: the HTML file to write.
        by: a column, for each of whose values the figures are given too.
    """
    if not isinstance(model, Model):
        raise OptionError(
            f"a report needs a Model, such as a fitted estimator's model_, not {type(model).__name__}"
        )
    write_model_page(model, data, path, by=by)


def write_model_page(
    model: Model,
    data: Any,
    path: FilePath,
    command: str | None = None,
    cautions: Sequence[str] = (),
    by: str | None = None,
) -> Verdict | None:
    """The page shows the `command` that made it, and the warnings so far, since its reader sees no terminal."""
    with noted_warnings() as more_cautions:
        data = read_new(data, model.rule_set.header)
        table = match_to_judge(data, model)
    rule_set = model.rule_set
    match rule_set:
        case DecisionList() | BestRule() | Average():
            rule_set = _with_one_subject(rule_set, table)
            found: Monitoring = monitoring(rule_set, table)
            template, parts = "model.html", _class_parts(model, rule_set, table, found, None)
        case Card():
            found = monitoring(rule_set, table)
            template, parts = (
                "model.html",
                _class_parts(model, rule_set, table, found, card_part(rule_set, found)),
            )
        case NumberCard():
            with noted_warnings() as of_rows:
                found = number_monitoring(rule_set, table)
            more_cautions += of_rows
            template, parts = "number.html", number_parts(rule_set, table, found)
        case _:
            assert_never(rule_set)
    figures = reviewed(rule_set, data, table, by)
    seen = model.seen_in(data)
    is_new = not found.is_training_data
    weighty = sorted(importances(rule_set).items(), key=lambda pair: -pair[1])
    write_page(
        template,
        path,
        **parts,
        target=shown(rule_set.header.class_attribute.name),
        relation=shown(rule_set.header.relation),
        source=shown(table.source),
        model=model,
        rule_set=rule_set,
        rows=len(table),
        training_rows=amount(sum(rule_set.class_counts)),
        columns=[shown(name) for name, _ in weighty if name in rule_set.tested_attributes],
        found=found,
        seen=seen,
        figures=figures_table(rule_set, {"all rows": figures.whole}, "A validator's figures", is_new),
        details=list(detail_tables(rule_set, figures.whole, "", is_new)),
        by=figures.by,
        groups=figures_table(rule_set, figures.groups, "Side by side", True) if figures.groups else None,
        group_details=[
            part
            for name, own in figures.groups.items()
            for part in detail_tables(rule_set, own, f", where {by} is {name}", True)
        ],
        reading=list(provenance.reading(rule_set, table)),
        validating=list(provenance.validating(rule_set, table, figures, seen, found.is_training_data)),
        most_lines=MOST_LINES,
        verdicts=summary(found),
        command=command,
        versions=own_versions(),
        cautions=list(dict.fromkeys([*cautions, *more_cautions])),
    )
    return found.verdict


def _class_parts(
    model: Model, rule_set: RatedRules | Card, table: Table, found: Monitoring, card: CardPart | None
) -> dict[str, Any]:
    if found.has_classes and not table.class_weights()[: len(model.classes)].any():
        known = rule_set.header.class_attribute.listed_labels()
        raise DataError(
            f"{table.source}: no row has a class that the model knows; spell them as in training: {known}"
        )
    lines = _lines(rule_set, found)
    abouts = {line.about for line in lines}
    *rules, default = lines
    rules = [
        line for at, line in enumerate(rules) if at < MOST_LINES or line.verdict in ("shifted", "broken")
    ]
    return {
        "unlabelled": int(np.count_nonzero(table.class_codes < 0)),
        "has_weights": bool((table.weights != 1).any()),
        "classes": _class_shares(rule_set, table),
        "combining": sentences.how_rules_combine(model.rule_set),
        "deciding": sentences.how_it_decides(rule_set),
        "performance": Performance.of(model, table) if found.has_classes else None,
        "is_tiers": bool(tiers_notes(model.rule_set)),
        "all_lines": {line.number - 1: line for line in lines},
        "lines": [default, *rules] if card else [*rules, default],
        "about": abouts.pop() if len(abouts) == 1 else None,
        "words": form_words(rule_set),
        "card": card,
        "appendix": card.appendix if card else [],
    }


def _with_one_subject(rule_set: RatedRules, table: Table) -> RatedRules:
    """Of two classes, all rates are of the same one, so that they can be compared down the page."""
    has_choice = np.count_nonzero(rule_set.class_counts) == 2
    return replace(rule_set, subject=focus_of(rule_set, table)) if has_choice else rule_set


def _lines(rule_set: RatedRules | Card, found: Monitoring) -> list[_Line]:
    classes = list(map(shown, rule_set.header.classes))
    outcomes = rule_set.outcomes
    names = _names(rule_set)
    then = _figures(found.training)
    now = _figures(found.current)
    moved = changes(found)
    shaped = {at for places in printed_places(rule_set) if len(places) > 1 for at in places}

    def line(index: int, numbers: str) -> _Line:
        return _Line(
            index + 1,
            numbers,
            None if index in shaped else sentences.clauses(rule_set.rules[index].conditions, rule_set.header),
            classes[outcomes[index]],
            shortened(names[index]),
            percent(rule_set.distributions[index, found.current.classes[index]]),
            classes[rule_set.policy[index]] if index in rule_set.policy else None,
            classes[found.current.classes[index]],
            then[index],
            now[index],
            f"{found.stability[index]:.3f}",
            found.verdicts[index],
            moved[index],
        )

    return [line(pool.start, format_places(pool)) for pool in found.pools]


def _names(rule_set: RatedRules | Card) -> list[str]:
    """A card's lines are too many to know by their numbers."""
    match rule_set:
        case DecisionList() | BestRule() | Average():
            return [""] * len(rule_set.rules)
        case Card():
            return [*line_names(rule_set), ""]
        case _:
            assert_never(rule_set)


def _figures(evidence: Evidence) -> list[_Figures]:
    columns = (evidence.rows, evidence.coverage, evidence.rate, *evidence.interval, evidence.lift)
    return [
        _Figures(
            amount(rows),
            percent(coverage),
            percent(rate),
            "" if np.isnan(rate) else f"{percent(low)[:-1]}–{percent(high)}",
            "–" if np.isnan(lift) else f"{lift:.{2 if lift < 1 else 1}f}×",
        )
        for rows, coverage, rate, low, high, lift in zip(*columns, strict=True)
    ]


def _class_shares(rule_set: RuleSet, table: Table) -> list[tuple[str, str, str]]:
    """The commonest classes, with their shares of the training rows and of the table's."""
    now = table.class_weights()
    then = np.pad(rule_set.class_counts, (0, len(now) - len(rule_set.class_counts)))
    then = then * rule_set.is_counted
    ranked = [code for code in np.lexsort((-now, -then)).tolist() if then[code] or now[code]]
    listed = MOST_CLASSES - (len(ranked) > MOST_CLASSES)
    groups = [(shown(table.header.classes[code]), [code]) for code in ranked[:listed]]
    if rest := ranked[listed:]:
        groups.append((f"{len(rest)} others", rest))
    with np.errstate(invalid="ignore"):
        return [
            (name, percent(then[codes].sum() / then.sum()), percent(now[codes].sum() / now.sum()))
            for name, codes in groups
        ]
