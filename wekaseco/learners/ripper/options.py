"""The settings of RIPPER, as JRip defines them."""

from dataclasses import dataclass

from wekaseco.data import Table
from wekaseco.learners.base import ConditionLearner
from wekaseco.support.errors import DataError
from wekaseco.support.options import check_range

_LARGEST_JAVA_INT = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class RipperOptions(ConditionLearner):
    """JRip's -F, -N, -O, -E and -P, with its defaults."""

    folds: int = 3
    min_weight: float = 2.0
    optimizations: int = 2
    no_error_check: bool = False
    no_pruning: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("the number of pruning folds (-F)", self.folds, 2, _LARGEST_JAVA_INT, whole=True)
        check_range("the least weight (-N)", self.min_weight, 0)
        check_range("the number of optimisations (-O)", self.optimizations, 0, _LARGEST_JAVA_INT, whole=True)

    def check_rows(self, table: Table) -> None:
        labelled = int((table.class_codes >= 0).sum())
        if labelled < self.folds and not self.no_pruning:
            raise DataError(
                f"{table.source}: JRip needs a labelled training row for each of its {self.folds} pruning "
                f"folds, but has {labelled}; add rows, lower -F, or turn pruning off with -P"
            )
