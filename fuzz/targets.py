"""What each parser is given, and what must hold of its result. Files are made in the current folder."""

import json
import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import atheris
import numpy as np

from wekaseco.data import Table
from wekaseco.formats.cost_matrix import read_cost_matrix
from wekaseco.formats.models import explanation  # noqa: F401  (instrumented only if it loads with this module)
from wekaseco.formats.models.exports import FORMATS
from wekaseco.formats.models.model_file import model_from_json, model_to_json
from wekaseco.formats.models.parser import parse_rules
from wekaseco.formats.models.printer import format_body
from wekaseco.formats.tables.arff.reader import read_arff
from wekaseco.formats.tables.arff.writer import write_arff
from wekaseco.formats.tables.csv.writer import write_csv
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.formats.tables.reading import read_table
from wekaseco.heuristics import user_file  # noqa: F401  (likewise)
from wekaseco.heuristics.learned_file import learned_from_json, learned_to_json
from wekaseco.learners.entries import LEARNERS
from wekaseco.learners.registry import make_learner
from wekaseco.model import Model
from wekaseco.support.errors import WekasecoError
from wekaseco.support.options import join_words, split_words

ROOT = Path(__file__).resolve().parent.parent
FILES, EXAMPLES = ROOT / "tests" / "files", ROOT / "examples"
LOANS = read_arff(EXAMPLES / "data" / "loans.arff").header
READ_OPTIONS = (
    ReadOptions(),
    ReadOptions(no_header=True),
    ReadOptions(separator=";", decimal="comma"),
    ReadOptions(separator="space", header_line=2),
    ReadOptions(date_format="dd/MM/yyyy", missing=["-"]),
    ReadOptions(class_attribute="first", nominal=[2], numeric=[3]),
)
ODD_TEXTS = [
    "",
    "\0",
    "\r\n",
    "\ud800",
    "\uffff",
    '"""',
    "'",
    "\\",
    "]]>",
    "-inf",
    "best",
    "mean",
    "sum",
    "<",
]
ODD_VALUES: list[Any] = [
    0,
    -0.0,
    1,
    -1,
    0.5,
    5e-324,
    1e-300,
    2**53,
    2**63,
    -1e18,
    1e100,
    1e308,
    True,
    False,
    None,
    [],
    "inf",
]


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: Callable[[], Iterator[bytes]]
    mutate: Callable[[bytes, int, int], bytes] | None = None


def mutate_json(data: bytes, most_bytes: int, seed: int) -> bytes:
    """Mostly change one value wherever it stands, as few changes to bytes leave a file that loads."""
    chance = random.Random(seed)
    with suppress(ValueError, RecursionError):
        if chance.random() < 0.8 and (values := list(_leaves(document := json.loads(data)))):
            old = chance.choice(values)
            if isinstance(old, str):
                mutated = _text(atheris.Mutate(old.encode("utf-8", "replace"), 40))
                new = chance.choice(
                    (mutated, old + chance.choice(ODD_TEXTS), *chance.choices(ODD_TEXTS + values))
                )
            else:
                new = chance.choice(ODD_VALUES)
            share = 1 if isinstance(old, str) else 0.3
            return json.dumps(_replaced(document, old, new, lambda: chance.random() < share)).encode()[
                :most_bytes
            ]
    return atheris.Mutate(data, most_bytes)


def _leaves(node: Any) -> Iterator[Any]:
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _leaves(child)
    else:
        yield node


def _replaced(node: Any, old: Any, new: Any, is_chosen: Callable[[], bool]) -> Any:
    if isinstance(node, dict):
        return {key: _replaced(child, old, new, is_chosen) for key, child in node.items()}
    if isinstance(node, list):
        return [_replaced(child, old, new, is_chosen) for child in node]
    return new if node == old and is_chosen() else node


def _file(name: str, data: bytes) -> Path:
    Path(name).write_bytes(data)
    return Path(name)


def _text(data: bytes) -> str:
    return data.decode("utf-8", "replace")


def _contents(folder: Path, pattern: str) -> Iterator[bytes]:
    return (path.read_bytes() for path in sorted(folder.rglob(pattern)))


def check_arff(data: bytes) -> None:
    table = read_arff(_file("given.arff", data))
    write_arff(table, "again.arff")
    try:
        again = read_arff("again.arff")
    except WekasecoError as error:
        raise AssertionError("what was written cannot be read") from error
    assert list(again.header.positions) == list(table.header.positions)
    assert np.array_equal(again.weights, table.weights)
    for attribute, before, after in zip(table.attributes, table.values.T, again.values.T, strict=True):
        assert attribute.kind == "string" or np.array_equal(before, after, equal_nan=True)


def check_csv(data: bytes) -> None:
    options = READ_OPTIONS[data[0] % len(READ_OPTIONS) if data else 0]
    path = _file("given.csv", data[1:])
    table = read_table(path, options)
    with suppress(WekasecoError):
        assert len(read_table(path, options, like=table.header)) >= len(table)  # empty records stay
    write_csv(table, "again.csv")


def csv_seeds() -> Iterator[bytes]:
    texts = (
        b"".join((EXAMPLES / "loans.csv").read_bytes().splitlines(keepends=True)[:8]),
        b'sep=;\r\nsum;day;ok\r\n"1.234,5";31.01.2024;1\r\n(2,5);01.02.2024 10:30;0\r\n',
        b"Title\n\na\tb\tc\n5%\t2024-01-31T10:00:00+01:00\tNA\n7%\t3 Jan 2024\t'=x\n",
        b"'a b',c\n'it\\'s, so',?\n",
        b'"a" "b"\n"1" 01JAN2020 NA\n"2" 02JAN2020 5\n',
        b'a,b,a\n13/01/2024 9:30 PM,007,"$1,200"\n02/01/2024,1e5,inf\n',
    )
    return (bytes([choice]) + text for text in texts for choice in range(len(READ_OPTIONS)))


def check_model(data: bytes) -> None:
    rule_set, learner = model_from_json(_text(data), "given.json")
    model, header = Model(rule_set, learner), rule_set.header
    assert str(model)
    assert len(model.rules) == model.size[0]
    rows = [
        [value if a.is_ordered else 0 if a.labels else math.nan for a in header.attributes]
        for value in (0, -1e12, 1e12)
    ]
    table = Table.build(header, [*rows, [math.nan] * len(header.attributes)])
    assert np.allclose(model.predict_proba(table).sum(axis=1), 1)
    model.apply(table)
    with suppress(WekasecoError):
        model.explain(table)
    for name in FORMATS:
        with suppress(WekasecoError):
            text = model.export(name)
            if name == "python":
                compile(text, "exported.py", "exec")
    assert model_from_json(model_to_json(rule_set, learner), "again.json") == (rule_set, learner)


def check_heuristic(data: bytes) -> None:
    formula = learned_from_json(_text(data), "given.json")
    assert math.isfinite(formula(5, 2, 10, 20))
    assert learned_from_json(learned_to_json(formula), "again.json") == formula


def check_rules(data: bytes) -> None:
    for body in parse_rules(_text(data), LOANS, "given.rules").bodies:
        try:
            parse_rules(f"if {format_body(body, LOANS)}", LOANS, "again.rules")
        except WekasecoError as error:
            raise AssertionError("what was printed cannot be read") from error


def rule_seeds() -> Iterator[bytes]:
    yield from _contents(EXAMPLES, "*.rules")
    yield b"# Probabilities are m-estimates with m = 2.\n1. if true [3, 4]\nelse"
    yield b"if age is missing and housing is not missing and income < 3 (or missing)"
    for attribute in LOANS.attributes:
        ordered = "> 2023-04-01T09:30:00+01:00" if attribute.kind == "date" else "<= -1.5e3"
        test = ordered if attribute.is_ordered else f"in {{{', '.join(map(repr, attribute.labels))}}}"
        yield f"if {attribute.name!r} {test}".encode()


def check_costs(data: bytes) -> None:
    path = _file("given.cost", data)
    for classes in (2, 3):
        with suppress(WekasecoError):
            matrix = read_cost_matrix(path, ("yes", "no", "0")[:classes]).matrix
            assert matrix.shape == (classes, classes)
            assert np.isfinite(matrix).all()


def cost_seeds() -> Iterator[bytes]:
    yield from (b"% costs\n2 2\n0 1\n5 0\n", b"[0 1; 5 0]", b"0 2 1.5\n")
    yield from (b",yes,no\nno,1,0\nyes,0,5\n", b"'yes' no 5\n")


def check_options(data: bytes) -> None:
    text = _text(data)
    assert split_words(join_words(text.split("|"))) == text.split("|")
    words = split_words(text)
    # These would read a file, run its code, or need Java. No learner is fitted.
    if words and words[0] in ("rules", "weka", "jrip"):
        return
    if not any(part in word.casefold() for word in words for part in (".py", ".json", "/")):
        make_learner(words)


def option_seeds() -> Iterator[bytes]:
    values = {"-H": "m-estimate:2", "--vote": "sum", "--probability": "m:5", "--class-weight": "'a b=5,c=2'"}
    for name, entry in LEARNERS.items():
        for option in entry.options:
            yield f"{name} {option.flag} {values.get(option.flag, '2') if option.metavar else ''}".encode()
    yield b'seco -U -H meta-log --target="a \\" b" --min-support=0.1 --'


TARGETS = {
    "arff": Target(check_arff, lambda: _contents(FILES / "arff", "*.arff*")),
    "csv": Target(check_csv, csv_seeds),
    "model": Target(check_model, lambda: _contents(FILES / "models", "v[12]-*.json"), mutate_json),
    "heuristic": Target(
        check_heuristic, lambda: _contents(FILES / "models", "heuristic-*.json"), mutate_json
    ),
    "rules": Target(check_rules, rule_seeds),
    "costs": Target(check_costs, cost_seeds),
    "options": Target(check_options, option_seeds),
}
