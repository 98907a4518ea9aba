"""`wekaseco LEARNER -t FILE`: learn from one file, and evaluate as Weka's command line does."""

import json
import os
from functools import cached_property
from time import perf_counter

from wekaseco.cli import weka_layout as layout
from wekaseco.cli.listing import Listing
from wekaseco.cli.request import OPTIONS, Request
from wekaseco.cli.usage import Command
from wekaseco.errors import DataError, OptionError, suggestion
from wekaseco.evaluation.curves import ThresholdCurve
from wekaseco.evaluation.held_out import for_testing
from wekaseco.evaluation.metrics import Metrics
from wekaseco.evaluation.predictions import Predictions
from wekaseco.evaluation.result import Result
from wekaseco.evaluation.run import evaluate, predict_fold, timed_fit
from wekaseco.folds import Split, percentage_split, stratified_folds
from wekaseco.formats.cost_matrix import read_cost_matrix
from wekaseco.formats.csv_writer import csv_text
from wekaseco.formats.files import check_writable, write_whole
from wekaseco.formats.tables import EXTENSIONS, dataset_name, read_table, write_table
from wekaseco.learners.base import Fitted, Learner
from wekaseco.options import Parsed, join_words
from wekaseco.registry import entry_for, make_learner

_CSV_EXTENSIONS = (".csv", ".csv.gz")


def run(words: list[str]) -> int:
    """`words` begin with the learner's name."""
    name = words[0]
    parsed = _command(name).parse(words[1:])
    if "train_path" not in parsed.values:
        place = ", before the --" if parsed.rest else ""
        raise OptionError(f"{name} needs a training file: add -t FILE{place}; see 'wekaseco {name} --help'")
    request = Request.of(parsed.values)
    learner_words = _learner_words(name, parsed)
    learner = make_learner(learner_words)
    _check_outputs(request)
    trial = _Trial(learner, request)
    if request.curve_path is not None:
        _write_curve(trial, request.curve_path)
    listed = _listed(trial, request.listing) if request.listing else None
    print(_as_json(trial, join_words(learner_words)) if request.json else listed or _as_text(trial))
    return 0


def _command(name: str) -> Command:
    entry = entry_for(name)
    operand, example = ("CLASS ", "weka J48") if name == "weka" else ("", name)
    return Command(
        name,
        f"{operand}-t FILE [options]" + " [-- its options]" * bool(operand),
        f"Learn and evaluate with {entry.summary}.",
        (*OPTIONS, *entry.options),
        (
            f"wekaseco {example} -t examples/data/wine.arff",
            f"wekaseco {example} -t examples/data/loans.arff -x 5 -s 2 --json",
            f"wekaseco {example} -t examples/data/loans.arff -split-percentage 66 -p 1-2 -distribution",
        ),
    )


def _learner_words(name: str, parsed: Parsed) -> list[str]:
    own = [word for option, typed in parsed.typed if option not in OPTIONS for word in typed]
    return [name, *parsed.positional, *own, *(["--", *parsed.rest] if parsed.rest else [])]


def _check_outputs(request: Request) -> None:
    curve_path = request.curve_path
    if curve_path is not None and not curve_path.lower().endswith((*EXTENSIONS, *_CSV_EXTENSIONS)):
        raise OptionError(f"-threshold-file: {curve_path!r} gives no known format; end it in .arff or .csv")
    inputs = [path for path in (request.train_path, request.test_path, request.cost_path) if path]
    for output in (request.curve_path, request.listing.file if request.listing else None):
        if output is None:
            continue
        check_writable(output)
        if os.path.realpath(output) in map(os.path.realpath, inputs):
            raise OptionError(f"{output} is also an input, and would be overwritten; choose another name")


class _Trial:
    """Reads and checks every input at once. Learns only when a result is asked for, and only once."""

    def __init__(self, learner: Learner, request: Request) -> None:
        self.learner, self.request = learner, request
        # The table as read keeps the string attributes, which -p can show.
        self.tested_as_read = train_as_read = read_table(request.train_path, request.class_attribute)
        self.train = self.test = train_as_read.for_learning()
        self.splits: list[Split] = []
        if request.test_path is not None:
            test_as_read = read_table(request.test_path)
            self.test = for_testing(test_as_read, train_as_read)
            self.tested_as_read = test_as_read.with_class(train_as_read.header.class_index + 1)
            self.scope = "test data"
        elif request.no_cv:
            self.scope = "training data"
        elif request.percent is not None:
            split = percentage_split(self.train, request.percent, request.split_seed, request.preserve_order)
            self.splits, self.scope = [split], "test split"
        else:
            self.splits = stratified_folds(self.train, request.fold_count, request.split_seed)
            self.scope = "cross-validation"
        classes = self.train.header.classes
        self.costs = None if request.cost_path is None else read_cost_matrix(request.cost_path, len(classes))
        self.curve_class = self._class_code(
            classes[0] if request.curve_label is None else request.curve_label
        )
        if request.listing:
            request.listing.columns(self.tested_as_read)
        else:
            self._check_scorable()

    @cached_property
    def full_fit(self) -> tuple[Fitted, float]:
        """The model learned from all training rows, and the seconds that took."""
        return timed_fit(self.learner, self.train)

    @cached_property
    def timed_predictions(self) -> tuple[Predictions, float]:
        """The predictions that the options ask for, and the seconds that they took."""
        self.learner.warm_up()
        if self.splits:
            start = perf_counter()
            predictions = evaluate(self.learner, self.train, self.splits)
            training = predictions.fit_seconds[0] if len(self.splits) == 1 else 0.0
            return predictions, perf_counter() - start - training
        fitted, seconds = self.full_fit
        start = perf_counter()
        return predict_fold(fitted, self.train, self.test, fit_seconds=seconds), perf_counter() - start

    @property
    def predictions(self) -> Predictions:
        return self.timed_predictions[0]

    def _class_code(self, label: str) -> int:
        target = self.train.header.class_attribute
        if label not in target.codes:
            raise OptionError(
                f"-threshold-label: the class {target.name!r} has no label {label!r}"
                f"{suggestion(label, target.labels)}; give one that it declares, such as {target.labels[0]!r}"
            )
        return target.codes[label]

    def _check_scorable(self) -> None:
        tested = self.test.take(self.splits[0].test) if len(self.splits) == 1 else self.test
        if not tested.class_weights().any():
            raise DataError(
                f"{tested.source}: no row of the {self.scope} has both a class and a weight above zero, "
                "so there is nothing to score; use -p 0 to list the predictions"
            )


def _write_curve(trial: _Trial, path: str) -> None:
    points = ThresholdCurve.of(trial.predictions, trial.curve_class).as_table()
    if path.lower().endswith(_CSV_EXTENSIONS):
        write_whole(path, csv_text([column.name for column in points.attributes], points.values.tolist()))
    else:
        write_table(points, path)


def _listed(trial: _Trial, listing: Listing) -> str:
    """Write the listing's file if it has one, and return what goes to standard output."""
    text = listing.text(trial.predictions, trial.tested_as_read)
    if listing.file is not None:
        write_whole(listing.file, text)
    title = layout.heading(f"Predictions {'under' if len(trial.splits) > 1 else 'on'} {trial.scope}")
    return f"\n{title}\n\n{'' if listing.suppress else text}"


def _as_json(trial: _Trial, learner: str) -> str:
    fitted, _ = trial.full_fit
    fields = Result.of(
        dataset_name(trial.request.train_path), learner, [trial.predictions], fitted.size
    ).as_dict()
    if trial.costs is not None:
        fields["total_cost"] = Metrics(trial.predictions).cost(trial.costs)
    fields["model"] = None if trial.request.hide_model else str(fitted)
    return json.dumps(fields, allow_nan=False)


def _as_text(trial: _Trial) -> str:
    request = trial.request
    sections = []

    def add_statistics(title: str, work: str, predictions: Predictions, seconds: float) -> None:
        figures = layout.statistics(title, Metrics(predictions), trial.costs, not request.hide_classes)
        sections.extend([layout.time_taken(work, seconds), figures])

    if not request.hide_model:
        fitted, seconds = trial.full_fit
        title = layout.heading("Classifier model (full training set)")
        sections += [title, str(fitted).strip("\n"), layout.time_taken("build model", seconds)]
    if trial.costs is not None:
        sections.append(layout.cost_matrix(trial.costs))
    if not request.hide_training:
        fitted, _ = trial.full_fit
        start = perf_counter()
        predictions = predict_fold(fitted, trial.train, trial.train)
        seconds = perf_counter() - start
        add_statistics("Error on training data", "test model on training data", predictions, seconds)
    if len(trial.splits) > 1:
        add_statistics("Stratified cross-validation", "perform cross-validation", *trial.timed_predictions)
    elif not request.no_cv:
        add_statistics(f"Error on {trial.scope}", f"test model on {trial.scope}", *trial.timed_predictions)
    return "\n" + "\n\n".join(sections) + "\n"
