"""The pictures of the report on a card for a number. They hold none of the user's words."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from wekaseco.data import Floats, Indexes
from wekaseco.reporting.plots.style import BLUE, GREY, VERMILION

_POINTS = 401  # of a curve, however many rows there are


def bands_chart(predicted: Floats, actual: Floats) -> Figure:
    ends = [min(predicted.min(), actual.min()), max(predicted.max(), actual.max())]
    figure = _beside_diagonal("predicted", "actual", ends)
    figure.axes[0].plot(predicted, actual, "o", color=BLUE, ms=5)
    for axis in (figure.axes[0].xaxis, figure.axes[0].yaxis):
        axis.set(major_locator=MaxNLocator(4, steps=[1, 2, 5, 10]), major_formatter=_tick)
    return figure


def lorenz_chart(curve: Floats, size: str) -> Figure:
    figure = _beside_diagonal(f"{size}, lowest prediction first", "actual total", [0, 1])
    shares = np.linspace(0, 1, _POINTS)
    figure.axes[0].plot(shares, np.interp(shares, *curve), color=BLUE, lw=1.8)
    for axis in (figure.axes[0].xaxis, figure.axes[0].yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def lines_chart(numbers: Indexes, shares: Floats, actual: Floats, predicted: Floats) -> Figure:
    """The bars of the `shares` have no axis, and keep to the lower part."""
    figure = Figure(figsize=(2.5, 1.5))
    bars = figure.add_subplot(yticks=[], ylim=(0, 2.5 * shares.max() or 1))
    axes = bars.twinx()
    places = np.arange(len(numbers))
    bars.bar(places, shares, color="#dde2e6")
    axes.plot(places, predicted, "_", color=VERMILION, ms=11, mew=2)
    axes.plot(places, actual, "o", color=BLUE, ms=4)
    step = 1 + (len(numbers) - 1) // 7
    bars.set_xticks(places[::step], list(map(str, numbers[::step])))
    axes.margins(y=0.15)
    axes.yaxis.set(
        major_locator=MaxNLocator(4, steps=[1, 2, 5, 10]), major_formatter=_tick, ticks_position="left"
    )
    for own in (bars, axes):
        own.tick_params(labelsize=7, length=2, pad=1.5)
        own.spines[["top", "right"]].set_visible(False)
    return figure


def _tick(value: float, _: int) -> str:
    return f"{value:,.10g}"


def _beside_diagonal(x_label: str, y_label: str, ends: list[float]) -> Figure:
    figure = Figure(figsize=(3.9, 3.2))
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.plot(ends, ends, color=GREY, lw=0.9, ls="--")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6", lw=0.6)
    return figure
