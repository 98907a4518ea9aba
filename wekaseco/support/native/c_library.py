"""The functions of the C library that machine code may call."""

import ctypes
import sys

_MATHEMATICS = ("exp", "exp2", "log", "log2", "log10", "log1p", "pow", "sqrt")
FUNCTIONS = frozenset({*_MATHEMATICS, "memcpy", "memmove", "memset"})


def bind_mathematics() -> None:
    """Give kernels the C library of Python's `math`. LLVM would take Numba's choice if that is imported, and else
    the first library that it finds, which on Windows is an older one with other last digits."""
    import llvmlite.binding as llvm

    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    for name in _MATHEMATICS:
        llvm.add_symbol(name, ctypes.cast(library[name], ctypes.c_void_p).value)
