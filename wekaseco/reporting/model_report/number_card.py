"""The parts of the report that are a number's own."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wekaseco.data import Table
from wekaseco.formats.models.amount_text import exact_text, figure_text
from wekaseco.formats.models.card_layout import Block, blocks
from wekaseco.formats.models.figure_tables import filled_table
from wekaseco.formats.models.number_notes import loss_note
from wekaseco.formats.models.number_tables import line_columns, line_rows, means_note
from wekaseco.formats.models.reason_text import typical_sentence
from wekaseco.formats.models.rule_tables import lookup_tables, monitoring_table
from wekaseco.formats.models.score_sheet import card_heading, missing_notes, shape_notes
from wekaseco.formats.text_tables import TextTable
from wekaseco.reporting.model_report.card import MOST_PICTURES
from wekaseco.reporting.model_report.performance import Picture
from wekaseco.reporting.model_report.sentences import percent, shown
from wekaseco.reporting.pages import inline
from wekaseco.reporting.plots.numbers_of_model import bands_chart, lines_chart, lorenz_chart
from wekaseco.rules import NumberCard
from wekaseco.rules.monitoring import Monitoring
from wekaseco.rules.number_errors import lorenz_curve
from wekaseco.rules.number_monitoring import Sums
from wekaseco.rules.number_validation import NumberValidation, number_validator


class Section(NamedTuple):
    table: TextTable
    picture: str | None


def number_parts(card: NumberCard, table: Table, found: Monitoring[Sums]) -> dict[str, Any]:
    (whole,) = number_validator(card, table)(table)
    every = blocks(card)
    pooled = found.current.pooled(found.pools)
    return {
        "summary": list(_summary(card, whole, found.is_training_data)) if whole.bands else [],
        "heading": card_heading(card),
        "notes": [*shape_notes(card), *missing_notes(card, every), loss_note(card)],
        "means_note": means_note(card),
        "start": exact_text(card.arithmetic.value(card.start)),
        "pictures": dict(_pictures(card, table, whole)) if whole.bands else {},
        "sections": [
            _section(card, block, pooled, place < MOST_PICTURES) for place, block in enumerate(every)
        ],
        "baseline": typical_sentence(card) if card.terms else None,
        "holding": monitoring_table(card, found),
        "lines": [],
        "appendix": lookup_tables(card),
    }


def _summary(card: NumberCard, whole: NumberValidation, is_training: bool) -> Iterator[str]:
    tally = whole.tally
    share = tally.actual / tally.predicted - 1 if tally.predicted > 0 and tally.actual >= 0 else math.nan
    gap = f", which is {abs(share):.1%} {'more' if share > 0 else 'less'}" * (abs(share) >= 0.0005)
    predicted, actual = map(figure_text, (tally.predicted, tally.actual))
    yield f"It predicts a total of {predicted}. The actual total is {actual}{gap}."
    if len(whole.bands) > 1:
        (low, high) = (
            figure_text(own.actual / own.exposure) for _, _, own in (whole.bands[0], whole.bands[-1])
        )
        name = "rate" if card.header.exposure else "mean"
        yield f"The actual {name} is {low} in the band with the lowest predictions, and {high} in the highest."
    yield f"On average a row's prediction is {figure_text(whole.errors.mae)} off (the MAE)."
    if (r2 := whole.errors.r2) > 0:
        yield f"It explains {percent(r2)} of the variance between rows (R²)."
    elif r2 <= 0:
        yield "By the squares of its errors, it does no better than this file's mean would (R² is not above 0)."
    if not is_training:
        trained = card.tallies[-1]
        then, now = map(figure_text, (math.sqrt(trained.squared_errors / trained.rows), whole.errors.rmse))
        yield f"The RMSE was {then} on the training rows, which flatter it, and is {now} here."


def _pictures(card: NumberCard, table: Table, whole: NumberValidation) -> Iterator[tuple[str, Picture]]:
    _, exposure, actual, predicted, _ = np.transpose([band.tally for band in whole.bands])
    caption = "Each dot is a band of rows with like predictions. On the dashed line, predictions come true."
    yield (
        "Actual against predicted",
        Picture(inline(bands_chart(predicted / exposure, actual / exposure)), caption),
    )
    if not math.isnan(whole.gini):
        rows = table.take(np.flatnonzero(table.is_counted))
        curve = lorenz_curve(rows.number_target, card.rates(rows))
        size = "exposure" if card.header.exposure else "rows"
        caption = (
            f"The tenth of the {size} with the highest predictions has {percent(1 - np.interp(0.9, *curve))} of the "
            f"actual total. The dashed line is a random ranking. Gini, twice the area between, is {whole.gini:.3f}."
        )
        yield "How well it ranks (the Lorenz curve)", Picture(inline(lorenz_chart(curve, size)), caption)


def _section(card: NumberCard, block: Block, pooled: Sums, is_drawn: bool) -> Section:
    rows = list(line_rows(card, block))
    table = filled_table(shown(block.column or "Adjustments"), line_columns(card, rows, pooled), 1, [])
    if not (is_drawn and pooled.total_sample):
        return Section(table, None)
    places = np.array([row.place for row in rows if row.place is not None])
    return Section(table, inline(lines_chart(places + 1, pooled.coverage[places], *pooled.means[:, places])))
