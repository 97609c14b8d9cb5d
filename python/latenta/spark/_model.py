"""Classifying on the executors, and saving the model wherever Spark can write."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import Broadcast, SparkContext, TaskContext, ml
from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, MLReadable, MLWritable
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

import latenta
from latenta import _input
from latenta._latenta import Model
from latenta.errors import InvalidParameterError, VectorError
from latenta.spark._params import SharedParams, as_matrix
from latenta.types import Topic

# Parquet and Spark's messages both prefer a large value in pieces.
_PIECE_BYTES = 4 << 20
_ANSWER = {"topic": "string", "topic_id": "long", "confidence": "double", "subtopic": "string", "subtopic_id": "long"}


class TopicClassifierModel(ml.Model, SharedParams, MLReadable["TopicClassifierModel"], MLWritable):
    """Adds the columns `topic`, `topic_id` and `confidence`, and `subtopic` and `subtopic_id` if it has subtopics.

    A text with no matching topic has null for its topic's name and id.
    """

    # A saved pipeline records the class by this name.
    __module__ = "latenta.spark"

    _model: Model
    _sent: tuple[SparkContext, Broadcast[Model]] | None = None

    @classmethod
    def from_local(cls, classifier: "latenta.TopicClassifier", **params: Any) -> "TopicClassifierModel":
        """For a fitted or loaded `latenta.TopicClassifier`, as it is now."""
        model = cls(**params)
        model._model = classifier._fitted()
        return model

    def to_local(self) -> "latenta.TopicClassifier":
        """The same model as a `latenta.TopicClassifier`, to edit, report on or save for the command line."""
        return latenta.TopicClassifier._of(self._model)

    @property
    def topics(self) -> list[Topic]:
        """The topics. Their sizes count the documents that the model was fitted on, which are the sample."""
        return self._model.topics()

    def write(self) -> "_Writer":
        return _Writer(self)

    @classmethod
    def read(cls) -> "_Reader":
        return _Reader(cls)  # type: ignore[arg-type]

    def _transform(self, dataset: DataFrame) -> DataFrame:
        topics, outputs = self.topics, self._outputs(dataset)
        options = self.getOrDefault(self.min_confidence), self.getOrDefault(self.force)
        # What is wrong with every row is better said here than in each task's traceback.
        if self._model.needs_vectors() != self.isSet(self.vectorsCol):
            raise VectorError("set vectorsCol if, and only if, the model was fitted on supplied vectors")
        self._model.assign([], *options, None)
        names = {topic["id"]: topic["name"] for parent in topics for topic in (parent, *parent["subtopics"])}
        schema = ", ".join(f"{field} {kind}" for field, kind in _ANSWER.items())
        classify = F.arrow_udf(_classifier(self._broadcast(dataset), names, *options), schema)  # type: ignore[attr-defined]
        answer = classify(*self._inputs(dataset))
        return dataset.withColumns({name: answer[field] for field, name in outputs.items()})

    def _outputs(self, dataset: DataFrame) -> dict[str, str]:
        """The name of the new column for each field of an answer."""
        topic = self.getOrDefault(self.topicCol)
        outputs = {"topic": topic, "topic_id": f"{topic}_id", "confidence": self.getOrDefault(self.confidenceCol)}
        if any(parent["subtopics"] for parent in self.topics):
            outputs |= {"subtopic": f"sub{topic}", "subtopic_id": f"sub{topic}_id"}
        # Spark would replace a column whose name differs only in case.
        taken = {name.lower() for name in dataset.columns}
        for name in outputs.values():
            if name.lower() in taken:
                raise InvalidParameterError(
                    f"the column {name} already exists; set topicCol and confidenceCol to new names"
                )
            taken.add(name.lower())
        return outputs

    def _broadcast(self, dataset: DataFrame) -> Broadcast[Model]:
        context = dataset.sparkSession.sparkContext
        if self._sent is None or self._sent[0] is not context:
            self._sent = context, context.broadcast(self._model)
        return self._sent[1]


def _classifier(
    sent: Broadcast[Model], names: dict[int, str], min_confidence: float, force: bool
) -> Callable[..., Any]:
    """The function that executors run on each Arrow batch. It holds nothing of the driver's but its arguments."""
    by_id = pa.array([names.get(topic_id) for topic_id in range(max(names) + 1)], pa.string())

    def classify(*columns: pa.Array) -> pa.Array:
        model, task = sent.value, TaskContext.get()
        texts, *vectors = columns
        batches = _input.batches(texts, as_matrix(vectors[0]) if vectors else None, model)
        # Spark has given the executor's other cores to other tasks.
        found, subtopics, confidence, _ = model.assign(batches, min_confidence, force, task.cpus() if task else None)
        topic_id, subtopic_id = (pa.array(ids, mask=ids < 0) for ids in (found, subtopics))
        rounded = pa.array(confidence.astype(np.float64).round(4))
        fields = [by_id.take(topic_id), topic_id, rounded, by_id.take(subtopic_id), subtopic_id]
        return pa.StructArray.from_arrays(fields, list(_ANSWER))

    return classify


class _Writer(DefaultParamsWriter):
    instance: TopicClassifierModel

    def saveImpl(self, path: str) -> None:
        super().saveImpl(path)
        data = bytes(self.instance._model)
        starts = range(0, len(data), _PIECE_BYTES)
        pieces = pa.table({"start": starts, "data": [data[start : start + _PIECE_BYTES] for start in starts]})
        self.sparkSession.createDataFrame(pieces).coalesce(1).write.parquet(os.path.join(path, "data"))


class _Reader(DefaultParamsReader[TopicClassifierModel]):
    def load(self, path: str) -> TopicClassifierModel:
        model = super().load(path)
        pieces = self.sparkSession.read.parquet(os.path.join(path, "data")).toArrow().sort_by("start")
        model._model = Model(b"".join(pieces["data"].to_pylist()))
        return model
