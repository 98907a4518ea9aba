"""What the tables of a model's figures share."""

import math
from collections.abc import Mapping, Sequence

from wekaseco.formats.models.words import format_percent
from wekaseco.formats.text_tables import TextTable


def format_share(share: float) -> str:
    return "-" if math.isnan(share) else format_percent(share)


def filled_table(
    title: str, columns: Mapping[str, Sequence[str]], left: int, notes: Sequence[str]
) -> TextTable:
    """Without the columns that hold no figure."""
    kept = {name: cells for name, cells in columns.items() if set(cells) not in ({"-"}, {"-", ""})}
    return TextTable(title, list(kept), list(zip(*kept.values(), strict=True)), left, "\n".join(notes))
