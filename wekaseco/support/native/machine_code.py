"""Keeping compiled kernels in the cache folder, and loading them.

They are loaded by llvmlite alone, because importing Numba and reading its own cache costs about a second.
"""

import contextlib
import hashlib
import sys
from functools import cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any

from wekaseco.support.errors import WekasecoError
from wekaseco.support.files import cache_folder, write_whole
from wekaseco.support.native.c_library import bind_mathematics
from wekaseco.support.native.reach import Reach
from wekaseco.support.progress import while_compiling

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_compilations = count(1)


class Library:
    """An object file in memory. Its code lasts as long as this does."""

    def __init__(self, code: bytes) -> None:
        import llvmlite.binding as llvm

        bind_mathematics()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address_of(self, name: str) -> int:
        return self._engine.get_function_address(name)


def load(name: str, reach: Reach) -> Library:
    key = hashlib.sha256(_toolchain() + reach.description.encode()).hexdigest()
    path = cache_folder() / "kernels" / f"{name}-{key[:24]}.bin"
    return Library(_stored(path) or _compile_and_store(name, reach, path))


def _stored(path: Path) -> bytes | None:
    """A file is a checksum and then the code, since LLVM would crash on a damaged one."""
    with contextlib.suppress(OSError):
        content = path.read_bytes()
        code = content[_CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() == content[:_CHECKSUM_BYTES]:
            return code
    return None


def _compile_and_store(name: str, reach: Reach, path: Path) -> bytes:
    if (number := next(_compilations)) == 1:
        print(
            "wekaseco: compiling for this machine, which takes some seconds the first time", file=sys.stderr
        )
    with while_compiling(name, number):
        from wekaseco.support.native.compiler import compile_kernels

        code = compile_kernels(reach, _target_machine())
    # Where the cache cannot be written, the next run compiles again.
    with contextlib.suppress(OSError, WekasecoError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, hashlib.sha256(code).digest() + code)
    return code


@cache
def _toolchain() -> bytes:
    """Changes with the processor, with the versions of Python, Numba and LLVM, and with how we compile."""
    import llvmlite

    versions = (sys.version_info[:2], _numba_version(), llvmlite.__version__)
    digest = hashlib.sha256(repr((_host(), versions)).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.digest()


def _numba_version() -> bytes:
    """The file that states it. Asking Numba or importlib.metadata would slow every start."""
    spec = find_spec("numba")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("Numba is not installed")
    return Path(spec.origin).with_name("_version.py").read_bytes()


@cache
def _host() -> tuple[str, str, str]:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target_machine() -> Any:
    import llvmlite.binding as llvm

    triple, cpu, features = _host()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(cpu, features, opt=3, reloc=relocation, jit=True)
