"""The settings of RIPPER, as JRip defines them."""

from dataclasses import dataclass

from wekaseco.learners.base import RuleLearner
from wekaseco.options import check_range

_LARGEST_JAVA_INT = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class RipperOptions(RuleLearner):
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
