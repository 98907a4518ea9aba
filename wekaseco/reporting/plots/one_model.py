"""The pictures of a model's report. They hold none of the user's words, which the page sets as text."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from wekaseco.data import Floats, Indexes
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


def characteristic_chart(
    numbers: Indexes, points: Indexes, shares: Sequence[Floats], rates: Sequence[Floats]
) -> Figure:
    """By line. `shares` and `rates` have those of training, and then any of the file."""
    figure = Figure(figsize=(3.9, 1.45))
    figure.subplots_adjust(wspace=0.55)
    of_points, of_shares, of_rates = figure.subplots(1, 3)
    places = np.arange(len(numbers))
    of_points.bar(places, points, color=VERMILION)
    of_points.axhline(0, color="black", lw=0.6)
    of_points.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    width = 0.8 / len(shares)
    for side, (share, rate, colour) in enumerate(zip(shares, rates, ("#a0a0a0", BLUE), strict=False)):
        of_shares.bar(places - 0.4 + width * (side + 0.5), np.nan_to_num(share), width, color=colour)
        of_rates.plot(places, rate, "o-", color=colour, ms=3, lw=1, clip_on=False)
    for axes, title in ((of_points, "points"), (of_shares, "share"), (of_rates, "rate")):
        step = 1 + (len(numbers) - 1) // 5
        axes.set_xticks(places[::step], list(map(str, numbers[::step])))
        axes.set_xlim(-0.6, len(numbers) - 0.4)
        axes.set_title(title, fontsize=8, pad=3)
        axes.tick_params(labelsize=7, length=2, pad=1.5)
        axes.spines[["top", "right"]].set_visible(False)
    for axes in (of_shares, of_rates):
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    return figure


def slope_chart(edges: Floats, points: Indexes) -> Figure:
    """A column's points over its value. They change at the `edges`, so there is one more of them."""
    figure = Figure(figsize=(3.9, 1.6))
    axes = figure.add_subplot(axisbelow=True)
    margin = (edges[-1] - edges[0]) / 8 or max(abs(edges[0]) / 8, 1)
    ends = [edges[0] - margin, *edges, edges[-1] + margin]
    axes.stairs(points, ends, baseline=None, color=VERMILION, lw=1.8, clip_on=False)
    axes.set_xlim(ends[0], ends[-1])
    axes.set_title("points, by value", fontsize=8, pad=3)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.tick_params(labelsize=7, length=2, pad=1.5)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6", lw=0.6)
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
