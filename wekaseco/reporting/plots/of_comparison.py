"""A picture of a comparison, by the name of its kind."""

from typing import Any

from matplotlib.figure import Figure

from wekaseco.data.labels import label_text
from wekaseco.evaluation.comparison import Comparison
from wekaseco.evaluation.summary import Summary
from wekaseco.evaluation.trials import Trial
from wekaseco.reporting.plots.comparisons import rank_diagram, score_against_size
from wekaseco.reporting.plots.image_files import save_figure
from wekaseco.reporting.plots.numbers import draw_actual, draw_lorenz, number_figure
from wekaseco.reporting.plots.probabilities import draw_reliability, draw_roc, probability_figure
from wekaseco.support.errors import OptionError, no_such, warn
from wekaseco.support.files import FilePath

_ACROSS_SETS = {"ranks": rank_diagram, "size": score_against_size}
_OF_CLASSES = {"roc": draw_roc, "reliability": draw_reliability}
_OF_NUMBERS = {"actual": draw_actual, "lorenz": draw_lorenz}


def plot(
    comparison: Comparison,
    kind: str,
    path: FilePath | None = None,
    *,
    dataset: str | None = None,
    label: Any = None,
) -> Figure:
    """Draw a comparison, as matplotlib's figure.

    Args:
        comparison: what `compare` or `load_comparison` gives.
        kind: `ranks` or `size`, by the comparison's metric; or, on one data set, `roc` or `reliability` for classes
            and `actual` or `lorenz` for a number.
        path: a .png, .svg or .pdf file to write it to as well.
        dataset: the one that those four show, if there are several.
        label: the positive class of `roc` or `reliability`. By default the rarer of two, or all of more, pooled.
    """
    if not isinstance(comparison, Comparison):
        raise OptionError(f"plot draws what compare gives, not a {type(comparison).__name__}")
    check_suits(kind, comparison.has_numbers)
    if kind in _OF_NUMBERS:
        if label is not None:
            raise OptionError(f"{kind} shows a number, so it takes no label")
        figure = number_figure(_trials_on(comparison, dataset), _OF_NUMBERS[kind])
    elif kind in _OF_CLASSES:
        label = None if label is None else label_text(label)
        figure = probability_figure(_trials_on(comparison, dataset), [_OF_CLASSES[kind]], label)
    elif kind not in _ACROSS_SETS:
        raise no_such("picture", kind, [*_ACROSS_SETS, *_OF_CLASSES, *_OF_NUMBERS])
    elif dataset is not None or label is not None:
        raise OptionError(f"{kind} shows all data sets and classes, so it takes neither dataset nor label")
    else:
        figure = _across_sets(comparison, kind)
    if path is not None:
        save_figure(figure, path)
    return figure


def check_suits(kind: str, has_numbers: bool) -> None:
    if kind in (_OF_CLASSES if has_numbers else _OF_NUMBERS):
        fault = "classes, but the class is a number" if has_numbers else "a number, but the class has labels"
        others = " or ".join(_OF_NUMBERS if has_numbers else _OF_CLASSES)
        raise OptionError(f"the picture {kind} is for {fault}; draw {others}")


def _across_sets(comparison: Comparison, kind: str) -> Figure:
    summary = Summary(comparison)
    figure = _ACROSS_SETS[kind](summary, comparison.measure)
    if failed := [learner for learner in comparison.learners if learner not in summary.learners]:
        warn(f"the picture leaves out {', '.join(failed)}, for failing on every data set")
    if summary.left_out:
        warn(f"the picture leaves out {', '.join(summary.left_out)}, where not every learner has a result")
    return figure


def _trials_on(comparison: Comparison, dataset: str | None) -> list[Trial]:
    names = list(dict.fromkeys(trial.dataset for trial in comparison.trials))
    if dataset is None and len(names) == 1:
        dataset = names[0]
    if dataset not in names:
        fault = "these curves show one data set" if dataset is None else f"there is no data set {dataset!r}"
        raise OptionError(f"{fault}; as the dataset (--dataset), name one of {', '.join(names)}")
    return [trial for trial in comparison.trials if trial.dataset == dataset]
