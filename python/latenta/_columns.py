"""What is known about the texts, such as their ids, labels and dates, as cells for the engine."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timezone
from itertools import islice
from math import floor
from typing import Any, Protocol, TypeAlias

import numpy as np

from latenta import _arrow
from latenta.errors import InvalidParameterError, LabelError


class _Table(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...


Column: TypeAlias = Iterable[Any] | _Table
# An iterator of items that the engine spells as text, an Arrow column of strings, or an array of dates in seconds.
Cells: TypeAlias = Any
Labels: TypeAlias = Mapping[Any, Any] | Iterable[Mapping[str, Any]] | _Table
# Ids, and their labels.
Sheet: TypeAlias = tuple[list[Any], list[Any]]


def column_names(table: Any) -> list[Any]:
    """Those of a pandas, Polars or Arrow table; none for anything else."""
    if len(getattr(table, "shape", ())) != 2:
        return []
    return list(table.column_names if hasattr(table, "num_columns") else getattr(table, "columns", ()))


def select(table: Any, given: Any) -> Any:
    """`given`, or if that is a string and `table` has columns, the one of that name."""
    if not isinstance(given, str) or not (names := column_names(table)):
        return given
    if given not in names:
        raise InvalidParameterError(f"the table has no column {given!r}; its columns are {', '.join(map(str, names))}")
    return table[given]


def name_of(column: Any) -> str | None:
    """The name of a pandas or Polars column, or of a table's only one."""
    names = [getattr(column, "name", None)] if len(getattr(column, "shape", ())) == 1 else column_names(column)
    return names[0] if len(names) == 1 and isinstance(names[0], str) and names[0] else None


def one_column(column: Any) -> Any:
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


def items(column: Any) -> Iterator[Any]:
    """The items of a column. Each library converts a whole one much faster than it iterates."""
    column = one_column(column)
    if hasattr(column, "iloc"):
        column = column.to_numpy(object)
    converter = next((name for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name)), None)
    # NumPy would turn its times into numbers.
    is_times = isinstance(column, np.ndarray) and column.dtype.kind == "M"
    whole: Iterable[Any] = column if converter is None or is_times else getattr(column, converter)()
    return iter(whole)


def cells(table: Any, column: Column | None) -> Cells:
    """The cells of a column, or of the `table`'s column of that name."""
    return None if column is None else as_cells(select(table, column))


def as_cells(column: Any) -> Cells:
    arrow = _arrow.as_arrow(one_column(column))
    return arrow if arrow is not None and _arrow.holds_strings(arrow) else items(column)


def take(name: str, cells: Cells, start: int, end: int) -> Any:
    """The next cells, from `start` to `end`, as a list, an array of seconds or Arrow's buffers."""
    found = list(islice(cells, end - start)) if isinstance(cells, Iterator) else cells[start:end]
    if len(found) < end - start:
        raise ValueError(f"there are more texts than the {start + len(found)} {name}; give one for each text")
    return found if isinstance(found, (list, np.ndarray)) else _arrow.buffers(found.combine_chunks())


def partial_labels(table: Any, column: Column | None) -> Cells:
    """Like `cells`, but -1 is no label, as in scikit-learn's semi-supervised estimators."""
    found = cells(table, column)
    return _without_minus_one(found) if isinstance(found, Iterator) else found


def dates(table: Any, column: Column | None) -> Cells:
    """Like `cells`, without making an object of each item in a column whose type is a date or time."""
    if column is None:
        return None
    given = one_column(select(table, column))
    kind = str(given.dtype if hasattr(given, "dtype") else getattr(given, "type", "")).lower()
    if not kind.startswith(("date", "timestamp")):
        return as_cells(given)
    if kind.endswith("[pyarrow]"):
        given = given.array.__arrow_array__()
    return np.asarray(given, "datetime64[s]").view(np.int64)


def sheet(labels: Any, texts: Any, ids: Column | None) -> Sheet | None:
    """Labels by id, from a mapping, a pandas column by its index, or rows or a table with `id` and `label`."""
    if labels is None:
        return None
    index = texts.index if hasattr(texts, "iloc") else None
    if ids is None and index is not None and not np.array_equal(index, np.arange(len(index))):
        raise LabelError(
            "the index of X differs from its positions, so the ids in labels could mean either; "
            "give ids=X.index or ids=range(len(X))"
        )
    if column_names(labels):
        keys, names = (items(select(labels, name)) for name in ("id", "label"))
    elif hasattr(labels, "keys"):
        keys, names = iter(labels.keys()), (label for _, label in labels.items())
    else:
        rows = list(labels)
        if not all(isinstance(row, Mapping) and "id" in row and "label" in row for row in rows):
            raise LabelError("labels must give an id with each label, as a dict does; a label for each text goes in y")
        keys, names = (row["id"] for row in rows), (row["label"] for row in rows)
    return list(keys), list(_without_minus_one(names))


def as_seconds(text: str) -> int:
    """A date that the engine could not read, such as one out of its range, in seconds since 1970. It calls this."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        remedy = "write it as 2024-03-31, or use pandas.to_datetime"
        raise ValueError(f"{text!r} is ambiguous or not a date; {remedy}") from None
    return floor((moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp())


def _without_minus_one(labels: Iterator[Any]) -> Iterator[Any]:
    numbers = (int, float, np.number)
    return (None if isinstance(label, numbers) and label == -1 else label for label in labels)
