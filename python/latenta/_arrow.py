"""Arrow columns, and those of pandas and Polars that are Arrow underneath, as buffers for the engine to read."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np

# Many chunks of fewer texts, as `pd.concat` can leave, take longer to hand over one by one than to copy.
_SMALL_CHUNK = 64


def as_arrow(column: Any) -> Any:
    """The column as a `pyarrow.ChunkedArray` if that takes no copy, or else None."""
    if hasattr(column, "iloc"):
        # pandas offers any column as Arrow, but converts most to do so.
        return column.array.__arrow_array__() if getattr(column.dtype, "storage", None) == "pyarrow" else None
    is_stream = hasattr(column, "__arrow_c_stream__")
    if not ((is_stream or hasattr(column, "__arrow_c_array__")) and find_spec("pyarrow")):
        return None
    import pyarrow as pa

    return pa.chunked_array(column if is_stream else [pa.array(column)])


def pieces(column: Any, size: int) -> Iterator[tuple[Any, int]]:
    """A chunked array in pieces of at most `size` texts, each with its length."""
    if len(column) < _SMALL_CHUNK * (column.num_chunks - 1):
        for start in range(0, len(column), size):
            texts = column.slice(start, size).to_pylist()
            yield texts, len(texts)
        return
    for chunk in column.chunks:
        for start in range(0, len(chunk), size):
            piece = chunk.slice(start, size)
            yield buffers(piece), len(piece)


def holds_strings(column: Any) -> bool:
    return column.type in ("string", "large_string", "string_view")


def buffers(array: Any) -> Any:
    """The buffers of an array of strings, with nulls as empty ones; the items of any other array."""
    if not holds_strings(array):
        return array.to_pylist()
    if array.null_count:
        # Anything may lie under a null.
        array = array.cast("large_string").fill_null("")
    _, index, *data = (np.frombuffer(buffer or b"", np.uint8) for buffer in array.buffers())
    start, end = array.offset, array.offset + len(array)
    if array.type == "string_view":
        return index[16 * start : 16 * end], data
    width = 4 if array.type == "string" else 8
    return index[width * start : width * (end + 1)].view(f"i{width}").astype(np.int64), data[0]
