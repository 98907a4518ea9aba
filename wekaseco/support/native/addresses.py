"""The one thing that kernels do which Numba cannot compile from Python. `numba_types` supplies its code."""

import ctypes

PROTOTYPE = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


def call_address(function: int, argument: int) -> None:
    PROTOTYPE(function)(argument)
