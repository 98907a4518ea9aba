"""Weka's own JRip, with its rules read back into our rule model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Header, Table
from wekaseco.learners.footprint import Footprint
from wekaseco.learners.ripper.options import RipperOptions
from wekaseco.rules import Body, Condition
from wekaseco.support.errors import warn
from wekaseco.weka.jvm import interruptibly, java_class, java_errors, private_field
from wekaseco.weka.transfer import to_instances

_RULES = "weka.classifiers.rules"


@dataclass(frozen=True, kw_only=True)
class JRip(RipperOptions):
    """Real JRip, in a JVM that starts on first need."""

    def footprint(self, table: Table) -> Footprint:
        """Java has a limit of its own."""
        return Footprint(per_value=0, per_distinct=0, per_row=30)

    def warm_up(self) -> None:
        java_class(f"{_RULES}.JRip")  # first, so that a broken Java is reported before compiling
        super().warm_up()
        JRip().find_rules(tiny_table())

    def find_rules(self, table: Table) -> list[Body]:
        if len(table.header.classes) == 1:
            return []  # Weka refuses a single declared class; the default rule says it all
        self.check_rows(table)
        with java_errors(f"training JRip on {table.source}"):
            jrip = self._configured()
            _build(jrip, to_instances(_without_attribute_weights(table)))
            return read_bodies(jrip)

    def find_class_rules(self, table: Table, targets: Sequence[int]) -> list[list[Body]]:
        if np.count_nonzero(table.class_weights()) == 1:
            return [[] for _ in targets]
        self.check_rows(table)
        with java_errors(f"training JRip on {table.source}"):
            instances = to_instances(_without_attribute_weights(table))
            instances.deleteWithMissingClass()
            labels = [table.header.classes[target] for target in targets]
            return [interruptibly(_learn_one_class, self._configured(), instances, label) for label in labels]

    def _configured(self) -> Any:
        jrip = java_class(f"{_RULES}.JRip")()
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
    return [_body(rule) for rule in list(jrip.getRuleset())[:-1]]


def _learn_one_class(jrip: Any, instances: Any, label: str) -> list[Body]:
    """Set JRip up as its own training does for the first class, and have it learn this class instead.

    Given two classes it would learn the smaller, and reweighting them would distort its statistics.
    """
    from jpype import JDouble, JObject

    random = instances.getRandomNumberGenerator(jrip.getSeed())
    statistics = java_class(f"{_RULES}.RuleStats")
    class_order = java_class("weka.filters.supervised.attribute.ClassOrder")()
    class_order.setSeed(random.nextInt())
    class_order.setClassOrder(class_order.FREQ_ASCEND)
    class_order.setInputFormat(instances)
    data = java_class("weka.filters.Filter").useFilter(instances, class_order)
    state = {"m_Random": random, "m_Class": data.classAttribute()}
    state |= {
        name: java_class("java.util.ArrayList")()
        for name in ("m_Ruleset", "m_RulesetStats", "m_Distributions")
    }
    for name, value in state.items():
        private_field(f"{_RULES}.JRip", name).set(jrip, value)
    private_field(f"{_RULES}.JRip", "m_Total").setDouble(jrip, statistics.numAllConditions(instances))

    target = data.classAttribute().indexOfValue(label)
    weights = list(class_order.getClassCounts())
    share = weights[target] / sum(weights)
    length = statistics.dataDL(share, 0.0, data.sumOfWeights(), 0.0, weights[target])
    learn = next(
        method for method in jrip.getClass().getDeclaredMethods() if method.getName() == "rulesetForOneClass"
    )
    learn.setAccessible(True)
    share, target, length = (JObject(JDouble(value)) for value in (share, target, length))
    learn.invoke(jrip, share, data, target, length)
    for rule in jrip.getRuleset():
        rule.cleanUp(data)
    return [_body(rule) for rule in jrip.getRuleset() if rule.hasAntds()]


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


def _body(rule: Any) -> Body:
    return tuple(_condition(test) for test in rule.getAntds())


def _condition(test: Any) -> Condition:
    attribute = test.getAttr()
    code = int(test.getAttrValue())
    name = str(attribute.name())
    if attribute.isNominal():
        return Condition(name, "=", str(attribute.value(code)))
    return Condition(name, ">=" if code else "<=", float(test.getSplitPoint()))
