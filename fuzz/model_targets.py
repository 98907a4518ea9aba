"""The readers of models, rules and learned heuristics."""

import math
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from mutating import mutate_java, mutate_json
from target import EXAMPLES, FILES, ROOT, Target, as_file, as_text, contents

from wekaseco.data import Table
from wekaseco.formats.models.exports import FORMATS
from wekaseco.formats.models.model_file import model_from_json, model_to_json
from wekaseco.formats.models.parser import parse_rules
from wekaseco.formats.models.printer import format_body
from wekaseco.formats.tables.arff.reader import read_arff
from wekaseco.heuristics.learned_file import learned_from_json, learned_to_json
from wekaseco.learners.adapters.imported import import_model
from wekaseco.model import Model
from wekaseco.support.errors import WekasecoError

LOANS = read_arff(EXAMPLES / "data" / "loans.arff").header


def check_model(data: bytes) -> None:
    _use(Model(*model_from_json(as_text(data), "given.json")))


def model_seeds() -> Iterator[bytes]:
    for path in sorted((FILES / "models").glob("*.json")):
        if not path.match("heuristic-*") and not path.match("*.expected.json"):
            yield path.read_bytes()


def check_weka(data: bytes) -> None:
    _use(import_model(as_file(".model", data)))


def weka_seeds() -> Iterator[bytes]:
    yield from contents(FILES / "models", "*.model")
    yield from _made_by_weka("*.model")


def _made_by_weka(pattern: str) -> Iterator[bytes]:
    """In another process, since the JVM and libFuzzer both handle signals."""
    folder = ROOT / "build" / "fuzz" / "made-by-weka"
    if not any(folder.glob(pattern)):
        subprocess.run([sys.executable, ROOT / "fuzz" / "weka_seeds.py", folder], check=True)
    return contents(folder, pattern)


def _use(model: Model) -> None:
    rule_set = model.rule_set
    header = rule_set.header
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
    assert model_from_json(model_to_json(rule_set, model.learner), "again.json") == (rule_set, model.learner)


def check_heuristic(data: bytes) -> None:
    formula = learned_from_json(as_text(data), "given.json")
    assert math.isfinite(formula(5, 2, 10, 20))
    assert learned_from_json(learned_to_json(formula), "again.json") == formula


def check_rules(data: bytes) -> None:
    for body in parse_rules(as_text(data), LOANS, "given.rules").bodies:
        try:
            parse_rules(f"if {format_body(body, LOANS)}", LOANS, "again.rules")
        except WekasecoError as error:
            raise AssertionError("what was printed cannot be read") from error


def rule_seeds() -> Iterator[bytes]:
    yield from contents(EXAMPLES, "*.rules")
    yield from contents(EXAMPLES, "*.points")
    yield from contents(EXAMPLES, "*.policy")
    yield from _made_by_weka("*.txt")
    yield b"# Probabilities are m-estimates with m = 2.\n1. if true [3, 4]\nelse"
    yield b"if age is missing and housing is not missing and income < 3 (or missing)"
    for attribute in LOANS.attributes:
        ordered = "> 2023-04-01T09:30:00+01:00" if attribute.kind == "date" else "<= -1.5e3"
        test = ordered if attribute.is_ordered else f"in {{{', '.join(map(repr, attribute.labels))}}}"
        yield f"if {attribute.name!r} {test}".encode()


TARGETS = {
    "model": Target(check_model, model_seeds, mutate_json),
    "weka": Target(check_weka, weka_seeds, mutate_java, most_bytes=2**17),
    "heuristic": Target(check_heuristic, lambda: contents(FILES / "models", "heuristic-*.json"), mutate_json),
    "rules": Target(check_rules, rule_seeds),
}
