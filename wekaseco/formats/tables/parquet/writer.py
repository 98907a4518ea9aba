"""Writing Parquet."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

from wekaseco.formats.tables.typed_columns import TypedColumns
from wekaseco.support.errors import file_error
from wekaseco.support.files import FilePath, write_whole


def write_parquet(columns: TypedColumns, path: FilePath) -> None:
    arrays = {}
    for name, cells in columns:
        while name in arrays:  # other programs cannot open a file with two columns of one name
            name += "_"
        arrays[name] = list(cells)
    content = io.BytesIO()
    try:
        pq.write_table(pa.table(arrays), content)
    except UnicodeEncodeError as error:
        raise file_error(path, None, f"cannot be written: {error.object[:60]!a} is not valid text") from None
    write_whole(path, content.getvalue())
