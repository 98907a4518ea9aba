"""Noticing columns that name rows instead of describing them."""

import re
import shlex

import numpy as np

from wekaseco.data import Attribute, Floats, Table
from wekaseco.support.errors import warn

_LEAST_ROWS = 10  # fewer values are often all distinct by chance
_DISTINCT_SHARE = 0.95  # of the rows, which allows for a few that were entered twice
_COUNTING_SHARE = 0.8  # of the steps from row to row, which allows for rows that were deleted
_ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|key|no|nr|number|index|row|uuid)\.?$|^id[\W_])|[a-z]I[Dd]$")


def warn_of_identifiers(table: Table, remedy: str = "leave it out with --ignore {}") -> None:
    """`remedy` ends each warning, with the column's name in the place of {}."""
    for index, attribute in enumerate(table.attributes):
        if index != table.header.class_index and _is_identifier(attribute, table.values[:, index]):
            warn(
                f"{table.source}: {attribute.name!r} looks like an identifier, and rules that use it will "
                f"not hold for new rows; {remedy.format(shlex.quote(attribute.name))}"
            )


def _is_identifier(attribute: Attribute, column: Floats) -> bool:
    known = column[~np.isnan(column)]
    if len(known) < _LEAST_ROWS or attribute.kind in ("date", "string"):
        return False
    if attribute.kind == "nominal":
        return int(np.count_nonzero(np.bincount(known.astype(np.intp)))) >= _DISTINCT_SHARE * len(known)
    if not np.isfinite(known).all() or (known != np.floor(known)).any():
        return False
    counts_up = bool((known[1:] == known[:-1] + 1).mean() >= _COUNTING_SHARE)
    return (counts_up or bool(_ID_NAME.search(attribute.name))) and len(np.unique(known)) == len(known)
