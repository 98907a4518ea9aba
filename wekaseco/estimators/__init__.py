"""The learners as scikit-learn classifiers, and Weka's folds as a splitter. Stored pickles look for them here."""

from wekaseco.estimators.base import RuleClassifier
from wekaseco.estimators.classifiers import (
    CN2Classifier,
    CompactRuleClassifier,
    JRipClassifier,
    RipperClassifier,
    ScorecardClassifier,
    SeCoClassifier,
)
from wekaseco.estimators.splitter import WekaStratifiedKFold

__all__ = [
    "CN2Classifier",
    "CompactRuleClassifier",
    "JRipClassifier",
    "RipperClassifier",
    "RuleClassifier",
    "ScorecardClassifier",
    "SeCoClassifier",
    "WekaStratifiedKFold",
]
