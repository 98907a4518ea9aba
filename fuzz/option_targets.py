"""The readers of a learner's options, and of its costs."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from target import Target, as_file, as_text

from wekaseco.formats.cost_matrix import read_cost_matrix
from wekaseco.learners.entries import LEARNERS
from wekaseco.learners.registry import make_learner
from wekaseco.support.errors import WekasecoError
from wekaseco.support.options import join_words, split_words


def check_costs(data: bytes) -> None:
    path = as_file(".cost", data)
    for classes in (2, 3):
        with suppress(WekasecoError):
            matrix = read_cost_matrix(path, ("yes", "no", "0")[:classes]).matrix
            assert matrix.shape == (classes, classes)
            assert np.isfinite(matrix).all()


def cost_seeds() -> Iterator[bytes]:
    yield from (b"% costs\n2 2\n0 1\n5 0\n", b"[0 1; 5 0]", b"0 2 1.5\n")
    yield from (b",yes,no\nno,1,0\nyes,0,5\n", b"'yes' no 5\n")


def check_options(data: bytes) -> None:
    text = as_text(data)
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
    "costs": Target(check_costs, cost_seeds),
    "options": Target(check_options, option_seeds, has_file=False),
}
