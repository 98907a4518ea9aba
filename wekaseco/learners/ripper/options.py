"""The settings of RIPPER, as JRip defines them."""

from dataclasses import dataclass

from wekaseco.data import Table
from wekaseco.learners.base import ConditionLearner
from wekaseco.learners.settings import Span, option
from wekaseco.support.errors import DataError

_LARGEST_JAVA_INT = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class RipperOptions(ConditionLearner):
    """JRip's -F, -N, -O, -E and -P, with its defaults."""

    folds: int = option(
        3,
        "-F FOLDS",
        "Folds, of which one prunes and the others grow.",
        Span(2, _LARGEST_JAVA_INT, True, "the number of pruning folds (-F)"),
    )
    min_weight: float = option(
        2.0, "-N WEIGHT", "Least weight of positive rows under a rule.", Span(0, name="the least weight (-N)")
    )
    optimizations: int = option(
        2,
        "-O PASSES",
        "Optimisation passes.",
        Span(0, _LARGEST_JAVA_INT, True, "the number of optimisations (-O)"),
    )
    no_error_check: bool = option(False, "-E", "Do not stop at a rule whose error rate is a half or more.")
    no_pruning: bool = option(False, "-P", "Do not prune.")

    def check_rows(self, table: Table) -> None:
        labelled = int((table.class_codes >= 0).sum())
        if labelled < self.folds and not self.no_pruning:
            raise DataError(
                f"{table.source}: JRip needs a labelled training row for each of its {self.folds} pruning "
                f"folds, but has {labelled}; add rows, lower -F, or turn pruning off with -P"
            )
