"""`wekaseco plot KIND`: one picture, to a file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wekaseco.cli.shared.experiment_options import EXPERIMENT, LEARNERS, data_paths, experiment_settings
from wekaseco.cli.shared.reading_options import READING, read_options
from wekaseco.cli.shared.usage import Command
from wekaseco.reporting.plots.saving import check_figure_path, save_figure
from wekaseco.support.errors import OptionError, suggestion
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

    if stray := parsed.positional + parsed.rest:
        raise OptionError(f"plot isometrics does not understand {stray[0]!r}; name a heuristic with -H")
    return Drawing(isometrics(parsed.values.pop("heuristic", "m-estimate"), **parsed.values))


def _coverage(parsed: Parsed) -> Drawing:
    from wekaseco.data.table import warn_of_unlabelled
    from wekaseco.formats.tables.reading import read_table
    from wekaseco.learners.registry import make_learner
    from wekaseco.model import Model
    from wekaseco.reporting.plots.coverage import coverage_path

    paths = parsed.positional + parsed.rest
    text, *others = parsed.values.get("learners", ["seco"])
    if len(paths) != 1 or others:
        raise OptionError("plot coverage takes one file and one learner; see 'wekaseco plot coverage --help'")
    learner = make_learner(text)
    table = read_table(paths[0], read_options(parsed)).for_learning()
    warn_of_unlabelled(table, "learning")
    model = learner.fit(table)
    if not isinstance(model, Model):
        raise OptionError(f"{text} gives no rule list to draw; use a rule learner such as seco or jrip")
    return Drawing(coverage_path(model, table, parsed.values.get("label")))


def _ranks(parsed: Parsed) -> Drawing:
    from wekaseco.evaluation.compare import compare
    from wekaseco.evaluation.summary import Summary
    from wekaseco.reporting.plots.comparisons import critical_difference_diagram

    if len(parsed.values.get(LEARNERS.key, ())) == 1:
        raise OptionError("plot ranks needs at least two learners; give -W once for each")
    comparison = compare(data_paths(parsed, "plot ranks"), **experiment_settings(parsed))
    summary = Summary(comparison)
    figure = critical_difference_diagram(summary.learners, summary.ranks(), len(summary.datasets))
    return Drawing(figure, had_failures=bool(comparison.failures))


def _probabilities(panel: str, parsed: Parsed) -> Drawing:
    from wekaseco.evaluation.compare import compare
    from wekaseco.formats.tables.by_name import table_files
    from wekaseco.reporting.plots import probabilities

    if len(paths := table_files(data_paths(parsed, f"plot {panel}"))) != 1:
        raise OptionError(f"plot {panel} takes one file; 'compare --report' draws these curves for many")
    comparison = compare(paths, **experiment_settings(parsed))
    panels = [getattr(probabilities, f"draw_{panel}")]
    figure = probabilities.probability_figure(comparison.trials, panels, parsed.values.get("label"))
    return Drawing(figure, had_failures=bool(comparison.failures))


def _sizes(parsed: Parsed) -> Drawing:
    from wekaseco.evaluation.compare import compare
    from wekaseco.evaluation.summary import Summary
    from wekaseco.reporting.plots.comparisons import SCORE_NAMES, score_against_size

    if (metric := parsed.values.pop("metric", "accuracy")) not in SCORE_NAMES:
        raise OptionError(f"--metric is one of {', '.join(SCORE_NAMES)}, not {metric!r}")
    scorecards = [*(f"scorecard --max-size {size}" for size in (4, 8, 15)), "scorecard"]
    lists = [f"compact --penalty {factor}" for factor in (8, 4, 2, 1, 0.5, 0.25)]
    settings: dict[str, Any] = {"learners": [*lists, "ripper", "seco", *scorecards]} | experiment_settings(
        parsed
    )
    comparison = compare(data_paths(parsed, "plot size"), **settings)
    return Drawing(score_against_size(Summary(comparison), metric), had_failures=bool(comparison.failures))


_PROBABILITY_OPTIONS = (
    LEARNERS,
    Option(
        "--label", "label", "The positive class (default: the rarer of two, or all of more, pooled).", "LABEL"
    ),
    *EXPERIMENT,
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
        "the critical-difference diagram of learners' accuracies on several files",
        "PATH... ",
        (LEARNERS, *EXPERIMENT),
        'examples/data -W seco -W "seco -H wra" -W jrip -o ranks.png',
        _ranks,
    ),
    "size": Kind(
        "a score against size: of scorecard and compact at several sizes, ripper and seco, or of each -W",
        "PATH... ",
        (
            replace(LEARNERS, help="A learner. Give any number."),
            Option("--metric", "metric", "accuracy (default), weighted_auc or log_loss.", "FIELD"),
            *EXPERIMENT,
        ),
        "examples/data/loans.arff -o size.png",
        _sizes,
    ),
    "roc": Kind(
        "learners' cross-validated ROC curves on one file",
        "FILE ",
        _PROBABILITY_OPTIONS,
        'examples/data/loans.arff -W jrip -W "seco -U --probability m:5 --vote mean" -o roc.png',
        partial(_probabilities, "roc"),
    ),
    "reliability": Kind(
        "observed frequency over predicted probability, cross-validated on one file",
        "FILE ",
        _PROBABILITY_OPTIONS,
        'examples/data/loans.arff -W seco -W "seco --probability m:5" -o reliability.png',
        partial(_probabilities, "reliability"),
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
