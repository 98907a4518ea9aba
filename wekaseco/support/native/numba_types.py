"""Our arrays, records and structs as Numba's types. Unlike its own arrays, they need nothing of it at run time."""

import operator
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
)

from wekaseco.support.native.addresses import call_address
from wekaseco.support.native.structs import Array

OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True}  # x/0 gives inf or NaN, and does not raise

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


def _item_address(context: Any, builder: Any, vector: _Vector, first: Any, index: Any) -> Any:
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


@intrinsic
def _get_row(typing: Any, matrix: _Matrix, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first_row, row_length = (builder.extract_value(arguments[0], place) for place in range(2))
        return _item_address(context, builder, matrix.row, first_row, builder.mul(arguments[1], row_length))

    return matrix.row(matrix, types.int64), generate


@intrinsic
def _get_item(typing: Any, vector: _Vector, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _item_address(context, builder, vector, *arguments)
        if isinstance(vector.item, _Fields):
            return address
        item = _load(context, builder, address, vector.item, str(vector))
        return context.cast(builder, item, vector.item, signature.return_type)

    return _widened(vector.item)(vector, types.int64), generate


@intrinsic
def _set_item(typing: Any, vector: _Vector, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, place, item = arguments
        address = _item_address(context, builder, vector, first, place)
        if isinstance(vector.item, _Fields):
            record = ir.ArrayType(_BYTE, vector.item_size).as_pointer()
            builder.store(builder.load(builder.bitcast(item, record)), builder.bitcast(address, record))
        else:
            item = context.cast(builder, item, value, vector.item)
            _store(context, builder, address, item, vector.item, str(vector))
        return context.get_dummy_value()

    return types.void(vector, types.int64, value), generate


@intrinsic
def _call(typing: Any, function: Any, argument: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        prototype = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer()])
        target = builder.inttoptr(arguments[0], prototype.as_pointer())
        builder.call(target, [builder.inttoptr(arguments[1], _BYTE.as_pointer())])
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), generate


@overload(operator.getitem, strict=False, jit_options=OPTIONS)
def _getitem(array: Any, index: Any) -> Any:
    if isinstance(array, _Matrix):
        return lambda array, index: _get_row(array, index)
    if isinstance(array, _Vector):
        return lambda array, index: _get_item(array, index)
    return None


@overload(operator.setitem, strict=False, jit_options=OPTIONS)
def _setitem(array: Any, index: Any, value: Any) -> Any:
    if isinstance(array, _Vector):
        return lambda array, index, value: _set_item(array, index, value)
    return None


@overload(call_address, strict=False, jit_options=OPTIONS)
def _call_address(function: Any, argument: Any) -> Any:
    return lambda function, argument: _call(function, argument)
