"""Other rule learners, behind the interface of ours. Each has its library's defaults unless it says otherwise.

pip install mlrl-seco wittgenstein orange3
"""

import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from wekaseco import to_frame
from wekaseco.data import Floats, Table
from wekaseco.learners.adapters.jrip import read_bodies
from wekaseco.learners.adapters.scikit import feature_matrix
from wekaseco.learners.registry import make_learner
from wekaseco.model import Model
from wekaseco.weka.jvm import java_class
from wekaseco.weka.transfer import to_instances


class Trained(NamedTuple):
    predict_proba: Callable[[Table], Floats]
    conditions: int
    lookup_entries: int = 0


class Peer:
    """`prepare` converts a table, and returns the training call, which is all that is timed."""

    needs = "wekaseco"

    def takes(self, table: Table) -> bool:
        return True

    def prepare(self, table: Table) -> Callable[[], Any]:
        raise NotImplementedError

    def describe(self, model: Any, table: Table) -> Trained:
        raise NotImplementedError


class Ours(Peer):
    def __init__(self, text: str) -> None:
        self.learner = make_learner(text)

    def prepare(self, table: Table) -> Callable[[], Any]:
        self.learner.warm_up()
        return partial(self.learner.fit, table)

    def describe(self, model: Any, table: Table) -> Trained:
        return Trained(model.predict_proba, model.size[1], model.lookup_entries)


class JRip(Peer):
    def prepare(self, table: Table) -> Callable[[], Any]:
        instances = to_instances(table)

        def train() -> Any:
            jrip = java_class("weka.classifiers.rules.JRip")()
            jrip.buildClassifier(instances)
            return jrip

        return train

    def describe(self, model: Any, table: Table) -> Trained:
        ours = Model(make_learner("jrip").counted(read_bodies(model), table))
        return Trained(ours.predict_proba, ours.size[1])


class MlrlSeco(Peer):
    """It learns one output for each class, or one for two classes. Where none or several fire, the most
    frequent of them is taken. It runs on one thread."""

    needs = "mlrl"

    def prepare(self, table: Table) -> Callable[[], Any]:
        from mlrl.seco.learners import SeCoClassifier

        nominal = [index for index, attribute in enumerate(predictors(table)) if attribute.kind == "nominal"]
        outputs = (table.class_codes[:, np.newaxis] == self._targets(table)).astype(np.uint8)
        serial = dict.fromkeys(
            ("parallel_rule_refinement", "parallel_statistic_update", "parallel_prediction"), "false"
        )
        X = np.asfortranarray(cells(table), dtype=np.float32)
        return lambda: SeCoClassifier(**serial).fit(X, outputs, nominal_feature_indices=nominal or None)

    def describe(self, model: Any, table: Table) -> Trained:
        targets, frequencies = self._targets(table), table.class_weights() / table.weights.sum()

        def predict_proba(test: Table) -> Floats:
            votes = np.tile(frequencies, (len(test), 1))
            votes[:, targets] += model.predict(cells(test))
            return np.eye(len(frequencies))[votes.argmax(axis=1)]

        bodies = [rule.body for rule in model.model_]
        lists = [getattr(body, name) for body in bodies for name in dir(body) if name.endswith("_indices")]
        return Trained(predict_proba, sum(len(indexes) for indexes in lists if indexes is not None))

    @staticmethod
    def _targets(table: Table) -> np.ndarray:
        present = [code for code in np.argsort(table.class_weights()) if table.class_weights()[code] > 0]
        return np.array(present[:1] if len(present) == 2 else present)


class Wittgenstein(Peer):
    """Its RIPPER, for the rarer of two classes. It takes no missing values, so they are filled in."""

    needs = "wittgenstein"

    def takes(self, table: Table) -> bool:
        return np.count_nonzero(table.class_weights()) == 2

    def prepare(self, table: Table) -> Callable[[], Any]:
        from wittgenstein import RIPPER

        X, y = self._frame(table, table), (table.class_codes == self._classes(table)[1]).astype(int)

        def train() -> Any:
            ripper = RIPPER(random_state=1)
            ripper.fit(X, y, pos_class=1)
            return ripper

        return train

    def describe(self, model: Any, table: Table) -> Trained:
        def predict_proba(test: Table) -> Floats:
            shares = np.zeros((len(test), len(table.header.classes)))
            frame = self._frame(test, table)
            given = np.nan_to_num(model.predict_proba(frame)[:, 1]) if model.ruleset_.rules else 0.0
            # Its probabilities rank the rows, but their maximum is not always its prediction.
            positive = 0.5 * np.array(model.predict(frame), dtype=float) + 0.001 + 0.498 * given
            shares[:, self._classes(table)] = np.c_[1 - positive, positive]
            return shares

        return Trained(predict_proba, sum(len(rule.conds) for rule in model.ruleset_.rules))

    @staticmethod
    def _classes(table: Table) -> np.ndarray:
        return np.argsort(-table.class_weights(), kind="stable")[:2]

    @staticmethod
    def _frame(table: Table, train: Table) -> Any:
        frame = to_frame(table).drop(columns=table.header.class_attribute.name)
        for attribute, trained, values in zip(predictors(train), cells(train).T, cells(table).T, strict=True):
            if attribute.is_ordered:
                frame[attribute.name] = np.nan_to_num(values, nan=np.nan_to_num(np.nanmedian(trained)))
            else:
                frame[attribute.name] = frame[attribute.name].astype(object).fillna("?")
        return frame


class Orange(Peer):
    """CN2Learner, whose beam width is 5, like that of our cn2."""

    needs = "Orange"

    def prepare(self, table: Table) -> Callable[[], Any]:
        from Orange.classification import CN2Learner

        learner = CN2Learner()
        learner.rule_finder.search_algorithm.beam_width = 5
        return partial(learner, self._table(table, None))

    def describe(self, model: Any, table: Table) -> Trained:
        def predict_proba(test: Table) -> Floats:
            return model(self._table(test, model.original_domain), model.Probs)

        return Trained(predict_proba, sum(len(rule.selectors) for rule in model.rule_list))

    @staticmethod
    def _table(table: Table, domain: Any) -> Any:
        from Orange import data

        def variable(a: Any) -> Any:
            return (
                data.ContinuousVariable(a.name) if a.is_ordered else data.DiscreteVariable(a.name, a.labels)
            )

        if domain is None:
            domain = data.Domain(
                list(map(variable, predictors(table))), variable(table.header.class_attribute)
            )
        return data.Table.from_numpy(domain, cells(table), table.class_codes.astype(float))


class Tree(Peer):
    """scikit-learn's tree, pruned by cost-complexity with a 3-fold search. Its size is that of its paths."""

    needs = "sklearn"

    def prepare(self, table: Table) -> Callable[[], Any]:
        from sklearn.model_selection import GridSearchCV, KFold
        from sklearn.tree import DecisionTreeClassifier

        grid = {"ccp_alpha": [0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0002]}
        search = GridSearchCV(
            DecisionTreeClassifier(random_state=1), grid, cv=KFold(3, shuffle=True, random_state=1)
        )
        return partial(search.fit, feature_matrix(table), table.class_codes)

    def describe(self, model: Any, table: Table) -> Trained:
        def predict_proba(test: Table) -> Floats:
            shares = np.zeros((len(test), len(table.header.classes)))
            shares[:, model.classes_] = model.predict_proba(feature_matrix(test))
            return shares

        tree = model.best_estimator_.tree_
        return Trained(predict_proba, int((tree.compute_node_depths() - 1)[tree.children_left < 0].sum()))


_PEERS = {"JRip": JRip, "mlrl-seco": MlrlSeco, "wittgenstein": Wittgenstein, "Orange": Orange, "tree": Tree}


def peer(name: str) -> Peer | None:
    """A peer by name, or a learner of ours by its text. None if it is not installed."""
    found = _PEERS[name]() if name in _PEERS else Ours(name)
    if find_spec(found.needs) is None:
        return None
    if name in _PEERS:
        warnings.simplefilter("ignore")
    return found


def labelled(table: Table) -> Table:
    return table.take(np.flatnonzero(table.class_codes >= 0))


def predictors(table: Table) -> list[Any]:
    return [attribute for attribute in table.attributes if attribute is not table.header.class_attribute]


def cells(table: Table) -> Floats:
    return np.delete(table.values, table.header.class_index, axis=1)
