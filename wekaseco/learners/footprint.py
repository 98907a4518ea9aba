"""The memory that a learner needs beside its table, so that it can refuse before the system kills it."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Table
from wekaseco.support.memory import MemoryLimit


class Footprint(NamedTuple):
    """Bytes, as benchmarks/memory.py measures them. Each distinct number of a column is tallied by itself."""

    per_value: int
    per_distinct: int
    per_row: int

    def bytes(self, table: Table, distinct: int) -> int:
        return self.per_value * table.values.size + self.per_distinct * distinct + self.per_row * len(table)

    def check(self, table: Table) -> None:
        limit = MemoryLimit()
        held = table.values.nbytes
        # Counting distinct numbers takes time, and is needless where even the most would fit.
        if not limit.has_room(self.bytes(table, table.values.size), held):
            limit.check_room(self.bytes(table, distinct_numbers(table)), held, table.source)


def distinct_numbers(table: Table) -> int:
    columns = zip(table.attributes, table.values.T, strict=True)
    return sum(len(np.unique(column)) for attribute, column in columns if attribute.is_ordered)
