"""Learn if-then rules from tables, and compare them with Weka's JRip.

The names in `__all__` are the public interface. Everything else may change.
"""

from importlib import import_module
from typing import Any

from wekaseco.version import __version__

# Imported on first use, so that the command line pays only for what it runs.
_HOMES = {
    "CN2Classifier": "estimators",
    "CompactRuleClassifier": "estimators",
    "Condition": "rules",
    "JRipClassifier": "estimators",
    "Model": "model",
    "RipperClassifier": "estimators",
    "SeCoClassifier": "estimators",
    "Table": "data",
    "WekaStratifiedKFold": "estimators",
    "WekasecoError": "support.errors",
    "WekasecoWarning": "support.errors",
    "as_table": "exchange.foreign",
    "compare": "evaluation.compare",
    "learn": "learners.registry",
    "load_model": "model",
    "parse_rules": "learners.registry",
    "read_arff": "formats.tables.arff.reader",
    "read_csv": "formats.tables.csv.reader",
    "to_frame": "exchange.foreign",
    "to_instances": "exchange.foreign",
    "to_liac_arff": "exchange.foreign",
    "to_numpy": "exchange.foreign",
    "write_arff": "exchange.writing",
    "write_csv": "exchange.writing",
    "write_report": "reporting.report",
}

__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wekaseco' has no attribute {name!r}")
    return getattr(import_module(f"wekaseco.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
