"""The learners as scikit-learn classifiers."""

from typing import Any

from wekaseco.estimators.base import RuleClassifier
from wekaseco.heuristics.choice import HeuristicLike


class ScorecardClassifier(RuleClassifier):
    """Rules whose whole points add up to a probability. See docs/scorecard.md for the parameters."""

    _learner_name = "scorecard"

    def __init__(
        self,
        *,
        max_size: int | None = None,
        increasing: Any = None,
        decreasing: Any = None,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        min_support: float | None = None,
        class_weight: Any = None,
        target: Any = None,
        policy: Any = None,
        cutoff: Any = None,
        top: Any = None,
        costs: Any = None,
        relative_weights: bool = False,
        nominal: Any = None,
        random_state: Any = 1,
    ) -> None:
        _keep(locals())


class CompactRuleClassifier(RuleClassifier):
    """A few short rules with smoothed probabilities. See docs/python.md for the parameters."""

    _learner_name = "compact"
    max_size: int | None = None  # which a pickle of release 0.1.0 lacks

    def __init__(
        self,
        *,
        penalty: float = 1.0,
        max_size: int | None = None,
        no_negations: bool = False,
        no_sets: bool = False,
        unordered: bool = False,
        vote: str | None = None,
        probability: str = "m:2",
        shrinkage: bool = False,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        min_support: float | None = None,
        class_weight: Any = None,
        target: Any = None,
        policy: Any = None,
        cutoff: Any = None,
        top: Any = None,
        costs: Any = None,
        relative_weights: bool = False,
        nominal: Any = None,
        random_state: Any = 1,
    ) -> None:
        _keep(locals())


class SeCoClassifier(RuleClassifier):
    """Janssen and Fürnkranz's separate-and-conquer learner. See docs/python.md for the parameters."""

    _learner_name = "seco"
    # A pickle of release 0.1.0 lacks these.
    allow: Any = None
    prune: Any = None
    stop: Any = None
    postprocess: Any = None
    holdout: float = 0.0

    def __init__(
        self,
        heuristic: HeuristicLike = "m-estimate",
        *,
        beam_width: int = 1,
        allow: Any = None,
        prune: Any = None,
        stop: Any = None,
        postprocess: Any = None,
        holdout: float = 0.0,
        unordered: bool = False,
        vote: str | None = None,
        probability: str = "naive",
        shrinkage: bool = False,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        min_support: float | None = None,
        class_weight: Any = None,
        target: Any = None,
        policy: Any = None,
        cutoff: Any = None,
        top: Any = None,
        costs: Any = None,
        relative_weights: bool = False,
        nominal: Any = None,
        random_state: Any = 1,
    ) -> None:
        _keep(locals())


class JRipClassifier(RuleClassifier):
    """Weka's own JRip. Fitting needs a JVM, and predicting does not. See docs/python.md for the parameters."""

    _learner_name = "jrip"

    def __init__(
        self,
        *,
        folds: int = 3,
        min_weight: float = 2.0,
        optimizations: int = 2,
        no_error_check: bool = False,
        no_pruning: bool = False,
        unordered: bool = False,
        vote: str | None = None,
        probability: str = "naive",
        shrinkage: bool = False,
        policy: Any = None,
        cutoff: Any = None,
        top: Any = None,
        costs: Any = None,
        relative_weights: bool = False,
        nominal: Any = None,
        random_state: Any = 1,
    ) -> None:
        _keep(locals())


class RipperClassifier(RuleClassifier):
    """JRip's rules without Java, or RIPPER with another heuristic. See docs/python.md for the parameters."""

    _learner_name = "ripper"

    def __init__(
        self,
        heuristic: HeuristicLike | None = None,
        *,
        folds: int = 3,
        min_weight: float = 2.0,
        optimizations: int = 2,
        no_error_check: bool = False,
        no_pruning: bool = False,
        unordered: bool = False,
        vote: str | None = None,
        probability: str = "naive",
        shrinkage: bool = False,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        min_support: float | None = None,
        class_weight: Any = None,
        target: Any = None,
        policy: Any = None,
        cutoff: Any = None,
        top: Any = None,
        costs: Any = None,
        relative_weights: bool = False,
        nominal: Any = None,
        random_state: Any = 1,
    ) -> None:
        _keep(locals())


class CN2Classifier(RuleClassifier):
    """Clark and Boswell's CN2. See docs/python.md for the parameters."""

    _learner_name = "cn2"

    def __init__(
        self,
        heuristic: HeuristicLike = "laplace",
        *,
        beam_width: int = 5,
        significance: float | None = None,
        unordered: bool = False,
        vote: str | None = None,
        probability: str = "naive",
        shrinkage: bool = False,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        min_support: float | None = None,
        class_weight: Any = None,
        target: Any = None,
        policy: Any = None,
        cutoff: Any = None,
        top: Any = None,
        costs: Any = None,
        relative_weights: bool = False,
        nominal: Any = None,
        random_state: Any = 1,
    ) -> None:
        _keep(locals())


def _keep(arguments: dict[str, Any]) -> None:
    """Store each of a constructor's arguments under its own name, as scikit-learn requires."""
    vars(arguments["self"]).update({name: value for name, value in arguments.items() if name != "self"})
