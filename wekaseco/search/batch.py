"""Candidate rules that are scored together."""

import numpy as np

from wekaseco.support.native import Float64s, Struct

# Large enough that calling a heuristic in Python costs little for each, and small enough for the processor's cache.
BATCH_SIZE = 4096
# A batch is scored once it is full, and the last two candidates may have come together.
BATCH_ROOM = BATCH_SIZE + 2


class Batch(Struct):
    """The first `size` candidates, and all that a heuristic is told about them. It fills in `scores`."""

    p: Float64s
    n: Float64s
    scores: Float64s
    size: int = 0
    total_p: float = 0.0
    total_n: float = 0.0
    parent_p: float = 0.0
    parent_n: float = 0.0
    length: int = 0  # each candidate's number of conditions
    parameters: Float64s  # the heuristic's own


def new_batch(parameters: tuple[float, ...]) -> Batch:
    p, n, scores = np.empty((3, BATCH_ROOM))
    return Batch(p=p, n=n, scores=scores, parameters=np.array(parameters, dtype=np.float64))
