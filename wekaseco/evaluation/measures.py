"""The figures of a `Result` by which learners are ranked, tested and tuned."""

from typing import NamedTuple

from wekaseco.support.errors import no_such


class Measure(NamedTuple):
    """A field of `Result`, with its decimals for one set and for a mean."""

    field: str
    heading: str
    decimals: int
    mean_decimals: int
    smaller_is_better: bool

    @property
    def sign(self) -> int:
        """The factor that makes larger better."""
        return -1 if self.smaller_is_better else 1

    @property
    def is_size(self) -> bool:
        return self in (RULES, CONDITIONS)

    @property
    def title(self) -> str:
        return self.heading[0].upper() + self.heading[1:]

    @property
    def mean_heading(self) -> str:
        return "macro accuracy" if self is ACCURACY else f"mean {self.heading}"


ACCURACY = Measure("accuracy", "accuracy", 2, 2, False)
AUC = Measure("weighted_auc", "AUC", 3, 3, False)
KAPPA = Measure("kappa", "kappa", 3, 3, False)
RMSE = Measure("rmse", "RMSE", 3, 3, True)
BRIER = Measure("brier", "Brier", 3, 3, True)
LOG_LOSS = Measure("log_loss", "log loss", 3, 3, True)
COST = Measure("average_cost", "cost a row", 3, 3, True)
RULES = Measure("rules", "rules", 0, 1, True)
CONDITIONS = Measure("conditions", "conditions", 0, 1, True)
LOOKUP_ENTRIES = Measure("lookup_entries", "lookup entries", 0, 1, True)  # only shown
SECONDS = Measure("fit_seconds", "seconds", 3, 3, True)

_BY_FIELD = {
    m.field: m for m in (ACCURACY, AUC, KAPPA, RMSE, BRIER, LOG_LOSS, COST, RULES, CONDITIONS, SECONDS)
}
_BY_NAME = _BY_FIELD | {"auc": AUC, "size": CONDITIONS, "cost": COST}


def measure_named(name: str) -> Measure:
    key = str(name).lower().replace("-", "_")
    if key not in _BY_NAME:
        raise no_such("metric", name, _BY_NAME, read_as=key)
    return _BY_NAME[key]
