from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from latenta._columns import Sheet
from latenta._input import Batch
from latenta.types import Answer, Change, ExpectedAccuracy, Topic, TopicShare, Trends

_Path: TypeAlias = str | PathLike[str]
_Batches: TypeAlias = Iterable[Batch]
# The name of the groups' column, the period, and the two periods or groups to compare.
Comparing: TypeAlias = tuple[str | None, str | None, Sequence[str] | None]

@type_check_only
class Outcome(TypedDict):
    model: Model
    # Each with whether it is a warning.
    notes: list[tuple[str, bool]]
    changes: list[Change]
    expected_accuracy: ExpectedAccuracy | None
    # Of the documents that it learned from, with -1 for none.
    topic_ids: NDArray[np.int64]

VERSION: str

def run(args: Sequence[str]) -> int: ...
def default_params() -> dict[str, Any]: ...
def categories(name: str) -> str: ...
def cells(column: list[Any]) -> list[str | None]:
    """The items as the engine spells them."""

def fit(
    batches: _Batches, sheet: Sheet | None, text_fields: Sequence[str], params: dict[str, Any], threads: int | None
) -> Outcome: ...
def update(
    model: Model, batches: _Batches, sheet: Sheet | None, prune: bool, use_labels: bool, threads: int | None
) -> Outcome: ...
def split(model: Model, topic_id: int, batches: _Batches, n_topics: int | str | None, threads: int | None) -> Model: ...
def suggest(
    batches: _Batches, sheet: Sheet | None, count: int, params: dict[str, Any], threads: int | None
) -> list[tuple[str, str]]:
    """The id and text of each choice."""

def stories(batches: _Batches, language: str | None, threads: int | None) -> NDArray[np.int64]: ...
def evaluate(
    model: Model,
    against: Model | None,
    batches: _Batches,
    matching: str | None,
    min_confidence: float,
    precision: float | None,
    threads: int | None,
) -> dict[str, Any]: ...
def trends(
    model: Model, batches: _Batches, comparing: Comparing, level: str | None, min_confidence: float, threads: int | None
) -> Trends: ...
def report(
    model: Model, batches: _Batches, comparing: Comparing, title: str | None, path: _Path | None, threads: int | None
) -> str | None:
    """The page, unless it is saved to `path`."""

@final
class Model:
    """The engine's model. It never changes: an edit or update gives a new one."""

    def __new__(cls, data: bytes) -> Model: ...
    def __bytes__(self) -> bytes: ...
    @staticmethod
    def load(path: _Path, embedder: str | None) -> Model: ...
    def save(self, path: _Path) -> None: ...
    def renamed(self, topic_id: int, name: str) -> Model: ...
    def merged(self, topic_ids: Sequence[int]) -> Model: ...
    def split(self, topic_id: int) -> Model: ...
    def dropped(self, topic_id: int) -> Model: ...
    def with_words(self, topic_id: int, words: Sequence[str]) -> Model: ...
    def lookalikes(self) -> list[tuple[int, int, float]]: ...
    def text_fields(self) -> list[str]: ...
    def answer_fields(self) -> list[tuple[str, str]]:
        """The name and kind of each field that its answers can have without `top` or `explain`."""

    def params(self) -> dict[str, Any]:
        """The keyword arguments of its fit that differ from the defaults."""

    def topics(self) -> list[Topic]: ...
    def summary(self) -> dict[str, Any]: ...
    def dims(self) -> int: ...
    def needs_vectors(self) -> bool: ...
    def assign(
        self, batches: _Batches, min_confidence: float, force: bool, threads: int | None
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32], NDArray[np.float32]]:
        """Topic ids and subtopic ids, with -1 for none, then confidences and similarities."""

    def classify(
        self, batches: _Batches, top: int, min_confidence: float, force: bool, explain: bool, threads: int | None
    ) -> list[Answer]: ...
    def classify_to_lines(self, batches: _Batches, min_confidence: float, force: bool, threads: int | None) -> bytes:
        """The answers as JSON Lines."""

    def mix(
        self, batches: _Batches, min_confidence: float, force: bool, threads: int | None
    ) -> list[list[TopicShare]]: ...
    def probabilities(self, batches: _Batches, threads: int | None) -> NDArray[np.float32]: ...
    def vectors(self, batches: _Batches, threads: int | None) -> NDArray[np.float32]: ...
    def search(
        self, query: str, vector: Sequence[float] | None, batches: _Batches, top: int, threads: int | None
    ) -> list[tuple[str, float, str, bool]]:
        """The id, similarity and text of each result, and whether it has the query's words."""

    def nearest_terms(self, query: str, top: int, threads: int | None) -> list[tuple[str, float]]: ...
