"""A user's heuristic, given as FILE.py:FUNCTION."""

import hashlib
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from wekaseco.heuristics.families import Heuristic, StoredFormula
from wekaseco.support.user_code import UserCode


@dataclass(frozen=True)
class FileFunction(StoredFormula):
    code: UserCode

    def __call__(self, *arguments: float, **context: float) -> float:
        return self.code.load()(*arguments, **context)

    def fingerprint(self, heuristic: Heuristic) -> str:
        """Changes with the file, with the modules loaded from its folder, and with the values that it gives."""
        digest = hashlib.sha256(self.code.source.encode())
        folder = Path(self.code.path).resolve().parent
        for name, module in sorted(sys.modules.copy().items()):
            file = getattr(module, "__dict__", {}).get("__file__") or ""
            if file.startswith(str(folder / name.partition(".")[0])) and not name.startswith("wekaseco"):
                digest.update(Path(file).read_bytes())
        for p, n in product(np.array([1.0, 3, 20, 77]), np.array([0.0, 2, 31, 140])):
            try:
                with np.errstate(all="ignore"):
                    digest.update(repr(heuristic(p, n, np.float64(90), np.float64(150))).encode())
            except Exception as error:
                digest.update(type(error).__name__.encode())
        return digest.hexdigest()
