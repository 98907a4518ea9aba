"""The header that Weka saves beside a model, and the time zones of its dates."""

import gzip
import io
import re
from dataclasses import replace
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from wekaseco.data import Attribute, Header
from wekaseco.formats.models.imports.java_objects import JavaObject, read_objects
from wekaseco.rules import Condition, RuleSet
from wekaseco.support.errors import DataError

_NUMERIC, NOMINAL, _STRING, _DATE = range(4)
_LONGEST_LABEL = 2**16  # bytes, once it is unzipped
_MILLISECOND = timedelta(milliseconds=1)


def read_header(instances: JavaObject) -> Header:
    attributes = tuple(map(read_attribute, instances["m_Attributes"].items))
    class_index = instances["m_ClassIndex"]
    header = Header(
        attributes, class_index if class_index >= 0 else len(attributes) - 1, instances["m_RelationName"]
    )
    if header.class_attribute.kind != "nominal":
        raise DataError(
            f"it predicts the {header.class_attribute.kind} {header.class_attribute.name!r}, not a class"
        )
    return header


def read_attribute(attribute: JavaObject) -> Attribute:
    name = attribute["m_Name"]
    kind = attribute["m_Type"]
    if kind == NOMINAL:
        return Attribute(name, "nominal", tuple(map(_label, attribute["m_AttributeInfo"]["m_Values"].items)))
    if kind == _DATE:
        return Attribute(name, "date", date_pattern=attribute["m_AttributeInfo"]["m_DateFormat"]["pattern"])
    return Attribute(name, "numeric" if kind == _NUMERIC else "string")


def _label(stored: Any) -> str:
    """Weka zips a long one."""
    if isinstance(stored, str):
        return stored
    with gzip.GzipFile(fileobj=io.BytesIO(bytes(stored["m_storedObjectArray"]))) as packed:
        label = next(read_objects(packed.read(_LONGEST_LABEL)), None)
    if not isinstance(label, str):
        raise DataError("the model is damaged: a label is no text")
    return label


def in_utc(rule_set: RuleSet, instances: JavaObject) -> RuleSet:
    """Weka reads a date in its own zone, and we in UTC. So that the same text passes, a threshold keeps its time on
    the clock."""
    zones = {}
    for attribute in instances["m_Attributes"].items:
        if attribute["m_Type"] == _DATE:
            form = attribute["m_AttributeInfo"]["m_DateFormat"]
            if not re.search("[zZX]", re.sub("'[^']*'", "", form["pattern"])):
                zones[attribute["m_Name"]] = _zone(form["calendar"]["zone"])

    def moved(condition: Condition) -> Condition:
        if condition.attribute not in zones or not isinstance(condition.value, float):
            return condition
        offset = datetime.fromtimestamp(condition.value // 1000, zones[condition.attribute]).utcoffset()
        return replace(condition, value=condition.value + (offset or timedelta()) / _MILLISECOND)

    return rule_set.with_conditions(moved)


def _zone(stored: JavaObject) -> tzinfo:
    try:
        return ZoneInfo(stored["ID"])
    except ZoneInfoNotFoundError:  # such as GMT+02:00
        return timezone(stored["rawOffset"] * _MILLISECOND)
