"""Our arrays, records and structs as Numba's types. Unlike its own arrays, they need nothing of it at run time."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from wekaseco.support.native.addresses import call_address
from wekaseco.support.native.structs import Array

_SCALARS: dict[Any, Any] = {int: types.int64, float: types.float64, bool: types.boolean, None: types.void}
_BYTE = ir.IntType(8)
_INTEGER = ir.IntType(64)


class _Member(NamedTuple):
    offset: int
    type: Any


class _Fields(types.Type):
    """A pointer to a struct or a record."""

    def __init__(self, members: dict[str, _Member]) -> None:
        self.members = members
        super().__init__(f"fields{id(self)}")


class _Vector(types.Type):
    """A pointer to the first item."""

    def __init__(self, dtype: np.dtype) -> None:
        self.item = _item_type(dtype)
        self.item_size = dtype.itemsize
        super().__init__(f"vector[{self.item}]")


class _Matrix(types.Type):
    """A pointer to the first row, and the length of each."""

    def __init__(self, dtype: np.dtype) -> None:
        self.row = _Vector(dtype)
        super().__init__(f"matrix[{self.row.item}]")


_POINTERS = (_Fields, _Vector, _Matrix)

register_model(_Fields)(models.OpaqueModel)
register_model(_Vector)(models.OpaqueModel)


@register_model(_Matrix)
class _MatrixModel(models.StructModel):
    def __init__(self, manager: Any, matrix: _Matrix) -> None:
        super().__init__(manager, matrix, [("first_row", matrix.row), ("row_length", types.int64)])


@cache
def numba_type(kind: Any) -> Any:
    if kind in _SCALARS:
        return _SCALARS[kind]
    if isinstance(kind, Array):
        return _Vector(kind.dtype) if kind.dimensions == 1 else _Matrix(kind.dtype)
    offsets = {name: getattr(kind.layout, name).offset for name in kind.kinds}
    return _Fields({name: _Member(offsets[name], numba_type(field)) for name, field in kind.kinds.items()})


@cache
def _item_type(dtype: np.dtype) -> Any:
    if dtype.fields is None:
        return numba.from_dtype(dtype)
    return _Fields({name: _Member(field[1], _item_type(field[0])) for name, field in dtype.fields.items()})


def _widened(item: Any) -> Any:
    """Narrow integers are read as 64-bit ones, so that all arithmetic is of one width."""
    return types.int64 if isinstance(item, types.Integer) and item.bitwidth < 64 else item


def _load(context: Any, builder: Any, address: Any, value_type: Any, region: str) -> Any:
    model = context.data_model_manager[value_type]
    load = builder.load(builder.bitcast(address, model.get_data_type().as_pointer()))
    _keep_apart(builder, load, region)
    if isinstance(value_type, _POINTERS):  # these never change while a kernel runs, not even in a call
        load.set_metadata("invariant.load", builder.module.add_metadata([]))
    return model.from_data(builder, load)


def _store(context: Any, builder: Any, address: Any, value: Any, value_type: Any, region: str) -> None:
    data = context.data_model_manager[value_type].as_data(builder, value)
    store = builder.store(data, builder.bitcast(address, data.type.as_pointer()))
    _keep_apart(builder, store, region)


def _keep_apart(builder: Any, access: Any, region: str) -> None:
    """Tell LLVM that regions never overlap, by type-based alias analysis. Each field is a region, and so are all
    items of one type. A loop can then read `tally.counts` once, though it writes to arrays."""
    module = builder.module
    offset = _INTEGER(0)
    node = module.add_metadata([region, module.add_metadata(["wekaseco"]), offset])
    access.set_metadata("tbaa", module.add_metadata([node, node, offset]))


def _item_address(builder: Any, vector: _Vector, first: Any, index: Any) -> Any:
    item = ir.ArrayType(_BYTE, vector.item_size)
    address = builder.gep(builder.bitcast(first, item.as_pointer()), [index], inbounds=True)
    return builder.bitcast(address, _BYTE.as_pointer())


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Fields

    def generic_resolve(self, owner: _Fields, name: str) -> Any:
        return owner.members[name].type if name in owner.members else None


@lower_getattr_generic(_Fields)
def _get_field(context: Any, builder: Any, owner: _Fields, pointer: Any, name: str) -> Any:
    member = owner.members[name]
    address = builder.gep(pointer, [_INTEGER(member.offset)], inbounds=True)
    return _load(context, builder, address, member.type, f"{owner}.{name}")


@lower_setattr_generic(_Fields)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    owner, value_type = signature.args
    pointer, value = arguments
    member = owner.members[name]
    if isinstance(member.type, _POINTERS):
        raise TypeError(f"a kernel can assign only numbers, and {name} is none")
    address = builder.gep(pointer, [_INTEGER(member.offset)], inbounds=True)
    value = context.cast(builder, value, value_type, member.type)
    _store(context, builder, address, value, member.type, f"{owner}.{name}")


def type_calls(function: Callable[..., Any], resolve: Callable[..., Any]) -> None:
    """`resolve` takes the types of a call's arguments, and gives its signature, or None if they are not ours."""

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, arguments: tuple[Any, ...], _: Any) -> Any:
            return resolve(*map(types.unliteral, arguments))


def _type_of_item(array: Any, index: Any) -> Any:
    if isinstance(array, _Matrix):
        return array.row(array, types.int64)
    return _widened(array.item)(array, types.int64) if isinstance(array, _Vector) else None


def _type_of_assignment(array: Any, index: Any, value: Any) -> Any:
    return types.void(array, types.int64, value) if isinstance(array, _Vector) else None


type_calls(operator.getitem, _type_of_item)
type_calls(operator.setitem, _type_of_assignment)
type_calls(call_address, lambda function, argument: types.void(types.int64, types.int64))


@lower_builtin(operator.getitem, _Matrix, types.int64)
def _get_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    matrix, index = arguments
    first_row, row_length = (builder.extract_value(matrix, place) for place in range(2))
    return _item_address(builder, signature.return_type, first_row, builder.mul(index, row_length))


@lower_builtin(operator.getitem, _Vector, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = signature.args[0]
    address = _item_address(builder, vector, *arguments)
    if isinstance(vector.item, _Fields):
        return address
    item = _load(context, builder, address, vector.item, str(vector))
    return context.cast(builder, item, vector.item, signature.return_type)


@lower_builtin(operator.setitem, _Vector, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector, _, value_type = signature.args
    first, index, item = arguments
    address = _item_address(builder, vector, first, index)
    if isinstance(vector.item, _Fields):
        record = ir.ArrayType(_BYTE, vector.item_size).as_pointer()
        builder.store(builder.load(builder.bitcast(item, record)), builder.bitcast(address, record))
    else:
        item = context.cast(builder, item, value_type, vector.item)
        _store(context, builder, address, item, vector.item, str(vector))
    return context.get_dummy_value()


@lower_builtin(call_address, types.int64, types.int64)
def _call_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    prototype = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer()])
    target = builder.inttoptr(arguments[0], prototype.as_pointer())
    builder.call(target, [builder.inttoptr(arguments[1], _BYTE.as_pointer())])
    return context.get_dummy_value()
