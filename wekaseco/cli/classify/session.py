"""The data, the model and the predictions of one `wekaseco LEARNER` command."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import assert_never

import numpy as np

from wekaseco.cli.classify.request import Request
from wekaseco.cli.shared.model_input import redecided
from wekaseco.data import Floats, Table
from wekaseco.data.folds import Split
from wekaseco.data.splits import cross_validation, held_out
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.evaluation.predictions import AnyPredictions, Predictions
from wekaseco.evaluation.run import evaluate, predictions_of, timed_fit
from wekaseco.formats.cost_matrix import read_cost_matrix
from wekaseco.formats.tables.any_format import read_table
from wekaseco.formats.tables.by_name import DECLARING_EXTENSIONS, has_extension
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.learners.base import Fitted, Learner
from wekaseco.learners.delivery import tested_by
from wekaseco.learners.wrappers.wrapper import check_has_classes, check_takes_target
from wekaseco.model import Model
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard
from wekaseco.rules.decision import costs_of
from wekaseco.rules.profile import warn_of_broken_columns
from wekaseco.support.errors import DataError, OptionError, warn
from wekaseco.support.options import Parsed


@dataclass(frozen=True)
class SavedModel(Learner):
    """A learner that has already learned. The options may give its model another decision."""

    model: Model
    options: Parsed

    def fit(self, table: Table) -> Model:
        return self.model

    def may_decide(self) -> bool:
        return True

    def deciding_on(self, rows: Table) -> "SavedModel":
        return replace(self, model=redecided(self.model, self.options, rows))

    def class_totals(self) -> Table:
        """All that evaluation needs of the training rows: one row for each class, with that class's weight; or
        one with the mean of a number."""
        rule_set = self.model.rule_set
        header = rule_set.header
        counts = rule_set.class_counts
        values = np.full((len(counts), len(header.attributes)), np.nan)
        match rule_set:
            case DecisionList() | BestRule() | Average() | Card():
                values[:, header.class_index] = np.arange(len(counts))
            case NumberCard(tallies=tallies):
                values[:, header.in_role("exposure")] = 1
                values[:, header.class_index] = tallies[-1].actual / tallies[-1].exposure if tallies else 0
            case _:
                assert_never(rule_set)
        return Table.build(header, values, counts)


class Session:
    """Reads and checks every input at once. Learns only when a result is asked for, and only once."""

    def __init__(self, learner: Learner, request: Request, reading: ReadOptions) -> None:
        self.learner = learner
        self.request = request
        self._has_priors = not isinstance(learner, SavedModel) or learner.model.rule_set.is_counted
        if request.information and not self._has_priors:
            raise OptionError("-k needs the model's training counts; import it again, with -t")
        if isinstance(learner, SavedModel):
            self.train = learner.class_totals()
            needed = learner.model.rule_set.tested_attributes
        else:
            codes = learner.codes()
            reading = replace(
                reading,
                missing=[*reading.missing, *codes.missing],
                special=[*reading.special, *codes.special],
                numeric_class=learner.needs_numbers(),
                exposure=learner.exposure() if reading.exposure is None else reading.exposure,
            )
            # The table as read keeps the string attributes, which -p can show.
            self.tested_as_read = read_table(request.train_path or "", reading)
            self.train = self.tested_as_read.for_learning()
            check_takes_target(learner, self.train)
            warn_of_unlabelled(self.train)
            _warn_if_one_class(self.train)
            header = self.train.header
            needed = {header.attributes[at].name for at in header.learnable(learner.sees_suspects())}
            reading = reading.for_new_data()
        for flag in request.flags_for_classes:
            check_has_classes(self.train, flag)
        self.test = self.train
        self.splits: Sequence[Split] = []
        self._fold_models: list[str] = []
        self.tested_columns: set[str] = set()  # by any model so far
        if request.test_path is not None:
            self._read_test(request.test_path, reading, needed)
            self.scope = "test data"
            if isinstance(learner, SavedModel):
                self.learner = learner.deciding_on(self.tested_as_read)
        elif request.no_cv:
            self.scope = "training data"
        else:
            self.splits = self.split(self.train)
            self.scope = "cross-validation" if request.percent is None else "test split"
        self._given_costs = None if request.cost_path is None else self._read_costs(request.cost_path)
        self.curve_class = 0
        if request.curve_label is not None:
            self.curve_class = self.train.header.class_code(request.curve_label, "-threshold-label")
        if request.listing:
            class_name = self.train.header.class_attribute.name
            self.listed_columns = request.listing.columns(self.tested_as_read, class_name)
        else:
            self._check_scorable()

    @cached_property
    def full_fit(self) -> tuple[Fitted, float]:
        """The model learned from all training rows, and the seconds that took."""
        learner = self.learner.for_all_rows() if self.request.is_incremental else self.learner
        fitted, seconds = timed_fit(learner, self.train)
        self.learner.warn_of(fitted, self.train)
        self.tested_columns |= tested_by(fitted, self.train)
        return fitted, seconds

    def split(self, table: Table) -> Sequence[Split]:
        request = self.request
        if request.percent is None:
            return cross_validation(table, request.fold_count, request.split_seed)
        return [held_out(table, request.percent, request.split_seed, request.preserve_order)]

    def trace(self) -> str:
        """Of the searches for the model of all rows. Ask before anything else has learned that."""
        from wekaseco.search.trace import NOTHING_TO_TRACE, tracing

        with tracing() as trace:
            _ = self.full_fit
        if not trace.events:
            warn(NOTHING_TO_TRACE)
        return str(trace)

    @cached_property
    def costs(self) -> Floats | None:
        """Those of -m, or else those that the model decides by."""
        if self._given_costs is not None or not self.learner.may_decide() or self.train.header.has_numbers:
            return self._given_costs
        from wekaseco.learners.wrappers.decision import decision_of

        return costs_of(decision_of(self.full_fit[0]), len(self.test.header.classes))

    @cached_property
    def timed_predictions(self) -> tuple[AnyPredictions, float]:
        """The predictions that the options ask for, and the seconds that they took."""
        self.learner.warm_up()
        if self.splits:
            start = perf_counter()
            predictions = evaluate(self.learner, self.train, self.splits, self._keep_fold_model)
            training = predictions.fit_seconds[0] if len(self.splits) == 1 else 0.0
            return predictions, perf_counter() - start - training
        fitted, seconds = self.full_fit
        if isinstance(fitted, Model) and self.request.test_path is not None:
            tested = fitted.rule_set.tested_attributes
            if not tested <= self.test.header.positions.keys():  # written rules may test any column
                self._match_test({*tested, *self.test.header.positions})
            warn_of_broken_columns(self.test, tested, fitted.rule_set.profile)
        start = perf_counter()
        return predictions_of(fitted, self.train, self.test, fit_seconds=seconds), perf_counter() - start

    @property
    def predictions(self) -> AnyPredictions:
        return self.timed_predictions[0]

    @property
    def class_predictions(self) -> Predictions:
        """For the options that a number has been refused."""
        assert isinstance(self.predictions, Predictions)
        return self.predictions

    @property
    def fold_models(self) -> list[str]:
        return self._fold_models if self.predictions else []

    @property
    def shown_metrics(self) -> frozenset[str]:
        """Relative errors need the classes' shares in training."""
        return self.request.shown_metrics - (set() if self._has_priors else {"rae", "rrse"})

    def _keep_fold_model(self, fitted: Fitted) -> None:
        self.tested_columns |= tested_by(fitted, self.train)
        if self.request.fold_models:
            self._fold_models.append(str(fitted))

    def _read_test(self, path: str, reading: ReadOptions, needed: set[str]) -> None:
        self.tested_as_read = read_table(path, reading, like=self.train.header)
        if not len(self.tested_as_read):
            raise DataError(f"{path}: there are no rows to test on")
        self._match_test(needed)
        if not self.request.listing:
            warn_of_unlabelled(self.test, "evaluation")

    def _match_test(self, needed: set[str]) -> None:
        from wekaseco.exchange.new_data import matched

        self.test = matched(self.tested_as_read, self.train.header, needed, with_class=True)

    def _read_costs(self, path: str) -> Floats:
        classes = self.test.header.classes
        matrix, are_by_label = read_cost_matrix(path, classes)
        is_declared = has_extension(self.train.source, DECLARING_EXTENSIONS)
        # Without --json, the matrix is printed with its labels.
        if self.request.json and not (are_by_label or is_declared):
            order = ", ".join(map(repr, classes))
            warn(f"{path}: took the classes in the order {order}; to be sure, give the costs by label")
        return matrix

    def _check_scorable(self) -> None:
        tested = self.test.take(self.splits[0].test) if len(self.splits) == 1 else self.test
        if not tested.is_counted.any():
            raise DataError(
                f"{tested.source}: no row of the {self.scope} has both a class and a weight above zero, "
                "so there is nothing to score; use -p 0 or wekaseco predict to list the predictions"
            )


def _warn_if_one_class(table: Table) -> None:
    """A column of remarks at the end of a file is taken for the class, and would be predicted perfectly."""
    if not table.target_varies:
        name = table.header.class_attribute.name
        warn(
            f"{table.source}: the class {name!r} has one value only; if another column is the class, give -c"
        )
