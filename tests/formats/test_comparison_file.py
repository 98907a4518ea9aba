"""Numbers in a saved comparison that no run gives."""

import numpy as np
import pytest
from helpers import FILES

from wekaseco import WekasecoError, load_comparison


@pytest.mark.parametrize(
    ("name", "value"),
    [("weights", 1e308), ("distributions", 1e200), ("model_sizes", np.inf), ("model_sizes", -1)],
)
def test_a_number_that_metrics_cannot_use_is_refused(name, value, tmp_path):
    with np.load(FILES / "models" / "comparison-v1.npz") as stored:
        arrays = dict(stored)
    arrays[f"0/{name}"].flat[0] = value
    np.savez(tmp_path / "c.npz", **arrays)
    with pytest.raises(WekasecoError, match=rf"c\.npz: .*{name} has a value out of range"):
        load_comparison(tmp_path / "c.npz")
