"""The scikit-learn estimator."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import TransformerTags

from latenta import _columns, _input, _latenta
from latenta._analysis import Analysis
from latenta._columns import Column, Labels
from latenta._display import topics_table
from latenta._input import Fields, Path
from latenta._latenta import Model
from latenta.errors import CorpusError, InvalidParameterError
from latenta.types import Level


class TopicClassifier(Analysis, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Finds and names the topics in unlabelled texts, then sorts new text into them.

    A parameter that is None takes the engine's default, which is the command line's too.

    Parameters
    ----------
    n_topics
        The number of topics; chosen by default. With categories, the total: the rest are discovered beside them.
    subtopics
        How each topic is divided: "auto", "none" or a number. By default "auto", but "none" with `n_topics`,
        categories or labels.
    min_topic_size
        Discovered topics with fewer documents are folded into their neighbours.
    categories
        Topics that must exist: "news" for a newspaper's sections, a list of names, a dict from each name to its seed
        words or to a dict of `words` and `examples`, or the path of a TOML file.
    use_labels
        Learns from the labels in `y`, each of which is the name of a topic. Otherwise `y` is never read.
    text_fields
        The columns to join into the text, where `X` is a table of several.
    language
        The language of the stop words and stems, such as "de"; detected by default.
    stop_words
        Words to ignore, besides the language's own.
    min_df, max_df, max_terms
        The fewest documents and the largest share of them in which a term may occur, and the most terms to keep.
    weighting, centering, dims
        What the document-term matrix holds, whether its columns are centred, and the dimension of the latent space.
    embedder
        A sentence-transformers model, by hub name or folder, whose vectors join those of LSA.
    distil
        Lets the embedder, or supplied vectors, only teach: the model then classifies by words alone, and needs neither.
    refine
        False gives the textbook pipeline: k-means, then the nearest centre by cosine.
    keep_examples
        Stores excerpts of each topic's example documents in the model, not just their ids.
    sample_size
        From a larger corpus, learns from a seeded sample of this many documents; all are still counted.
    random_state
        The seed of every random choice. A fit is repeatable without one.
    threads
        How many threads to use; by default one for each core. It changes no answer.

    Attributes
    ----------
    topics_
        The topics, each with its id, name, size, terms and examples.
    n_topics_, classes_
        How many there are, and their ids in the order of `predict_proba`'s columns.
    summary_, notes_
        What fitting saw and chose, and what it left out or doubts.
    text_fields_
        The columns that it was fitted on, which it reads from any table of several.
    expected_accuracy_
        After a fit with enough labels, the `accuracy` to expect on new texts, and the `margin` of its 95% interval.
    changes_
        After `update`, what became of each topic.
    """

    __module__ = "latenta"

    def __init__(
        self,
        n_topics: int | Literal["auto"] | None = None,
        *,
        subtopics: int | Literal["auto", "none"] | None = None,
        min_topic_size: int | None = None,
        categories: Path | Iterable[str] | Mapping[str, Any] | None = None,
        use_labels: bool | None = None,
        text_fields: Fields | None = None,
        language: str | None = None,
        stop_words: Iterable[str] | None = None,
        min_df: int | None = None,
        max_df: float | None = None,
        max_terms: int | None = None,
        weighting: Literal["tfidf", "log", "count", "binary"] | None = None,
        centering: Literal["uncentered", "centered", "scaled"] | None = None,
        dims: int | Literal["auto", "paper", "elbow"] | None = None,
        embedder: Path | None = None,
        distil: bool | None = None,
        refine: bool | None = None,
        keep_examples: bool | None = None,
        sample_size: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        threads: int | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.subtopics = subtopics
        self.min_topic_size = min_topic_size
        self.categories = categories
        self.use_labels = use_labels
        self.text_fields = text_fields
        self.language = language
        self.stop_words = stop_words
        self.min_df = min_df
        self.max_df = max_df
        self.max_terms = max_terms
        self.weighting = weighting
        self.centering = centering
        self.dims = dims
        self.embedder = embedder
        self.distil = distil
        self.refine = refine
        self.keep_examples = keep_examples
        self.sample_size = sample_size
        self.random_state = random_state
        self.threads = threads

    @classmethod
    def load(cls, path: Path, *, embedder: Path | None = None) -> "TopicClassifier":
        """Opens a model file that `save` or the command line wrote. `embedder` is where its embedder is, if moved."""
        place = None if embedder is None else os.fspath(embedder)
        loaded = cls._of(Model.load(path, place))
        loaded.embedder = place or loaded.embedder
        return loaded

    @classmethod
    def _of(cls, model: Model) -> "TopicClassifier":
        estimator = cls(**model.params(), text_fields=model.text_fields() or None)
        estimator.notes_, estimator.changes_, estimator.expected_accuracy_ = [], [], None
        return estimator._adopt(model)

    def fit(
        self,
        X: Column = (),
        y: Column | None = None,
        *,
        ids: Column | None = None,
        labels: Labels | None = None,
        vectors: ArrayLike | None = None,
    ) -> "TopicClassifier":
        """Finds the topics of the texts `X`. With categories there need be none.

        `y` is read only with `use_labels`, where None, NaN and -1 are no label. `labels` are always used, and go by
        id: a dict, or rows with an `id` and a `label`, such as those of `suggest`. `ids` default to the positions.
        `vectors` are sentence vectors that you already have, a row for each text; unless the model is distilled, it
        then needs them with every text that it is given.
        """
        self._fit(X, y, ids, labels, vectors)
        return self

    def _fit(
        self, X: Column, y: Column | None, ids: Column | None, labels: Labels | None, vectors: ArrayLike | None
    ) -> NDArray[np.int64]:
        """Gives the topic id of each text."""
        params = {name: getattr(self, name) for name in _PARAMS}
        if isinstance(self.random_state, np.random.RandomState):
            params["random_state"] = self.random_state.randint(2**31 - 1)
        if labels is not None:
            params["use_labels"] = True
        known = {"ids": _columns.cells(X, ids), "labels": _columns.partial_labels(X, y if self.use_labels else None)}
        fields = _input.fields_to_read(X, self.text_fields)
        batches = _input.batches(X, vectors, None, fields, **known)
        outcome = _latenta.fit(batches, _columns.sheet(labels, X, ids), fields, params, self.threads)
        self._finish(outcome, depth=1)
        return outcome["topic_ids"]

    def predict(
        self,
        X: Column,
        *,
        level: Level = "topics",
        min_confidence: float = 0.0,
        force: bool = False,
        vectors: ArrayLike | None = None,
    ) -> NDArray[np.int64]:
        """The topic id of each text, or -1 for no matching topic. The last three options are those of `classify`.

        At the `level` "subtopics", a text that has a subtopic gets its id instead.
        """
        if level not in ("topics", "subtopics"):
            raise InvalidParameterError(f"level is {level!r}; it must be topics or subtopics")
        topics, subtopics, _, _ = self._fitted().assign(self._batches(X, vectors), min_confidence, force, self.threads)
        return topics if level == "topics" else np.where(subtopics < 0, topics, subtopics)

    def predict_proba(self, X: Column, *, vectors: ArrayLike | None = None) -> NDArray[np.float32]:
        """The probability of each of `classes_` for each text, supposing that it has one of them."""
        return self._fitted().probabilities(self._batches(X, vectors), self.threads)

    def transform(self, X: Column, *, vectors: ArrayLike | None = None) -> NDArray[np.float32]:
        """The latent vector of each text; zeros for one with no known word."""
        return self._fitted().vectors(self._batches(X, vectors), self.threads)

    def fit_predict(
        self,
        X: Column,
        y: Column | None = None,
        *,
        ids: Column | None = None,
        labels: Labels | None = None,
        vectors: ArrayLike | None = None,
    ) -> NDArray[np.int64]:
        """`fit`, giving what `predict` would for the same texts, except that a labelled one keeps its label's topic."""
        return self._fit(X, y, ids, labels, vectors)

    def fit_transform(
        self,
        X: Column,
        y: Column | None = None,
        *,
        ids: Column | None = None,
        labels: Labels | None = None,
        vectors: ArrayLike | None = None,
    ) -> NDArray[np.float32]:
        """`fit`, then `transform` on the same texts."""
        X = _input.rereadable(X)
        self._fit(X, y, ids, labels, vectors)
        return self.transform(X, vectors=None if self.distil else vectors)

    def score(self, X: Column, y: Column | None = None, *, vectors: ArrayLike | None = None) -> float:
        """With labels, the accuracy that `evaluate` gives. Without, the mean of confidence times similarity."""
        if y is not None:
            return float(self.evaluate(X, y, vectors=vectors)["accuracy"])
        _, _, confidence, similarity = self._fitted().assign(self._batches(X, vectors), 0.0, False, self.threads)
        if len(confidence) == 0:
            raise CorpusError("there are no documents; give some text to score")
        return float(np.mean(confidence * similarity, dtype=np.float64))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """A name for each column of `transform`."""
        return np.array([f"latent{index}" for index in range(self._fitted().dims())], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return {**super()._repr_mimebundle_(**options), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        if self._model is None:
            return str(self._repr_html_inner())
        return topics_table(repr(self), self.topics_, self.notes_)


# Those of the engine's fit. Finding them takes longer than a small fit.
_PARAMS = tuple(name for name in TopicClassifier().get_params() if name not in ("text_fields", "threads"))
