"""The table in which to look a card's total up."""

import math

import numpy as np

from wekaseco.data.labels import number_text
from wekaseco.formats.models.card_layout import total_bands
from wekaseco.formats.models.words import format_class, format_percent, format_weight
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.rules import Card
from wekaseco.rules.syntax import quote

_WEIGHTS_SHOWN = 12


def totals_table(card: Card, subject: int) -> TextTable:
    bands = total_bands(card, subject)
    label = card.header.classes[subject]
    total = "score" if card.scale else "total"
    columns = {
        total: [band.text for band in bands],
        f"probability of {quote(label)}": [
            " to ".join(dict.fromkeys(map(_probability, band.probabilities))) for band in bands
        ],
        "predicted": [quote(card.header.classes[band.predicted]) for band in bands],
    }
    if card.by_total:
        columns["training rows"] = [format_weight(band.rows) for band in bands]
        columns["their rate"] = [
            "-" if math.isnan(band.rate) else format_percent(band.rate) for band in bands
        ]
    notes = []
    if len(card.possible) > 1:
        even = float(f"{card.sign * card.even_total(subject) + 0:.6g}")
        lead = (
            f"{total} - {number_text(even)}".replace("- -", "+ ")
            if card.scale
            else f"{number_text(even)} - {total}"
        )
        notes = [f"Exactly, the probability is 1 / (1 + 2^(({lead}) / {number_text(card.doubling)}))."]
        notes += _turning_sentences(card, subject)
    return TextTable(
        f"From the {total} to the probability",
        list(columns),
        list(zip(*columns.values(), strict=True)),
        3,
        "\n".join(notes),
    )


def _probability(share: float) -> str:
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def _turning_sentences(card: Card, subject: int) -> list[str]:
    """Totals are whole, so ties are common."""
    lowest, highest = card.occurring_totals(subject)[[0, -1]].tolist()
    (always,) = card.decide(card.probabilities_at(subject, [lowest]))
    sentences = [
        f"{format_class(card.header, code)} is the predicted class "
        + (f"at a score of {-least} or less." if card.scale else f"from a total of {least}.")
        for least, code in card.total_ranges(subject)
        if least is not None and lowest < least <= highest
    ]
    return sentences or [f"Every total that can occur predicts {format_class(card.header, always)}."]


def weight_lines(card: Card) -> list[str]:
    """For many classes."""
    gaps = np.arange(_WEIGHTS_SHOWN) * math.ceil(card.doubling * 2 / 3)
    rows = [[str(gap), figure(2 ** (-gap / card.doubling), 3)] for gap in gaps.tolist()]
    return [
        f"A class whose total is so far behind the highest has the weight 2^(-behind / {number_text(card.doubling)}).",
        "Its probability is its weight divided by the sum of all weights.",
        *(
            "  ".join(cell.rjust(6) for cell in line)
            for line in zip(["behind", "weight"], *rows, strict=True)
        ),
    ]
