"""Any Weka classifier, as a learner that our evaluation can run."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Floats, Header, Table
from wekaseco.data.labels import Column
from wekaseco.exchange.matching import conformed
from wekaseco.learners.base import Learner
from wekaseco.learners.jrip import read_bodies, tiny_table
from wekaseco.support.errors import DataError, OptionError, WekaError, suggestion, warn
from wekaseco.weka import jvm
from wekaseco.weka.transfer import to_instances

_FAMILIES = ("", "rules.", "trees.", "bayes.", "functions.", "lazy.", "meta.", "misc.")


@dataclass(frozen=True)
class WekaClassifier(Learner):
    """A classifier by its full name or a short one (J48, .J48, trees.J48), with Weka's options for it."""

    class_name: str
    options: tuple[str, ...] = ()
    packages: bool = False

    def warm_up(self) -> None:
        classifier = self._configured()
        to_instances(tiny_table())
        with jvm.java_errors(f"preparing {self.class_name}"):
            classifier.getCapabilities()

    def fingerprint(self) -> str | None:
        return None if self.packages else ""

    def fit(self, table: Table) -> WekaModel:
        table = table.for_learning()
        classifier = self._configured()
        with jvm.java_errors(f"training {self.class_name} on {table.source}"):
            jvm.interruptibly(classifier.buildClassifier, to_instances(table))
        return WekaModel(classifier, table.header)

    def _configured(self) -> Any:
        jvm.start(self.packages)
        from jpype import JArray, JException, JString

        with jvm.java_errors(f"creating {self.class_name}"):
            classifier = self._find_class().getConstructor().newInstance()
            words = JArray(JString)([str(option) for option in self.options])
            try:
                if self.options and isinstance(classifier, jvm.java_class("weka.core.OptionHandler")):
                    classifier.setOptions(words)
                jvm.java_class("weka.core.Utils").checkForRemainingOptions(words)
            except JException as error:
                raise OptionError(
                    f"{self.class_name} refuses the options {' '.join(map(str, self.options))!r}: "
                    f"{jvm.describe(jvm.root_cause(error))}{_known_options(classifier)}"
                ) from error
        return classifier

    def _find_class(self) -> Any:
        name = self.class_name.removeprefix(".")
        candidates = [name, f"weka.{name}", *(f"weka.classifiers.{family}{name}" for family in _FAMILIES)]
        for candidate in candidates:
            if (found := _classifier_class(candidate)) is not None:
                return found
        known = _listed_classifiers()
        matches = [full for full in known if full.endswith(f".{name}")]
        if len(matches) > 1:
            raise OptionError(f"{self.class_name!r} could be {' or '.join(matches)}; give the full name")
        if matches and (found := _classifier_class(matches[0])) is not None:
            return found
        hint = suggestion(name.rpartition(".")[2], (full.rpartition(".")[2] for full in known))
        remedy = "check that its package is installed" if self.packages else "add --packages if it is in one"
        raise OptionError(
            f"Weka has no classifier {self.class_name!r}{hint}, built in or in a loaded package; "
            f"give a name such as J48 or weka.classifiers.rules.PART, or {remedy}"
        )


@dataclass(frozen=True, eq=False)
class WekaModel:
    """A trained Java classifier, and the header that it was trained under."""

    classifier: Any
    header: Header

    @property
    def size(self) -> tuple[int, int] | None:
        """Rules and conditions of a decision list, or None for any other model."""
        with jvm.java_errors("measuring its model"):
            if isinstance(self.classifier, jvm.java_class("weka.classifiers.rules.JRip")):
                bodies = read_bodies(self.classifier)
                return len(bodies) + 1, sum(map(len, bodies))
            if isinstance(self.classifier, jvm.java_class("weka.classifiers.rules.PART")):
                lengths = _part_rule_lengths(self.classifier)
                return len(lengths), sum(lengths)
            if isinstance(self.classifier, jvm.java_class("weka.classifiers.rules.ZeroR")):
                return 1, 0
        return None

    def predict_proba(self, table: Table) -> Floats:
        shape = (len(table), len(self.header.classes))
        if not len(table):
            return np.zeros(shape)
        instances = to_instances(_unlabelled(table, self.header))
        with jvm.java_errors(f"predicting {table.source}"):
            if isinstance(self.classifier, jvm.java_class("weka.core.BatchPredictor")):
                rows = jvm.interruptibly(self.classifier.distributionsForInstances, instances)
            else:
                rows = [self.classifier.distributionForInstance(row) for row in instances]
            distributions = np.array(rows, dtype=np.float64)
        if distributions.shape != shape:
            raise WekaError(f"{table.source}: the classifier did not give one probability for each class")
        return distributions

    def __str__(self) -> str:
        jvm.start()
        with jvm.java_errors("printing its model"):
            return str(self.classifier.toString()).strip("\n")


def _classifier_class(name: str) -> Any:
    """The concrete classifier of exactly this name, or None."""
    missing = jvm.java_class("java.lang.ClassNotFoundException"), jvm.java_class("java.lang.LinkageError")
    with suppress(*missing):
        found = jvm.java_class("weka.core.WekaPackageClassLoaderManager").forName(name)
        is_abstract = jvm.java_class("java.lang.reflect.Modifier").isAbstract(found.getModifiers())
        if jvm.java_class("weka.classifiers.Classifier").class_.isAssignableFrom(found) and not is_abstract:
            return found
    return None


def _listed_classifiers() -> list[str]:
    """What Weka's own chooser offers. Building this list is slow, so it is the last resort."""
    jvm.java_class("weka.gui.GenericObjectEditor").determineClasses()
    names = jvm.java_class("weka.core.PluginManager").getPluginNamesOfType("weka.classifiers.Classifier")
    return sorted(str(name) for name in names or ())


def _known_options(classifier: Any) -> str:
    if not isinstance(classifier, jvm.java_class("weka.core.OptionHandler")):
        return "; it takes none"
    synopses = (str(option.synopsis()).split() for option in classifier.listOptions())
    flags = dict.fromkeys(words[0] for words in synopses if words and words[0].startswith("-"))
    return f"; it takes {' '.join(flags)}"


def _part_rule_lengths(part: Any) -> list[int]:
    """Each rule of PART is one path down a partial tree."""
    decision_list = jvm.private_field("weka.classifiers.rules.PART", "m_root").get(part)
    is_leaf, children, chosen = (
        jvm.private_field("weka.classifiers.rules.part.ClassifierDecList", name)
        for name in ("m_isLeaf", "m_sons", "indeX")
    )
    lengths = []
    for node in jvm.private_field("weka.classifiers.rules.part.MakeDecList", "theRules").get(decision_list):
        length = 0
        while not is_leaf.getBoolean(node):
            node = children.get(node)[chosen.getInt(node)]
            length += 1
        lengths.append(length)
    return lengths


def _unlabelled(table: Table, header: Header) -> Table:
    """The rows under the training header, matched by name, with the class hidden from the classifier."""
    values = np.full((len(table), len(header.attributes)), np.nan, order="F")
    for index, attribute in enumerate(header.attributes):
        if index != header.class_index:
            values[:, index] = _column(table, attribute)
    return Table(header, values, table.weights, table.sparse, table.source)


def _column(table: Table, trained: Attribute) -> Floats:
    position = table.header.positions.get(trained.name)
    if position is None or table.attributes[position].is_ordered != trained.is_ordered:
        raise DataError(f"{table.source}: the model needs the {trained.kind} attribute {trained.name!r}")
    found = Column(table.attributes[position], table.values[:, position])
    codes = conformed([found], [trained], table.source)[0].values
    if trained.is_ordered or not (is_unseen := codes >= len(trained.labels)).any():
        return codes
    warn(f"{table.source}: labels of {trained.name!r} that training did not declare count as missing")
    return np.where(is_unseen, np.nan, codes)
