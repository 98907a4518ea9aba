"""How near learners' cross-validated numbers come to the actual ones, and how well they rank the rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wekaseco.data import Floats
from wekaseco.data.target import Numbers
from wekaseco.evaluation.number_metrics import NumberMetrics
from wekaseco.evaluation.predictions import NumberPredictions
from wekaseco.evaluation.trials import Trial
from wekaseco.reporting.plots.style import LITERAL, add_legend, mark, wrapped
from wekaseco.rules.drift import binned, quantile_edges
from wekaseco.rules.number_errors import gini, lorenz_curve
from wekaseco.support.errors import OptionError

_DIAGONAL: dict[str, Any] = {"color": "#bbbbbb", "lw": 0.8, "ls": ":"}
_POINTS = 401  # of a curve, however many rows there are


def draw_actual(axes: Axes, target: Numbers, rates: Floats, index: int) -> None:
    """By tenths of the predictions, since single counts would show nothing but noise."""
    exposures = target.weights * target.sizes
    bands = np.unique(binned(rates, quantile_edges(rates, exposures)), return_inverse=True)[1]
    sums = (exposures, exposures * rates, target.weights * target.values)
    sizes, predicted, actual = (np.bincount(bands, each) for each in sums)
    axes.plot(predicted / sizes, actual / sizes, lw=1, ms=4, **mark(index))
    axes.axline((predicted.sum() / sizes.sum(),) * 2, slope=1, **_DIAGONAL)
    noun = "mean" if target.exposures is None else "rate"
    axes.set(xlabel=f"predicted {noun}, by band of predictions", ylabel=f"actual {noun}")


def draw_lorenz(axes: Axes, target: Numbers, rates: Floats, index: int) -> None:
    shares = np.linspace(0, 1, _POINTS)
    totals = np.interp(shares, *lorenz_curve(target, rates))
    axes.plot([0, 1], [0, 1], **_DIAGONAL)
    axes.plot(shares, totals, lw=1.3, ms=4, markevery=(0.03 * index % 0.2, 0.2), clip_on=False, **mark(index))
    whole = "rows" if target.exposures is None else "exposure"
    axes.set(xlim=(0, 1), xlabel=f"share of the {whole}, lowest predictions first")
    axes.set(ylim=(0, 1), ylabel="share of the actual total")


def number_figure(
    trials: Sequence[Trial], panel: Callable[[Axes, Numbers, Floats, int], None] | None = None
) -> Figure:
    """Learners on one data set, their runs pooled. Without a `panel`, it has each that the numbers allow."""
    pooled = [_pooled(trial) for trial in trials]
    if not all(len(rates) for _, rates in pooled):
        raise OptionError(f"{trials[0].dataset}: a learner predicted no row, so there is nothing to draw")
    ginis = [gini(*each) for each in pooled]
    if panel is draw_lorenz and np.isnan(ginis).any():
        raise OptionError(
            "a Lorenz curve needs amounts that are never negative, and not all 0; try plot actual"
        )
    panels = [panel] if panel else [draw_actual, *[draw_lorenz] * (not np.isnan(ginis).any())]
    figure = Figure(figsize=(4.8 * len(panels), 4))
    figure.subplots_adjust(wspace=0.3)
    for axes, draw in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for index, (target, rates) in enumerate(pooled):
            draw(axes, target, rates, index)
        axes.set_title(wrapped(trials[0].dataset, 45), fontsize=10, pad=10, **LITERAL)
    marks = [axes.plot([], [], lw=1, **mark(index))[0] for index in range(len(trials))]
    names = [trial.learner for trial in trials]
    if draw_lorenz in panels:
        names = [f"{name} (Gini {own:.3f})" for name, own in zip(names, ginis, strict=True)]
    add_legend(axes, marks, names)
    return figure


def _pooled(trial: Trial) -> tuple[Numbers, Floats]:
    """The scored rows, and the rate that was predicted for each."""
    runs = [run for run in trial.runs if isinstance(run, NumberPredictions)]
    scored = NumberMetrics(NumberPredictions.join(runs))
    exposures = None if (scored.exposures == 1).all() else scored.exposures
    # Dividing leaves equal rates a last digit apart, which would put them in different bands.
    fractions, powers = np.frexp(scored.predicted / scored.exposures)
    return Numbers(scored.actual, scored.weights, exposures), np.ldexp(fractions.round(10), powers)
