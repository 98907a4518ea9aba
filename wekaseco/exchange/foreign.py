"""Tables from and to other libraries: frames, NumPy, liac-arff and python-weka-wrapper3."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Column, Table
from wekaseco.data.calendars import to_gregorian
from wekaseco.data.class_numbers import MOST_IN_A_FRAME, are_class_numbers, warn_of_class_numbers
from wekaseco.data.column_values import columns_in, table_of, with_columns
from wekaseco.data.roles import with_aside, with_roles
from wekaseco.exchange.frame_columns import column_of, training_column
from wekaseco.exchange.frames import as_pandas, is_frame
from wekaseco.formats.tables.any_format import read_table
from wekaseco.formats.tables.declaring import declared, warn_of_unmatched
from wekaseco.formats.tables.read_options import DECLARING, ColumnChoice, ReadOptions
from wekaseco.screening.identifiers import with_suspects, without_identifiers
from wekaseco.support.errors import DataError, suggestion, warn

COLUMN_KEYWORDS = ("group", "groups", "time", "weight", "exposure", "numeric_class", "use", *DECLARING)


def as_table(
    data: Any,
    y: Any = None,
    *,
    class_attribute: int | str | None = None,
    weights: Any = None,
    nominal: Collection[str] = (),
    group: int | str | None = None,
    time: int | str | None = None,
    weight: int | str | None = None,
    use: Collection[str] = (),
    groups: Any = None,
    missing: Any = None,
    special: Any = None,
    order: Any = None,
    exact_labels: Any = (),
    exposure: int | str | None = None,
    numeric_class: bool = False,
) -> Table:
    """A table from a file, or from another library's data.

    Args:
        data: a table, a file's path, a frame, a mapping of columns, a 2-D array, liac-arff's dict or python-weka-
            wrapper3's Instances.
        y: each row's class, for a frame, a mapping or an array.
        class_attribute: in place of `y`, the class's column, as a name, `first`, `last` or a position from 1. By
            default it is the one that the data declares, or else the last.
        weights: each row's weight. By default the data's own, or else 1.
        nominal: the names of columns whose numbers are labels, in a file, a frame, a mapping or an array.
        group: the column that marks rows which belong together.
        time: the column that puts the rows in order of time.
        weight: in place of `weights`, the column that holds them.
        use: the columns to learn from even if they look like identifiers.
        groups: in place of `group`, each row's group.
        missing: codes for no value: a list for all columns, or a mapping from a column's name to its own.
        special: likewise, numbers that are codes, to be kept apart from the others and from each other.
        order: a mapping from a column's name to its labels, from the lowest.
        exact_labels: the columns whose labels stay as they are written, or True for all. Those of `y` always do.
        exposure: the column that says for how much time, or of how many units, the class is a count or an amount.
        numeric_class: whether the class is a number to predict, even if it has only whole numbers.
    """
    if y is not None and class_attribute is not None:
        raise DataError("give the class either as y or as class_attribute, not both")
    if weight is not None and weights is not None:
        raise DataError("give the weights either as a column's name or row by row, not both")
    options = ReadOptions(
        class_attribute,
        nominal=_names(nominal),
        group=group,
        time=time,
        weight=weight,
        use=_names(use or ()),
        missing=missing,
        special=special,
        order=order,
        exact_labels=exact_labels,
        exposure=exposure,
        numeric_class=numeric_class,
    )
    if isinstance(data, str | os.PathLike):
        table = read_table(data, options)
    elif (typed := typed_table(data)) is not None:
        if nominal:
            raise DataError(f"{typed.source} declares its own types, so `nominal` does not apply")
        typed.check()
        table = typed if class_attribute is None else typed.with_class(class_attribute)
        names = list(table.header.positions)
        declarations = options.declarations(names, table.source)
        warn_of_unmatched(table, declarations)
        table = declared(table, declarations)
        options = replace(options, class_attribute=None)
        roles = ColumnChoice.of(options, names, table.source, table.header.class_index).roles
        table = with_roles(table, roles)
        table = table if isinstance(data, Table) else with_suspects(table, used=roles)
    else:
        table = _from_cells(named_cells(data), as_pandas(y), options)
        y = None
    if y is not None:
        raise DataError(f"{table.source} has its own class column; leave out y")
    table = table if groups is None else _with_groups(table, as_pandas(groups))
    return table if weights is None else replace(table, weights=weights)


def _with_groups(table: Table, groups: Any) -> Table:
    if (named := table.column_in("group")) is not None:
        raise DataError(f"{table.source} has its groups in {named.attribute.name!r}; leave out groups")
    cells = groups if hasattr(groups, "iloc") else _array(groups)
    if np.shape(cells) != (len(table),):
        raise DataError(f"groups must have one value for each row, but has the shape {np.shape(cells)}")
    name = str(getattr(groups, "name", None) or "groups")
    return with_aside(table, column_of(name, cells, as_labels=True), "group")


def is_typed(data: Any) -> bool:
    """Whether it declares its attributes."""
    return isinstance(data, Table) or _is_liac_arff(data) or _is_instances(data)


def _is_liac_arff(data: Any) -> bool:
    return isinstance(data, Mapping) and "attributes" in data and "data" in data


def _is_instances(data: Any) -> bool:
    return not is_frame(data) and (hasattr(data, "jobject") or hasattr(data, "numInstances"))


def typed_table(data: Any) -> Table | None:
    """The table of anything that declares its attributes, or else None."""
    if isinstance(data, Table):
        return data
    if _is_liac_arff(data):
        return _from_liac_arff(data)
    if _is_instances(data):
        from wekaseco.weka.transfer import from_instances

        return from_instances(getattr(data, "jobject", data))
    return None


def array_names(count: int) -> list[str]:
    """What we call the columns of an array."""
    return [f"x{index}" for index in range(count)]


def _names(given: Any) -> list[str]:
    return [str(given)] if isinstance(given, str | int) else list(map(str, given))


def named_cells(data: Any, names: Sequence[str] | None = None) -> dict[str, Any]:
    """The columns of a frame, a mapping or a 2-D array. An array's are called `names`, or x0, x1, …"""
    if is_frame(data) or isinstance(data, Mapping):
        data = as_pandas(data)
        cells = {str(name): c if hasattr(c, "iloc") else _array(c, least=1) for name, c in data.items()}
        if len(cells) != len(data.keys()):
            raise DataError("two columns have the same name; rename one")
        if len({np.shape(column) for column in cells.values()}) > 1:
            raise DataError("the columns differ in length")
        return cells
    if hasattr(data, "toarray"):
        raise DataError("sparse matrices are not supported; call toarray() first")
    array = _array(data)
    if array.ndim != 2:
        raise DataError(f"the data must be a frame or a 2-D array of rows, not of shape {array.shape}")
    if names is not None and array.shape[1] != len(names):
        raise DataError(f"the data has {array.shape[1]} columns, but the model was learned from {len(names)}")
    return dict(zip(names or array_names(array.shape[1]), array.T, strict=True))


def _array(cells: Any, least: int = 0) -> np.ndarray:
    """A list that mixes numbers and text must not become all text."""
    if np.ma.isMaskedArray(cells):
        return np.where(np.ma.getmaskarray(cells), np.array(None), cells.data)
    array = np.asarray(cells, dtype=None if hasattr(cells, "__array__") else object)
    return array.reshape(1) if array.ndim < least else array


def _from_cells(cells: dict[str, Any], y: Any, options: ReadOptions) -> Table:
    nominal = options.nominal
    for name in nominal:
        if name not in cells:
            raise DataError(f"there is no column {name!r}{suggestion(str(name), cells)} to make nominal")
    if y is not None:
        name = str(getattr(y, "name", None) or "class")
        while name in cells:
            name += "_"
        cells = cells | {name: y if hasattr(y, "iloc") else _array(y)}
        if len({np.shape(column) for column in cells.values()}) > 1:
            raise DataError(f"y must have one label for each row, but has the shape {np.shape(y)}")
    if not cells:
        raise DataError("the data has no columns")
    choice = ColumnChoice.of(replace(options, nominal=()), list(cells), "data")
    target = choice.target
    declarations = options.declarations(list(cells), "data")
    columns = []
    for position, (name, column) in enumerate(cells.items()):
        meaning = declarations.of(name)
        as_labels = name in nominal or choice.roles.get(name) == "group" or bool(meaning.order)
        if position == target and not as_labels and options.may_have_class_numbers:
            as_labels = _holds_classes(column_of(name, column, y is not None, meaning.missing), y is not None)
        if position == target and y is not None:  # scikit-learn holds predictions against `y` as it is
            columns.append(column_of(name, column, as_labels))
        else:
            columns.append(training_column(name, column, meaning, as_labels))
    table = table_of(columns, target)
    warn_of_unmatched(table, declarations)
    table = declared(table, declarations)
    if y is not None:
        table = with_columns(table, [*columns_in(table)[:-1], columns[-1]])
    table = with_roles(table, choice.roles)
    return without_identifiers(table, used=choice.roles, is_frame=True)


def _holds_classes(plain: Column, is_y: bool) -> bool:
    """Whole numbers that come as `y` do, however many, as in scikit-learn."""
    if plain.attribute.kind != "numeric":
        return True
    are_classes = are_class_numbers(plain.values, np.inf if is_y else MOST_IN_A_FRAME)
    if are_classes and not is_y:
        warn_of_class_numbers(plain, "data", "numeric_class=True (--numeric on the command line)")
    return are_classes


def _from_liac_arff(document: Mapping[str, Any]) -> Table:
    relation = str(document.get("relation") or "data")
    attributes = document["attributes"]
    rows = document["data"]
    if isinstance(rows, tuple) and len(rows) == 3:
        raise DataError(f"{relation}: load it with return_type=arff.DENSE or arff.LOD, not as coordinates")
    rows = list(rows)
    sparse = [isinstance(row, Mapping) for row in rows]
    for number, row in enumerate(rows, 1):
        if not sparse[number - 1] and len(row) != len(attributes):
            raise DataError(
                f"{relation}: row {number} has {len(row)} values for {len(attributes)} attributes"
            )
    columns = []
    for index, (name, kind) in enumerate(attributes):
        cells = [
            row.get(index, 0) if is_sparse else row[index]
            for row, is_sparse in zip(rows, sparse, strict=True)
        ]
        try:
            columns.append(_liac_column(str(name), kind, cells))
        except (KeyError, ValueError, TypeError) as error:
            raise DataError(f"{relation}: {name!r} holds a value that it does not declare: {error}") from None
    return replace(table_of(columns, relation=relation), sparse=np.array(sparse, dtype=bool))


def _liac_column(name: str, kind: Any, cells: list[Any]) -> Column:
    if isinstance(kind, str) and kind.upper() != "STRING":
        return Column(Attribute(name), np.array(cells, dtype=np.float64))
    if isinstance(kind, str):
        attribute = Attribute(
            name, "string", tuple(dict.fromkeys(str(cell) for cell in cells if cell is not None))
        )
        cells = [cell if cell is None else str(cell) for cell in cells]
    else:
        attribute = Attribute(name, "nominal", tuple(map(str, kind)))
    # With encode_nominal=True, liac-arff gives a label's position.
    codes = [attribute.codes[cell] if isinstance(cell, str) else cell for cell in cells]
    return Column(attribute, np.array(codes, dtype=np.float64))


def to_frame(table: Table) -> Any:
    """A pandas frame with categorical, text and date columns. The rows' weights stay in `table.weights`.

    Args:
        table: a table, or anything else that `as_table` takes.
    """
    import pandas as pd

    columns = {}
    for attribute, values in columns_in(as_table(table)):
        if attribute.kind == "nominal":
            codes = np.nan_to_num(values, nan=-1).astype(int)
            columns[attribute.name] = pd.Categorical.from_codes(
                codes, attribute.labels, attribute.usage.ordered
            )
        elif attribute.kind == "date":
            columns[attribute.name] = _dates(values)
        else:
            columns[attribute.name] = _cells(attribute, values)
    return pd.DataFrame(columns)


def to_numpy(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """X and y, with labels as text and dates as milliseconds. X holds objects if any of it is text.

    Args:
        table: a table, or anything else that `as_table` takes.
    """
    table = as_table(table)
    columns = [_cells(*column) for column in columns_in(table)]
    y = columns.pop(table.header.class_index)
    return np.column_stack(columns) if columns else np.empty((len(table), 0)), y


def to_liac_arff(table: Table) -> dict[str, Any]:
    """The dict that `arff.dump` writes. liac-arff has no dates, so they become numbers of milliseconds.

    Args:
        table: a table, or anything else that `as_table` takes.
    """
    table = as_table(table)
    if (table.weights != 1).any():
        warn(f"{table.source}: liac-arff has no row weights, so they are left out")
    kinds = {"numeric": "NUMERIC", "date": "NUMERIC", "string": "STRING"}
    columns = [_cells(*column).tolist() for column in columns_in(table)]
    return {
        "relation": table.header.relation,
        "attributes": [(a.name, kinds.get(a.kind) or list(a.labels)) for a in table.attributes],
        "data": [[None if cell != cell else cell for cell in row] for row in zip(*columns, strict=True)],
    }


def to_instances(table: Table) -> Any:
    """python-weka-wrapper3's Instances. This starts the JVM.

    Args:
        table: a table, or anything else that `as_table` takes.
    """
    from wekaseco.weka import transfer

    table = as_table(table)
    instances = transfer.to_instances(table)
    from weka.core.dataset import Instances

    return Instances(instances)


def _cells(attribute: Attribute, values: np.ndarray) -> np.ndarray:
    if attribute.is_ordered:
        return values.copy()
    return np.array([*attribute.labels, None], dtype=object)[np.nan_to_num(values, nan=-1).astype(np.intp)]


def _dates(milliseconds: np.ndarray) -> np.ndarray:
    moments = np.nan_to_num(to_gregorian(milliseconds)).astype(np.int64).astype("datetime64[ms]")
    return np.where(np.isnan(milliseconds), np.datetime64("NaT", "ms"), moments)
