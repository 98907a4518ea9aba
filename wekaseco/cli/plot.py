"""`wekaseco plot KIND`: one picture, to a file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wekaseco.cli.shared.data_options import READING, read_options
from wekaseco.cli.shared.experiment_options import EXPERIMENT, LEARNERS, LOAD, METRIC, comparison_of
from wekaseco.cli.shared.usage import Command
from wekaseco.evaluation.measures import measure_named
from wekaseco.reporting.plots.image_files import check_figure_path, save_figure
from wekaseco.support.errors import DataError, OptionError, collected_warnings, suggestion
from wekaseco.support.options import Option, Parsed, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OUT = (
    Option("-o", "out", "The picture to write: .png, .svg or .pdf.", "FILE"),
    Option("--out", "out", "The same as -o.", "FILE"),
)


class Drawing(NamedTuple):
    figure: Figure
    had_failures: bool = False


class Kind(NamedTuple):
    summary: str
    operands: str
    options: Sequence[Option]
    example: str
    draw: Callable[[Parsed], Drawing]


def _isometrics(parsed: Parsed) -> Drawing:
    from wekaseco.reporting.plots.coverage import isometrics

    if stray := parsed.operands:
        raise OptionError(f"plot isometrics does not understand {stray[0]!r}; name a heuristic with -H")
    return Drawing(isometrics(parsed.values.pop("heuristic", "m-estimate"), **parsed.values))


def _coverage(parsed: Parsed) -> Drawing:
    from wekaseco.data.table import warn_of_unlabelled
    from wekaseco.formats.tables.any_format import read_table
    from wekaseco.learners.registry import make_learner
    from wekaseco.learners.wrappers.wrapper import check_has_classes
    from wekaseco.model import Model
    from wekaseco.reporting.plots.coverage import coverage_path

    paths = parsed.operands
    text, *others = parsed.values.get("learners", ["seco"])
    if len(paths) != 1 or others:
        raise OptionError("plot coverage takes one file and one learner; see 'wekaseco plot coverage --help'")
    learner = make_learner(text)
    table = read_table(paths[0], read_options(parsed)).for_learning()
    check_has_classes(table, "plot coverage")
    warn_of_unlabelled(table, "learning")
    model = learner.fit(table)
    if not isinstance(model, Model):
        raise OptionError(f"{text} gives no rule list to draw; use a rule learner such as seco or jrip")
    return Drawing(coverage_path(model, table, parsed.values.get("label")))


def _of_comparison(kind: str, parsed: Parsed, **defaults: Any) -> Drawing:
    from wekaseco.reporting.plots.of_comparison import plot

    comparison = comparison_of(parsed, f"plot {kind}", **defaults)
    figure = plot(comparison, kind, dataset=parsed.values.get("dataset"), label=parsed.values.get("label"))
    return Drawing(figure, had_failures=bool(comparison.failures))


def _ranks(parsed: Parsed) -> Drawing:
    if len(parsed.values.get(LEARNERS.key, ())) == 1:
        raise OptionError("plot ranks needs at least two learners; give -W once for each")
    return _of_comparison("ranks", parsed)


def _on_one_file(kind: str, parsed: Parsed, **defaults: Any) -> Drawing:
    from wekaseco.formats.tables.by_name import table_files
    from wekaseco.reporting.plots.of_comparison import check_suits

    if len(table_files(parsed.operands)) > 1:
        raise OptionError(f"plot {kind} takes one file; 'compare --report' draws these curves for many")
    if _has_numbers(parsed):
        check_suits(kind, has_numbers=True)  # before the default learners refuse it
    return _of_comparison(kind, parsed, **defaults)


def _sizes(parsed: Parsed) -> Drawing:
    from wekaseco.reporting.plots.comparisons import check_is_score

    check_is_score(measure_named(parsed.values.get(METRIC.key, "accuracy")))
    scorecards = [*(f"scorecard --max-size {size}" for size in (4, 8, 15)), "scorecard"]
    lists = [f"compact --penalty {factor}" for factor in (8, 4, 2, 1, 0.5, 0.25)]
    for_classes = [] if _has_numbers(parsed) else [*lists, "ripper", "seco"]
    return _of_comparison("size", parsed, learners=[*for_classes, *scorecards])


def _has_numbers(parsed: Parsed) -> bool:
    """Whether the first file's class is a number. Where -W or --load names the learners, nothing need be read."""
    from wekaseco.formats.tables.any_format import read_table
    from wekaseco.formats.tables.by_name import table_files

    if LEARNERS.key in parsed.values or LOAD.key in parsed.values:
        return False
    with collected_warnings(), suppress(DataError):  # the comparison reports both
        return any(
            read_table(path, read_options(parsed)).header.has_numbers
            for path in table_files(parsed.operands)[:1]
        )
    return False


_DATASET = Option("--dataset", "dataset", "Which data set of that comparison to show.", "NAME")
_PROBABILITY_OPTIONS = (
    LEARNERS,
    Option(
        "--label", "label", "The positive class (default: the rarer of two, or all of more, pooled).", "LABEL"
    ),
    *EXPERIMENT,
    LOAD,
    _DATASET,
)
_NUMBER_OPTIONS = (
    replace(LEARNERS, help="A learner. Give any number (default: scorecard)."),
    *EXPERIMENT,
    LOAD,
    _DATASET,
)

KINDS = {
    "isometrics": Kind(
        "the lines of coverage space on which a heuristic is constant",
        "",
        (
            Option(
                "-H",
                "heuristic",
                "NAME[:VALUE], FILE.py:FUNCTION or FILE.json (default m-estimate).",
                "HEURISTIC",
            ),
            Option("--surface", "surface", "Draw the values as a surface."),
            Option("--positives", "P", "All positive rows (default 48).", "P", number),
            Option("--negatives", "N", "All negative rows (default 60).", "N", number),
        ),
        "-H kloesgen:0.5 -o kloesgen.pdf",
        _isometrics,
    ),
    "coverage": Kind(
        "a rule list's path through coverage space, on its training rows",
        "FILE ",
        (
            Option("-W", "learners", "The learner (default seco).", '"LEARNER OPTIONS"', repeats=True),
            Option("--label", "label", "The positive class (default: the first rule's).", "LABEL"),
            *READING,
        ),
        'examples/data/loans.arff -W "seco -H wra" -o path.svg',
        _coverage,
    ),
    "ranks": Kind(
        "the critical-difference diagram of learners' ranks on several files",
        "PATH... ",
        (LEARNERS, METRIC, *EXPERIMENT, LOAD),
        'examples/data -W seco -W "seco -H wra" -W jrip -o ranks.png',
        _ranks,
    ),
    "size": Kind(
        "a score against size: of scorecard and compact at several sizes, ripper and seco, or of each -W",
        "PATH... ",
        (
            replace(LEARNERS, help="A learner. Give any number."),
            replace(
                METRIC,
                help="accuracy (default), auc, brier, log-loss or kappa; for a number, r2 (default) or correlation.",
            ),
            *EXPERIMENT,
            LOAD,
        ),
        "examples/data/loans.arff -o size.png",
        _sizes,
    ),
    "roc": Kind(
        "learners' cross-validated ROC curves on one file",
        "FILE ",
        _PROBABILITY_OPTIONS,
        'examples/data/loans.arff -W jrip -W "seco -U --probability m:5 --vote mean" -o roc.png',
        partial(_on_one_file, "roc"),
    ),
    "reliability": Kind(
        "observed frequency over predicted probability, cross-validated on one file",
        "FILE ",
        _PROBABILITY_OPTIONS,
        'examples/data/loans.arff -W seco -W "seco --probability m:5" -o reliability.png',
        partial(_on_one_file, "reliability"),
    ),
    "actual": Kind(
        "actual against predicted numbers, by bands of the predictions, cross-validated on one file",
        "FILE ",
        _NUMBER_OPTIONS,
        'examples/flats.csv -W scorecard -W "weka LinearRegression" -x 3 -o actual.png',
        partial(_on_one_file, "actual", numeric_class=True, learners=["scorecard"]),
    ),
    "lorenz": Kind(
        "learners' cross-validated Lorenz curves for a number, on one file",
        "FILE ",
        _NUMBER_OPTIONS,
        "examples/claims.csv --exposure years -x 3 -o lorenz.png",
        partial(_on_one_file, "lorenz", numeric_class=True, learners=["scorecard"]),
    ),
}


def run(words: list[str]) -> int:
    if not words or words[0] in ("-h", "-help", "--help"):
        print(_help())
        return 0
    name = words[0]
    if name not in KINDS:
        raise OptionError(
            f"there is no picture {name!r}{suggestion(name, KINDS)}; begin with one of {', '.join(KINDS)}"
        )
    kind = KINDS[name]
    usage = f"{kind.operands}[options] -o FILE"
    command = Command(
        f"plot {name}", usage, f"Draw {kind.summary}.", (*_OUT, *kind.options), [_example(name)]
    )
    parsed = command.parse(words[1:])
    if not (path := parsed.values.pop("out", None)):
        raise OptionError(f"plot needs a file to write, as in -o {name}.png")
    check_figure_path(path)
    drawing = kind.draw(parsed)
    save_figure(drawing.figure, path)
    return int(drawing.had_failures)


def _example(name: str) -> str:
    return f"wekaseco plot {name} {KINDS[name].example}"


def _help() -> str:
    return "\n\n".join(
        [
            "usage: wekaseco plot KIND ... -o FILE",
            "Draw a picture as PNG, SVG or PDF. Add --help to a kind for its options.",
            "\n".join(["kinds:", *(f"  {name:13}{kind.summary}" for name, kind in KINDS.items())]),
            "\n".join(["examples:", *(f"  {_example(name)}" for name in KINDS)]),
        ]
    )
