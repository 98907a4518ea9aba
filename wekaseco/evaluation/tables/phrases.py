"""What the tables of a comparison have in common."""

import math

from wekaseco.evaluation.measures import ACCURACY, AUC, BRIER, CONDITIONS, LOG_LOSS, RULES, SECONDS, Measure
from wekaseco.formats.text_tables import printable

_USUAL = (AUC, BRIER, LOG_LOSS, RULES, CONDITIONS, SECONDS)


def columns_after_accuracy(measure: Measure) -> tuple[Measure, ...]:
    """The usual figures, and the one that is tested."""
    return _USUAL if measure in (ACCURACY, *_USUAL) else (measure, *_USUAL)


def p_text(p: float) -> str:
    """Three significant digits, or a dash."""
    return "-" if math.isnan(p) else f"{p:#.3g}"


def note(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
