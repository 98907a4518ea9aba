"""The fields of a PMML document's input, and reading their cells as the model does."""

import math
import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement

from wekaseco.data import Attribute
from wekaseco.data.labels import NO_VALUES, PADDING, trimmed
from wekaseco.formats.models.exports.pmml_outputs import Fields, applied, constant
from wekaseco.formats.models.exports.shared import NO_VALUE_CELLS, known_cells, lowered_forms
from wekaseco.formats.tables.text.missing import missing_values, value_of_code
from wekaseco.formats.tables.text.values import to_measurement
from wekaseco.support.errors import DataError

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PADDING = "[" + "".join(f"\\u{ord(sign):04x}" for sign in sorted(PADDING)) + "]*"


class Input:
    """Predicates test `name`, which is the column or a field that is `derived` from it.

    Weka's scorer can derive no text, so unless the model `may_derive`, predicates name each spelling instead. It
    also ignores values that are declared as missing, so they name the training file's `codes` too.
    """

    def __init__(self, attribute: Attribute, fields: Fields, may_derive: bool) -> None:
        self.attribute = attribute
        self.name = checked(attribute.name)
        self.data_type = "double" if attribute.is_ordered else "boolean" if attribute.is_boolean else "string"
        self.derived = Element("LocalTransformations")
        self.codes = tuple(map(repr, filter(math.isfinite, missing_values(attribute))))
        self._known = {} if attribute.is_ordered else known_cells(attribute)
        self._spellings = self._known
        self._groups: Mapping[str, str] = {}
        if attribute.notation.limits:
            self._derive(fields, self._measurement())
        elif self.data_type == "string" and may_derive and self._may_be_trimmed():
            self._derive(fields, self._cleaned_text())
        elif self.data_type == "string":
            forms = (cell for cell in self._known if cell not in NO_VALUE_CELLS)
            codes = dict.fromkeys([*attribute.notation.missing, *forms])
            self.codes = tuple(code for code in codes if self._known.get(code) is None)

    def spellings(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        if self.data_type == "boolean":
            return labels
        if self._groups:
            return tuple(dict.fromkeys(self._groups[label] for label in labels))
        wanted = set(labels)
        return tuple(cell for cell, label in self._spellings.items() if label in wanted)

    def group(self, groups: Mapping[str, str], fields: Fields) -> None:
        """If labels share texts, a table gives those, and predicates name them instead."""
        if all(label == text for label, text in groups.items()):
            return
        texts = {
            cell: groups[label]
            for cell, label in self._spellings.items()
            if label is not None and label in groups
        }
        texts |= {code: code for code in self.codes}
        other = "other"
        while other in texts.values():
            other += "_"
        field = fields.add(self.derived, "DerivedField", f"group({self.attribute.name})", "string")
        lookup = SubElement(field, "MapValues", outputColumn="group", dataType="string", defaultValue=other)
        SubElement(lookup, "FieldColumnPair", field=self.name, column="cell")
        rows = SubElement(lookup, "InlineTable")
        for cell, text in texts.items():
            row = SubElement(rows, "row")
            SubElement(row, "cell").text = checked(cell)
            SubElement(row, "group").text = text
        self.name = field.attrib["name"]
        self._groups = groups

    def data_field(self) -> Element:
        attribute = self.attribute
        is_text = self.data_type == "string" or bool(attribute.notation.limits)
        field = Element(
            "DataField",
            name=attribute.name,
            optype="continuous" if attribute.is_ordered and not is_text else "categorical",
            dataType="string" if is_text else self.data_type,
        )
        if attribute.kind == "date":
            SubElement(field, "Extension", name="unit", value="milliseconds since 1970 in UTC")
        valid = () if attribute.is_ordered else (*self._declared_labels(), *self.codes)
        for cell in valid:
            SubElement(field, "Value", value=checked(cell))
        for cell in dict.fromkeys([*attribute.notation.missing, *NO_VALUE_CELLS]):
            if cell not in valid and self._known.get(cell) is None and value_of_code(cell, attribute) is None:
                SubElement(field, "Value", value=checked(cell), property="missing")
        return field

    def _declared_labels(self) -> list[str]:
        if self.data_type == "boolean":
            return list(self.attribute.labels)
        return [cell for cell, label in self._known.items() if label is not None]

    def _derive(self, fields: Fields, expression: Element) -> None:
        field = fields.add(self.derived, "DerivedField", f"read({self.name})", self.data_type)
        is_present = applied("isNotMissing", Element("FieldRef", field=self.attribute.name))
        field.append(applied("if", is_present, expression))
        self.name = field.attrib["name"]

    def _may_be_trimmed(self) -> bool:
        return all(self._known.get(trimmed(cell), ...) == label for cell, label in self._known.items())

    def _text(self) -> Element:
        pattern = constant(rf"(?s)\A{_PADDING}+(.*?){_PADDING}\z", "string")
        cell = Element("FieldRef", field=self.attribute.name)
        return applied("replace", cell, pattern, constant("$1", "string"))

    def _cleaned_text(self) -> Element:
        """Missing if it is a word for no value. This also sets the spellings that predicates name."""
        known = {cell: label for cell, label in self._known.items() if cell == trimmed(cell)}
        text = self._text()
        if self.attribute.notation.ignores_case:
            known = {form: label for cell, label in known.items() for form in lowered_forms(cell)}
            known = dict.fromkeys(sorted(NO_VALUES)) | known
            text = applied("lowercase", text)
        self._spellings = known
        absent = (constant(checked(cell), "string") for cell, label in known.items() if label is None)
        return applied("if", applied("isNotIn", text, *absent), text)

    def _measurement(self) -> Element:
        """A limit that training never met is no number, and so an error."""
        mark = self.attribute.notation.decimal or "."
        expression = self._text()
        for cell in self.attribute.notation.limits:
            exact = constant(repr(to_measurement(cell, mark)), "string")
            expression = applied("replace", expression, constant(f"^\\Q{cell}\\E$", "string"), exact)
        return expression


def checked(text: str) -> str:
    if found := _NOT_IN_XML.search(text):
        raise DataError(
            f"XML cannot hold the character U+{ord(found[0]):04X} in {text!r}; "
            "rename it in the data and learn again, or export to python"
        )
    return text
