"""Train and test a learner on given splits."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.folds import Split
from wekaseco.data.table import MOST_TARGET
from wekaseco.evaluation.predictions import AnyPredictions, NumberPredictions, Predictions
from wekaseco.learners.base import Deciding, Fitted, Learner, Regressor
from wekaseco.learners.wrappers.wrapper import check_takes_target
from wekaseco.model import Model
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, prediction
from wekaseco.support.errors import DataError, OptionError, WekasecoError


def evaluate(
    learner: Learner, table: Table, splits: Sequence[Split], watch: Callable[[Fitted], None] = lambda _: None
) -> AnyPredictions:
    """Pool the predictions of all splits. `table` has been through `for_learning`, and `watch` sees each model."""
    check_takes_target(learner, table)
    learner.warm_up()
    folds: list[Any] = []
    for number, split in enumerate(splits, 1):
        train = table.take(split.train)
        try:
            fitted, seconds = timed_fit(learner, train)
        except WekasecoError as error:
            if isinstance(error, OptionError) and table.header.has_numbers:
                raise  # an option for classes is no fault of the fold's
            part = f"fold {number} of {len(splits)}" if len(splits) > 1 else "the split"
            raise type(error)(f"in the training rows of {part}: {error}") from error
        watch(fitted)
        folds.append(predictions_of(fitted, train, table.take(split.test), split.test, seconds))
    return NumberPredictions.join(folds) if table.header.has_numbers else Predictions.join(folds)


def timed_fit(learner: Learner, table: Table) -> tuple[Fitted, float]:
    """The model, and the seconds that training took without compiling or starting the JVM."""
    learner.warm_up()
    start = perf_counter()
    fitted = learner.fit(table)
    return fitted, perf_counter() - start


def predictions_of(
    fitted: Fitted, train: Table, test: Table, rows: Indexes | None = None, fit_seconds: float = 0.0
) -> AnyPredictions:
    """Test a model learned from `train`. `rows` are the test rows' indexes in the table they came from."""
    if not train.header.has_numbers:
        return predict_fold(fitted, train, test, rows, fit_seconds)
    predicted = _numbers_of(fitted, train, test)
    target = test.number_target
    actual = np.where(target.is_known, target.values, np.nan)
    if predicted.shape != actual.shape or (np.abs([actual, predicted]) > MOST_TARGET).any():
        raise DataError(
            f"{test.source}: not every row has an actual and a predicted number within ±{MOST_TARGET:g}; "
            "infinite or huge values in the data can cause this"
        )
    known = actual[target.is_known]
    return NumberPredictions(
        not (known < 0).any() and (target.exposures is not None or not (known % 1).any()),
        np.arange(len(test)) if rows is None else rows,
        np.zeros(len(test), dtype=np.intp),
        actual,
        test.weights,
        target.sizes,
        predicted,
        np.array([train.number_target.mean]),
        np.array([len(train)], dtype=np.intp),
        np.array([fit_seconds]),
    )


def _numbers_of(fitted: Fitted, train: Table, test: Table) -> Floats:
    if not isinstance(fitted, Model):
        assert isinstance(fitted, Regressor)
        return np.asarray(fitted.predict(test), dtype=np.float64)
    match fitted.rule_set:
        case NumberCard() as card:
            return card.predicted(_as_read_by(fitted, train, test))
        case DecisionList() | BestRule() | Average() | Card():
            raise OptionError(f"{test.source}: the class is a number, but the model predicts classes")
        case unhandled:
            assert_never(unhandled)


def predict_fold(
    fitted: Fitted, train: Table, test: Table, rows: Indexes | None = None, fit_seconds: float = 0.0
) -> Predictions:
    """`predictions_of`, for classes."""
    classes = train.header.classes
    if isinstance(fitted, Model):
        rows_as_read = _as_read_by(fitted, train, test)
        distributions = prediction.distributions(fitted.rule_set, rows_as_read)
    else:
        distributions = np.asarray(fitted.predict_proba(test), dtype=np.float64)
    if distributions.shape != (len(test), len(classes)) or not np.isfinite(distributions).all():
        raise DataError(
            f"{test.source}: the classifier did not give a finite probability for every row and class; "
            "infinite or huge values in the data can cause this"
        )
    if isinstance(fitted, Model):
        decided = prediction.predicted(fitted.rule_set, rows_as_read, distributions)
    else:
        decided = (
            fitted.decide(test, distributions)
            if isinstance(fitted, Deciding)
            else distributions.argmax(axis=1)
        )
    unseen = len(test.header.classes) - len(classes)  # a test file's own classes follow those of training
    return Predictions(
        test.header.classes,
        np.arange(len(test)) if rows is None else rows,
        np.zeros(len(test), dtype=np.intp),
        test.class_codes,
        test.weights,
        np.pad(distributions, ((0, 0), (0, unseen))) if unseen else distributions,
        np.append(train.class_weights(), np.zeros(unseen))[np.newaxis],
        np.array([len(train)], dtype=np.intp),
        np.array([fit_seconds]),
        decided,
    )


def _as_read_by(model: Model, train: Table, test: Table) -> Table:
    """The rows are already matched to the training table, but written rules may bring codes or orders of their own."""
    header = model.rule_set.header
    tested = model.rule_set.tested_attributes
    if all(name not in train.header.positions or header[name] is train.header[name] for name in tested):
        return test
    from wekaseco.exchange.new_data import matched

    return matched(test, header, tested)
