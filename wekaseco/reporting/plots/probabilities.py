"""How well learners' cross-validated probabilities rank rows, and how far they can be taken at their word."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wekaseco.data import Floats, Mask
from wekaseco.evaluation.curves import ThresholdCurve, ratio, reliability
from wekaseco.evaluation.predictions import Predictions
from wekaseco.evaluation.trials import Trial
from wekaseco.reporting.plots.style import LITERAL, add_legend, mark, wrapped
from wekaseco.support.errors import OptionError, suggestion


class Scored(NamedTuple):
    """Probabilities given to a class, whether the row was of it, and the row's weight. `rows` counts a row once,
    however many runs tested it."""

    probabilities: Floats
    positive: Mask
    weights: Floats
    rows: int

    @property
    def curve(self) -> ThresholdCurve:
        return ThresholdCurve.of_scores(self.probabilities, self.positive, self.weights)


def draw_roc(axes: Axes, scored: Scored, index: int) -> None:
    curve = scored.curve
    x, y = (ratio(counts, counts[0]) for counts in (curve.false_positives, curve.true_positives))
    axes.plot(x, y, lw=1.3, ms=4, markevery=(0.03 * index % 0.2, 0.2), clip_on=False, **mark(index))
    axes.set(xlabel="false positive rate", ylabel="true positive rate")


def draw_reliability(axes: Axes, scored: Scored, index: int) -> None:
    predicted, observed, weights = reliability(*scored)
    share = weights / weights.sum()
    axes.plot(predicted, observed, lw=1, color=mark(index)["color"])
    axes.scatter(predicted, observed, s=8 + 130 * np.sqrt(share), alpha=0.8, clip_on=False, **mark(index))
    axes.set(xlabel="predicted probability", ylabel="observed frequency")


def probability_figure(
    trials: Sequence[Trial],
    panels: Sequence[Callable[[Axes, Scored, int], None]] = (draw_roc, draw_reliability),
    label: str | None = None,
) -> Figure:
    """Learners on one data set, their runs pooled. Without a label, of two classes the rarer is shown, and of
    more classes all, each against the rest."""
    pooled = [
        Predictions.join([run for run in trial.runs if isinstance(run, Predictions)]) for trial in trials
    ]
    targets = _targets(pooled[0], label)
    subject = (
        f"{pooled[0].classes[targets[0]]} against the rest" if len(targets) == 1 else "all classes pooled"
    )
    curves = [_scored(run, targets, len(trial.runs)) for run, trial in zip(pooled, trials, strict=True)]
    figure = Figure(figsize=(4.4 * len(panels), 4))
    for axes, draw in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        axes.plot([0, 1], [0, 1], color="#bbbbbb", lw=0.8, ls=":")
        for index, scored in enumerate(curves):
            draw(axes, scored, index)
        axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
        axes.set_title(wrapped(f"{trials[0].dataset}: {subject}", 45), fontsize=10, pad=10, **LITERAL)
    marks = [axes.plot([], [], lw=1, **mark(index))[0] for index in range(len(trials))]
    names = [trial.learner for trial in trials]
    if draw_roc in panels:
        area = "AUC" if len(targets) == 1 else "pooled AUC"
        names = [
            f"{name} ({area} {each.curve.roc_area:.3f})" for name, each in zip(names, curves, strict=True)
        ]
    add_legend(axes, marks, names)
    return figure


def _scored(pooled: Predictions, targets: list[int], runs: int) -> Scored:
    known = pooled.actual >= 0
    positive = pooled.actual[known, np.newaxis] == targets
    probabilities = pooled.distributions[known][:, targets]
    weights = pooled.weights[known].repeat(len(targets))
    return Scored(probabilities.ravel(), positive.ravel(), weights, len(weights) // runs)


def _targets(run: Predictions, label: str | None) -> list[int]:
    weights = np.bincount(run.actual + 1, run.weights, len(run.classes) + 1)[1:]
    present = {
        run.classes[code]: int(code) for code in np.argsort(weights, kind="stable") if weights[code] > 0
    }
    if len(present) < 2:
        raise OptionError("these curves need rows of at least two classes")
    if label is None:
        return list(present.values())[: 1 if len(present) == 2 else None]
    if label not in present:
        raise OptionError(f"no row has the class {label!r}{suggestion(label, present)}")
    return [present[label]]
