"""One learner's figures on one data set, as `--json` and `--csv` give them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from wekaseco.data import Floats
from wekaseco.evaluation.metrics import Metrics
from wekaseco.evaluation.predictions import Predictions

SIZE_FIELDS = ("rules", "conditions", "lookup_entries")
COST_FIELDS = ("total_cost", "average_cost")


@dataclass(frozen=True)
class Result:
    """`rules`, `conditions` and `lookup_entries` describe the model learned from all rows, and are None if it has no
    rules. Costs are None unless there is a matrix to go by."""

    dataset: str
    learner: str
    rows: float
    correct: float
    accuracy: float
    weighted_auc: float
    kappa: float
    rmse: float
    rules: int | None
    conditions: int | None
    lookup_entries: int | None = field(default=0, kw_only=True)
    fit_seconds: float
    brier: float
    log_loss: float
    total_cost: float | None = None
    average_cost: float | None = None

    @classmethod
    def of(
        cls,
        dataset: str,
        learner: str,
        runs: Sequence[Predictions],
        size: tuple[int, int] | None,
        costs: Floats | None = None,
        lookup_entries: int = 0,
    ) -> Result:
        """Pool each run's folds, then average the runs."""
        scored = [Metrics(run) for run in runs]
        means: dict[str, Any] = {
            name: math.fsum(getattr(metrics, name) for metrics in scored) / len(runs)
            for name in ("rows", "correct", "accuracy", "weighted_auc", "kappa", "rmse", "brier", "log_loss")
        }
        if costs is not None:
            means["total_cost"] = math.fsum(metrics.cost(costs) for metrics in scored) / len(runs)
            means["average_cost"] = means["total_cost"] / means["rows"]
        counts = [None] * len(SIZE_FIELDS) if size is None else [*map(int, size), int(lookup_entries)]
        sizes: dict[str, Any] = dict(zip(SIZE_FIELDS, counts, strict=True))
        seconds = math.fsum(run.fit_seconds.sum() for run in runs) / len(runs)
        return cls(dataset, learner, **means, **sizes, fit_seconds=seconds)

    def as_dict(self) -> dict[str, Any]:
        """Plain values: None for an undefined figure, and integers for whole counts."""
        fields = {
            name: value
            for name, value in asdict(self).items()
            if value is not None or name not in COST_FIELDS
        }
        for name, value in fields.items():
            if isinstance(value, float) and not math.isfinite(value):
                fields[name] = None
            elif name in ("rows", "correct") and value == int(value):
                fields[name] = int(value)
        return fields
