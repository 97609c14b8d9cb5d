"""The parameters that the estimator hands on to its model, and the columns that they name."""

from typing import Any, TypeVar

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyspark.ml.functions import vector_to_array
from pyspark.ml.linalg import VectorUDT
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.sql import Column, DataFrame
from pyspark.sql.types import NullType, StringType

from latenta.errors import InvalidParameterError, VectorError

Self = TypeVar("Self", bound="SharedParams")


def param(name: str, doc: str, convert: Any = None) -> Param[Any]:
    """A parameter for a class body; Spark binds a copy to each instance."""
    return Param(Params._dummy(), name, doc, convert)


class SharedParams(Params):
    """Columns are named in Spark's way, and everything else as in the rest of Latenta."""

    inputCol = param("inputCol", "the column of texts", TypeConverters.toString)
    vectorsCol = param("vectorsCol", "a column of sentence vectors that you already have", TypeConverters.toString)
    topicCol = param("topicCol", "the new column of topic names; ids go in this name plus _id", TypeConverters.toString)
    confidenceCol = param("confidenceCol", "the new column of confidences", TypeConverters.toString)
    min_confidence = param("min_confidence", "gives no topic where the confidence is lower", TypeConverters.toFloat)
    force = param("force", "always names the best topic", TypeConverters.toBoolean)

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self._setDefault(inputCol="text", topicCol="topic", confidenceCol="confidence", min_confidence=0.0, force=False)
        self.setParams(**params)

    def setParams(self: Self, **params: Any) -> Self:
        """Sets parameters by name. None restores the default."""
        for name, value in params.items():
            if not self.hasParam(name):
                known = ", ".join(param.name for param in self.params)
                raise InvalidParameterError(f"there is no parameter {name}; the parameters are {known}")
            if value is None:
                self.clear(self.getParam(name))
            else:
                self._set(**{name: value})
        return self

    def _inputs(self, frame: DataFrame) -> list[Column]:
        """The texts, and then the vectors if there are any."""
        name = self.getOrDefault(self.inputCol)
        kind = frame.select(name).schema[0].dataType
        if not isinstance(kind, (StringType, NullType)):
            raise TypeError(f"the column {name} holds {kind.simpleString()}, not strings; set inputCol to the texts")
        columns = [frame[name].cast("string").alias("text")]
        if self.isSet(self.vectorsCol):
            vectors = frame[self.getOrDefault(self.vectorsCol)]
            is_ml = isinstance(frame.select(vectors).schema[0].dataType, VectorUDT)
            columns.append((vector_to_array(vectors) if is_ml else vectors).cast("array<float>").alias("vectors"))
        return columns


def as_matrix(vectors: Any) -> NDArray[np.float32]:
    """An Arrow column of lists, with a row for each."""
    if vectors.null_count or len(pc.unique(pc.list_value_length(vectors))) != 1:
        raise VectorError("some vectors are missing or differ in length; give each text as many numbers as the others")
    return np.asarray(pc.list_flatten(vectors)).reshape(len(vectors), -1)
