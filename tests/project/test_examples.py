import subprocess
import sys

import pytest
from helpers import ROOT

EXPECTED = {
    "compare_with_jrip.py": "Overall, on 3 data sets",
    "csv_to_sql.py": "The database agrees on every row: True",
    "foil.py": "else cultivator",
    "own_heuristic.py": "lower bound",
    "own_pruning.py": "rank by AUC",
    "probabilities.py": "m-estimates with m = 5",
}


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.name)
def test_example(script, tmp_path):
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert EXPECTED[script.name] in done.stdout
    if script.name == "own_pruning.py":
        assert len(script.read_text(encoding="utf-8").splitlines()) < 40
        for table in ("auc", "size"):
            assert r"data set & JRip & IREP & PART & J48 \\" in (tmp_path / f"{table}.tex").read_text()
        assert (tmp_path / "ranks.pdf").read_bytes().startswith(b"%PDF")
