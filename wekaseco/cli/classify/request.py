"""The evaluation options of `wekaseco LEARNER`, and which of them go together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from wekaseco.cli.classify.metric_names import metric_names, shown_metrics
from wekaseco.cli.classify.prediction_list import Listing
from wekaseco.data.folds import FoldCount, fold_count
from wekaseco.support.errors import OptionError, warn
from wekaseco.support.options import Option, integer, number

OPTIONS = (
    Option("-t", "train_path", "Training file.", "FILE"),
    Option("-T", "test_path", "Test on this file instead of cross-validating.", "FILE"),
    Option("-d", "save_path", "Save the model learned from all rows, as JSON.", "FILE"),
    Option("-l", "load_path", "Test a saved model on -T instead of learning.", "FILE"),
    Option(
        "-x",
        "fold_count",
        "Folds of the cross-validation (default 10), or loo to leave one out.",
        "FOLDS",
        fold_count,
    ),
    Option("-s", "split_seed", "Seed of the folds or the split (default 1).", "SEED", integer),
    Option("-no-cv", "no_cv", "Test on the training data only."),
    Option("-split-percentage", "percent", "Train on this share, and test on the rest.", "PERCENT", number),
    Option("-preserve-order", "preserve_order", "Do not shuffle before that split."),
    Option("-o", "hide_model", "Leave out the model."),
    Option("-v", "hide_training", "Leave out the statistics on the training data."),
    Option("-do-not-output-per-class-statistics", "hide_classes", "Leave out the figures by class."),
    Option(
        "-p", "shown", "List predictions instead, with these attributes: 1,3-last, or 0 for none.", "RANGE"
    ),
    Option("-distribution", "distribution", "With -p, list the probability of every class."),
    Option(
        "-classifications",
        "listing",
        "List predictions as PlainText, CSV or Null. In the same quotes may follow -p RANGE, "
        "-distribution, -decimals COUNT, -file FILE and -suppress.",
        '"OUTPUT"',
        Listing.parse,
    ),
    Option(
        "-m",
        "cost_path",
        "Costs for the statistics, by label or in Weka's forms. Learning ignores it.",
        "FILE",
    ),
    Option("-threshold-file", "curve_path", "Write one class's ROC points, as ARFF or .csv.", "FILE"),
    Option("-threshold-label", "curve_label", "That class (default: the first).", "LABEL"),
    Option("-k", "information", "Add the information-theoretic statistics."),
    Option(
        "-toggle",
        "toggled",
        "Turn these statistics on or off, as in 'Coverage,Kappa'.",
        "NAMES",
        metric_names,
    ),
    Option("-r", "margins", "Print the cumulative distribution of margins, and nothing else."),
    Option(
        "-output-models-for-training-splits", "fold_models", "Add the model of each fold, or of the split."
    ),
    Option("-force-batch-training", "forces_batch", "In a line of Weka's, never train a row at a time."),
    Option("-no-predictions", "keeps_none", "Accepted from Weka's lines; the figures are all given anyway."),
    Option("--trace", "traces", "Show each step of the search of seco, cn2 or ripper."),
    Option("--json", "json", "Print one result as JSON, and nothing else."),
)

_NO_ITERATIONS = "it applies to Weka's own saved models, which are not run here"
_REFUSED = {
    "-continue-iterating": _NO_ITERATIONS,
    "-clean-up": _NO_ITERATIONS,
    "-xml": "give the options on the command line, as the Explorer's 'Copy configuration' has them",
    "-z": "there is no Java source; wekaseco export writes PMML, SQL or Python",
    "-g": "there is no graph; leave it out to have the model as text, or use wekaseco report",
}

_FLAGS = {option.key: option.flag for option in OPTIONS}
_CONFLICTS = (
    ("load_path", "train_path"),
    ("load_path", "traces"),
    ("no_cv", "test_path"),
    ("no_cv", "fold_count"),
    ("no_cv", "percent"),
    ("percent", "fold_count"),
    ("percent", "test_path"),
    ("shown", "listing"),
    ("curve_path", "shown"),
    ("curve_path", "listing"),
    ("json", "shown"),
    ("margins", "json"),
    ("margins", "shown"),
    ("margins", "listing"),
)
_NEEDS = {
    "load_path": "test_path",
    "preserve_order": "percent",
    "distribution": "shown",
    "curve_label": "curve_path",
}


@dataclass(frozen=True)
class Request:
    """What to evaluate and what to show. The fields but the last are the keys of `OPTIONS`."""

    train_path: str | None = None
    save_path: str | None = None
    load_path: str | None = None
    test_path: str | None = None
    fold_count: FoldCount = 10
    split_seed: int = 1
    no_cv: bool = False
    percent: float | None = None
    preserve_order: bool = False
    hide_model: bool = False
    hide_training: bool = False
    hide_classes: bool = False
    listing: Listing | None = None
    cost_path: str | None = None
    curve_path: str | None = None
    curve_label: str | None = None
    information: bool = False
    toggled: frozenset[str] = frozenset()
    margins: bool = False
    fold_models: bool = False
    forces_batch: bool = False
    keeps_none: bool = False
    traces: bool = False
    json: bool = False
    is_incremental: bool = False

    @property
    def shown_metrics(self) -> frozenset[str]:
        return shown_metrics(self.toggled, self.information)

    @property
    def flags_for_classes(self) -> list[str]:
        """Those that were given, and that a numeric class cannot have."""
        flags = [
            _FLAGS[key] for key in ("cost_path", "curve_path", "information", "margins") if getattr(self, key)
        ]
        return flags + [f"-toggle {name!r}" for name in ("coverage", "region size") if name in self.toggled]

    def as_in_weka(self) -> Request:
        """For a line of Weka's, where a file named .xml is no model."""
        for flag, path in (("-d", self.save_path), ("-l", self.load_path)):
            if path is not None and path.endswith(".xml"):
                raise OptionError(
                    f"{flag} {path}: Weka's files of options and PMML are not kept here; name a .json file"
                )
        return replace(self, is_incremental=not self.forces_batch)

    @classmethod
    def of(cls, values: dict[str, Any]) -> Request:
        """Check parsed options, passing over the learner's own."""
        given = {key: value for key, value in values.items() if key in _FLAGS}
        _check_together(given)
        if "shown" in given:
            given["listing"] = Listing(
                attributes=given.pop("shown"), distribution=given.pop("distribution", False)
            )
        return cls(**given)


def check_not_refused(words: Sequence[str]) -> None:
    """Weka's general options that have no counterpart here."""
    for word in takewhile(lambda word: word != "--", words):
        if word in _REFUSED:
            raise OptionError(f"Weka's {word} is not supported: {_REFUSED[word]}")


def _check_together(given: dict[str, Any]) -> None:
    for one, other in _CONFLICTS:
        if one in given and other in given:
            raise OptionError(f"{_FLAGS[one]} cannot be combined with {_FLAGS[other]}; leave one of them out")
    for key, needed in _NEEDS.items():
        if key in given and needed not in given:
            raise OptionError(f"{_FLAGS[key]} works only with {_FLAGS[needed]}; add that, or leave it out")
    if "json" in given and "listing" in given and given["listing"].file is None:
        raise OptionError(
            '--json prints no predictions; send them to a file: -classifications "CSV -file FILE"'
        )
    if "test_path" in given and "fold_count" in given:
        warn("-x is ignored, because the test file (-T) replaces cross-validation")
