"""What a test file shares with the training file, where both have a column of groups or times."""

import numpy as np

from wekaseco.data import Column, Mask, Table
from wekaseco.data.row_hashes import cell_hashes
from wekaseco.data.times import moments_of
from wekaseco.data.usage import Role
from wekaseco.support.errors import warn


def warn_of_overlap(train: Table, test: Table) -> None:
    faults: dict[Role, str] = {
        "group": "that is in the training file too",
        "time": "before the last of training",
    }
    for role, fault in faults.items():
        own = test.column_in(role)
        trained = train.column_in(role)
        if own and trained and (count := np.count_nonzero(_overlapping(role, own, trained, test.source))):
            warn(
                f"{test.source}: {count:,} of {len(test):,} rows have a value of {own.attribute.name!r} {fault}, "
                f"so they may flatter the model; split the rows with convert --held-out and --{role}"
            )


def _overlapping(role: Role, own: Column, trained: Column, source: str) -> Mask:
    if role == "group":
        return ~np.isnan(own.values) & np.isin(cell_hashes(own), cell_hashes(trained))
    # The test file's labels follow those of training, so they put both in one order.
    last = np.fmax.reduce(moments_of(Column(own.attribute, trained.values), source))
    return moments_of(own, source) < last
