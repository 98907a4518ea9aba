"""From "LEARNER OPTIONS" to a learner that pickles."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, cast

from wekaseco.data import Table
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.heuristics.families import FAMILIES
from wekaseco.learners.base import Learner
from wekaseco.learners.pasted import COMMON_OPTIONS, by_flag, drop_common, is_class_name, pasted, take_options
from wekaseco.model import Model
from wekaseco.support.errors import OptionError, suggestion
from wekaseco.support.files import read_text
from wekaseco.support.options import Option, Parsed, integer, join_words, number, parse_options, split_words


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
_POLICY = Option("--policy", "policy", "Keep the rules of this file, and learn the rest around them.", "FILE")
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
    _POLICY,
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
    from wekaseco.learners.seco import SeCo

    return SeCo


def _jrip() -> type[Learner]:
    from wekaseco.learners.jrip import JRip

    return JRip


def _ripper() -> type[Learner]:
    from wekaseco.learners.ripper.learner import Ripper

    return Ripper


def _cn2() -> type[Learner]:
    from wekaseco.learners.cn2.learner import CN2

    return CN2


def _written() -> type[Learner]:
    from wekaseco.learners.written import WrittenRules

    return WrittenRules


def _weka_classifier() -> type[Learner]:
    from wekaseco.learners.weka_classifier import WekaClassifier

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
            _POLICY,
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
        (_heuristic("m-estimate"), _BEAM, _SEED, *_MODEL, *_CONTROLS),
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
            _POLICY,
            *DECISION,
        ),
        Operands("CLASS", "J48", _weka_class, after_dashes="its options"),
    ),
}


def entry_for(name: str) -> Entry:
    if name not in LEARNERS:
        raise OptionError(
            f"there is no learner {name!r}{suggestion(name, LEARNERS)}; choose from {', '.join(LEARNERS)}, "
            "or give a Weka classifier's full name"
        )
    return LEARNERS[name]


def make_learner(specification: str | Sequence[str], **settings: Any) -> Learner:
    """The learner for a text such as "jrip -P", or for its words. `settings` are options, by key."""
    words = _in_our_form(_words(specification))
    name = words[0] if words else ""
    entry = entry_for(name)
    parsed = parse_options(words[1:], options_of(name), name)
    drop_common(parsed)
    known = [option.key for option in entry.options]
    for key in settings:
        if key not in known:
            raise OptionError(f"{name} has no setting {key!r}; it has {', '.join(known)}")
    arguments = parsed.values | settings
    if entry.operands is not None:
        arguments |= entry.operands.read(parsed)
    elif stray := parsed.positional + parsed.rest:
        raise OptionError(f"{name} does not understand {stray[0]!r}; see 'wekaseco {name} --help'")
    learner_class = entry.load()
    if hasattr(learner_class, "text"):
        arguments["text"] = _text(words, settings, entry, learner_class)
    return _built(learner_class, arguments)


def options_of(name: str) -> tuple[Option, ...]:
    """Its own, and those that every Weka classifier takes. `weka` leaves the latter to the classifier."""
    return entry_for(name).options + COMMON_OPTIONS * (name != "weka")


def _words(specification: str | Sequence[str]) -> list[str]:
    if not isinstance(specification, str):
        return list(specification)
    return split_words(specification, as_weka_quotes=any(map(is_class_name, specification.split()[:1])))


def _in_our_form(words: list[str]) -> list[str]:
    if not (words and is_class_name(words[0])):
        return words
    ours, theirs = take_options(words, by_flag(LEARNERS["weka"].options))
    return pasted(theirs).words(ours)


def _built(learner_class: Callable[..., Learner], arguments: dict[str, Any]) -> Learner:
    """A policy and a decision are no arguments of the learner's own, but go around it."""
    own = dict(arguments)
    policy = own.pop(_POLICY.key, None)
    decision = {option.key: own.pop(option.key, None) for option in DECISION}
    learner = learner_class(**own)
    if policy is not None:
        from wekaseco.learners.policy import PolicyLearner

        learner = PolicyLearner.of(learner, policy)
    if any(given is not None for given in decision.values()):
        from wekaseco.deciding.choice import choice_of
        from wekaseco.learners.deciding import DecidingLearner

        learner = DecidingLearner(learner.to_be_decided(), choice_of(**decision))
    return learner


def _text(words: list[str], settings: dict[str, Any], entry: Entry, learner_class: Any) -> str:
    """The command-line text of these settings, or nothing if one of them has none."""
    defaults = {field.name: field.default for field in fields(learner_class)}
    given = {key: value for key, value in settings.items() if value is not None or key in defaults}
    changed = {key: value for key, value in given.items() if key not in defaults or value != defaults[key]}
    for option in DECISION:
        if isinstance(pairs := changed.get(option.key), Mapping) and not any(
            isinstance(key, tuple) for key in pairs
        ):
            changed[option.key] = ",".join(f"{label}={value}" for label, value in pairs.items())
    if not all(isinstance(value, str | Real) for value in changed.values()):
        return ""
    end = words.index("--") if "--" in words else len(words)
    ours = words[:end]
    for option in entry.options:
        if option.key in changed:
            ours += [option.flag, *([str(changed[option.key])] if option.metavar else [])]
    return join_words([*ours, *words[end:]])


def names_no_file(text: str) -> bool:
    """Whether making this learner would read no file and load no class."""
    words = split_words(text)
    if not words or words[0] not in LEARNERS or LEARNERS[words[0]].operands is not None:
        return False
    return not any(re.search(r"\.(py|json)|^--?(policy|costs)", word) for word in words)


def as_learner(given: Any) -> Learner:
    """The learner for a text or a scikit-learn classifier."""
    if isinstance(given, str):
        return make_learner(given)
    if isinstance(given, Learner):
        return given
    from wekaseco.learners.scikit import ScikitLearner

    return ScikitLearner(given)


def learn(data: Any, learner: str = "seco", **settings: Any) -> Any:
    """Learn a model from all rows of whatever `as_table` takes. The learner is given as on the command line,
    and any of its settings by keyword."""
    from wekaseco.exchange.foreign import as_table

    chosen = make_learner(learner, **settings)
    table = data if isinstance(data, Table) else as_table(data)  # fitting checks it, so `as_table` need not
    model = chosen.fit(table)
    warn_of_unlabelled(table, "learning")
    chosen.warn_of(model, table)
    return model


def parse_rules(text: str, data: Any, **settings: Any) -> Model:
    """The model of rules written in the printed syntax, counted on whatever `as_table` takes."""
    from wekaseco.exchange.foreign import as_table
    from wekaseco.learners.written import WrittenRules

    table = as_table(data)
    warn_of_unlabelled(table, "the counts")
    learner = _built(WrittenRules, dict(source="the rules", rules_text=text, **settings))
    model = learner.fit(table)
    learner.warn_of(model, table)
    return cast(Model, model)
