"""The commands that need no model."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latenta import _checks, _columns, _input, _latenta
from latenta._columns import Column, Labels
from latenta._input import Fields, Path
from latenta.types import Suggestion


def categories(name: str) -> str:
    """The TOML file of a built-in set of categories, to edit and give to `TopicClassifier`. The only set is "news"."""
    return _latenta.categories(name)


def suggest(
    X: Column,
    y: Column | None = None,
    *,
    count: int = 30,
    ids: Column | None = None,
    labels: Labels | None = None,
    text_fields: Fields | None = None,
    embedder: Path | None = None,
    vectors: ArrayLike | None = None,
    random_state: int | None = None,
    threads: int | None = None,
) -> list[Suggestion]:
    """Up to `count` unlabelled texts of `X`, those most worth labelling first.

    Fill in each row's `label`, and give the rows as `labels` to `TopicClassifier.fit` or to the next `suggest`. Texts
    with a label in `y` or `labels` count as done. The other arguments are those of `TopicClassifier` and its `fit`.
    """
    own_ids = None if ids is None else list(_columns.items(_columns.select(X, ids)))
    known = {"ids": _columns.cells(X, own_ids), "labels": _columns.partial_labels(X, y)}
    batches = _input.batches(X, vectors, None, _input.fields_to_read(X, text_fields), **known)
    params = {"embedder": embedder, "random_state": random_state}
    chosen = _latenta.suggest(batches, _columns.sheet(labels, X, ids), _checks.count("count", count), params, threads)
    # The engine's ids are strings, and the caller's may not be.
    restore = int if own_ids is None else dict(zip(_latenta.cells(own_ids), own_ids)).get
    return [Suggestion(id=restore(spelled), label=None, text=text) for spelled, text in chosen]


def stories(
    X: Column,
    *,
    dates: Column | None = None,
    language: str | None = None,
    text_fields: Fields | None = None,
    threads: int | None = None,
) -> NDArray[np.int64]:
    """The story id of each text. Texts that report one event share an id, and ids count from 0 as they first occur.

    With `dates`, only texts that are a few days apart share a story. The `language` is detected by default.
    """
    batches = _input.batches(X, None, None, _input.fields_to_read(X, text_fields), dates=_columns.dates(X, dates))
    return _latenta.stories(batches, language, threads)
