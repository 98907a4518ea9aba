"""A user's heuristic, given as FILE.py:FUNCTION."""

import hashlib
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from types import ModuleType

import numpy as np

from wekaseco.heuristics.families import StoredFormula
from wekaseco.support.errors import OptionError, suggestion
from wekaseco.support.files import read_text

_LOCK = threading.Lock()


@dataclass(frozen=True)
class FileFunction(StoredFormula):
    """It carries the file's text, so a worker needs no file, and an edit during a run has no effect."""

    path: str
    name: str
    source: str = field(repr=False)

    @classmethod
    def read(cls, path: str, name: str) -> "FileFunction":
        function = cls(path, name, read_text(path))
        _define(function)
        return function

    def __call__(self, *arguments: float) -> float:
        return _define(self)(*arguments)

    def fingerprint(self, parameters: tuple[float, ...]) -> str:
        """Changes with the file, with the modules loaded from its folder, and with the values that it gives."""
        digest = hashlib.sha256(self.source.encode())
        folder = Path(self.path).resolve().parent
        for name, module in sorted(sys.modules.copy().items()):
            file = getattr(module, "__dict__", {}).get("__file__") or ""
            if file.startswith(str(folder / name.partition(".")[0])) and not name.startswith("wekaseco"):
                digest.update(Path(file).read_bytes())
        for p, n in product(np.array([1.0, 3, 20, 77]), np.array([0.0, 2, 31, 140])):
            try:
                with np.errstate(all="ignore"):
                    digest.update(repr(self(p, n, np.float64(90), np.float64(150), *parameters)).encode())
            except Exception as error:
                digest.update(type(error).__name__.encode())
        return digest.hexdigest()


@cache
def _define(function: FileFunction) -> Callable[..., float]:
    path = function.path
    name = function.name
    module = ModuleType(f"wekaseco_heuristic_{hashlib.sha256(function.source.encode()).hexdigest()[:12]}")
    module.__file__ = path
    folder = str(Path(path).resolve().parent)
    with _LOCK:
        sys.modules[module.__name__] = module
        if folder not in sys.path:
            sys.path.append(folder)
        try:
            exec(compile(function.source, path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path
            ]
            line = lines[-1] if lines else getattr(error, "lineno", 1)
            cause = error.msg if isinstance(error, SyntaxError) else error
            raise OptionError(f"{path}, line {line}: {type(error).__name__}: {cause}") from error
    if not callable(found := vars(module).get(name)):
        raise OptionError(f"{path} defines no function {name!r}{suggestion(name, vars(module))}")
    return found
