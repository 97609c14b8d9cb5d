"""Whatever holds the caller's texts, as batches for the engine. Nothing is read before it is needed."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latenta import _arrow, _columns
from latenta._columns import Cells, Column
from latenta._latenta import Model
from latenta.errors import VectorError

# Enough to keep many cores busy, and little enough for a generator's texts to stay in memory.
BATCH_SIZE = 8192

Path: TypeAlias = str | os.PathLike[str]
Fields: TypeAlias = str | Iterable[str]
# Texts as a list, as Arrow's buffers or as a dict of columns to join; their sentence vectors; and their metadata.
Batch: TypeAlias = tuple[Any, NDArray[np.float32] | None, dict[str, Any]]


def batches(
    texts: Column, vectors: ArrayLike | None, model: Model | None, fields: Sequence[str] = (), **metadata: Cells
) -> Iterator[Batch]:
    """The `texts`, or a table's `fields`, with their vectors and metadata, for `model` or for a new one."""
    matrix = as_matrix(vectors, model)
    columns = {name: cells for name, cells in metadata.items() if cells is not None}
    end = 0
    for piece, length in _pieces(texts, fields):
        start, end = end, end + length
        rows = None if matrix is None else _finite_rows(matrix, start, end)
        yield piece, rows, {name: _columns.take(name, cells, start, end) for name, cells in columns.items()}
    if matrix is not None and len(matrix) > end:
        raise VectorError(f"there are {len(matrix)} vectors for {end} texts; give one for each text")
    for name, cells in columns.items():
        for _ in cells if isinstance(cells, Iterator) else cells[end:]:
            raise ValueError(f"there are more {name} than the {end} texts; give one for each text")


def fields_to_read(texts: Column, text_fields: Fields | None) -> list[str]:
    """The names of the columns that hold the text: `text_fields` of a table with several, or a column's own."""
    if text_fields is not None and len(_columns.column_names(texts)) > 1:
        return [text_fields] if isinstance(text_fields, str) else list(text_fields)
    return [name] if (name := _columns.name_of(texts)) else []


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
            else "the model was not fitted on supplied vectors, or was distilled; leave them out"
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


def rereadable(column: Column) -> Column:
    """The column, in a form that can be read twice."""
    return list(column) if isinstance(column, Iterator) else column


def _pieces(texts: Any, fields: Sequence[str]) -> Iterator[tuple[Any, int]]:
    if type(texts) is not list:
        if len(names := _columns.column_names(texts)) > 1:
            if not fields:
                listed = ", ".join(map(str, names))
                raise TypeError(
                    f"the table has the columns {listed}; select one, as in frame['text'], or set text_fields"
                )
            if len(fields) > 1:
                yield from _rows({name: _columns.cells(texts, name) for name in fields}, len(texts))
                return
            texts = _columns.select(texts, fields[0])
        texts = _columns.one_column(texts)
        if (arrow := _arrow.as_arrow(texts)) is not None:
            yield from _arrow.pieces(arrow, BATCH_SIZE)
            return
    items = iter(texts)
    while piece := list(islice(items, BATCH_SIZE)):
        yield piece, len(piece)


def _rows(columns: dict[str, Cells], length: int) -> Iterator[tuple[Any, int]]:
    for start in range(0, length, BATCH_SIZE):
        end = min(start + BATCH_SIZE, length)
        yield {name: _columns.take(name, cells, start, end) for name, cells in columns.items()}, end - start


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
