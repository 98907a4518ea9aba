import subprocess
import sys

import pytest
from helpers import ROOT

EXPECTED = {
    "compare_with_jrip.py": "Overall, on 3 data sets",
    "csv_to_sql.py": "The database agrees on every row: True",
    "own_heuristic.py": "lower bound",
    "probabilities.py": "m-estimates with m = 5",
}


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.name)
def test_example(script, tmp_path):
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert EXPECTED[script.name] in done.stdout
