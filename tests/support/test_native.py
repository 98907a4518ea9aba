"""Declaring, compiling, caching and checking kernels."""

import ctypes
import math
import os
import subprocess
import sys
from contextlib import nullcontext
from typing import Annotated, Any

import numpy as np
import pytest

from wekaseco import WekasecoWarning
from wekaseco.support.native import (
    Array,
    Callback,
    Float64Matrix,
    Float64s,
    Int32s,
    Kernels,
    Record,
    Struct,
    call,
    checked_mode,
)

BOTH_MODES = pytest.mark.parametrize("mode", [nullcontext, checked_mode])

PARTS = """
from wekaseco.support.native import Struct, kernel
from constants import FACTOR

class Pair(Struct):
    first: int
    second: int

@kernel
def scaled(number):
    return FACTOR * number
"""
PROGRAM = """
import sys
import parts
from wekaseco.support.native import Kernels

@Kernels("trial").entry
def difference(pair: parts.Pair) -> int:
    return parts.scaled(pair.first) - pair.second

print(difference(parts.Pair(first=5, second=1)), "numba" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    """Runs a program whose kernel has parts in two other modules. Gives its output and its errors."""
    for name, text in {"constants": "FACTOR = 2", "parts": PARTS, "program": PROGRAM}.items():
        (tmp_path / f"{name}.py").write_text(text)

    def run(**settings):
        environment = (
            os.environ | {"WEKASECO_CACHE": str(tmp_path / "cache"), "WEKASECO_DEBUG": ""} | settings
        )
        command = [sys.executable, "-B", tmp_path / "program.py"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip(), done.stderr

    return run


def test_the_first_run_compiles_and_says_so_and_a_damaged_cache_is_replaced(run, tmp_path):
    compiling = "9 True", "wekaseco: compiling for this machine, which takes some seconds the first time\n"
    assert run() == compiling
    assert run() == ("9 False", "")
    (cached,) = (tmp_path / "cache" / "kernels").iterdir()
    cached.write_bytes(cached.read_bytes()[:-100])
    assert run() == compiling


def test_a_cache_that_cannot_be_written_does_no_harm(run, tmp_path):
    (tmp_path / "cache").write_text("")
    assert run()[0] == "9 True"


def test_the_cache_follows_whatever_a_kernel_is_made_of(run, tmp_path):
    def edit(name, old, new):
        path = tmp_path / f"{name}.py"
        path.write_text(path.read_text().replace(old, new))

    assert run()[0] == "9 True"
    edit("constants", "2", "3")
    assert run()[0] == "14 True"
    edit("parts", "FACTOR * number", "FACTOR + number")
    assert run()[0] == "7 True"
    edit("parts", "first: int\n    second: int", "second: int\n    first: int")
    assert run()[0] == "7 True"
    edit("parts", "@kernel", "# A comment changes no code.\n@kernel")
    assert run()[0] == "7 False"


def test_another_numba_compiles_again_and_its_failure_leaves_plain_python(run, tmp_path):
    run()
    (tmp_path / "numba").mkdir()
    (tmp_path / "numba" / "_version.py").write_text("version = '99'")
    (tmp_path / "numba" / "__init__.py").write_text("raise ImportError('Numba needs another NumPy')")
    output, errors = run()
    assert output == "9 False"
    assert (
        "compiling failed with ImportError: Numba needs another NumPy; so the search runs as plain" in errors
    )


def test_the_environment_can_ask_for_plain_python(run, tmp_path):
    assert run(WEKASECO_CHECKED="1") == ("9 False", "")
    output, errors = run(NUMBA_DISABLE_JIT="1")
    assert output == "9 False"
    assert "NUMBA_DISABLE_JIT is set" in errors
    assert not (tmp_path / "cache").exists()
    assert run(WEKASECO_CHECKED="false", NUMBA_DISABLE_JIT="0")[0] == "9 True"


def test_a_kernel_that_allocates_never_runs_as_machine_code(monkeypatch):
    monkeypatch.delenv("WEKASECO_DEBUG", raising=False)

    @Kernels("refused").entry
    def allocate(size: int) -> int:
        return np.arange(size).sum()

    with pytest.warns(WekasecoWarning, match="compiling failed"):
        assert allocate(5) == 10


KERNELS = Kernels("trial")


class Item(Record):
    count: int
    is_odd: bool


class Inner(Struct):
    narrow: Int32s
    calls: int = 0


class Outer(Struct):
    inner: Inner
    matrix: Float64Matrix
    items: Annotated[Any, Array(Item.dtype)]
    visit: Callback


@KERNELS.entry
def visit(inner: Inner) -> None:
    inner.calls += 1


@KERNELS.entry
def work(outer: Outer, row: int, column: int) -> float:
    outer.items[0].count = outer.inner.narrow[0] * outer.inner.narrow[0]
    outer.items[0].is_odd = outer.items[0].count % 2 == 1
    outer.items[1] = outer.items[0]
    call(outer.visit)
    call(outer.visit)
    return outer.matrix[row][column] / outer.matrix[0][0]


@KERNELS.entry
def first(numbers: Float64s) -> float:
    return numbers[0]


def new_outer(function=visit):
    inner = Inner(narrow=np.array([100_001], dtype=np.int32))
    matrix = np.arange(6.0).reshape(2, 3)
    return Outer(
        inner=inner, matrix=matrix, items=np.zeros(2, Item.dtype), visit=Callback.of(function, inner)
    )


@BOTH_MODES
def test_both_modes_have_the_same_arithmetic_and_memory(mode):
    with mode():
        outer = new_outer()
        assert work(outer, 1, 2) == math.inf
        assert math.isnan(work(outer, 0, 0))
    assert outer.items.tolist() == [(10_000_200_001, True)] * 2
    assert outer.inner.calls == 4


@pytest.mark.parametrize(("row", "column"), [(2, 0), (0, 3), (-1, 0), (1, -1)])
def test_the_checked_mode_guards_both_ends_of_both_axes(row, column):
    with checked_mode(), pytest.raises(IndexError, match="a kernel used the index"):
        work(new_outer(), row, column)


@BOTH_MODES
def test_a_failure_in_python_is_kept_for_the_caller_and_ends_the_calls(mode):
    def fail(inner):
        inner.calls += 1
        raise ZeroDivisionError

    outer = new_outer(fail)
    with mode():
        work(outer, 1, 1)
    assert outer.inner.calls == 1
    with pytest.raises(ZeroDivisionError):
        outer.visit.raise_failure()


@BOTH_MODES
@pytest.mark.parametrize("array", [np.arange(4), np.arange(4.0)[::2], np.ones((2, 2))])
def test_an_array_that_a_kernel_would_misread_is_refused(array, mode):
    class Holder(Struct):
        numbers: Float64s

    with pytest.raises(TypeError, match="contiguous 1-D array of float64"):
        Holder(numbers=array)
    with mode(), pytest.raises(TypeError, match="contiguous 1-D array of float64"):
        first(array)


def test_no_pointer_can_be_left_null_or_point_to_another_struct():
    with pytest.raises(TypeError, match="lacks or does not know: narrow"):
        Inner()
    with pytest.raises(TypeError, match="needs Inner, not Outer"):
        visit(new_outer())


def test_kernels_take_their_mathematics_from_pythons_library_whatever_llvm_was_told():
    import llvmlite.binding as llvm

    @Kernels("logarithm").entry
    def logarithm(x: float) -> float:
        return math.log(x)

    import numba.core.base  # noqa: F401  (it names functions to LLVM as it loads, which must come first)

    other = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(lambda x: -1.0)
    llvm.add_symbol("log", ctypes.cast(other, ctypes.c_void_p).value)
    numbers = np.random.default_rng(1).random(5000).tolist()
    assert list(map(logarithm, numbers)) == list(map(math.log, numbers))
