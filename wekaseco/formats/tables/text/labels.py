"""Reading a column of text as labels."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from wekaseco.data import Attribute, Column
from wekaseco.data.labels import essence, normalized, number_labels, truth_label
from wekaseco.data.notation import Notation
from wekaseco.formats.tables.text.column import TextColumn
from wekaseco.formats.tables.text.spellings import Spellings
from wekaseco.formats.tables.text.words import are_regions, case_matters, typed_key, words_for_no_value
from wekaseco.support.errors import warn
from wekaseco.support.options import for_shell

_DOUBTFUL_AMONG_NUMBERS = ("none", "nil")  # as in None, 1, 2
# Codes such as 007, 1.10 beside 1.1, or more digits than a float holds keep their spelling.
_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:[.,]0{1,2})?")


def read_labels(column: TextColumn, mark: str | None) -> Column:
    if column.trained:
        return _labelled(column, _as_trained(column, column.trained, mark), mark)
    if column.values and column.possible_marks:
        return _labelled(column, _of_numbers(column, mark), mark)
    return read_words(column, mark)


def read_words(column: TextColumn, mark: str | None = None) -> Column:
    if column.origin.meaning.is_exact:
        return _labelled(column, {cell: cell for cell in column.cells if cell}, mark)
    if _are_plain_words(column):
        notation = Notation(
            decimal=mark if mark == "," else None, ignores_case=not case_matters(column.cells)
        )
        attribute = Attribute(column.name, "nominal", tuple(column.cells), notation=notation)
        return Column(attribute, np.append(np.arange(len(column.cells)), np.nan).take(column.codes))
    absent = words_for_no_value(column.texts) if len(column.values) < len(column.texts) else set()
    absent.difference_update(column.origin.meaning.order)
    words = [text for text in column.texts if text not in absent]
    ignores_case = not case_matters(words)
    spelled = _by_commonest_spelling(column, words, ignores_case)
    if "NA" in spelled and not are_regions(words) and "NA" not in column.origin.meaning.order:
        _warn_of_doubtful(column, "NA")
    warn_of_lookalikes(dict.fromkeys(spelled.values()), column.name, column.source, not ignores_case)
    return _labelled(column, spelled, mark, ignores_case)


def _are_plain_words(column: TextColumn) -> bool:
    """Whether each cell is a label as it stands, and like no other. That spares much work on names and codes."""
    cells = column.cells
    if len(column.values) < len(cells) or not column.is_as_stored:
        return False
    joined = "\n".join(cells)
    if not joined.isascii() or ".\n" in joined + "\n":
        return False
    return joined.islower() or joined.isupper() or len(set(map(str.lower, cells))) == len(cells)


def _labelled(
    column: TextColumn, spelled: Mapping[str, str], mark: str | None, ignores_case: bool = False
) -> Column:
    """`spelled` has the label of each cell that is not missing."""
    met = ((stored, spelled[cell]) for stored, cell in column.as_stored() if cell in spelled)
    notation = Notation(
        decimal=mark if mark == "," else None,
        spellings=tuple(dict.fromkeys(pair for pair in met if pair[0] != pair[1])),
        ignores_case=ignores_case,
    )
    labels = tuple(dict.fromkeys(spelled.values()))
    attribute = Attribute(column.name, "nominal", labels, notation=notation)
    return column.typed(attribute, {text: attribute.codes[label] for text, label in spelled.items()})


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


def _by_commonest_spelling(column: TextColumn, words: list[str], ignores_case: bool) -> dict[str, str]:
    keys = [typed_key(word, ignores_case) for word in words]
    if len(set(keys)) == len(keys):
        return {word: essence(word) for word in words}
    rows = Counter[str]()
    for cell, count in zip(column.cells, column.counts.tolist(), strict=True):
        rows[cell] += count
    labels: dict[str, str] = {}
    for at in np.argsort([-rows[word] for word in words], kind="stable").tolist():
        labels.setdefault(keys[at], essence(words[at]))
    return {word: labels[key] for word, key in zip(words, keys, strict=True)}


def warn_of_lookalikes(labels: Iterable[str], name: str, source: str, has_cases: bool = False) -> None:
    """A column that `has_cases` has shown that they matter, though single letters leave that in doubt."""
    folded: dict[str, str] = {}
    for label in labels:
        twin = folded.setdefault(normalized("NFKC", label).casefold().rstrip("."), label)
        if twin != label and not (has_cases and len(label) > 1 and twin.casefold() == label.casefold()):
            remedy = "if they mean the same, spell them alike"
            warn(f"{source}: {twin!r} and {label!r} in {name!r} are two labels; {remedy}")
            break


def _warn_of_doubtful(column: TextColumn, word: str) -> None:
    option = for_shell(f"{column.name}={word}")
    warn(
        f"{column.source}: kept {word!r} in {column.name!r} as a label; if it means no value, give --missing {option}"
    )


def _as_trained(column: TextColumn, trained: Attribute, mark: str | None) -> dict[str, str]:
    """Each cell's label in training, or else its own text."""
    if all(text in trained.codes for text in column.texts):
        return {text: text for text in column.texts}
    spellings = Spellings(trained)
    spelled = {text: label for text in column.texts if (label := spellings.label(text)) is not None}
    others = [text for text, label in spelled.items() if label not in trained.codes]
    spelled |= {text: truth_label(text, trained) or text for text in others}
    numbers = _numbers(column, mark)
    spelled |= _whole_number_labels(column, {text: numbers[text] for text in others if text in numbers})
    return {text: label for text, label in spelled.items() if label not in column.missing_codes}
