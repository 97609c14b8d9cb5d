"""Classifying on the executors, and saving the model wherever Spark can write."""

import os
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.json
from pyspark import Broadcast, SparkContext, TaskContext, ml
from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, MLReadable, MLWritable
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

import latenta
from latenta import _input
from latenta._latenta import Model
from latenta.errors import InvalidParameterError, VectorError
from latenta.spark._params import SharedParams, as_matrix
from latenta.types import Topic

# Parquet and Spark's messages both prefer a large value in pieces.
_PIECE_BYTES = 4 << 20
_CHOICE = pa.struct({"topic": pa.string(), "topic_id": pa.int64(), "confidence": pa.float64()})
# The type of each kind of field that an answer can have.
_TYPES = {
    "Text": pa.string(),
    "Integer": pa.int64(),
    "Number": pa.float64(),
    "Texts": pa.list_(pa.string()),
    "Choices": pa.list_(_CHOICE),
}


class TopicClassifierModel(ml.Model, SharedParams, MLReadable["TopicClassifierModel"], MLWritable):
    """Adds a column for each field of an answer: `topic`, `topic_id`, `confidence`, `reason` and so on.

    A text with no matching topic has null for its topic's name and id, and a `reason`.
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
        schema = pa.schema({name: _TYPES[kind] for name, kind in self._model.answer_fields()})
        outputs = self._outputs(dataset, schema.names)
        options = self.getOrDefault(self.min_confidence), self.getOrDefault(self.force)
        # What is wrong with every row is better said here than in each task's traceback.
        if self._model.needs_vectors() != self.isSet(self.vectorsCol):
            raise VectorError("set vectorsCol if, and only if, the model was fitted on supplied vectors")
        self._model.assign([], *options, None)
        classify = F.arrow_udf(_classifier(self._broadcast(dataset), schema, *options), from_arrow_schema(schema))  # type: ignore[attr-defined]
        answer = classify(*self._inputs(dataset))
        return dataset.withColumns({name: answer[field] for field, name in outputs.items()})

    def _outputs(self, dataset: DataFrame, fields: list[str]) -> dict[str, str]:
        """The name of the new column for each of the `fields` of an answer."""
        topic = self.getOrDefault(self.topicCol)
        chosen = {"topic": topic, "topic_id": f"{topic}_id", "confidence": self.getOrDefault(self.confidenceCol)}
        # Spark would replace a column whose name differs only in case.
        taken, outputs = {name.lower() for name in dataset.columns}, {}
        for field in fields:
            name = chosen.get(field) or field.replace("topic", topic)
            while name.lower() in taken:
                if field in chosen:
                    raise InvalidParameterError(
                        f"the column {name} already exists; set topicCol and confidenceCol to new names"
                    )
                name = f"latenta_{name}"
            taken.add(name.lower())
            outputs[field] = name
        return outputs

    def _broadcast(self, dataset: DataFrame) -> Broadcast[Model]:
        context = dataset.sparkSession.sparkContext
        if self._sent is None or self._sent[0] is not context:
            self._sent = context, context.broadcast(self._model)
        return self._sent[1]


def _classifier(sent: Broadcast[Model], schema: pa.Schema, min_confidence: float, force: bool) -> Callable[..., Any]:
    """The function that executors run on each Arrow batch. It holds nothing of the driver's but its arguments."""

    def classify(*columns: pa.Array) -> pa.Array:
        model, task = sent.value, TaskContext.get()
        texts, *vectors = columns
        batches = _input.batches(texts, as_matrix(vectors[0]) if vectors else None, model)
        # Spark has given the executor's other cores to other tasks.
        lines = model.classify_to_lines(batches, min_confidence, force, task.cpus() if task else None)
        return _as_struct(lines, schema)

    return classify


def _as_struct(lines: bytes, schema: pa.Schema) -> pa.Array:
    """Arrow reads JSON Lines without making a Python object of any value."""
    if not lines:
        return pa.array([], pa.struct(schema))
    reading, parsing = pyarrow.json.ReadOptions(use_threads=False), pyarrow.json.ParseOptions(explicit_schema=schema)
    return pyarrow.json.read_json(pa.BufferReader(lines), reading, parsing).to_struct_array().combine_chunks()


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
