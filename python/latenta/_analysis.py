"""The methods that read texts with a fitted model, beyond scikit-learn's."""

import warnings
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from latenta import _checks, _columns, _input, _latenta
from latenta._columns import Column
from latenta._fitted import FittedTopics
from latenta._input import Path
from latenta.errors import CorpusError, InvalidParameterError, LatentaWarning
from latenta.types import Answer, Hit, Level, Period, TopicShare, Trends

# What each of these counts in `Trends` is of.
_LEFT_OUT = {
    "undated": "have no date, and are in no period",
    "stray_dates": "have a placeholder date or one far from the rest, and are in no period",
    "not_numbers": "have no number in `by`, and are left out of the means",
}


class Analysis(FittedTopics):
    """The commands `classify`, `evaluate`, `trends`, `search` and `report`."""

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
        return self._fitted().classify(batches, _checks.count("top", top), min_confidence, force, explain, self.threads)

    def mix(self, X: Column, *, min_confidence: float = 0.0, force: bool = False) -> list[list[TopicShare]]:
        """For each text, the topics of its passages with their shares of it, largest first."""
        # Without the model, so that the engine says why one that needs vectors can't do this.
        model, batches = self._fitted(), _input.batches(X, None, None, self.text_fields_)
        return model.mix(batches, min_confidence, force, self.threads)

    def evaluate(
        self,
        X: Column,
        y: Column,
        *,
        matching: Literal["name", "one-to-one", "many-to-one"] | None = None,
        precision: float | None = None,
        against: FittedTopics | None = None,
        min_confidence: float = 0.0,
        vectors: ArrayLike | None = None,
    ) -> dict[str, Any]:
        """Pairs topics with the labels `y`, and gives `accuracy`, `macro_f1` and other figures, with their `intervals`.

        A model with `subtopics` is scored at both levels. "many-to-one" `matching` suits a model that is finer than the
        labels. `precision` finds the `min_confidence` at which that share of the answers are right, and `against` is
        a second model to compare with on the same texts.
        """
        if not isinstance(against, FittedTopics | None):
            raise InvalidParameterError(f"against is {against!r}; it must be a fitted or loaded TopicClassifier")
        model, other = self._fitted(), None if against is None else against._fitted()
        reader = other if other is not None and other.needs_vectors() else model
        batches = _input.batches(X, vectors, reader, self.text_fields_, labels=_columns.cells(X, y))
        return _latenta.evaluate(model, other, batches, matching, min_confidence, precision, self.threads)

    def trends(
        self,
        X: Column,
        *,
        dates: Column | None = None,
        by: Column | None = None,
        period: Period | None = None,
        compare: Iterable[Any] | None = None,
        level: Level | None = None,
        min_confidence: float = 0.0,
        vectors: ArrayLike | None = None,
    ) -> Trends:
        """Each topic's count and share by period or by group in `rows`, and what rose and fell in `changes`.

        With `dates` it counts by `period`, by default one that suits them. With `by` it counts by the values of that
        column, and with both by both. `compare` names two periods, or without dates two groups.
        """
        if dates is None and (by is None or period is not None):
            raise InvalidParameterError("dates is None; it must be a column, unless by is given and period is not")
        if dates is not None and by is not None and period is None:
            raise InvalidParameterError("period is None; it must be given to count by both dates and by")
        batches = self._batches(X, vectors, dates=_columns.dates(X, dates), groups=_columns.cells(X, by))
        comparing = _comparing(by, period, compare)
        trends = _latenta.trends(self._fitted(), batches, comparing, level, min_confidence, self.threads)
        documents = trends["documents"]
        if documents == 0 or (dates is not None and trends["period"] is None):
            raise CorpusError(f"there are no {'dated ' * (documents > 0)}documents to count; give some")
        for key, fault in _LEFT_OUT.items():
            if count := trends.get(key):
                warnings.warn(f"{count} of {documents} documents {fault}", LatentaWarning, stacklevel=2)
        return trends

    def search(
        self,
        query: str,
        X: Column,
        *,
        top: int = 10,
        vectors: ArrayLike | None = None,
        query_vector: ArrayLike | None = None,
    ) -> list[Hit]:
        """The `top` texts of `X`: those that have the words of `query`, and then the nearest to it in meaning."""
        matrix = _input.as_matrix(None if query_vector is None else np.reshape(query_vector, (1, -1)), self._fitted())
        vector = None if matrix is None else matrix[0].tolist()
        batches = self._batches(X, vectors)
        hits = self._fitted().search(query, vector, batches, _checks.count("top", top), self.threads)
        return [
            Hit(id=int(position), similarity=round(cosine, 4), text=text, literal=literal)
            for position, cosine, text, literal in hits
        ]

    def nearest_terms(self, query: str, *, top: int = 10) -> list[tuple[str, float]]:
        """The `top` terms of the vocabulary that are nearest to the words of `query`, with their similarity."""
        terms = self._fitted().nearest_terms(query, _checks.count("top", top), self.threads)
        return [(term, round(cosine, 4)) for term, cosine in terms]

    def report(
        self,
        X: Column,
        path: Path | None = None,
        *,
        title: str | None = None,
        y: Column | None = None,
        ids: Column | None = None,
        titles: Column | None = None,
        urls: Column | None = None,
        dates: Column | None = None,
        by: Column | None = None,
        period: Period | None = None,
        compare: Iterable[Any] | None = None,
        vectors: ArrayLike | None = None,
    ) -> str | None:
        """Writes one self-contained HTML page about the topics of `X` to `path`, or gives it if there is no path.

        `title` is the page's heading. The labels `y`, `ids`, `titles`, `urls`, `dates` and `by` have an item for each
        text. With labels the page shows the model's mistakes. `by`, `period` and `compare` are as in `trends`.
        """
        columns = {"ids": ids, "titles": titles, "urls": urls, "groups": by}
        known = {name: _columns.cells(X, column) for name, column in columns.items()}
        batches = self._batches(
            X, vectors, labels=_columns.partial_labels(X, y), dates=_columns.dates(X, dates), **known
        )
        return _latenta.report(self._fitted(), batches, _comparing(by, period, compare), title, path, self.threads)


def _comparing(by: Column | None, period: Period | None, compare: Iterable[Any] | None) -> "_latenta.Comparing":
    name = by if by is None or isinstance(by, str) else _columns.name_of(by) or "group"
    return name, period, _checks.pair("compare", compare)
