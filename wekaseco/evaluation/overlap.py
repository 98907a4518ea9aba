"""What a test file shares with the training file, where both have a column of groups or times."""

import numpy as np

from wekaseco.data import Column, Mask, Table
from wekaseco.data.row_hashes import cell_hashes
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
        if own and trained and (count := np.count_nonzero(_overlapping(role, own, trained))):
            warn(
                f"{test.source}: {count:,} of {len(test):,} rows have a value of {own.attribute.name!r} {fault}, "
                f"so they may flatter the model; split the rows with convert --held-out and --{role}"
            )


def _overlapping(role: Role, own: Column, trained: Column) -> Mask:
    is_known = ~np.isnan(own.values)
    if role == "group":
        return is_known & np.isin(cell_hashes(own), cell_hashes(trained))
    if own.attribute.is_ordered:
        return own.values < np.fmax.reduce(trained.values)
    last = max(
        (trained.attribute.labels[int(code)] for code in np.unique(trained.values) if code >= 0), default=""
    )
    return np.isin(own.values, [code for code, label in enumerate(own.attribute.labels) if label < last])
