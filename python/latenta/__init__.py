"""Finds and names the topics in unlabelled documents, then sorts new text into them.

Start with `TopicClassifier`. `latenta.spark` has the estimator for Spark ML.
"""

from latenta._latenta import VERSION as __version__
from latenta.errors import (
    CategoryError,
    CorpusError,
    EmbedderError,
    InvalidParameterError,
    LabelError,
    LatentaError,
    LatentaWarning,
    ModelFileError,
    NameTakenError,
    QueryError,
    UnknownTopicError,
    VectorError,
)

# Type checkers know this name, and the command need not wait for `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from latenta._estimator import TopicClassifier
else:

    def __getattr__(name: str) -> type:
        # scikit-learn takes about a second to import, and neither the command nor a Spark executor needs it.
        if name != "TopicClassifier":
            raise AttributeError(f"module 'latenta' has no attribute {name!r}")
        from latenta._estimator import TopicClassifier

        return TopicClassifier

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "CategoryError",
    "CorpusError",
    "EmbedderError",
    "InvalidParameterError",
    "LabelError",
    "LatentaError",
    "LatentaWarning",
    "ModelFileError",
    "NameTakenError",
    "QueryError",
    "TopicClassifier",
    "UnknownTopicError",
    "VectorError",
    "__version__",
]
