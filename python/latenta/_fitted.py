"""What can be done with a fitted model, beyond scikit-learn's methods."""

import logging
import operator
import os
import warnings
from collections.abc import Iterator
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import NotFittedError

from latenta import _input
from latenta._input import Batch, Cells, Column
from latenta._latenta import Model
from latenta.errors import InvalidParameterError, LabelError, LatentaWarning, UnknownTopicError
from latenta.types import Answer, Change, Hit, Topic

Path: TypeAlias = str | os.PathLike[str]
Self = TypeVar("Self", bound="FittedTopics")


class FittedTopics:
    """The methods that mirror the commands of the command line."""

    use_labels: bool | None
    threads: int | None

    topics_: list[Topic]
    n_topics_: int
    classes_: NDArray[np.int64]
    summary_: dict[str, Any]
    notes_: list[str]
    changes_: list[Change]
    _model: Model | None = None

    def classify(
        self,
        X: Column,
        *,
        top: int = 0,
        min_confidence: float = 0.0,
        force: bool = False,
        explain: bool = False,
        vectors: ArrayLike | None = None,
    ) -> list[Answer]:
        """The topic's name, id and confidence for each text.

        `top` lists that many topics, best first, and `explain` the words that decided the answer. A text gets no
        topic below `min_confidence`, and always gets one with `force`.
        """
        batches = self._batches(X, vectors)
        return self._fitted().classify(batches, _count("top", top), min_confidence, force, explain, self.threads)

    def evaluate(
        self, X: Column, y: Column, *, min_confidence: float = 0.0, vectors: ArrayLike | None = None
    ) -> dict[str, Any]:
        """Pairs topics with the labels `y`, and gives `accuracy`, `macro_f1`, `nmi` and the other figures."""
        batches = self._batches(X, vectors, label=_input.labels(y, partial=False))
        return self._fitted().evaluate(batches, min_confidence, self.threads)

    def search(
        self,
        query: str,
        X: Column,
        *,
        top: int = 10,
        vectors: ArrayLike | None = None,
        query_vector: ArrayLike | None = None,
    ) -> list[Hit]:
        """The `top` texts of `X` that are nearest to `query` in the latent space, best first."""
        matrix = _input.as_matrix(None if query_vector is None else np.reshape(query_vector, (1, -1)), self._fitted())
        vector = None if matrix is None else matrix[0].tolist()
        hits = self._fitted().search(query, vector, self._batches(X, vectors), _count("top", top), self.threads)
        return [Hit(id=int(position), similarity=round(cosine, 4), text=text) for position, cosine, text in hits]

    def nearest_terms(self, query: str, *, top: int = 10) -> list[tuple[str, float]]:
        """The `top` terms of the vocabulary that are nearest to the words of `query`, with their similarity."""
        terms = self._fitted().nearest_terms(query, _count("top", top), self.threads)
        return [(term, round(cosine, 4)) for term, cosine in terms]

    def report(
        self,
        X: Column,
        path: Path | None = None,
        *,
        title: str | None = None,
        titles: Column | None = None,
        urls: Column | None = None,
        dates: Column | None = None,
        vectors: ArrayLike | None = None,
    ) -> str | None:
        """Writes one self-contained HTML page about the topics of `X` to `path`, or gives it if there is no path.

        `title` is the page's heading. `titles`, `urls` and `dates` have an item for each text.
        """
        times = _input.dates(dates)
        batches = self._batches(X, vectors, title=_input.cells(titles), url=_input.cells(urls), date=times)
        page = self._fitted().report(batches, title, path, self.threads)
        return page if path is None else None

    def update(
        self: Self,
        X: Column,
        y: Column | None = None,
        *,
        prune: bool = False,
        use_labels: bool | None = None,
        vectors: ArrayLike | None = None,
    ) -> Self:
        """Refits on old and new texts, or on a recent window; `changes_` tells what became of each topic.

        Topics keep their ids and names, and a new theme gets a new id. `prune` drops the topics that are absent.
        With `use_labels`, which defaults to the estimator's, a text whose label names a topic stays in that topic.
        """
        if use_labels and y is None:
            raise LabelError("use_labels is set, but there is no y; give the labels")
        use_labels = y is not None and bool(self.use_labels if use_labels is None else use_labels)
        batches = self._batches(X, vectors, label=_input.labels(y, partial=True) if use_labels else None)
        return self._finish(*self._fitted().update(batches, prune, use_labels, self.threads))

    def rename(self: Self, topic_id: int, name: str) -> Self:
        """Gives a topic or subtopic another name."""
        return self._adopt(self._fitted().renamed(_topic_id(topic_id), name))

    def merge(self: Self, *topic_ids: int) -> Self:
        """Makes one topic of several, with the id and name of the first."""
        return self._adopt(self._fitted().merged([_topic_id(topic_id) for topic_id in topic_ids]))

    def save(self, path: Path) -> None:
        """Writes the model file that the command line uses, atomically."""
        self._fitted().save(path)

    def _fitted(self) -> Model:
        if self._model is None:
            raise NotFittedError("this TopicClassifier is not fitted yet; call fit, or TopicClassifier.load")
        return self._model

    def _batches(self, X: Column, vectors: ArrayLike | None, **metadata: Cells | None) -> Iterator[Batch]:
        return _input.batches(X, vectors, self._fitted(), **metadata)

    def _adopt(self: Self, model: Model) -> Self:
        self._model, self.topics_, self.summary_ = model, model.topics(), model.summary()
        self.classes_ = np.array([topic["id"] for topic in self.topics_], np.int64)
        self.n_topics_ = len(self.topics_)
        return self

    def _finish(self: Self, model: Model, notes: list[tuple[str, bool]], changes: list[Change]) -> Self:
        self.notes_, self.changes_ = [note for note, _ in notes], changes
        self._adopt(model)
        for note, is_warning in notes:
            if is_warning:
                warnings.warn(note, LatentaWarning, stacklevel=3)
            else:
                logging.getLogger("latenta").info(note)
        return self


def _count(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise InvalidParameterError(f"{name} is {value}; it must be at least 0")
    return value


def _topic_id(value: int) -> int:
    if not 0 <= operator.index(value) < 2**32:
        raise UnknownTopicError(f"there is no topic {value}; the model's ids are in classes_")
    return value
