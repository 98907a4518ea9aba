"""Learn if-then rules from tables, and compare them with Weka's JRip.

The names in `__all__` are the public interface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wekaseco.version import __version__

if TYPE_CHECKING:
    from wekaseco.data import Table as Table
    from wekaseco.estimators import CN2Classifier as CN2Classifier
    from wekaseco.estimators import CompactRuleClassifier as CompactRuleClassifier
    from wekaseco.estimators import JRipClassifier as JRipClassifier
    from wekaseco.estimators import RipperClassifier as RipperClassifier
    from wekaseco.estimators import ScorecardClassifier as ScorecardClassifier
    from wekaseco.estimators import ScorecardRegressor as ScorecardRegressor
    from wekaseco.estimators import SeCoClassifier as SeCoClassifier
    from wekaseco.estimators import WekaStratifiedKFold as WekaStratifiedKFold
    from wekaseco.evaluation.compare import compare as compare
    from wekaseco.evaluation.comparison import load_comparison as load_comparison
    from wekaseco.exchange.files import read_table as read_table
    from wekaseco.exchange.files import write_arff as write_arff
    from wekaseco.exchange.files import write_csv as write_csv
    from wekaseco.exchange.files import write_table as write_table
    from wekaseco.exchange.foreign import as_table as as_table
    from wekaseco.exchange.foreign import to_frame as to_frame
    from wekaseco.exchange.foreign import to_instances as to_instances
    from wekaseco.exchange.foreign import to_liac_arff as to_liac_arff
    from wekaseco.exchange.foreign import to_numpy as to_numpy
    from wekaseco.formats.tables.arff.reader import read_arff as read_arff
    from wekaseco.formats.tables.csv.reader import read_csv as read_csv
    from wekaseco.learners.adapters.imported import import_model as import_model
    from wekaseco.learners.functions import learn as learn
    from wekaseco.learners.functions import parse_rules as parse_rules
    from wekaseco.learners.functions import trace as trace
    from wekaseco.model import Model as Model
    from wekaseco.model import load_model as load_model
    from wekaseco.reporting.check import check as check
    from wekaseco.reporting.model_report.page import write_model_report as write_model_report
    from wekaseco.reporting.plots.of_comparison import plot as plot
    from wekaseco.reporting.report import write_report as write_report
    from wekaseco.rules import Condition as Condition
    from wekaseco.support.errors import WekasecoError as WekasecoError
    from wekaseco.support.errors import WekasecoWarning as WekasecoWarning

# Imported on first use, so that the command line pays only for what it runs.
_HOMES = {
    "CN2Classifier": "estimators",
    "CompactRuleClassifier": "estimators",
    "Condition": "rules",
    "JRipClassifier": "estimators",
    "Model": "model",
    "RipperClassifier": "estimators",
    "ScorecardClassifier": "estimators",
    "ScorecardRegressor": "estimators",
    "SeCoClassifier": "estimators",
    "Table": "data",
    "WekaStratifiedKFold": "estimators",
    "WekasecoError": "support.errors",
    "WekasecoWarning": "support.errors",
    "as_table": "exchange.foreign",
    "check": "reporting.check",
    "compare": "evaluation.compare",
    "import_model": "learners.adapters.imported",
    "learn": "learners.functions",
    "load_comparison": "evaluation.comparison",
    "load_model": "model",
    "parse_rules": "learners.functions",
    "plot": "reporting.plots.of_comparison",
    "read_arff": "formats.tables.arff.reader",
    "read_csv": "formats.tables.csv.reader",
    "read_table": "exchange.files",
    "to_frame": "exchange.foreign",
    "to_instances": "exchange.foreign",
    "to_liac_arff": "exchange.foreign",
    "to_numpy": "exchange.foreign",
    "trace": "learners.functions",
    "write_arff": "exchange.files",
    "write_csv": "exchange.files",
    "write_model_report": "reporting.model_report.page",
    "write_report": "reporting.report",
    "write_table": "exchange.files",
}

__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wekaseco' has no attribute {name!r}")
    return getattr(import_module(f"wekaseco.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
