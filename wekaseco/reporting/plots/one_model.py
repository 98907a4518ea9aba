"""The pictures of a model's report. They hold none of the user's words, which the page sets as text."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wekaseco.data import Floats
from wekaseco.evaluation.curves import ThresholdCurve
from wekaseco.reporting.plots.style import BLUE, COLOURS, GREY, VERMILION
from wekaseco.rules.evidence import wilson_interval

CURVE_NAMES = "ABCDEF"

_SIZE = (3.9, 3.2)  # inches, so that two fit beside each other on A4
_POINTS = 401  # of a curve, however many rows there are


def gains_chart(curves: Sequence[ThresholdCurve], decision: tuple[float, float] | None) -> Figure:
    """`decision` is the share of all rows that the model flags, and of the positive ones."""
    figure, axes = _chart("rows checked, likeliest first", "cases found", 1)
    checked = np.linspace(0, 1, _POINTS)
    for curve, colour, name in zip(curves, COLOURS, CURVE_NAMES, strict=False):
        axes.plot(checked, np.interp(checked, *curve.gains), color=colour, lw=1.8, clip_on=False, label=name)
    if len(curves) > 1:
        axes.legend(loc="lower right", frameon=False, fontsize=8, ncols=2)
    if decision is not None:
        axes.plot(*decision, "o", color=VERMILION, ms=7, clip_on=False)
    return figure


def calibration_chart(predicted: Floats, observed: Floats, sample: Floats) -> Figure:
    low, high = wilson_interval(observed, sample)
    top = min(1.0, 1.08 * max(predicted.max(), high.max()))
    figure, axes = _chart("probability that the model gave", "how often it came true", top)
    axes.errorbar(
        predicted,
        observed,
        [observed - low, high - observed],
        fmt="o",
        color=BLUE,
        ms=4.5,
        lw=1,
        clip_on=False,
    )
    return figure


def _chart(x_label: str, y_label: str, top: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=_SIZE)
    axes = figure.add_subplot(xlim=(0, top), ylim=(0, top), xlabel=x_label, ylabel=y_label)
    axes.plot([0, top], [0, top], color=GREY, lw=0.9, ls="--")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6", lw=0.6)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0 if top > 0.25 else None))
    return figure, axes
