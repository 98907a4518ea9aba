"""Weka's own JRip, with its rules read back into our rule model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from wekaseco.data import Attribute, Header, Table
from wekaseco.errors import DataError, warn
from wekaseco.learners.ripper_options import RipperOptions
from wekaseco.rules import Body, Condition
from wekaseco.weka.jvm import interruptibly, java_class, java_errors
from wekaseco.weka.transfer import to_instances


@dataclass(frozen=True, kw_only=True)
class JRip(RipperOptions):
    """Real JRip, in a JVM that starts on first need."""

    def warm_up(self) -> None:
        java_class("weka.classifiers.rules.JRip")  # first, so that a broken Java is reported before compiling
        super().warm_up()
        JRip().find_rules(tiny_table())

    def find_rules(self, table: Table) -> list[Body]:
        if len(table.header.classes) == 1:
            return []  # Weka refuses a single declared class; the default rule says it all
        labelled = int((table.class_codes >= 0).sum())
        if labelled < self.folds and not self.no_pruning:
            raise DataError(
                f"{table.source}: JRip needs a labelled training row for each of its {self.folds} pruning "
                f"folds, but has {labelled}; add rows, lower -F, or turn pruning off with -P"
            )
        with java_errors(f"training JRip on {table.source}"):
            jrip = self._configured()
            _build(jrip, to_instances(_without_attribute_weights(table)))
            return read_bodies(jrip)

    def _configured(self) -> Any:
        jrip = java_class("weka.classifiers.rules.JRip")()
        # Without pruning, the folds are only a needless demand for that many rows.
        jrip.setFolds(1 if self.no_pruning else int(self.folds))
        jrip.setMinNo(float(self.min_weight))
        jrip.setOptimizations(int(self.optimizations))
        jrip.setSeed(int(self.seed))
        jrip.setCheckErrorRate(not self.no_error_check)
        jrip.setUsePruning(not self.no_pruning)
        return jrip


def read_bodies(jrip: Any) -> list[Body]:
    """The conditions of each rule but the default, from a built `weka.classifiers.rules.JRip`."""
    return [tuple(_condition(test) for test in rule.getAntds()) for rule in list(jrip.getRuleset())[:-1]]


def tiny_table() -> Table:
    """Just enough to make Java load the classes that training needs."""
    labels = ("a", "b")
    header = Header((Attribute("x"), Attribute("y", "nominal", labels), Attribute("c", "nominal", labels)), 2)
    return Table.build(header, [[row, row % 2, row < 8] for row in range(20)])


def _without_attribute_weights(table: Table) -> Table:
    """JRip has no use for them, and Weka refuses to run it unless they are all 1."""
    if all(attribute.weight == 1 for attribute in table.attributes):
        return table
    warn(f"{table.source}: JRip ignores the attributes' weights")
    attributes = tuple(replace(attribute, weight=1.0) for attribute in table.attributes)
    return replace(table, header=replace(table.header, attributes=attributes))


def _build(jrip: Any, instances: Any) -> None:
    try:
        interruptibly(jrip.buildClassifier, instances)
    except java_class("java.lang.IllegalArgumentException") as error:
        # JRip's last step divides each rule's counts by their sum, which fails for a default rule
        # that covers nothing. The rules are complete by then, and we count them ourselves.
        rules = jrip.getRuleset()
        if "Sum is zero" not in str(error.getMessage()) or not rules or list(rules)[-1].hasAntds():
            raise


def _condition(test: Any) -> Condition:
    attribute, code = test.getAttr(), int(test.getAttrValue())
    name = str(attribute.name())
    if attribute.isNominal():
        return Condition(name, "=", str(attribute.value(code)))
    return Condition(name, ">=" if code else "<=", float(test.getSplitPoint()))
