"""The lazy lists and the texts that the front door returns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any, TypeVar

from causal_core.listing import limited, split
from causal_core.readable import Readable

_Item = TypeVar("_Item")
_MOST_SHOWN = 20


class Prose(Readable, str):
    """A string that a notebook shows with its line breaks, and without quotes."""

    __slots__ = ()


class HtmlPage(str):
    """A string that a notebook shows as a page, in a frame that keeps its styles from the notebook's."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from html import escape  # Its table of entities would slow every command's start.

        return f'<iframe sandbox srcdoc="{escape(self)}" style="width: 100%; height: 720px; border: 0"></iframe>'

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(f"An HTML page of {len(self):,} characters.")


class Found(Readable, Iterator[_Item]):
    """An iterator, since the list can be exponentially long. Printing it shows its start, and uses none of it up.

    It is truthy while it has an item left. Unless it is `exhaustive`, it may lack some items.
    """

    def __init__(self, items: Iterable[_Item], *, exhaustive: bool = True) -> None:
        self.exhaustive, self._timed_out = exhaustive, False
        self._items = self._watched(items)

    def __next__(self) -> _Item:
        for item in self._items:
            return item
        raise TimeoutError if self._timed_out else StopIteration

    def __bool__(self) -> bool:
        self._items, ahead = tee(self._items)
        if any(True for _ in ahead):
            return True
        if self._timed_out:
            raise TimeoutError
        return False

    def __str__(self) -> str:
        self._items, ahead = tee(self._items)
        shown, end = split(limited(ahead, _MOST_SHOWN, exhaustive=self.exhaustive))
        more = ["…"] if self._timed_out or not (end and end.complete) else []
        return "\n".join([*map(str, shown), *more]) or "None."

    def _watched(self, items: Iterable[_Item]) -> Iterator[_Item]:
        """A search that gave up while it was being shown must not pass for a finished one afterwards."""
        try:
            yield from items
        except TimeoutError:
            self._timed_out = True
