"""The rows that Latenta gives. They are plain dicts, so a list of them makes a data frame."""

from typing import Literal, TypedDict


class Choice(TypedDict):
    """One topic that a text could have."""

    topic: str
    topic_id: int
    confidence: float


class _AnswerExtras(TypedDict, total=False):
    reason: str
    subtopic: str
    subtopic_id: int
    subtopic_confidence: float
    top: list[Choice]
    words: list[str]


class Answer(_AnswerExtras):
    """The topic of one text. With no matching topic, `topic` and `topic_id` are None and `reason` says why."""

    topic: str | None
    topic_id: int | None
    confidence: float
    similarity: float


class Example(TypedDict):
    """A typical document of a topic. The model holds its text only with `keep_examples`."""

    id: str
    text: str | None


class Topic(TypedDict):
    """A topic or subtopic."""

    id: int
    name: str
    size: int
    terms: list[str]
    weights: list[float]
    examples: list[Example]
    seeds: list[str]
    merged: list[int]
    subtopics: list["Topic"]


class Change(TypedDict):
    """What became of a topic in an update."""

    id: int
    name: str
    change: Literal["appeared", "grew", "steady", "shrank", "quiet", "pruned"]
    previous_size: int
    size: int


class Hit(TypedDict):
    """A document that a search found. Its id is its position among the documents searched."""

    id: int
    similarity: float
    text: str
