"""Set seco beside real JRip, on Weka's folds: python examples/compare_with_jrip.py"""

from pathlib import Path

import wekaseco

print(wekaseco.compare(Path(__file__).parent / "data", ["seco", "jrip", "jrip -P"], folds=5))
