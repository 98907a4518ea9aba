"""Our learners by name, and the options that go around any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from wekaseco.learners.base import Learner
from wekaseco.learners.settings import Setting, settings_of
from wekaseco.support.errors import OptionError
from wekaseco.support.files import read_text
from wekaseco.support.options import Option, Parsed

POLICY = Setting(
    "--policy",
    "policy",
    "Keep these rules with their outcomes fixed, and learn the rest around them.",
    "FILE",
    kind="path, or the rules' text",
)
DECISION = (
    Setting(
        "--cutoff",
        "cutoff",
        "Predict this class from this probability, as in fraud=0.2.",
        "LABEL=P",
        kind="str, or mapping from a label to a number from 0 to 1",
    ),
    Setting(
        "--top",
        "top",
        "Choose the cut-off that flags this share of the rows, as in fraud=10.",
        "LABEL=PERCENT",
        kind="str, or mapping from a label to a number from 1 to 100",
    ),
    Setting(
        "--costs",
        "costs",
        "Predict at the least expected cost: what it costs to miss a class, as in fraud=5, or a cost matrix's file.",
        "COSTS",
        kind="str, matrix in the order of classes_, or mapping from labels or (actual, predicted) pairs",
    ),
)
AROUND = (POLICY, *DECISION)


@dataclass(frozen=True)
class Operands:
    """What a learner takes besides options: as its usage and its examples show that, and as its fields."""

    usage: str
    example: str
    read: Callable[[Parsed], dict[str, Any]]
    after_dashes: str = ""


@dataclass(frozen=True)
class Entry:
    """The class at `home` is imported on first use, so that start-up pays for that learner alone."""

    summary: str
    home: str = ""
    operands: Operands | None = None
    own_options: tuple[Option, ...] = ()  # of a user's learner, which has no home

    def load(self) -> type[Learner]:
        return resolve_name(f"wekaseco.learners.{self.home}")

    @property
    def settings(self) -> tuple[Setting, ...]:
        return (*settings_of(self.load()), *AROUND)

    @property
    def options(self) -> tuple[Option, ...]:
        return self.own_options or self.settings


def _rules_file(parsed: Parsed) -> dict[str, Any]:
    if len(paths := parsed.operands) != 1:
        raise OptionError("rules takes one file of rules, as in: rules mine.txt")
    return {"source": paths[0], "rules_text": read_text(paths[0])}


def _weka_class(parsed: Parsed) -> dict[str, Any]:
    if len(parsed.positional) != 1:
        raise OptionError("weka takes one class name, then its options after --, as in: weka J48 -- -C 0.1")
    return {"class_name": parsed.positional[0], "options": tuple(parsed.rest)}


LEARNERS = {
    "scorecard": Entry(
        "rules whose points add up; the one for ranking rows and for probabilities",
        "scorecard.learner:Scorecard",
    ),
    "compact": Entry(
        "a few short rules, with no tuning; the one for a decision list", "compact.learner:Compact"
    ),
    "seco": Entry("Janssen and Fürnkranz's separate-and-conquer learner", "seco.learner:SeCo"),
    "jrip": Entry("Weka's JRip, in a JVM", "adapters.jrip:JRip"),
    "ripper": Entry("RIPPER, rule for rule as JRip, without Java", "ripper.learner:Ripper"),
    "cn2": Entry("Clark and Boswell's CN2", "cn2.learner:CN2"),
    "rules": Entry(
        "rules written in a file, counted on the data: rules FILE",
        "adapters.written:WrittenRules",
        Operands("RULES", "examples/loans.rules", _rules_file),
    ),
    "weka": Entry(
        "any Weka classifier: weka CLASS [-- its options]",
        "adapters.weka_classifier:WekaClassifier",
        Operands("CLASS", "J48", _weka_class, after_dashes="its options"),
    ),
}
