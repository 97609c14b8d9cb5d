"""Latenta as a stage of a Spark ML pipeline: `pip install "latenta[spark]"`."""

from importlib.util import find_spec

if not (find_spec("pyspark") and find_spec("pyarrow")):
    raise ModuleNotFoundError(
        'latenta.spark needs PySpark and PyArrow; install them with: pip install "latenta[spark]"'
    )

from latenta.spark._estimator import TopicClassifier
from latenta.spark._model import TopicClassifierModel

__all__ = ["TopicClassifier", "TopicClassifierModel"]
