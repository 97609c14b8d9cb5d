"""Fitting: a sample from the cluster, then the engine on the driver."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from pyspark.ml import Estimator
from pyspark.ml.param import TypeConverters
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

import latenta
from latenta._latenta import default_params
from latenta.errors import InvalidParameterError
from latenta.spark._model import TopicClassifierModel
from latenta.spark._params import SharedParams, as_matrix, param

# The engine learns from no more than this, and it fits within Spark's default limit on what a driver collects.
SAMPLE_BYTES = 256 << 20
_DEFAULTS = {**default_params(), "categories": None, "threads": None}


class TopicClassifier(
    Estimator[TopicClassifierModel], SharedParams, DefaultParamsReadable["TopicClassifier"], DefaultParamsWritable
):
    """Finds the topics of a column of texts from a seeded sample of about `sample_size` rows.

    Takes `inputCol`, `labelCol`, `vectorsCol`, `topicCol`, `confidenceCol`, `min_confidence` and `force`, and every
    parameter of `latenta.TopicClassifier` but `text_fields`.
    """

    # A saved pipeline records the class by this name.
    __module__ = "latenta.spark"

    labelCol = param("labelCol", "the column of labels, which is read only with use_labels", TypeConverters.toString)

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._setDefault(labelCol="label")

    def _fit(self, dataset: DataFrame) -> TopicClassifierModel:
        params = {name: self.getOrDefault(name) for name in _DEFAULTS if self.isSet(name)}
        columns = self._inputs(dataset)
        if params.get("use_labels"):
            columns.append(dataset[self.getOrDefault(self.labelCol)].alias("label"))
        sample = _sample(
            dataset.select(columns), _whole(params, "sample_size"), _whole(params, "random_state")
        ).toArrow()
        labels = sample["label"] if "label" in sample.column_names else None
        vectors = as_matrix(sample["vectors"]) if "vectors" in sample.column_names and len(sample) else None
        # Under its own name, which the model remembers.
        texts = sample.select(["text"]).rename_columns([self.getOrDefault(self.inputCol)])
        local = latenta.TopicClassifier(**params).fit(texts, labels, vectors=vectors)
        model = TopicClassifierModel.from_local(local)
        self._copyValues(model)
        return model.setParams(vectorsCol=None) if params.get("distil") else model


def _sample(rows: DataFrame, size: int, seed: int) -> DataFrame:
    """About `size` rows in their order, and as many again of those with a label, which are few and must not be lost."""
    label = F.col("label") if "label" in rows.columns else F.lit(None)
    is_labelled = ~F.coalesce(label.cast("string"), F.lit("")).isin("", "-1", "-1.0", "NaN")
    width = F.coalesce(F.octet_length("text"), F.lit(0)) + (4 * F.size("vectors") if "vectors" in rows.columns else 0)
    strata = rows.groupBy(is_labelled).agg(F.count("*"), F.sum(width)).collect()
    shares = {key: min(1.0, size / count, SAMPLE_BYTES / (total or 1)) for key, count, total in strata}
    return rows.sampleBy(is_labelled, shares, seed % 2**63)


def _whole(params: Mapping[str, Any], name: str) -> int:
    """A parameter that is needed before the engine can check it."""
    value = params.get(name, _DEFAULTS[name])
    if not isinstance(value, int) or value < 0:
        raise InvalidParameterError(f"{name} is {value!r}; it must be a whole number, and not negative")
    return value


def _plain(value: Any) -> Any:
    """A parameter's value in JSON's types, since that is how Spark saves it."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, (str, os.PathLike)):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, Iterable) else value


for _name in _DEFAULTS:
    setattr(TopicClassifier, _name, param(_name, "as in latenta.TopicClassifier", _plain))
