"""What Latenta raises. A file that can't be read or written raises the usual `OSError`."""


class LatentaError(Exception):
    """The base of Latenta's exceptions. Each message gives the cause and then the remedy."""


class InvalidParameterError(LatentaError, ValueError):
    """A parameter has the wrong type, or is out of its range."""


class CorpusError(LatentaError, ValueError):
    """The documents are too few, or have too few words, to fit on, count or split a topic by."""


class CategoryError(LatentaError, ValueError):
    """The categories are malformed, or have no usable word."""


class LabelError(LatentaError, ValueError):
    """Labels are needed and missing, or their ids are ambiguous."""


class UnknownTopicError(LatentaError, LookupError):
    """No topic has this id."""


class NameTakenError(LatentaError, ValueError):
    """Another topic has this name."""


class QueryError(LatentaError, ValueError):
    """The model knows no word of the query, and no text has its words."""


class VectorError(LatentaError, ValueError):
    """Sentence vectors are missing, malformed, or not the kind that the model was fitted on."""


class EmbedderError(LatentaError, RuntimeError):
    """The embedder could not be found, downloaded or run."""


class ModelFileError(LatentaError, ValueError):
    """The file is no model, is damaged, or comes from a newer release."""


class LatentaWarning(UserWarning):
    """Something that was asked for had no effect, or can't be relied on."""
