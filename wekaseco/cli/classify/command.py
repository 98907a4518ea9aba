"""`wekaseco LEARNER -t FILE`: learn from one file, and evaluate as Weka's command line does."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from wekaseco.cli.classify import weka_layout as layout
from wekaseco.cli.classify.prediction_list import Listing
from wekaseco.cli.classify.request import OPTIONS, Request, check_not_refused
from wekaseco.cli.classify.scrutiny import Scrutiny
from wekaseco.cli.classify.session import SavedModel, Session
from wekaseco.cli.shared.data_options import READING, read_options
from wekaseco.cli.shared.model_input import JUDGED_DATA
from wekaseco.cli.shared.outputs import check_outputs
from wekaseco.cli.shared.usage import Command
from wekaseco.data.splits import split_by
from wekaseco.evaluation.curves import ThresholdCurve
from wekaseco.evaluation.metrics import metrics_of
from wekaseco.evaluation.new_rows import NOTE, as_fields, cells_of, figures_of, headings
from wekaseco.evaluation.number_metrics import NumberMetrics
from wekaseco.evaluation.predictions import AnyPredictions, NumberPredictions
from wekaseco.evaluation.result import result_of
from wekaseco.evaluation.run import predictions_of
from wekaseco.formats.tables.by_name import EXTENSIONS, dataset_name, has_extension, write_table
from wekaseco.formats.tables.csv.writer import csv_text
from wekaseco.learners.adapters.weka_line import DEBUG
from wekaseco.learners.base import Learner, lookup_entries
from wekaseco.learners.delivery import for_sharing
from wekaseco.learners.entries import DECISION
from wekaseco.learners.registry import entry_for, make_learner, options_of
from wekaseco.model import Model, load_model, rated
from wekaseco.rules.probability import estimate_name
from wekaseco.rules.sketch import seen_fields
from wekaseco.support.errors import OptionError
from wekaseco.support.files import write_whole
from wekaseco.support.options import Option, Parsed, join_words

_CSV_EXTENSIONS = (".csv", ".csv.gz")


def run(words: list[str], pasted_as: str | None = None) -> int:
    """`words` begin with the learner's name. If they were made from a line of Weka's, that named it `pasted_as`."""
    name = words[0]
    check_not_refused(words)
    parsed = command_for(name).parse(words[1:])
    if not parsed.values.keys() & {"train_path", "load_path"}:
        place = ", before the --" if parsed.rest else ""
        raise OptionError(f"{name} needs a training file: add -t FILE{place}; see 'wekaseco {name} --help'")
    request = Request.of(parsed.values)
    if any(option is DEBUG for option, _ in parsed.typed):
        request = replace(request, traces=request.load_path is None)
    if pasted_as is not None:
        request = request.as_in_weka()
    learner_words = _learner_words(name, parsed)
    learner: Learner = (
        make_learner(learner_words) if request.load_path is None else _saved(request.load_path, name, parsed)
    )
    _check_outputs(request)
    session = Session(learner, request, read_options(parsed))
    if request.traces and (trace := session.trace()):
        is_for_programs = request.json or request.listing or request.margins
        print(
            f"\n{layout.heading('Trace of the search')}\n\n{trace}",
            file=sys.stderr if is_for_programs else None,
        )
    if request.save_path is not None:
        model = _rule_model(session, join_words(learner_words))
        (model if request.load_path else for_sharing(learner, model, session.train)).save(request.save_path)
    if request.curve_path is not None:
        _write_curve(session, request.curve_path)
    scrutiny = Scrutiny(session)
    listed = _listed(session, request.listing) if request.listing else None
    if request.json:
        text = _as_json(session, scrutiny, pasted_as or join_words(learner_words))
    elif request.margins:
        text = layout.margins(session.class_predictions)
    else:
        text = listed or _as_text(session, scrutiny, is_wekas_line=pasted_as is not None)
    scrutiny.warn()
    print(text)
    return 0


def _rule_model(session: Session, learner: str) -> Model:
    fitted, _ = session.full_fit
    if isinstance(fitted, Model):
        return fitted
    from wekaseco.learners.adapters.conversion import as_model

    try:
        return as_model(fitted, session.train, learner)
    except OptionError as error:
        raise OptionError(f"-d saves rule models, but {error}") from None


def _saved(path: str, name: str, parsed: Parsed) -> SavedModel:
    """Of the learner's options, only those that need no learning can apply."""
    given = parsed.values
    if name == "weka" and parsed.rest:
        raise OptionError(
            f"{parsed.rest[0]} cannot change a saved model (-l); leave it out, or learn again with -t"
        )
    for option in (*entry_for(name).options, *(o for o in READING if o not in JUDGED_DATA)):
        if (
            option.key in given
            and option.key not in ("probability", "shrinkage", "vote")
            and option not in DECISION
        ):
            raise OptionError(
                f"{option.flag} cannot change a saved model (-l); leave it out, or learn again with -t"
            )
    model = load_model(path)
    if "probability" in given or "shrinkage" in given:
        model = model.with_probability(
            given.get("probability", estimate_name(rated(model.rule_set).estimate)), "shrinkage" in given
        )
    return SavedModel(model.with_vote(given["vote"]) if "vote" in given else model, parsed)


def command_for(name: str) -> Command:
    entry = entry_for(name)
    _check_no_clash(name, entry.options)
    usage = "-t FILE [options]"
    example = name
    if operands := entry.operands:
        usage = f"{operands.usage} {usage}" + f" [-- {operands.after_dashes}]" * bool(operands.after_dashes)
        example = f"{name} {operands.example}"
    return Command(
        name,
        usage,
        f"{entry.summary[0].upper()}{entry.summary[1:]}.\n\nPrints the model, and evaluates it as Weka does.",
        (*options_of(name), *OPTIONS, *READING),
        (
            f"wekaseco {example} -t examples/data/loans.arff",
            f"wekaseco {example} -t examples/data/loans.arff -x 5 -s 2 --json",
            f"wekaseco {example} -t examples/data/loans.arff -split-percentage 66 -p 1-2 -distribution",
        ),
    )


def _check_no_clash(name: str, options: Sequence[Option]) -> None:
    """A user's own learner may have a setting by any name."""
    taken = {word for option in (*OPTIONS, *READING) for word in (option.key, *option.spellings)} | {"help"}
    for option in options:
        if taken.intersection((option.key, *option.spellings)):
            raise OptionError(f"the setting {option.key!r} of {name} is one of this command's too; rename it")


def _learner_words(name: str, parsed: Parsed) -> list[str]:
    options = set(options_of(name)) - {DEBUG}
    return [name, *parsed.words(lambda option: option in options)]


def _check_outputs(request: Request) -> None:
    curve_path = request.curve_path
    if curve_path is not None and not has_extension(curve_path, EXTENSIONS):
        raise OptionError(f"-threshold-file: {curve_path!r} gives no known format; end it in .arff or .csv")
    outputs = {"-threshold-file": curve_path, "-file": request.listing.file if request.listing else None}
    inputs = (request.train_path, request.test_path, request.cost_path, request.load_path)
    check_outputs(outputs | {"-d": request.save_path}, inputs)


def _write_curve(session: Session, path: str) -> None:
    points = ThresholdCurve.of(session.class_predictions, session.curve_class).as_table()
    if has_extension(path, _CSV_EXTENSIONS):
        write_whole(path, csv_text([column.name for column in points.attributes], points.values.tolist()))
    else:
        write_table(points, path)


def _listed(session: Session, listing: Listing) -> str:
    """Write the listing's file if it has one, and return what goes to standard output."""
    text = listing.text(session.predictions, session.tested_as_read, session.listed_columns)
    if listing.file is not None:
        write_whole(listing.file, text)
    title = layout.heading(f"Predictions {'under' if len(session.splits) > 1 else 'on'} {session.scope}")
    return f"\n{title}\n\n{'' if listing.suppress else text}"


def _as_json(session: Session, scrutiny: Scrutiny, learner: str) -> str:
    fitted, _ = session.full_fit
    fields = result_of(
        dataset_name(session.request.train_path or session.test.source),
        learner,
        [session.predictions],
        fitted.size,
        session.costs,
        lookup_entries(fitted),
    ).as_dict()
    fields |= as_fields(scrutiny.rechecks)
    if session.request.test_path is not None:
        fields |= seen_fields(scrutiny.seen)
    fields["model"] = None if session.request.hide_model else str(fitted)
    return json.dumps(fields, allow_nan=False)


def _as_text(session: Session, scrutiny: Scrutiny, is_wekas_line: bool) -> str:
    request = session.request
    has_numbers = session.train.header.has_numbers
    sections = []

    def add_statistics(title: str, work: str, predictions: AnyPredictions, seconds: float) -> None:
        figures = layout.statistics(
            title, metrics_of(predictions), session.costs, not request.hide_classes, session.shown_metrics
        )
        sections.extend([layout.time_taken(work, seconds), figures])

    if not request.hide_model:
        fitted, seconds = session.full_fit
        title = layout.heading("Classifier model (full training set)")
        sections += [title, str(fitted).strip("\n")]
        if request.load_path is None:
            sections.append(layout.time_taken("build model", seconds))
    if session.costs is not None:
        sections.append(layout.cost_matrix(session.costs, session.test.header.classes))
    if not request.hide_training and request.load_path is None:
        fitted, _ = session.full_fit
        start = perf_counter()
        predictions = predictions_of(fitted, session.train, session.train)
        seconds = perf_counter() - start
        add_statistics("Error on training data", "test model on training data", predictions, seconds)
    if request.fold_models:
        for number, text in enumerate(session.fold_models, 1):
            part = f"fold {number}" if len(session.splits) > 1 else "split"
            sections += [layout.heading(f"Classifier model (training {part})"), text.strip("\n")]
    by = split_by(session.train) if session.splits else ""
    if session.scope == "cross-validation":
        title = f"Cross-validation{by}" if by or has_numbers else "Stratified cross-validation"
        add_statistics(title, "perform cross-validation", *session.timed_predictions)
    elif not request.no_cv:
        add_statistics(
            f"Error on {session.scope}{by}", f"test model on {session.scope}", *session.timed_predictions
        )
    if isinstance(session.predictions, NumberPredictions) and not is_wekas_line:
        sections.append(layout.further_figures(session.scope, NumberMetrics(session.predictions)))
    if scrutiny.rechecks:
        from wekaseco.formats.text_tables import TextTable, as_plain

        rows = [["as above", *cells_of(figures_of(session.predictions))]]
        rows += [[recheck.name, *cells_of(recheck.figures)] for recheck in scrutiny.rechecks]
        header = ["tested on", *headings(has_numbers)]
        sections.append(as_plain(TextTable("On new rows", header, rows, 1, NOTE)))
    return "\n" + "\n\n".join(sections) + "\n"
