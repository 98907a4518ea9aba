"""A comparison as one HTML page that needs no other file."""

import zipfile
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from wekaseco.data.folds import validation_name
from wekaseco.evaluation.comparison import Comparison
from wekaseco.evaluation.measures import measure_for
from wekaseco.evaluation.summary import Summary
from wekaseco.evaluation.tables.choice import comparison_tables
from wekaseco.evaluation.trials import Trial
from wekaseco.formats.text_tables import figure
from wekaseco.reporting.pages import inline, own_versions, write_page
from wekaseco.reporting.plots.comparisons import rank_diagram, score_against_size
from wekaseco.reporting.plots.numbers import number_figure
from wekaseco.reporting.plots.probabilities import probability_figure
from wekaseco.support.errors import DataError, OptionError, WekaError
from wekaseco.support.files import FilePath
from wekaseco.weka.jvm import weka_jar

_LINES_SHOWN = 20


def write_report(comparison: Comparison, path: FilePath, command: str | None = None) -> None:
    """Write the tables, pictures and rules of a comparison as one HTML page.

    Args:
        comparison: what `compare` or `load_comparison` gives.
        path: the file to write.
        command: what the page shows as having made it.
    """
    if not isinstance(comparison, Comparison):
        raise OptionError(
            f"write_report takes what compare gives, not a {type(comparison).__name__}; "
            "for a model, use write_model_report"
        )
    summary = Summary(comparison)
    measure = comparison.measure
    score = measure_for(None, comparison.has_numbers) if measure.is_size or measure.has_unit else measure
    diagram = sizes = no_diagram = no_sizes = None
    try:
        diagram = inline(rank_diagram(summary, measure))
    except DataError as error:
        no_diagram = str(error)
    try:
        sizes = inline(score_against_size(summary, score))
    except DataError as error:
        no_sizes = str(error)
    by_dataset: dict[str, list[Trial]] = {}
    for trial in comparison.trials:
        by_dataset.setdefault(trial.dataset, []).append(trial)
    curves = {}
    for dataset, trials in by_dataset.items():
        with suppress(OptionError):  # a single class has no curves
            curves[dataset] = inline(
                (number_figure if comparison.has_numbers else probability_figure)(trials)
            )
    write_page(
        "report.html",
        path,
        comparison=comparison,
        has_numbers=comparison.has_numbers,
        figure=figure,
        validation=validation_name(comparison.folds),
        tables=comparison_tables(comparison).values(),
        measure=measure,
        score=score,
        diagram=diagram,
        no_diagram=no_diagram,
        sizes=sizes,
        no_sizes=no_sizes,
        by_dataset=by_dataset,
        curves=curves,
        lines_shown=_LINES_SHOWN,
        command=command,
        versions=_versions(),
    )


def _versions() -> dict[str, str]:
    versions = own_versions()
    try:
        versions["python-weka-wrapper3"] = version("python-weka-wrapper3")
        with zipfile.ZipFile(weka_jar()) as jar:
            versions["Weka"] = jar.read("weka/core/version.txt").decode().strip().replace("-", ".")
    except (PackageNotFoundError, WekaError, OSError, KeyError, zipfile.BadZipFile):
        versions["Weka"] = "not found"
    return versions
