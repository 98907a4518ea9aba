"""Reading a column of text as labels."""

import re
from collections.abc import Iterable

import numpy as np

from wekaseco.data import Attribute, Column
from wekaseco.data.labels import MISSING_AMONG_VALUES, essence, normalized, number_labels, truth_label
from wekaseco.data.notation import Notation
from wekaseco.formats.tables.text.column import TextColumn
from wekaseco.support.errors import warn

_DOUBTFUL_AMONG_WORDS = ("NA", "-", "--", ".")
_DOUBTFUL_AMONG_NUMBERS = ("none", "nil")  # as in None, 1, 2
# Codes such as 007, 1.10 beside 1.1, or more digits than a float holds keep their spelling.
_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:[.,]0{1,2})?")


def read_labels(column: TextColumn, mark: str | None) -> Column:
    notation = Notation(decimal=mark if mark == "," else None, padded=column.origin.was_padded)
    if column.trained is None and _are_plain_words(column):
        attribute = Attribute(column.name, "nominal", tuple(column.cells), notation=notation)
        return Column(attribute, np.where(column.codes < 0, np.nan, column.codes))
    if column.trained:
        spelled = _as_trained(column, column.trained, mark)
    elif column.values and column.possible_marks:
        spelled = _of_numbers(column, mark)
    else:
        spelled = _of_words(column)
    spelled = {text: label for text, label in spelled.items() if label not in column.missing_codes}
    codes = {label: code for code, label in enumerate(dict.fromkeys(spelled.values()))}
    attribute = Attribute(column.name, "nominal", tuple(codes), notation=notation)
    return column.typed(attribute, {text: codes[label] for text, label in spelled.items()})


def _are_plain_words(column: TextColumn) -> bool:
    """Whether each cell is a label as it stands, and like no other. That spares much work on names and codes."""
    cells = column.cells
    if len(column.values) < len(cells) or column.possible_marks or column.missing_codes:
        return False
    joined = "\n".join(cells)
    if not joined.isascii() or ".\n" in joined + "\n":
        return False
    return joined.islower() or joined.isupper() or len(set(map(str.lower, cells))) == len(cells)


def _numbers(column: TextColumn, mark: str | None) -> dict[str, float]:
    marks = column.possible_marks
    return column.readings[mark if mark in marks else max(marks or column.readings)]


def _whole_number_labels(column: TextColumn, numbers: dict[str, float]) -> dict[str, str]:
    whole = [text for text in numbers if _WHOLE.fullmatch(text) and text not in column.declared]
    labels = number_labels(map(numbers.__getitem__, whole), column.trained, column.source)
    return dict(zip(whole, labels, strict=True))


def _of_numbers(column: TextColumn, mark: str | None) -> dict[str, str]:
    """Each cell's label, in the order of their values."""
    numbers = _numbers(column, mark)
    words = [text for text in column.texts if text.casefold() in _DOUBTFUL_AMONG_NUMBERS]
    if words:
        _warn_of_doubtful(column, words[0])
    spelled = {text: text for text in [*words, *sorted(numbers, key=numbers.__getitem__)]}
    return spelled | _whole_number_labels(column, numbers)


def _of_words(column: TextColumn) -> dict[str, str]:
    """Two encodings of one accent make one label. Labels that only look alike stay apart."""
    if doubtful := next((text for text in column.texts if text in _DOUBTFUL_AMONG_WORDS), None):
        _warn_of_doubtful(column, doubtful)
    firsts: dict[str, str] = {}
    spelled = {text: firsts.setdefault(essence(text), text) for text in column.texts}
    warn_of_lookalikes(firsts.values(), column.name, column.source)
    return spelled


def warn_of_lookalikes(labels: Iterable[str], name: str, source: str) -> None:
    folded: dict[str, str] = {}
    for label in labels:
        twin = folded.setdefault(normalized("NFKC", label).casefold().rstrip("."), label)
        if twin != label:
            remedy = "if they mean the same, spell them alike"
            warn(f"{source}: {twin!r} and {label!r} in {name!r} are two labels; {remedy}")
            break


def _warn_of_doubtful(column: TextColumn, word: str) -> None:
    warn(
        f"{column.source}: kept {word!r} in {column.name!r} as a label; if it means no value, give --missing {word}"
    )


def _as_trained(column: TextColumn, trained: Attribute, mark: str | None) -> dict[str, str]:
    """Each cell's label in training, or else its own text. Words such as NA are missing unless they were labels."""
    if all(text in trained.codes for text in column.texts):
        return {text: text for text in column.texts}
    twins: dict[str, list[str]] = {}
    for label in trained.labels:
        twins.setdefault(essence(label), []).append(label)
    spelled = {}
    others = []
    for text in column.texts:
        found = [text] if text in trained.codes else twins.get(essence(text), [])
        if len(found) == 1:
            spelled[text] = found[0]
        elif text.casefold() not in MISSING_AMONG_VALUES:
            spelled[text] = truth_label(text, trained) or text
            others.append(text)
    numbers = _numbers(column, mark)
    return spelled | _whole_number_labels(column, {text: numbers[text] for text in others if text in numbers})
