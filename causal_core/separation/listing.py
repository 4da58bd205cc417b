"""Taking the start of a lazy list, and knowing whether that was all of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf
from typing import TypeVar

from msgspec import Struct

from causal_core.limits import Deadline

_Item = TypeVar("_Item")

NO_DEADLINE = Deadline(inf)


class End(Struct, frozen=True):
    """Closes a list. It isn't `complete` if more items follow, or if time ran out."""

    complete: bool
    timed_out: bool = False


def check_time(deadline: Deadline) -> None:
    if deadline.passed:
        raise TimeoutError


def limited(items: Iterable[_Item], limit: int) -> Iterator[_Item | End]:
    """At most `limit` items, as they come, and then an `End`."""
    try:
        for count, item in enumerate(items):
            if count >= limit:
                yield End(complete=False)
                return
            yield item
    except TimeoutError:
        yield End(complete=False, timed_out=True)
    else:
        yield End(complete=True)


def split(stream: Iterable[_Item | End]) -> tuple[list[_Item], End | None]:
    """The items of a limited list so far, and its end if that has come."""
    parts = list(stream)
    items = [part for part in parts if not isinstance(part, End)]
    return items, next((part for part in parts if isinstance(part, End)), None)
