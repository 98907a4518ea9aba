"""Giving a draft its lookups, which take up what the rules leave, and the room that they leave."""

import numpy as np

from wekaseco.learners.scorecard.draft import Draft

_FEWEST_ENTRIES = 10  # fewer are better said by bands


def add_lookups(draft: Draft, output: int) -> bool:
    """Returns whether there is a new one."""
    known = len(draft.regression.lookups[output])
    for column in draft.problem.labels:
        _fit(draft, output, column)
    return len(draft.regression.lookups[output]) > known


def refit_lookups(draft: Draft, output: int) -> None:
    for column in list(draft.regression.lookups[output]):
        _fit(draft, output, column)


def _fit(draft: Draft, output: int, column: int) -> None:
    problem = draft.problem
    regression = draft.regression
    old = regression.lookups[output].get(column)
    others = (one for own in regression.lookups.values() for one in own.values() if one is not old)
    room = problem.room.size - draft.size - 1 - sum(1 + int(np.count_nonzero(one.values)) for one in others)
    new = (
        regression.effects(output, column, problem.labels[column], room) if room >= _FEWEST_ENTRIES else None
    )
    if new is not None and new.evidence >= problem.constants.lookup_evidence:
        regression.put_lookup(output, column, new)
    elif old is not None:
        regression.put_lookup(output, column, None)
