"""A fitted model's attributes, and the methods that change or save it."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import NotFittedError

from latenta import _checks, _columns, _input, _latenta
from latenta._columns import Cells, Column, Labels
from latenta._input import Batch, Path
from latenta._latenta import Model
from latenta.errors import LabelError, LatentaWarning
from latenta.types import Change, ExpectedAccuracy, Topic

Self = TypeVar("Self", bound="FittedTopics")


class FittedTopics:
    """The commands `update` and `topics`."""

    use_labels: bool | None
    threads: int | None

    topics_: list[Topic]
    n_topics_: int
    classes_: NDArray[np.int64]
    summary_: dict[str, Any]
    text_fields_: list[str]
    notes_: list[str]
    changes_: list[Change]
    expected_accuracy_: ExpectedAccuracy | None
    _model: Model | None = None

    def update(
        self: Self,
        X: Column,
        y: Column | None = None,
        *,
        prune: bool = False,
        use_labels: bool | None = None,
        ids: Column | None = None,
        labels: Labels | None = None,
        vectors: ArrayLike | None = None,
    ) -> Self:
        """Learns from a recent window, or from old and new texts; `changes_` tells what became of each topic.

        Each topic keeps its id and subject, and a new theme gets a new id. `prune` drops the topics that are absent.
        A text with a label in `labels`, or with `use_labels` in `y`, stays in the topic of that name, which may be
        new. `use_labels` defaults to the estimator's.
        """
        if use_labels and y is None and labels is None:
            raise LabelError("use_labels is set, but there is no y; give the labels")
        y = y if (self.use_labels if use_labels is None else use_labels) else None
        batches = self._batches(X, vectors, ids=_columns.cells(X, ids), labels=_columns.partial_labels(X, y))
        sheet, has_labels = _columns.sheet(labels, X, ids), y is not None or labels is not None
        self._finish(_latenta.update(self._fitted(), batches, sheet, prune, has_labels, self.threads), depth=0)
        return self

    def rename(self: Self, topic_id: int, name: str) -> Self:
        """Gives a topic or subtopic another name."""
        return self._adopt(self._fitted().renamed(_checks.topic_id(topic_id), name))

    def merge(self: Self, *topic_ids: int) -> Self:
        """Makes one topic of several, with the id and name of the first."""
        return self._adopt(self._fitted().merged([_checks.topic_id(topic_id) for topic_id in topic_ids]))

    def split(
        self: Self,
        topic_id: int,
        X: Column | None = None,
        *,
        n_topics: int | Literal["auto"] | None = None,
        ids: Column | None = None,
        vectors: ArrayLike | None = None,
    ) -> Self:
        """Makes a topic's subtopics into topics. If it has none, `n_topics` of them are found in its texts of `X`."""
        model, topic_id = self._fitted(), _checks.topic_id(topic_id)
        if X is None:
            return self._adopt(model.split(topic_id))
        batches = self._batches(X, vectors, ids=_columns.cells(X, ids))
        return self._adopt(_latenta.split(model, topic_id, batches, n_topics, self.threads))

    def drop(self: Self, topic_id: int) -> Self:
        """Removes a topic or subtopic, whose texts then get none."""
        return self._adopt(self._fitted().dropped(_checks.topic_id(topic_id)))

    def add_words(self: Self, topic_id: int, *words: str | Iterable[str]) -> Self:
        """Adds seed words or phrases, or lists of them, to a topic or subtopic."""
        flat = [word for given in words for word in ([given] if isinstance(given, str) else given)]
        return self._adopt(self._fitted().with_words(_checks.topic_id(topic_id), flat))

    def lookalikes(self) -> list[tuple[int, int, float]]:
        """The pairs of topics that look like one, most alike first: their ids and their similarity."""
        return [(first, second, round(cosine, 4)) for first, second, cosine in self._fitted().lookalikes()]

    def save(self, path: Path) -> None:
        """Writes the model file that the command line uses, atomically."""
        self._fitted().save(path)

    def _fitted(self) -> Model:
        if self._model is None:
            raise NotFittedError("this TopicClassifier is not fitted yet; call fit, or TopicClassifier.load")
        return self._model

    def _batches(self, X: Column, vectors: ArrayLike | None, **metadata: Cells) -> Iterator[Batch]:
        return _input.batches(X, vectors, self._fitted(), self.text_fields_, **metadata)

    def _adopt(self: Self, model: Model) -> Self:
        self._model, self.topics_, self.summary_ = model, model.topics(), model.summary()
        self.classes_ = np.array([topic["id"] for topic in self.topics_], np.int64)
        self.n_topics_, self.text_fields_ = len(self.topics_), model.text_fields()
        return self

    def _finish(self, outcome: "_latenta.Outcome", depth: int) -> None:
        """Adopts a new model and tells its notes. `depth` counts the calls between this and the public method."""
        self.notes_ = [note for note, _ in outcome["notes"]]
        self.changes_, self.expected_accuracy_ = outcome["changes"], outcome["expected_accuracy"]
        self._adopt(outcome["model"])
        for note, is_warning in outcome["notes"]:
            if is_warning:
                warnings.warn(note, LatentaWarning, stacklevel=3 + depth)
            else:
                logging.getLogger("latenta").info(note)
