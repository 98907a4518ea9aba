"""From "LEARNER OPTIONS" to a learner that pickles."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from wekaseco.data import Table
from wekaseco.errors import OptionError, suggestion
from wekaseco.learners.base import Learner
from wekaseco.options import Option, Parsed, integer, number, parse_options, split_words


@dataclass(frozen=True)
class Entry:
    """A learner's class, as `module:name`, is imported only when used. Option keys are its fields."""

    summary: str
    home: str
    options: tuple[Option, ...]


_SEED = Option("-S", "seed", "Seed of the learner's random choices (default 1).", "SEED", integer)
_HEURISTIC = Option(
    "-H",
    "heuristic",
    "Search heuristic (default m-estimate): tpr, fpr, coverage, precision, laplace, accuracy, wra, "
    "correlation, or with an optional parameter cost, relative-cost, f-measure, m-estimate, kloesgen. "
    "FILE.py:FUNCTION is your own function of (p, n, P, N).",
    "NAME[:VALUE]",
)
_MODEL = (
    Option("-U", "unordered", "Learn unordered rules, for every class against the rest."),
    Option("--vote", "vote", "How unordered rules combine: best (default), mean or sum.", "VOTE"),
    Option(
        "--probability", "probability", "A rule's probabilities: naive (default), laplace or m:VALUE.", "NAME"
    ),
    Option("--shrinkage", "shrinkage", "Blend them with those of the rule's prefixes."),
)
_RIPPER = (
    Option("-F", "folds", "Folds, of which one prunes and the others grow (default 3).", "FOLDS", integer),
    Option("-N", "min_weight", "Least weight of positive rows under a rule (default 2).", "WEIGHT", number),
    Option("-O", "optimizations", "Optimisation passes (default 2).", "PASSES", integer),
    _SEED,
    Option("-E", "no_error_check", "Do not stop at a rule whose error rate is a half or more."),
    Option("-P", "no_pruning", "Do not prune."),
)

LEARNERS = {
    "seco": Entry(
        "Janssen and Fürnkranz's separate-and-conquer learner",
        "learners.seco:SeCo",
        (_HEURISTIC, _SEED, *_MODEL),
    ),
    "jrip": Entry("Weka's JRip, in a JVM", "weka.jrip:JRip", (*_RIPPER, *_MODEL)),
    "weka": Entry(
        "any Weka classifier: weka CLASS [-- its options]",
        "weka.classifier:WekaClassifier",
        (Option("--packages", "packages", "Load the Weka packages that you have installed."),),
    ),
}


def entry_for(name: str) -> Entry:
    if name not in LEARNERS:
        raise OptionError(
            f"there is no learner {name!r}{suggestion(name, LEARNERS)}; choose from {', '.join(LEARNERS)}"
        )
    return LEARNERS[name]


def make_learner(specification: str | Sequence[str], **settings: Any) -> Learner:
    """The learner for a text such as "jrip -P", or for its words. `settings` are options, by key."""
    words = split_words(specification) if isinstance(specification, str) else list(specification)
    name = words[0] if words else ""
    entry = entry_for(name)
    parsed = parse_options(words[1:], entry.options, name)
    known = [option.key for option in entry.options]
    for key in settings:
        if key not in known:
            raise OptionError(f"{name} has no setting {key!r}; it has {', '.join(known)}")
    module, _, class_name = entry.home.partition(":")
    learner_class = getattr(import_module(f"wekaseco.{module}"), class_name)
    return learner_class(**parsed.values | settings | _operands(name, parsed))


def as_learner(given: Any) -> Learner:
    """The learner for a text or a scikit-learn classifier."""
    if isinstance(given, str):
        return make_learner(given)
    return import_module("wekaseco.learners.scikit").ScikitLearner(given)


def fingerprint(text: str, learner: Learner) -> str | None:
    """What changes whenever the learner of this text may give other results, or None if nothing tells."""
    if getattr(learner, "packages", False):
        return None
    heuristic = getattr(learner, "heuristic", None)
    if heuristic is not None and hasattr(heuristic.formula, "fingerprint"):
        return text + heuristic.formula.fingerprint(heuristic.parameters)
    return text


def _operands(name: str, parsed: Parsed) -> dict[str, Any]:
    if name == "weka":
        if len(parsed.positional) != 1:
            raise OptionError(
                "weka takes one class name, then its options after --, as in: weka J48 -- -C 0.1"
            )
        return {"class_name": parsed.positional[0], "options": tuple(parsed.rest)}
    if stray := parsed.positional + parsed.rest:
        raise OptionError(f"{name} does not understand {stray[0]!r}; see 'wekaseco {name} --help'")
    return {}


def learn(table: Table, learner: str = "seco", **settings: Any) -> Any:
    """Learn a model from all rows, with a learner as on the command line and any settings by keyword."""
    return make_learner(learner, **settings).fit(table)
