"""The lines of a card for a number, and a validator's figures of it, as tables and as plain fields."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wekaseco.data import Floats
from wekaseco.formats.models.amount_text import TIMES, effect_text, exact_text, figure_text
from wekaseco.formats.models.card_layout import Block, blocks, pool_text
from wekaseco.formats.models.figure_tables import filled_table, format_share
from wekaseco.formats.models.number_notes import LOSS_WORDS, PER_UNIT
from wekaseco.formats.models.words import format_places, format_weight, span_text
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.rules import NumberCard
from wekaseco.rules.number_card import Tally
from wekaseco.rules.number_monitoring import Sums, mean_effects
from wekaseco.rules.number_validation import PERCENTS, NumberValidation
from wekaseco.rules.pools import rule_pools
from wekaseco.rules.shapes import Lookup


class LineRow(NamedTuple):
    """A line or a pool, whose first rule has this `place`; or with none, the heading of a slope or a lookup."""

    text: str
    effect: str
    place: int | None


def effect_name(card: NumberCard) -> str:
    return LOSS_WORDS[card.arithmetic.loss].effect


def means_note(card: NumberCard) -> str:
    target = card.header.class_attribute.name
    exposure = card.header.exposure
    what = f"{target} {PER_UNIT} {exposure.name}" if exposure else f"the mean of {target}"
    return f"actual, predicted: {what}, by the whole card; ratio: the one over the other."


def line_rows(card: NumberCard, block: Block) -> Iterator[LineRow]:
    for entry in block.entries:
        yield LineRow(
            f"{entry.place + 1}. {entry.text}", effect_text(card.arithmetic, entry.points), entry.place
        )
    for own in block.shaped:
        yield LineRow(f"{format_places(own.places)}. {own.text}", "", None)
        for pool in (pool for pool in rule_pools(card) if pool.start in own.places):
            ends = list(dict.fromkeys(card.lines[at].points for at in (pool[0], pool[-1])))
            effect = span_text(sorted(ends) if own.shape == Lookup() else ends, card.arithmetic)
            yield LineRow(f"  {format_places(pool)}. {pool_text(card, pool)}", effect, pool.start)


def line_columns(card: NumberCard, rows: Sequence[LineRow], pooled: Sums) -> dict[str, list[str]]:
    by_rule = {
        "rows": list(map(format_weight, pooled.rows)),
        "share": list(map(format_share, pooled.coverage)),
    }
    by_rule |= _mean_columns(card, pooled.exposure, pooled.actual, pooled.predicted)
    return {"line": [row.text for row in rows], effect_name(card): [row.effect for row in rows]} | {
        name: ["" if row.place is None else cells[row.place] for row in rows]
        for name, cells in by_rule.items()
    }


def lines_table(card: NumberCard, sums: Sums, title: str, legend: Sequence[str]) -> TextTable:
    rows: list[LineRow] = []
    titles: list[str] = []
    for block in blocks(card):
        rows += line_rows(card, block)
        titles += [block.column or "adjustments"] + [""] * (len(rows) - len(titles) - 1)
    start = exact_text(card.arithmetic.value(card.start))
    rows.append(LineRow(f"{len(card.rules)}. start", start, len(card.terms)))
    columns = {"characteristic": [*titles, ""]} | line_columns(card, rows, sums.pooled(rule_pools(card)))
    return filled_table(title, columns, 2, [*legend, *[means_note(card)] * bool(sums.total_sample)])


def _ratio(actual: float, predicted: float) -> float:
    """That of numbers around 0 would mean nothing."""
    return actual / predicted if predicted > 0 and actual >= 0 else math.nan


def _mean_columns(
    card: NumberCard, exposure: Floats, actual: Floats, predicted: Floats
) -> dict[str, list[str]]:
    exposure = np.where(exposure > 0, exposure, np.nan)
    return {
        "exposure": [figure_text(own) if card.header.exposure else "-" for own in exposure.tolist()],
        "actual": list(map(figure_text, (actual / exposure).tolist())),
        "predicted": list(map(figure_text, (predicted / exposure).tolist())),
        "ratio": [figure(ratio, 3) for ratio in map(_ratio, actual, predicted)],
    }


def sum_fields(card: NumberCard, sums: Sums) -> dict[str, Any]:
    """The figures of `Model.to_frame`."""
    exposure = {"exposure": sums.exposure} if card.header.exposure else {}
    actual, predicted = sums.means
    ratios = list(map(_ratio, actual, predicted))
    return {"rows": sums.rows, "coverage": sums.coverage, **exposure} | {
        "actual": actual,
        "predicted": predicted,
        "ratio": ratios,
    }


def _totals(card: NumberCard, tally: Tally) -> dict[str, float]:
    exposure = {"exposure": tally.exposure} if card.header.exposure else {}
    totals = {"actual_total": tally.actual, "predicted_total": tally.predicted}
    return exposure | totals | {"ratio": _ratio(tally.actual, tally.predicted)}


def number_fields(card: NumberCard, own: NumberValidation) -> dict[str, Any]:
    return {
        "rows": own.rows,
        **_totals(card, own.tally),
        **own.errors._asdict(),
        "gini": own.gini,
        "bands": [
            {"low": low, "high": high, "rows": of.rows, **_totals(card, of)} for low, high, of in own.bands
        ],
        "intervals": [{"percent": percent, "covered": share} for percent, share in own.covered.items()],
        "score_stability": own.score_stability,
        "characteristics": [
            {
                "characteristic": name,
                "line": line,
                "stability": index,
                "moved": float(mean_effects(card, points)),
            }
            for name, line, index, points in own.drifts
        ],
    }


def moved_text(card: NumberCard, points: float) -> str:
    effect = float(mean_effects(card, points))
    return (
        f"{TIMES} {effect:.3f}"
        if card.arithmetic.loss == "poisson"
        else "+" * (effect > 0) + figure_text(effect, 3)
    )


def number_figures(
    card: NumberCard, groups: Mapping[str, Sequence[NumberValidation]], title: str, is_new: bool
) -> TextTable:
    rows = [own for (own,) in groups.values()]
    totals = [_totals(card, own.tally) for own in rows]
    columns = {"": list(groups), "rows": [format_weight(own.rows) for own in rows]}
    columns |= {name.replace("_", " "): [figure_text(own[name]) for own in totals] for name in totals[0]}
    columns |= {
        "ratio": [figure(own["ratio"], 3) for own in totals],
        "R²": [figure(own.errors.r2, 3) for own in rows],
        "MAE": [figure_text(own.errors.mae) for own in rows],
        "RMSE": [figure_text(own.errors.rmse) for own in rows],
        "deviance": [figure_text(own.errors.deviance) for own in rows],
        "Gini": [figure(own.gini, 3) for own in rows],
        "stability": [figure(own.score_stability, 3) if is_new else "-" for own in rows],
    }
    notes = [
        "ratio: actual over predicted; R²: the share of the variance that is explained; MAE, RMSE: a row's mean error, "
        "and the root of its mean square.",
        "deviance: the mean Poisson deviance; Gini: twice the area between the Lorenz curve and the diagonal.",
    ]
    return filled_table(title, columns, 1, notes * any(own.bands for own in rows))


def number_details(card: NumberCard, own: NumberValidation, where: str) -> Iterator[TextTable]:
    if own.bands:
        rows, exposure, actual, predicted, _ = np.transpose([band.tally for band in own.bands])
        ends = (dict.fromkeys(map(figure_text, band[:2])) for band in own.bands)
        columns = {"rate" if card.header.exposure else "prediction": list(map(" to ".join, ends))}
        columns |= {"rows": list(map(format_weight, rows))} | _mean_columns(card, exposure, actual, predicted)
        yield filled_table(f"Bands of the prediction{where}", columns, 1, [means_note(card)] * (not where))
    if own.covered:
        cells = ["rows within it", *map(format_share, own.covered.values())]
        yield TextTable(f"Intervals{where}", ["interval", *(f"{percent}%" for percent in PERCENTS)], [cells])
