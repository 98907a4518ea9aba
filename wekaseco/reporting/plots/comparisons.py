"""Pictures of experiments."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from wekaseco.evaluation.measures import ACCURACY, Measure
from wekaseco.evaluation.significance import LEAST_FRIEDMAN_SETS, critical_difference
from wekaseco.evaluation.summary import Summary
from wekaseco.reporting.plots.style import (
    BLUE,
    GREY,
    LITERAL,
    VERMILION,
    add_legend,
    mark,
    new_chart,
    wrapped,
)
from wekaseco.support.errors import DataError, OptionError

_BAR_GAP = 0.1
_LINE_HEIGHT = 0.17  # inches


def cliques(ranks: Sequence[float], difference: float) -> list[tuple[float, float]]:
    """The first and last rank of each largest group of learners that lie closer than `difference`."""
    ordered = sorted(ranks)
    groups = []
    reached = 0
    for first, rank in enumerate(ordered):
        last = sum(other - rank < difference for other in ordered) - 1
        if last > max(first, reached):
            groups.append((rank, ordered[last]))
            reached = last
    return groups


def critical_difference_diagram(names: Sequence[str], ranks: ArrayLike, sets: int, title: str = "") -> Figure:
    """Demšar's diagram of average ranks. A bar joins learners that Nemenyi's test cannot tell apart."""
    count = len(names)
    if count < 2 or sets < 2:
        raise DataError(
            "a critical-difference diagram needs at least two learners with results on the same two or more "
            f"data sets (learners: {count}, data sets: {sets})"
        )
    ranked = sorted(zip(np.asarray(ranks, dtype=float).tolist(), names, strict=True))
    difference = critical_difference(count, sets)
    groups = cliques([rank for rank, _ in ranked], difference)
    width = min(3.2 + 0.15 * count, 6.5)
    inch = max(count - 1, difference) / width  # in ranks; heights are in inches

    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    _draw_scale(axes, count, difference, sets)
    for level, (first, last) in enumerate(groups):
        ends = [first - 0.03 * inch, last + 0.03 * inch]
        heights = [-0.15 - level * _BAR_GAP] * 2
        axes.plot(ends, heights, color=BLUE, lw=3.5, solid_capstyle="butt", zorder=3, gid="clique")
    top = -0.15 - len(groups) * _BAR_GAP
    half = (count + 1) // 2
    bottom = min(
        _draw_names(axes, ranked[:half], top, 1 - 0.15 * inch, is_left=True),
        _draw_names(axes, ranked[half:][::-1], top, count + 0.15 * inch, is_left=False),
    )
    axes.set(xlim=(1 - 0.2 * inch, 1 + (width + 0.2) * inch), ylim=(bottom, 0.75))
    axes.set_title(wrapped(title, 60), fontsize=11, **LITERAL)
    figure.set_size_inches(width + 0.4, 0.75 - bottom)
    return figure


def _draw_scale(axes: Axes, count: int, difference: float, sets: int) -> None:
    axes.plot([1, count], [0, 0], color="black", lw=1)
    axes.vlines(range(1, count + 1), 0, 0.07, color="black", lw=1)
    for rank in range(1, count + 1):
        axes.text(rank, 0.1, str(rank), ha="center", va="bottom", fontsize=9)
    axes.plot([1, 1 + difference], [0.42, 0.42], color="black", lw=1, marker="|", gid="difference")
    basis = f"{sets} data sets" + (", too few for the test" if sets < LEAST_FRIEDMAN_SETS else "")
    axes.text(1, 0.51, f"critical difference {difference:.2f} (α = 0.05, {basis})", fontsize=9)


def _draw_names(axes: Axes, ranked: list[tuple[float, str]], top: float, edge: float, is_left: bool) -> float:
    """One side's names, outermost rank first so that no lines cross. Returns the height reached."""
    for rank, name in ranked:
        text = wrapped(f"{name} ({rank:.2f})" if is_left else f"({rank:.2f}) {name}")
        height = _LINE_HEIGHT * (text.count("\n") + 1) + 0.06
        middle = top - height / 2
        top = top - height
        axes.plot([rank, rank, edge], [0, middle, middle], color=GREY, lw=0.8)
        offset, side = (-4, "right") if is_left else (4, "left")
        axes.annotate(
            text, (edge, middle), (offset, 0), textcoords="offset points", ha=side, va="center", **LITERAL
        )
    return top


def rank_diagram(summary: Summary, measure: Measure) -> Figure:
    contest = summary.contest(measure.field)
    title = f"Average rank by {measure.heading}"
    if unranked := [learner for learner in summary.learners if learner not in contest.learners]:
        title += f" (none for {', '.join(unranked)})"
    return critical_difference_diagram(contest.learners, contest.ranks, len(contest.scores), title)


def score_against_size(summary: Summary, measure: Measure = ACCURACY) -> Figure:
    """A point for each learner that has rules, and a level line for each that has none."""
    check_is_score(measure)
    if measure.has_unit and len(summary.datasets) > 1:
        raise DataError(
            f"each data set has its own unit of {measure.heading}, so a mean says nothing; use the metric r2"
        )
    means = list(zip(summary.learners, summary.mean("conditions"), summary.mean(measure.field), strict=True))
    points = [
        (at, name, size, score) for at, (name, size, score) in enumerate(means) if np.isfinite(size + score)
    ]
    if not points:
        raise DataError("no learner has both a score and rules to count on the data sets compared")
    figure, axes = new_chart("size (mean number of conditions)", _axis_name(measure))
    # Hollow, so that learners with equal results do not hide each other.
    marks = [
        axes.plot(size, score, ls="", ms=8, mfc="none", mew=1.6, **mark(at))[0]
        for at, _, size, score in points
    ]
    names = [name for _, name, _, _ in points]
    for at, (name, size, score) in enumerate(means):
        if np.isnan(size):
            marks.append(axes.axhline(score, color=mark(at)["color"], lw=1.2, ls="--"))
            names.append(f"{name} (no rules to count)")
    sizes = [size for _, _, size, _ in points]
    if 0 < 10 * min(sizes) < max(sizes):
        _use_log_axis(axes, max(sizes) / min(sizes))
    axes.margins(0.1)
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(color="#e5e5e5")
    add_legend(axes, marks, names)
    return figure


def check_is_score(measure: Measure) -> None:
    if measure.is_size:
        raise OptionError("this picture sets a score against size; choose another metric, such as auc")


def tuning_curve(
    tried: Sequence[tuple[float, float]],
    best: tuple[float, float],
    name: str,
    measure: Measure,
    log_axis: bool,
) -> Figure:
    """The mean score of each value of a parameter, with the `best` marked."""
    figure, axes = new_chart(name, _axis_name(measure))
    values, scores = zip(*sorted(tried), strict=True)
    axes.plot(values, scores, color=BLUE, lw=1, marker="o", ms=3)
    value, score = best
    label = f"best: {score:.{measure.mean_decimals}f} at {value:.10g}"
    axes.plot(value, score, ls="", marker="*", ms=13, color=VERMILION, label=label)
    positive = [value for value in values if value > 0]
    if log_axis and positive and min(values) > 0:
        _use_log_axis(axes, max(values) / min(values))
    elif log_axis and positive:  # a plain logarithmic axis would drop the value 0
        axes.set_xscale("symlog", linthresh=10 ** math.floor(math.log10(min(positive))))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.autoscale_view()
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(color="#e5e5e5")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False)
    return figure


def histogram(shares: ArrayLike, name: str) -> Figure:
    """How values from 0 to 1 are spread."""
    figure, axes = new_chart(name, "records")
    axes.hist(np.asarray(shares), bins=20, range=(0, 1), color=BLUE, edgecolor="white")
    return figure


def _axis_name(measure: Measure) -> str:
    return measure.mean_heading + " (%)" * (measure is ACCURACY)


def _use_log_axis(axes: Axes, spread: float) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if spread < 1000 else (1,)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
