"""The cut-off that flags a given share of some rows."""

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.rules.decision import Cutoff, Top
from wekaseco.search.round_numbers import roundest

_TIE = 1e-11  # probabilities that differ by no larger a share are equal but for rounding


def cutoff_for_share(code: int, wanted: float, scores: Floats, weights: Floats, fixed: Indexes) -> Cutoff:
    """Rows of equal probability go together, so this flags the nearest share that has any rows. The cut-off is a
    round number between two probabilities. `weights` add up to 1, and `fixed` has each row's class by policy, or -1."""
    is_open = (fixed < 0) & (weights > 0)
    levels, places = np.unique(scores[is_open], return_inverse=True)
    # Candidate i flags the levels from i up. The last flags none, and so only the rows of policy rules.
    above = np.append(levels, 1.0)
    below = np.insert(levels, 0, -1.0)
    flagged = (
        np.bincount(places, weights[is_open], len(above))[::-1].cumsum()[::-1] + weights[fixed == code].sum()
    )
    is_possible = (above - below > _TIE * above) & (flagged > 0)
    best = min(
        np.flatnonzero(is_possible)[::-1].tolist(), key=lambda at: abs(flagged[at] - wanted), default=0
    )
    probability = roundest(float(below[best]), float(above[best]))
    return Cutoff(code, probability, Top(wanted, min(float(flagged[best]), 1.0)))
