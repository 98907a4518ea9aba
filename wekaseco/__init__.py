"""Learn if-then rules from tables, and compare them with Weka's JRip.

The names in `__all__` are the public interface. Everything else may change.
"""

from importlib import import_module
from typing import Any

from wekaseco.version import __version__

# Imported on first use, so that the command line pays only for what it runs.
_HOMES = {
    "Attribute": "data",
    "Condition": "rules",
    "Model": "model",
    "Rule": "rules",
    "Table": "data",
    "WekasecoError": "errors",
    "WekasecoWarning": "errors",
    "compare": "evaluation.compare",
    "learn": "registry",
    "read_arff": "formats.arff_reader",
    "write_arff": "formats.arff_writer",
    "write_report": "report",
}

__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wekaseco' has no attribute {name!r}")
    return getattr(import_module(f"wekaseco.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
