"""`wekaseco tune`."""

from wekaseco.cli.shared.experiment_options import EXPERIMENT, data_paths, experiment_settings
from wekaseco.cli.shared.outputs import check_outputs
from wekaseco.cli.shared.usage import Command
from wekaseco.formats.tables.by_name import table_files
from wekaseco.formats.tables.csv.writer import csv_text
from wekaseco.formats.text_tables import as_plain
from wekaseco.studies.tuning import Grid, default_grid, tune
from wekaseco.support.errors import OptionError
from wekaseco.support.files import write_whole
from wekaseco.support.options import Option, number

COMMAND = Command(
    "tune",
    "PATH... -H HEURISTIC [options]",
    "Search for the parameter with the best macro accuracy: on a grid, then on ever finer grids around the "
    "three best values, until a round gains less than 0.001 points.",
    (
        Option(
            "-H", "heuristic", "A heuristic with a parameter, or FILE.py:FUNCTION of five arguments.", "NAME"
        ),
        Option("-W", "learner", "The learner that uses it (default seco).", '"LEARNER OPTIONS"'),
        Option(
            "--from", "start", "The grid's first value (default 0.1; 10 for m-estimate).", "VALUE", number
        ),
        Option("--to", "stop", "Its last value (default 1; 100 for m-estimate).", "VALUE", number),
        Option("--step", "step", "Its step (default: a ninth of the span).", "VALUE", number),
        Option("--plot", "plot", "Draw accuracy over the parameter, as PNG, SVG or PDF.", "FILE"),
        Option("--csv", "csv", "Write every value tried, with its accuracy and round.", "FILE"),
        *EXPERIMENT,
    ),
    ("wekaseco tune examples/data -H relative-cost --plot curve.png",),
)

_LOGARITHMIC = ("m-estimate", "f-measure", "kloesgen")


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    given = parsed.values
    paths = data_paths(parsed, "tune")
    if (heuristic := given.get("heuristic")) is None:
        raise OptionError("tune needs a heuristic, as in -H m-estimate; see 'wekaseco tune --help'")
    start, stop = default_grid(heuristic)
    start = given.get("start", start)
    stop = given.get("stop", stop)
    grid = Grid.of(start, stop, given.get("step", float(f"{(stop - start) / 9:.12g}")))
    check_outputs(
        {"--csv": given.get("csv"), "--plot": given.get("plot")}, table_files(paths), binary=["--plot"]
    )
    if "plot" in given:
        from wekaseco.reporting.plots.comparisons import tuning_curve
        from wekaseco.reporting.plots.saving import check_figure_path, save_figure

        check_figure_path(given["plot"])
    tuning = tune(paths, heuristic, grid, given.get("learner", "seco"), **experiment_settings(parsed))
    points = sorted(tuning.points)
    if "csv" in given:
        write_whole(given["csv"], csv_text(["value", "macro_accuracy", "round"], points))
    if "plot" in given:
        values, scores, _ = zip(*points, strict=True)
        save_figure(
            tuning_curve(values, scores, heuristic, heuristic in _LOGARITHMIC and values[0] > 0),
            given["plot"],
        )
    print(as_plain(tuning.table()))
    return 0
