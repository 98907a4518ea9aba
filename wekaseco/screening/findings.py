"""All that is odd about a table, column by column."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from wekaseco.data import Attribute, Floats, Table
from wekaseco.data.labels import MISSING_AMONG_VALUES, essence, number_text, trimmed
from wekaseco.data.target import Classes
from wekaseco.data.weights import weighing_of
from wekaseco.screening.bins import information_value
from wekaseco.screening.codes import likely_codes, may_be_labels, target_codes_text
from wekaseco.screening.leaks import Leak, leaks
from wekaseco.screening.outliers import outliers_text
from wekaseco.screening.ties import Tie, group_tie
from wekaseco.screening.twins import twins
from wekaseco.support.messages import listed

_SAMPLED_ROWS = 100_000  # for information values
_SAMPLED_TEXTS = 200
_LEAST_WORDS = 4  # in a cell of free text, on average
_LEAST_TEXTS = 20
_MOST_SPELLINGS = 8
_TEXT_SHARE = 0.3  # of the rows, which distinct texts make up
_WEIGHT_NAME = re.compile(
    r"count|freq|frequency|w|wt|wgt|(?:sampl\w*?|survey|case|row)[\W_]?(?:weight|wg?t)", re.IGNORECASE
)
_EXPOSURE_NAME = re.compile(
    r"expo(?:sure)?s?|(?:person|policy|patient|car)[\W_]?(?:years|months|days)", re.IGNORECASE
)
_WEIGHINGS = {
    "counts": "counts of rows",
    "sampling": "those of undersampling, since they depend on the class alone",
    "relative": "relative, as a survey's are, by scorecard and compact",
}

Oddity = Literal[
    "constant",
    "twin",
    "free text",
    "identifier",
    "leak",
    "group",
    "codes",
    "labels",
    "spellings",
    "date",
    "copies",
    "weights",
    "exposure",
    "outliers",
    "class",
]


class Finding(NamedTuple):
    """`option` is the flag that deals with it, if one does. That takes the column's name, or else each of `values`."""

    kind: Oddity
    text: str
    option: str | None = None
    values: tuple[str, ...] = ()


class ColumnFacts(NamedTuple):
    name: str
    type: str
    role: str
    blanks: int
    distinct: int
    information_value: float | None
    findings: tuple[Finding, ...]


class Facts(NamedTuple):
    """`findings` are of the table as a whole."""

    columns: tuple[ColumnFacts, ...]
    findings: tuple[Finding, ...]


def facts_of(table: Table) -> Facts:
    header = table.header
    varies = header.class_attribute.kind in ("nominal", "numeric") and table.target_varies
    tie = group_tie(table) if varies else None
    values = [np.unique(column[~np.isnan(column)], return_counts=True) for column in table.values.T]
    found: list[list[Finding]] = [[] for _ in values]
    for position in header.in_role("input", "identifier", "suspect"):
        found[position] += _of_column(table, position, *values[position])
    varied = [at for at in header.in_role("input") if not any(f.option == "--ignore" for f in found[at])]
    varied = [at for at in varied if not tie or table.attributes[at].name != tie.column]
    for later, first in twins(table, varied).items():
        found[later].append(Finding("twin", f"says the same as {table.attributes[first].name!r}", "--ignore"))
    for leak in leaks(tie.table if tie else table) if varies else ():
        own = found[header.positions[leak.column.attribute.name]]
        own[:] = [*(finding for finding in own if finding.kind not in ("date", "weights")), _of_leak(leak)]
    if tie and tie.column in header.positions:
        found[header.positions[tie.column]] = [_of_group(tie)]
    for own, attribute in zip(found, table.attributes, strict=True):
        own += _of_spellings(attribute)
    informations = _information_values(table) if varies else {}
    columns = (
        ColumnFacts(
            attribute.name,
            attribute.kind,
            "class" if at == header.class_index else attribute.usage.role.replace("suspect", "identifier"),
            len(table) - int(values[at][1].sum()),
            len(values[at][0]),
            informations.get(at),
            tuple(found[at]),
        )
        for at, attribute in enumerate(table.attributes)
    )
    return Facts(tuple(columns), tuple(_of_table(table, tie, varies)))


def _of_column(table: Table, position: int, distinct: Floats, counts: np.ndarray) -> Iterator[Finding]:
    attribute = table.attributes[position]
    if len(distinct) + (counts.sum() < len(table)) < 2:
        yield Finding(
            "constant", "the same in every row" if len(distinct) else "blank in every row", "--ignore"
        )
    elif _is_free_text(attribute, distinct, int(counts.sum())):
        yield Finding("free text", "free text, which rules cannot read", "--ignore")
    elif attribute.usage.role != "input":
        yield Finding("identifier", "looks like an identifier", "--ignore")
    elif attribute.kind == "date" and not table.column_in("time"):
        yield Finding("date", "if the model is for later rows, make this the --time")
    elif table.header.has_numbers and not table.header.exposure and _EXPOSURE_NAME.fullmatch(attribute.name):
        yield Finding("exposure", "if the target came about in this much time, make it the --exposure")
    elif attribute.kind == "numeric" and _WEIGHT_NAME.fullmatch(attribute.name) and distinct[0] >= 0:
        yield Finding("weights", "if this says how many rows each stands for, make it the --weight")
    elif attribute.kind == "numeric" and may_be_labels(attribute, distinct):
        yield Finding("labels", "these numbers may be labels", "--nominal")
    elif (
        attribute.kind == "numeric"
        and not attribute.usage.special
        and (codes := likely_codes(distinct, counts))
    ):
        texts = list(map(number_text, codes))
        rows = int(counts[np.isin(distinct, codes)].sum())
        text = (
            f"{', '.join(texts)} in {rows:,} rows may be {'codes' if codes[1:] else 'a code'}, and no amount"
        )
        yield Finding("codes", text, "--special", (f"{attribute.name}={','.join(texts)}",))


def _of_spellings(attribute: Attribute) -> Iterator[Finding]:
    """What reading has decided, and the table no longer shows."""
    notation = attribute.notation
    merged = {trimmed(cell): label for cell, label in notation.spellings if label != essence(cell).strip("'")}
    doubtful = MISSING_AMONG_VALUES if attribute.kind == "nominal" else ()
    readings = [f"{cell!r} as no value" for cell in notation.missing if cell.casefold() in doubtful]
    readings += [f"{cell!r} as {label!r}" for cell, label in merged.items() if _is_word(cell)]
    if readings:
        yield Finding(
            "spellings", f"read {listed(readings, _MOST_SPELLINGS)}; if that is wrong, see --exact-labels"
        )


def _is_word(cell: str) -> bool:
    """Unlike 1.0, or a label in Weka's quotes."""
    return any(map(str.isalpha, cell)) and "\\" not in cell


def _is_free_text(attribute: Attribute, distinct: Floats, rows: int) -> bool:
    if attribute.is_ordered or len(distinct) < max(_LEAST_TEXTS, _TEXT_SHARE * rows):
        return False
    texts = (attribute.labels[int(code)] for code in distinct[:: 1 + len(distinct) // _SAMPLED_TEXTS])
    return bool(np.mean([len(text.split()) for text in texts]) >= _LEAST_WORDS)


def _of_group(tie: Tie) -> Finding:
    if tie.is_by_measurement:
        return Finding("group", "its rows belong together; find a column that names them, for --group")
    return Finding("group", "its rows belong together", "--group")


def _of_leak(leak: Leak) -> Finding:
    if leak.may_be_time:
        return Finding("leak", f"tells much of the {leak.target}, so it may be a leak", "--time")
    if leak.may_be_weight:
        return Finding("leak", "has one value for each class, as weights of undersampling do", "--weight")
    return Finding("leak", f"tells the {leak.target} almost alone, so it may be a leak", "--ignore")


def _information_values(table: Table) -> dict[int, float]:
    """Each class gives at most its share of the sample, so that a rare one keeps all its rows. A number's quarters
    stand for classes."""
    classes = np.where(table.is_counted, table.target.strata, -1)
    count = len(table.header.classes) or int(classes.max()) + 1
    if count < 2:
        return {}
    steps = 1 + np.bincount(classes + 1)[1:] * count // _SAMPLED_ROWS
    rows = np.concatenate(
        [np.flatnonzero(classes == code)[::step] for code, step in enumerate(steps.tolist())]
    )
    sample = table.take(rows)
    target = Classes(classes[rows], count, sample.weights * steps[classes[rows]])
    return {at: information_value(sample.column(at), target) for at in table.header.in_role("input")}


def _of_table(table: Table, tie: Tie | None, varies: bool) -> Iterator[Finding]:
    target = table.header.class_attribute
    if not varies:
        cause = "has fewer than two values" if target.kind in ("nominal", "numeric") else f"is {target.kind}"
        yield Finding(
            "class", f"The class {target.name!r} {cause}, so no column was held against it; see -c."
        )
        return
    if table.header.has_numbers and (text := outliers_text(table)):
        yield Finding("outliers", f"{text}. A scorecard leaves that out, but an evaluation counts it.")
    if table.header.has_numbers and (text := target_codes_text(table)):
        yield Finding("codes", f"{text}.")
    if tie and tie.column is None:
        yield Finding("copies", "Many rows are exact copies of others, which flatters a random split.")
    elif tie and tie.column not in table.header.positions:
        yield Finding(
            "group", f"Rows with the same {tie.column!r} belong together.", "--group", (tie.column or "",)
        )
    if (table.weights != 1).any():
        yield Finding("weights", f"The rows' weights are taken as {_WEIGHINGS[weighing_of(table)]}.")
