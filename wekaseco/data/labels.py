"""Numbers and other values in the role of labels."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Any, Literal
from unicodedata import combining, normalize

import numpy as np

from wekaseco.data import Attribute, Column, Floats, Table
from wekaseco.data.column_values import columns_in, with_columns
from wekaseco.data.java_dates import format_date
from wekaseco.support.errors import DataError
from wekaseco.support.options import number_in

# In lower case. These mean "missing" in any column of a CSV file.
MISSING_SPELLINGS = frozenset({"", "?", "n/a", "#n/a", "null", "nan", "<na>", "nat", "\\n", "#null!"})
# These do so among numbers or dates. Among words, some may be labels.
MISSING_AMONG_VALUES = frozenset(
    {"#div/0!", "#num!", "na", "n.a.", "none", "nil", "missing", "-", "--", "–", "—", "."}
)
NO_VALUES = MISSING_SPELLINGS | MISSING_AMONG_VALUES
# All white space, and the marks of no width that come with pasted text.
PADDING = " \t\n\r\v\f\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200C))
)
BOOLEANS = {"true": 1.0, "false": 0.0}
TRUTH_WORDS = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0"), False
)

_MOST_ACCENTS = 1000


def number_text(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def decimal_text(value: Decimal) -> str:
    """With all its digits, but not the zeros that its column's scale adds."""
    text = f"{value:f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def value_text(value: float, attribute: Attribute) -> str:
    """What a table's value stands for, unless it is missing."""
    if attribute.kind == "date":
        return format_date(value, attribute.date_pattern)
    return number_text(value) if attribute.is_ordered else attribute.labels[int(value)]


def label_text(value: Any) -> str:
    """1 and 1.0 are the same label, and bytes are UTF-8."""
    if isinstance(value, Decimal) and value.is_finite():
        return decimal_text(value)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            raise DataError(
                f"the label {bytes(value)[:60]!r} is not UTF-8; decode its column first"
            ) from None
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def normalized(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    # Sorting a pile of accents takes quadratic time.
    is_pile = len(text) > _MOST_ACCENTS and sum(map(bool, map(combining, text))) > _MOST_ACCENTS
    return text if is_pile else normalize(form, text)


def trimmed(text: str) -> str:
    return text.strip(PADDING)


def essence(text: str) -> str:
    """A name or label, without what tools keep or change as they like: padding, and how accents are encoded."""
    return normalized("NFC", trimmed(text))


def label_key(text: str, ignores_case: bool) -> str:
    """Cells with the same key are one label."""
    return essence(text).casefold() if ignores_case else essence(text)


def paired_names(wanted: Collection[str], present: Collection[str]) -> dict[str, str]:
    """For each wanted column, the present one of that name, or else the only one with its essence."""
    pairs = {name: name for name in wanted if name in present}
    if len(pairs) == len(wanted):
        return pairs
    spare: dict[str, list[str]] = {}
    for name in present:
        if name not in pairs:
            spare.setdefault(essence(name), []).append(name)
    for name in wanted:
        if name not in pairs and len(twins := spare.pop(essence(name), [])) == 1:
            pairs[name] = twins[0]
    return pairs


def truth_label(text: str, trained: Attribute) -> str | None:
    """The one label with the truth of `text`, where either is a boolean: tools spell those as they like."""
    truth = TRUTH_WORDS.get(text.lower())
    if truth is None or not (trained.is_boolean or text.lower() in BOOLEANS):
        return None
    twins = [label for label in trained.labels if TRUTH_WORDS.get(label.strip().lower()) == truth]
    return twins[0] if len(twins) == 1 else None


def label_for(value: Any, attribute: Attribute) -> str:
    """The label that a user means by a value, as 1 means True in a boolean class; or else the value's text."""
    text = label_text(value)
    if text in attribute.codes:
        return text
    if attribute.notation.ignores_case:
        key = label_key(text, ignores_case=True)
        text = next((label for label in attribute.labels if label_key(label, ignores_case=True) == key), text)
    return truth_label(text, attribute) or text


def number_of(label: str, decimal: str | None = None) -> float | None:
    """The number that a label stands for, if any."""
    return BOOLEANS.get(label.lower(), number_in(label.replace(decimal or ".", ".")))


def number_labels(numbers: Iterable[float], trained: Attribute | None, source: str) -> list[str]:
    """Each number as a label: that of the `trained` attribute which stands for it, or else its own text."""
    if trained is None:
        return list(map(number_text, numbers))
    spellings: dict[float | None, list[str]] = {}
    for label in trained.labels:
        spellings.setdefault(number_of(label, trained.notation.decimal), []).append(label)
    labels = []
    for number in numbers:
        label, *others = spellings.get(number, [number_text(number)])
        if others:
            raise DataError(
                f"{source}: {number:g} in {trained.name!r} could be {label!r} or {others[0]!r}; "
                "give it as text, spelled as one of them"
            )
        labels.append(label)
    return labels


def labelled(column: Column, trained: Attribute | None, source: str) -> Column:
    """A nominal column of the same values. Numbers are spelled as the `trained` attribute spells them."""
    attribute, values = column
    labels = list(attribute.labels)
    if attribute.is_ordered:
        values = values.copy()
        known = ~np.isnan(values)
        distinct, values[known] = np.unique(values[known], return_inverse=True)
        if attribute.kind == "date":
            labels = [format_date(moment, attribute.date_pattern) for moment in distinct.tolist()]
        else:
            labels = number_labels(distinct.tolist(), trained, source)
    return Column(
        Attribute(
            attribute.name, "nominal", tuple(labels), weight=attribute.weight, notation=attribute.notation
        ),
        values,
    )


def relabelled(column: Column, labels: tuple[str, ...]) -> Column:
    """With its labels in this order. One that is not among them becomes missing."""
    old = column.attribute
    new = replace(old, labels=labels)
    return Column(new, looked_up([new.codes.get(label, np.nan) for label in old.labels], column.values))


def as_nominal(table: Table, index: int, trained: Attribute | None = None) -> Table:
    """The table with one column's values turned into labels."""
    if table.attributes[index].kind == "nominal":
        return table
    columns = columns_in(table)
    columns[index] = labelled(columns[index], trained, table.source)
    return with_columns(table, columns)


def looked_up(by_code: Any, codes: Floats) -> Floats:
    """The entry of each code, and NaN where it is missing."""
    return np.append(by_code, np.nan)[np.where(np.isnan(codes), -1, codes).astype(np.intp)]
