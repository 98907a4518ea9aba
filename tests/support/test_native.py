"""The kernel cache, through fresh processes."""

import os
import subprocess
import sys

import numpy as np
import pytest

from wekaseco.support.native import Float64s, Kernels, Struct

SCRIPT = """
import sys
from wekaseco.data import Attribute, Header, Table
from wekaseco.search.tally import count_rules
table = Table.build(Header((Attribute("class", "nominal", ("a", "b")),), 0), [[0], [1], [1]])
print(count_rules([], table).rules[0].counts, "numba" in sys.modules)
"""


def run(cache):
    environment = os.environ | {"WEKASECO_CACHE": str(cache)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    return done.stdout.strip(), "compiling" in done.stderr


def test_the_first_run_compiles_and_says_so_and_a_damaged_cache_is_replaced(tmp_path):
    assert run(tmp_path) == ("(1.0, 2.0) True", True)
    assert run(tmp_path) == ("(1.0, 2.0) False", False)
    (cached,) = (tmp_path / "kernels").iterdir()
    cached.write_bytes(cached.read_bytes()[:-100])
    assert run(tmp_path) == ("(1.0, 2.0) True", True)


def test_a_cache_that_cannot_be_written_does_no_harm(tmp_path):
    (tmp_path / "file").write_text("")
    assert run(tmp_path / "file") == ("(1.0, 2.0) True", True)


def test_a_kernel_that_allocates_is_refused_before_it_can_crash():
    def allocate(size: int) -> int:
        return np.arange(size).sum()

    with pytest.raises(TypeError, match="allocates or raises"):
        Kernels("refused", allocate).load()


def test_a_struct_refuses_an_array_that_a_kernel_would_misread():
    class Holder(Struct):
        numbers: Float64s

    for array in (np.arange(4), np.arange(4.0)[::2]):
        with pytest.raises(TypeError, match="contiguous array of float64"):
            Holder(numbers=array)
