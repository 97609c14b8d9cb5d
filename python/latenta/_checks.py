"""Arguments that the native module could only refuse with an `OverflowError` or a `TypeError`."""

import operator
from collections.abc import Iterable
from typing import Any

from latenta.errors import InvalidParameterError, UnknownTopicError


def count(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise InvalidParameterError(f"{name} is {value}; it must be at least 0")
    return value


def topic_id(value: int) -> int:
    if not 0 <= operator.index(value) < 2**32:
        raise UnknownTopicError(f"there is no topic {value}; the model's ids are in classes_")
    return value


def pair(name: str, value: Iterable[Any] | None) -> list[str] | None:
    if value is None:
        return None
    # A day may come as a datetime.
    sides = [] if isinstance(value, str) else [str(side).removesuffix(" 00:00:00") for side in value]
    if len(sides) != 2:
        raise InvalidParameterError(f"{name} is {value!r}; it must be two periods or groups")
    return sides
