"""Parts of a kernel that can be exchanged: it calls another module's kernel, or Python, by address."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

from wekaseco.support.native.addresses import PROTOTYPE, call_address
from wekaseco.support.native.kernels import Entry, kernel
from wekaseco.support.native.structs import Struct

Argument = TypeVar("Argument", bound=Struct)


class Callback(Struct):
    """A function with the struct that it takes and gives its results in. After one failure it is not run again."""

    function: int
    argument: int
    is_python: bool
    has_failed: bool = False

    @classmethod
    def of(cls, function: Callable[[Argument], None], argument: Argument) -> "Callback":
        address = function.address if isinstance(function, Entry) else None
        callback = cls(function=address or 0, argument=argument.address, is_python=address is None)
        callback._bind(function, argument)
        return callback

    def _bind(self, function: Callable[[Any], None], argument: Struct) -> None:
        self._work = function, argument
        self._failure: BaseException = KeyboardInterrupt()  # the one failure that can strike outside `try`
        if self.is_python:
            self._thunk = PROTOTYPE(self._run_in_python)
            self.function = ctypes.cast(self._thunk, ctypes.c_void_p).value or 0

    def _run_in_python(self, _: int) -> None:
        try:
            self.run()
            self.has_failed = False
        except BaseException as error:  # it cannot pass through machine code
            self._failure = error

    def run(self) -> None:
        """Call it from Python."""
        function, argument = self._work
        function(argument)

    def raise_failure(self) -> None:
        """After a kernel has returned, raise what Python raised inside it."""
        if self.has_failed:
            raise self._failure


@kernel
def call(callback: Callback) -> None:
    if not callback.has_failed:
        callback.has_failed = callback.is_python  # until Python says that it ended well
        call_address(callback.function, callback.argument)
