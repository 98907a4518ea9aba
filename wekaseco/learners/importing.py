"""Other programs' models as ours."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from wekaseco.data import Header
from wekaseco.exchange.foreign import as_table
from wekaseco.formats.models.imports import scikit_tree
from wekaseco.formats.models.imports.weka_model import MOST_BYTES, read_weka_model
from wekaseco.formats.models.model_file import model_to_json
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.formats.tables.reading import read_table
from wekaseco.model import Model, match
from wekaseco.rules import prediction
from wekaseco.support.errors import DataError, OptionError, file_error, warn
from wekaseco.support.files import read_at_most


def import_model(source: Any, data: Any = None, *, class_name: str = "class") -> Model:
    """The rules of a file that Weka saved, or of a fitted tree of scikit-learn's, with the same probabilities.

    `data` is the training data, with its class, on which the rules are then counted. `class_name` names a tree's class.
    """
    if isinstance(source, str | os.PathLike):
        return import_file(os.fspath(source), data, ReadOptions())
    if not scikit_tree.is_tree(source):
        raise OptionError(
            f"give the file of a Weka model, or a fitted DecisionTreeClassifier, not {source!r:.80}"
        )
    model = Model(scikit_tree.of_tree(source, class_name))
    return model if data is None else counted(model, data)


def import_file(path: str, data: Any, options: ReadOptions) -> Model:
    """`options` apply if `data` is a file."""

    def table(like: Header | None = None) -> Any:
        return read_table(data, options, like) if isinstance(data, str | os.PathLike) else data

    def header() -> Header:
        return as_table(table()).header

    found = read_weka_model(read_at_most(path, MOST_BYTES), path, None if data is None else header)
    try:
        model_to_json(found.rule_set, found.name)  # which checks all that a damaged file may have got wrong
    except (ValueError, LookupError, TypeError) as error:
        raise file_error(path, None, f"the model is damaged: {error}") from None
    if found.divides_rows and found.rule_set.bodies:
        warn(f"{path}: {dividing_note(found.name)}, so on such rows they may predict otherwise")
    model = Model(found.rule_set, found.name)
    return model if data is None else counted(model, table(found.rule_set.header))


def dividing_note(name: str) -> str:
    return f"{name.rpartition('.')[2]} divides a row with a missing value among branches, which rules cannot"


def counted(model: Model, data: Any) -> Model:
    """The same rules and probabilities, with the counts of these rows."""
    old = model.rule_set
    table = match(data, old, with_class=True)
    if table.class_weights()[len(old.class_counts) :].any():
        raise DataError(f"{table.source} has a class that the model lacks, so it is not its training data")
    rule_set = replace(model.recount(table).rule_set, given=old.given, decision=old.decision)
    if not np.allclose(prediction.distributions(rule_set, table), prediction.distributions(old, table)):
        raise DataError(
            f"the counts of {table.source} would change the model's vote; import it without that data"
        )
    return Model(rule_set, model.learner)
