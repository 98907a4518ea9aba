"""Exposures, for a regressor that knows of none: it learns the rate, and its prediction is multiplied out."""

from dataclasses import replace
from typing import assert_never

import numpy as np

from wekaseco import amounts
from wekaseco.data import Floats, Table
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet
from wekaseco.support.errors import DataError, OptionError


def exposure_name(table: Table) -> str | None:
    column = table.column_in("exposure")
    return None if column is None else column.attribute.name


def as_rates(table: Table) -> Table:
    """The rows that have a rate, with that as their class and their exposure in their weight."""
    if exposure_name(table) is None:
        return table
    rows = table.take(np.flatnonzero(table.target.is_known))
    exposures = rows.number_target.sizes
    rows.values[:, rows.header.class_index] /= exposures
    others = tuple(column for column in rows.aside if column.attribute.usage.role != "exposure")
    weighted = replace(rows, weights=rows.weights * exposures, aside=others)
    return weighted.without(rows.header.in_role("exposure"))


def card_on(learned: RuleSet, table: Table) -> NumberCard:
    """A card that was learned from `as_rates` of the table, as one of the table itself."""
    match learned:
        case NumberCard() if exposure_name(table) is None:
            return replace(learned, header=table.header)
        case NumberCard():
            return amounts.counted_card(learned.lines, learned.start, learned.arithmetic, table).profiled(
                table
            )
        case DecisionList() | BestRule() | Average() | Card():
            raise OptionError(
                f"{table.source}: the class is a number, but the learner gave a model of classes; "
                "have it learn a scorecard, with numeric_class=True"
            )
        case _:
            assert_never(learned)


def expected_counts(rates: Floats, exposure: str | None, table: Table) -> Floats:
    """`exposure` names that of training, if there was one."""
    if exposure is None:
        return rates
    if (column := table.column_in("exposure")) is None:
        raise DataError(f"{table.source}: an expected count needs the exposure {exposure!r}; add that column")
    return rates * column.values
