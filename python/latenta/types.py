"""The rows that Latenta gives. They are plain dicts, so a list of them makes a data frame."""

from typing import Any, Literal, TypeAlias, TypedDict

Level: TypeAlias = Literal["topics", "subtopics"]
Period: TypeAlias = Literal["hour", "day", "week", "month", "quarter", "year"]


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
    """What became of a topic in an update; or of a subtopic, with a `parent_id`, that is new, pruned or renamed."""

    id: int
    name: str
    change: Literal["appeared", "grew", "steady", "shrank", "quiet", "pruned"]
    previous_size: int
    size: int
    previous_share: float
    share: float
    previous_name: str | None
    parent_id: int | None


class ExpectedAccuracy(TypedDict):
    """From cross-validation on the labels. The 95% interval reaches `margin` to either side."""

    accuracy: float
    margin: float


class Suggestion(TypedDict):
    """A text that is worth labelling. Its id is its position, unless ids were given, and its label is to fill in."""

    id: Any
    label: Any
    text: str


class TopicShare(TypedDict):
    """How much of a text is on one topic, or on none."""

    topic: str | None
    topic_id: int | None
    share: float


class Hit(TypedDict):
    """A document that a search found. Its id is its position, and it is `literal` if it has the query's words."""

    id: int
    similarity: float
    text: str
    literal: bool


class _TrendRowExtras(TypedDict, total=False):
    group: str | None
    period: str | None
    start: str | None
    mean: float | None


class TrendRow(_TrendRowExtras):
    """One topic, or the texts with none, in one period, one group, or one period of one group."""

    topic: str | None
    topic_id: int | None
    count: int
    total: int
    share: float


# One key is a keyword of Python.
_Sides = TypedDict("_Sides", {"from": str, "to": str})


class _TopicChangeExtras(_Sides, total=False):
    group: str


class TopicChange(_TopicChangeExtras):
    """One topic's share in the periods or groups `from` and `to`."""

    topic: str | None
    topic_id: int | None
    change: Literal["rose", "fell", "steady"]
    from_count: int
    from_share: float
    to_count: int
    to_share: float
    difference: float
    difference_low: float
    difference_high: float
    p_value: float


class Peak(TypedDict):
    """The period in which a topic's share stood furthest above its usual one."""

    topic: str | None
    topic_id: int | None
    period: str
    count: int
    share: float
    usual_share: float
    z_score: float


class Trends(TypedDict):
    """What `trends` gives. The last three count the documents that are left out of the periods or the means."""

    rows: list[TrendRow]
    changes: list[TopicChange]
    peaks: list[Peak]
    period: Period | None
    documents: int
    undated: int
    stray_dates: int
    not_numbers: int | None
