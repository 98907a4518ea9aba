"""Noticing columns that name rows instead of describing them."""

import re

import numpy as np

from wekaseco.data import Attribute, Floats, Table
from wekaseco.support.errors import warn
from wekaseco.support.options import for_shell

_LEAST_ROWS = 10  # fewer values are often all distinct by chance
_DISTINCT_SHARE = 0.95  # of the rows, which allows for a few that were entered twice
_COUNTING_SHARE = 0.8  # of the steps from row to row, which allows for rows that were deleted
_ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|key|no|nr|number|index|row|uuid)\.?$|^id[\W_])|[a-z]I[Dd]$|^X$")
# What pandas, Polars, Arrow and R call an index that was saved without a name.
_INDEX_NAME = re.compile(r"|Unnamed: \d+(?:\.\d+)?|level_0|__index_level_\d+__|\.\.\.1|[Rr]ow[._ ]?names?")
_DISTINCT_SHARE_OF_INDEX = 0.2  # frames that were joined repeat their indexes


def warn_of_identifiers(
    table: Table, remedy: str = "leave it out with --ignore {}", unnamed: str | None = None
) -> None:
    """`remedy` ends each warning, with the column's name in the place of {}. `unnamed` is what we call a first
    column that had no name."""
    for index in table.header.in_role("input"):
        attribute = table.attributes[index]
        is_index = attribute.name == unnamed or bool(_INDEX_NAME.fullmatch(attribute.name))
        if _is_identifier(attribute, table.values[:, index], is_index):
            warn(
                f"{table.source}: {attribute.name!r} looks like an identifier, and rules that use it will "
                f"not hold for new rows; {remedy.format(for_shell(attribute.name))}"
            )


def _is_identifier(attribute: Attribute, column: Floats, is_index: bool) -> bool:
    known = column[~np.isnan(column)]
    if len(known) < _LEAST_ROWS or attribute.kind in ("date", "string"):
        return False
    if attribute.kind == "nominal":
        return int(np.count_nonzero(np.bincount(known.astype(np.intp)))) >= _DISTINCT_SHARE * len(known)
    if not np.isfinite(known).all() or (known != np.floor(known)).any():
        return False
    if is_index:
        return len(np.unique(known)) >= _DISTINCT_SHARE_OF_INDEX * len(known)
    counts_up = bool((known[1:] == known[:-1] + 1).mean() >= _COUNTING_SHARE)
    has_no_gaps = bool(known.max() - known.min() + 1 == len(known))
    is_suspect = counts_up or has_no_gaps or bool(_ID_NAME.search(attribute.name))
    return is_suspect and len(np.unique(known)) == len(known)
