"""Our learners by name, with their options."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wekaseco.heuristics.families import FAMILIES
from wekaseco.learners.base import Learner
from wekaseco.support.errors import OptionError
from wekaseco.support.files import read_text
from wekaseco.support.options import Option, Parsed, integer, number


@dataclass(frozen=True)
class Operands:
    """What a learner takes besides options: as its usage and its examples show that, and as its fields."""

    usage: str
    example: str
    read: Callable[[Parsed], dict[str, Any]]
    after_dashes: str = ""


@dataclass(frozen=True)
class Entry:
    """`load` imports a learner's class, so that start-up pays for that one alone. Option keys are its fields."""

    summary: str
    load: Callable[[], type[Learner]]
    options: tuple[Option, ...]
    operands: Operands | None = None


_SEED = Option("-S", "seed", "Seed of the learner's random choices (default 1).", "SEED", integer)
_BEAM = Option(
    "-B", "beam_width", "Rules kept at each step of the search (default 1; 5 for cn2).", "WIDTH", integer
)


def _heuristic(default: str) -> Option:
    names = ", ".join(name + "[:VALUE]" * (family.default is not None) for name, family in FAMILIES.items())
    own = "FILE.py:FUNCTION is your own function of (p, n, P, N), and FILE.json one that meta learned."
    return Option(
        "-H",
        "heuristic",
        f"Search heuristic (default {default}): {names}, meta-linear, meta-delayed, meta-log. {own}",
        "NAME[:VALUE]",
    )


_RELATIVE = Option(
    "--relative-weights", "relative_weights", "Row weights are a survey's or boosting's, not counts of rows."
)
_MAX_SIZE = Option("--max-size", "max_size", "At most so many conditions in the whole model.", "N", integer)
DECISION = (
    Option("--cutoff", "cutoff", "Predict this class from this probability, as in fraud=0.2.", "LABEL=P"),
    Option(
        "--top",
        "top",
        "Choose the cut-off that flags this share of the rows, as in fraud=10.",
        "LABEL=PERCENT",
    ),
    Option(
        "--costs",
        "costs",
        "Predict at the least expected cost: what it costs to miss a class, as in fraud=5, or a cost matrix's file.",
        "COSTS",
    ),
)
POLICY = Option("--policy", "policy", "Keep the rules of this file, and learn the rest around them.", "FILE")
_MODEL = (
    Option("-U", "unordered", "Learn unordered rules, for every class against the rest."),
    Option(
        "--vote",
        "vote",
        "How unordered rules combine: best (default), mean (for compact) or sum (for cn2).",
        "VOTE",
    ),
    Option(
        "--probability",
        "probability",
        "A rule's probabilities: naive (default; m:2 for compact), laplace or m:VALUE.",
        "NAME",
    ),
    Option("--shrinkage", "shrinkage", "Blend them with those of the rule's prefixes."),
    Option("--points", "points", "Fit points to the rules, which makes them a scorecard."),
    _RELATIVE,
    POLICY,
    *DECISION,
)
_CONTROLS = (
    Option("--max-rules", "max_rules", "At most so many rules, with the default rule.", "N", integer),
    Option("--max-conditions", "max_conditions", "At most so many conditions in a rule.", "N", integer),
    Option(
        "--min-support",
        "min_support",
        "Least rows of its class under a rule; below 1, a share.",
        "ROWS",
        number,
    ),
    Option("--class-weight", "class_weight", "balanced, or weights such as fraud=5,error=2.", "WEIGHTS"),
    Option("--target", "target", "Learn rules about this class only.", "LABEL"),
)
_CODE = "FILE.py:FUNCTION"
_PARTS = (
    Option("--allow", "allow", "Your own test of which candidates the search may take.", _CODE),
    Option("--prune", "prune", "Your own way to prune each rule.", _CODE),
    Option("--stop", "stop", "Your own test of when to stop adding rules.", _CODE),
    Option("--postprocess", "postprocess", "Your own last step on the list of rules.", _CODE),
    Option(
        "--holdout",
        "holdout",
        "Keep this share of the rows from growing each rule, for those.",
        "SHARE",
        number,
    ),
)
_RIPPER = (
    Option("-F", "folds", "Folds, of which one prunes and the others grow (default 3).", "FOLDS", integer),
    Option("-N", "min_weight", "Least weight of positive rows under a rule (default 2).", "WEIGHT", number),
    Option("-O", "optimizations", "Optimisation passes (default 2).", "PASSES", integer),
    _SEED,
    Option("-E", "no_error_check", "Do not stop at a rule whose error rate is a half or more."),
    Option("-P", "no_pruning", "Do not prune."),
)


def _compact() -> type[Learner]:
    from wekaseco.learners.compact.learner import Compact

    return Compact


def _scorecard() -> type[Learner]:
    from wekaseco.learners.scorecard.learner import Scorecard

    return Scorecard


def _seco() -> type[Learner]:
    from wekaseco.learners.seco.learner import SeCo

    return SeCo


def _jrip() -> type[Learner]:
    from wekaseco.learners.adapters.jrip import JRip

    return JRip


def _ripper() -> type[Learner]:
    from wekaseco.learners.ripper.learner import Ripper

    return Ripper


def _cn2() -> type[Learner]:
    from wekaseco.learners.cn2.learner import CN2

    return CN2


def _written() -> type[Learner]:
    from wekaseco.learners.adapters.written import WrittenRules

    return WrittenRules


def _weka_classifier() -> type[Learner]:
    from wekaseco.learners.adapters.weka_classifier import WekaClassifier

    return WekaClassifier


def _rules_file(parsed: Parsed) -> dict[str, Any]:
    if len(paths := parsed.positional + parsed.rest) != 1:
        raise OptionError("rules takes one file of rules, as in: rules mine.txt")
    return {"source": paths[0], "rules_text": read_text(paths[0])}


def _weka_class(parsed: Parsed) -> dict[str, Any]:
    if len(parsed.positional) != 1:
        raise OptionError("weka takes one class name, then its options after --, as in: weka J48 -- -C 0.1")
    return {"class_name": parsed.positional[0], "options": tuple(parsed.rest)}


LEARNERS = {
    "scorecard": Entry(
        "rules whose points add up; the one for ranking rows and for probabilities",
        _scorecard,
        (
            _MAX_SIZE,
            Option(
                "--increasing", "increasing", "The probability may only rise with these columns.", "COLUMNS"
            ),
            Option(
                "--decreasing", "decreasing", "The probability may only fall with these columns.", "COLUMNS"
            ),
            _SEED,
            _RELATIVE,
            POLICY,
            *DECISION,
            *_CONTROLS,
        ),
    ),
    "compact": Entry(
        "a few short rules, with no tuning; the one for a decision list",
        _compact,
        (
            Option("--penalty", "penalty", "Scale the price of a condition (default 1).", "FACTOR", number),
            _MAX_SIZE,
            Option("--no-negations", "no_negations", "Use no != conditions."),
            Option("--no-sets", "no_sets", "Use no sets of values in a condition."),
            _SEED,
            *_MODEL,
            *_CONTROLS,
        ),
    ),
    "seco": Entry(
        "Janssen and Fürnkranz's separate-and-conquer learner",
        _seco,
        (_heuristic("m-estimate"), _BEAM, _SEED, *_MODEL, *_CONTROLS, *_PARTS),
    ),
    "jrip": Entry("Weka's JRip, in a JVM", _jrip, (*_RIPPER, *_MODEL)),
    "ripper": Entry(
        "RIPPER, rule for rule as JRip, without Java",
        _ripper,
        (*_RIPPER, _heuristic("RIPPER's gain"), *_MODEL, *_CONTROLS),
    ),
    "cn2": Entry(
        "Clark and Boswell's CN2",
        _cn2,
        (
            _heuristic("laplace"),
            _BEAM,
            Option(
                "--significance",
                "significance",
                "Keep only rules significant at this level, such as 0.05.",
                "LEVEL",
                number,
            ),
            _SEED,
            *_MODEL,
            *_CONTROLS,
        ),
    ),
    "rules": Entry(
        "rules written in a file, counted on the data: rules FILE",
        _written,
        _MODEL,
        Operands("RULES", "examples/loans.rules", _rules_file),
    ),
    "weka": Entry(
        "any Weka classifier: weka CLASS [-- its options]",
        _weka_classifier,
        (
            Option("--packages", "packages", "Load the Weka packages that you have installed."),
            Option(
                "--as-rules",
                "as_rules",
                "Turn JRip, PART, J48, OneR or ZeroR into a rule model, and evaluate that.",
            ),
            *(option for option in _MODEL if option.key in ("probability", "shrinkage")),
            POLICY,
            *DECISION,
        ),
        Operands("CLASS", "J48", _weka_class, after_dashes="its options"),
    ),
}
