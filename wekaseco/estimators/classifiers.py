"""The learners as scikit-learn classifiers. Each takes its learner's options as parameters."""

from wekaseco.estimators.rule_classifier import RuleClassifier


class ScorecardClassifier(RuleClassifier, learner="scorecard", without=("loss",)):
    """Rules whose whole points add up to a probability."""


class CompactRuleClassifier(RuleClassifier, learner="compact"):
    """A few short rules with smoothed probabilities."""


class SeCoClassifier(RuleClassifier, learner="seco"):
    """Janssen and Fürnkranz's separate-and-conquer learner."""


class JRipClassifier(RuleClassifier, learner="jrip"):
    """Weka's own JRip. Fitting needs a JVM, and predicting does not."""


class RipperClassifier(RuleClassifier, learner="ripper"):
    """JRip's rules without Java, or RIPPER with another heuristic."""


class CN2Classifier(RuleClassifier, learner="cn2"):
    """Clark and Boswell's CN2."""
