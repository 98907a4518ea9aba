"""How the report's file was read, and how far it is a fair test."""

import math
from collections.abc import Iterator

import numpy as np

from wekaseco.data import Table
from wekaseco.data.weights import weighing_of
from wekaseco.formats.models.column_notes import column_notes
from wekaseco.reporting.model_report.sentences import amount, shown
from wekaseco.rules import RuleSet
from wekaseco.rules.sketch import Seen
from wekaseco.rules.validation import Review, training_auc
from wekaseco.support.messages import counted, listed

_MOST_NAMED = 12


def reading(rule_set: RuleSet, table: Table) -> Iterator[str]:
    header = rule_set.header
    unlabelled = np.count_nonzero(np.isnan(table.values[:, table.header.class_index]))
    target = shown(header.class_attribute.name)
    kind = "target" if header.has_numbers else "class"
    yield f"The file has {len(table):,} rows. The {kind} is in the column {target}, and is missing in {unlabelled:,}."
    if (table.weights != 1).any():
        kind = (
            "counts of rows"
            if weighing_of(table) == "counts"
            else f"a sample's, which the {_allowing(rule_set)} allow for"
        )
        yield f"Rows count by their weights, which add up to {amount(table.weights.sum())} and are taken as {kind}."
    tested = [attribute for attribute in header.attributes if attribute.name in rule_set.tested_attributes]
    blanks = {
        a.name: np.count_nonzero(np.isnan(table.values[:, table.header.positions[a.name]])) for a in tested
    }
    named = [f"{shown(name)} ({count:,})" for name, count in blanks.items() if count]
    yield f"Missing values, among the columns that the model uses: {listed(named, _MOST_NAMED) or 'none'}."
    yield from (f"{note}." for note in column_notes(rule_set))
    if commas := [shown(a.name) for a in tested if a.kind == "numeric" and a.notation.decimal == ","]:
        yield f"Training had a decimal comma in: {listed(commas, _MOST_NAMED)}."
    if dates := [f"{shown(a.name)} as {a.written_pattern}" for a in tested if a.kind == "date"]:
        yield f"Dates were written in training: {listed(dates, _MOST_NAMED)}."
    for at in header.in_role("weight", "group", "time", "exposure", "identifier"):
        attribute = header.attributes[at]
        if attribute.name not in rule_set.tested_attributes:
            yield f"The column {shown(attribute.name)} is no input, since its role is {attribute.usage.role}."


def _allowing(rule_set: RuleSet) -> str:
    return "verdicts" if rule_set.header.has_numbers else "intervals"


def validating(
    rule_set: RuleSet, table: Table, found: Review, seen: Seen | None, is_training: bool
) -> Iterator[str]:
    yield "The model was not fitted again: every figure here is of the saved model on this file."
    if is_training:
        yield "This file is the training data, so the model has not been validated by it."
    elif seen is not None:
        yield seen.sentence
    else:
        yield "Whether this file includes training rows cannot be told. If it does, they flatter the figures."
    if (group := table.column_in("group")) is not None:
        groups = counted(len(np.unique(group.values)), "group")
        yield f"The rows come in {groups} by {shown(group.attribute.name)}, which the {_allowing(rule_set)} allow for."
    if rule_set.header.has_numbers:
        return
    code, *_ = first = found.whole[0]
    aucs = (training_auc(rule_set, code), first.discrimination.auc)
    if len(found.whole) == 1 and not (is_training or any(map(math.isnan, aucs))):
        yield "The AUC was {:.3f} on the training rows, which flatter it, and is {:.3f} here.".format(*aucs)
