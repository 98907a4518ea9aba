"""The learners as scikit-learn estimators, and Weka's folds as a splitter. Stored pickles look for them here."""

from wekaseco.estimators.classifiers import (
    CN2Classifier,
    CompactRuleClassifier,
    JRipClassifier,
    RipperClassifier,
    ScorecardClassifier,
    SeCoClassifier,
)
from wekaseco.estimators.regressor import ScorecardRegressor
from wekaseco.estimators.splitter import WekaStratifiedKFold
