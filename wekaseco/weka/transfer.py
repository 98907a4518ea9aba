"""Tables to Weka's `Instances` and back, with everything that can change a model."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekaseco.data import Attribute, Header, Table
from wekaseco.support.errors import DataError
from wekaseco.weka.jvm import java_class, java_errors, out_of_memory, private_field


def to_instances(table: Table) -> Any:
    """A `weka.core.Instances` with the table's rows, in their order."""
    dense = java_class("weka.core.DenseInstance")
    sparse = java_class("weka.core.SparseInstance")
    from jpype import JArray, JDouble

    # Filled row by row to its limit, Java would spend minutes collecting garbage before it gave up.
    if _java_bytes(table) > 0.7 * java_class("java.lang.Runtime").getRuntime().maxMemory():
        raise out_of_memory(f"receiving {table.source}")
    with java_errors(f"receiving {table.source}"):
        values = np.array(table.values, order="C")
        attributes = java_class("java.util.ArrayList")()
        for index, attribute in enumerate(table.attributes):
            java_attribute = _java_attribute(attribute)
            attributes.add(java_attribute)
            if attribute.kind == "string":
                # Weka stores a repeated text once, which moves the codes after it.
                codes = np.array([java_attribute.addStringValue(text) for text in attribute.labels])
                known = ~np.isnan(values[:, index])
                values[known, index] = codes[values[known, index].astype(np.intp)]
        instances = java_class("weka.core.Instances")(table.header.relation, attributes, len(table))
        instances.setClassIndex(int(table.header.class_index))
        add = instances.add
        doubles = JArray(JDouble)
        for row, weight, is_sparse in zip(values, table.weights.tolist(), table.sparse.tolist(), strict=True):
            add((sparse if is_sparse else dense)(weight, doubles(row)))
        return instances


def from_instances(instances: Any) -> Table:
    """The table of a `weka.core.Instances`. Without a class set, the last attribute is the class."""
    sparse = java_class("weka.core.SparseInstance")
    with java_errors("handing over its rows"):
        relation = str(instances.relationName())
        width = int(instances.numAttributes())
        attributes = tuple(_attribute(instances.attribute(index), relation) for index in range(width))
        class_index = int(instances.classIndex()) if instances.classIndex() >= 0 else width - 1
        values = np.empty((len(instances), width), order="F")
        weights = []
        is_sparse = []
        for index, row in enumerate(instances):
            values[index] = row.toDoubleArray()
            weights.append(float(row.weight()))
            is_sparse.append(isinstance(row, sparse))
    return Table.build(Header(attributes, class_index, relation), values, weights, is_sparse)


def _java_bytes(table: Table) -> int:
    """About what the rows take in Java: a sparse cell is a value and an index."""
    dense_cells = np.count_nonzero(~table.sparse) * len(table.attributes)
    return int(48 * len(table) + 8 * dense_cells + 12 * np.count_nonzero(table.values[table.sparse]))


def _java_attribute(attribute: Attribute) -> Any:
    make = java_class("weka.core.Attribute")
    if attribute.kind == "nominal":
        made = make(attribute.name, java_class("java.util.ArrayList")(list(attribute.labels)))
    elif attribute.kind == "string":
        made = make(attribute.name, True)
    elif attribute.kind == "date":
        made = make(attribute.name, attribute.date_pattern)
        _print_in_utc(made, attribute.date_pattern)
    else:
        made = make(attribute.name)
    made.setWeight(float(attribute.weight))
    return made


def _print_in_utc(date_attribute: Any, pattern: str) -> None:
    """JRip seeds itself from a row's text, which must not depend on the JVM's zone or language."""
    formatter = java_class("java.text.SimpleDateFormat")(pattern, java_class("java.util.Locale").US)
    formatter.setTimeZone(java_class("java.util.TimeZone").getTimeZone("UTC"))
    formatter.setLenient(False)
    info = private_field("weka.core.Attribute", "m_AttributeInfo").get(date_attribute)
    private_field("weka.core.DateAttributeInfo", "m_DateFormat").set(info, formatter)


def _attribute(source: Any, relation: str) -> Attribute:
    name = str(source.name())
    weight = float(source.weight())
    if source.isRelationValued():
        raise DataError(f"{relation}: {name!r} is relational, which rules cannot test; remove or flatten it")
    if source.isDate():
        return Attribute(name, "date", date_pattern=str(source.getDateFormat()), weight=weight)
    if source.isNumeric():
        return Attribute(name, weight=weight)
    labels = tuple(str(source.value(code)) for code in range(source.numValues()))
    return Attribute(name, "nominal" if source.isNominal() else "string", labels, weight=weight)
