"""Finds and names the topics in unlabelled documents, then sorts new text into them.

Start with `TopicClassifier`. `suggest` and `stories` need no model, and `latenta.spark` has the estimator for Spark ML.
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
    from latenta._commands import categories, stories, suggest
    from latenta._estimator import TopicClassifier
else:

    def __getattr__(name: str) -> object:
        # scikit-learn takes about a second to import, and neither the command nor a Spark executor needs it.
        if name not in __all__:
            raise AttributeError(f"module 'latenta' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("latenta._estimator" if name == "TopicClassifier" else "latenta._commands"), name)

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
    "categories",
    "stories",
    "suggest",
]
