"""Whatever holds the caller's texts, as batches for the engine. Nothing is read before it is needed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime, time, timezone
from itertools import islice
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latenta import _arrow
from latenta._latenta import Model
from latenta.errors import VectorError

# Enough to keep many cores busy, and little enough for a generator's texts to stay in memory.
BATCH_SIZE = 8192


class _Table(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...


Column: TypeAlias = Iterable[Any] | _Table
Cells: TypeAlias = Iterator[str | None]
# Texts as a list or as Arrow's buffers, their sentence vectors, and their metadata by name.
Batch: TypeAlias = tuple[Any, NDArray[np.float32] | None, dict[str, list[str | None]]]


def batches(texts: Column, vectors: ArrayLike | None, model: Model | None, **metadata: Cells | None) -> Iterator[Batch]:
    """The `texts` with their vectors and metadata, for `model` or for a new one."""
    matrix = as_matrix(vectors, model)
    columns = {name: cells for name, cells in metadata.items() if cells is not None}
    end = 0
    for piece, length in _pieces(texts):
        start, end = end, end + length
        rows = None if matrix is None else _finite_rows(matrix, start, end)
        cells = {name: list(islice(column, length)) for name, column in columns.items()}
        for name, found in cells.items():
            if len(found) < length:
                raise ValueError(f"there are more texts than the {start + len(found)} {name}s; give one for each text")
        yield piece, rows, cells
    if matrix is not None and len(matrix) > end:
        raise VectorError(f"there are {len(matrix)} vectors for {end} texts; give one for each text")
    for name, column in columns.items():
        for _ in column:
            raise ValueError(f"there are more {name}s than the {end} texts; give one for each text")


def as_text(item: object, position: int) -> str:
    """The text of an item that is no string. The engine calls this."""
    if _is_missing(item):
        return ""
    remedy = "decode it" if isinstance(item, bytes) else "give each document as one string"
    raise TypeError(f"document {position} is of type {type(item).__name__}, not str; {remedy}")


def as_matrix(vectors: ArrayLike | None, model: Model | None) -> NDArray[Any] | None:
    """The caller's sentence vectors, with a row for each text."""
    if model is not None and model.needs_vectors() != (vectors is not None):
        raise VectorError(
            "the model was fitted on supplied vectors; give a vector with each text"
            if vectors is None
            else "the model was not fitted on supplied vectors; leave them out, or fit again with them"
        )
    if vectors is None:
        return None
    try:
        matrix = np.asarray(vectors)
        # A data frame's column of arrays.
        matrix = np.stack(list(matrix)) if matrix.dtype == object and matrix.ndim == 1 else matrix
    except ValueError as error:
        raise VectorError("the vectors differ in length; give each text as many numbers as the others") from error
    if matrix.ndim != 2 or matrix.shape[1] == 0 or matrix.dtype.kind not in "fiub":
        raise VectorError(
            f"vectors has shape {matrix.shape} and type {matrix.dtype}; give a row of numbers for each text"
        )
    return matrix


def labels(column: Column | None, *, partial: bool) -> Cells | None:
    """Labels as names. Among `partial` labels, -1 is none, as in scikit-learn's semi-supervised estimators."""

    def name(label: Any) -> str | None:
        if isinstance(label, bool) or not isinstance(label, (int, float, np.integer, np.floating)) or label % 1 != 0:
            return str(label)
        # A column of whole numbers turns to floats when one is missing.
        return None if partial and label == -1 else str(int(label))

    return cells(column, name)


def dates(column: Column | None) -> Cells | None:
    """Dates and times in RFC 3339. One without an offset is in UTC."""
    if str(getattr(column, "dtype", "")).startswith("datetime64"):
        # pandas would make an object of each, which takes longer than the rest of a report.
        return cells(np.asarray(column, "datetime64[s]"), "{}Z".format)
    return cells(column, _timestamp)


def _timestamp(value: Any) -> str:
    if not isinstance(value, date):
        value = datetime.fromisoformat(str(value).replace("Z", "+00:00"))
    moment: datetime = value if isinstance(value, datetime) else datetime.combine(value, time())
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).isoformat()


def cells(column: Column | None, spell: Callable[[Any], str | None] = str) -> Cells | None:
    """A column of metadata as strings."""
    if column is None:
        return None
    items = _one_column(column)
    items = items.to_pylist() if hasattr(items, "to_pylist") else items
    return (None if _is_missing(item) else spell(item) for item in items)


def rereadable(column: Column) -> Column:
    """The column, in a form that can be read twice."""
    return list(column) if isinstance(column, Iterator) else column


def _pieces(texts: Column) -> Iterator[tuple[Any, int]]:
    if type(texts) is not list:
        texts = _one_column(texts)
        if (arrow := _arrow.as_arrow(texts)) is not None:
            yield from _arrow.pieces(arrow, BATCH_SIZE)
            return
    items = iter(texts)
    while piece := list(islice(items, BATCH_SIZE)):
        yield piece, len(piece)


def _one_column(column: Any) -> Any:
    """Refuses what would be iterated as something other than its rows: letters, keys or column names."""
    if isinstance(column, (str, bytes)):
        raise TypeError("expected a collection with one item for each document, but got one string; use [text]")
    if isinstance(column, Mapping):
        raise TypeError("expected a collection with one item for each document, but got a mapping; use its .values()")
    shape = getattr(column, "shape", ())
    if len(shape) < 2:
        return column
    if shape[1:] != (1,):
        raise TypeError(f"expected one column, but got a table of shape {shape}; select one, as in frame['text']")
    return column.column(0) if hasattr(column, "num_columns") else getattr(column, "iloc", column)[:, 0]


def _finite_rows(matrix: NDArray[Any], start: int, end: int) -> NDArray[np.float32]:
    if len(matrix) < end:
        raise VectorError(f"there are more texts than the {len(matrix)} vectors; give one for each text")
    rows = np.require(matrix[start:end], np.float32, ["C_CONTIGUOUS", "ALIGNED"])
    if not (finite := np.isfinite(rows).all(axis=1)).all():
        raise VectorError(
            f"vector {start + finite.argmin()} holds NaN or infinity; give zeros for a text that has none"
        )
    return rows


def _is_missing(item: object) -> bool:
    # By name, so as not to import pandas for its NA and NaT.
    if item is None or type(item).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(item, (float, np.floating, np.datetime64)) and bool(item != item)
