"""Shorter ways to write variables: a symbol for one, and a group's name for all of its members."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from causal_core.diagram import Link, Names
from causal_core.errors import StudyError

_Item = TypeVar("_Item", bound=Hashable)

_SYMBOL = re.compile(r"([^\W\d_]{1,6})(?:(\d{1,4})|_([^\W_]{1,8})|_\{([^\W_]{1,8})\})?")
_MARK = "\x1f"
"""No name holds a control character."""


def marked(name: str) -> str:
    """A name inside a sentence that is written before its labels are known. `Vocabulary.worded` finishes it."""
    return f"{_MARK}{name}{_MARK}"


def as_symbol(text: str) -> str | None:
    """The one spelling of a symbol, or None if the text isn't one.

    >>> {as_symbol(text) for text in ("L0", "L_0", "L₀", "L_{0}")}
    {'L_0'}
    """
    match = _SYMBOL.fullmatch(unicodedata.normalize("NFKC", text).strip())
    return match and "_".join(filter(None, match.groups()))


def require_symbol(text: str) -> str:
    if (symbol := as_symbol(text)) is None:
        raise StudyError(f"“{text[:40]}” can’t be a symbol. Use a few letters and a subscript, as in A, L0 or Y_t.")
    return symbol


def symbol_parts(symbol: str) -> tuple[str, str]:
    """Its letters and its subscript."""
    letters, _, subscript = symbol.partition("_")
    return letters, subscript


def unambiguous(symbols: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """Those symbols that can't be read as another's symbol, or as one of the other `names`."""
    readings: dict[str | None, set[str]] = {}
    for name, text in (*symbols.items(), *((name, name) for name in names)):
        readings.setdefault(as_symbol(text), set()).add(name)
    spelt = {name: as_symbol(text) for name, text in symbols.items()}
    return {name: symbol for name, symbol in spelt.items() if symbol and len(readings[symbol]) == 1}


def abbreviated(items: Sequence[_Item], groups: Mapping[_Item, Collection[_Item]]) -> tuple[_Item, ...]:
    """Each group that is there in full gives way to its key, in the place of its first member."""
    present = set(items)
    keys = {member: key for key, members in groups.items() if present.issuperset(members) for member in members}
    return tuple(dict.fromkeys(keys.get(item, item) for item in items))


@dataclass(frozen=True)
class Vocabulary:
    """Pairs of a name with its symbol, its members or its label. It is hashable, so it can be part of a cache's key."""

    symbols: tuple[tuple[str, str], ...] = ()
    groups: tuple[tuple[str, Names], ...] = ()
    labels: tuple[tuple[str, str], ...] = ()

    @cached_property
    def symbol_of(self) -> Mapping[str, str]:
        return dict(self.symbols)

    @cached_property
    def members_of(self) -> Mapping[str, Names]:
        return dict(self.groups)

    @cached_property
    def label_of(self) -> Mapping[str, str]:
        return dict(self.labels)

    @cached_property
    def labels_only(self) -> Vocabulary:
        """For slow work, which a new symbol or group then doesn't start again."""
        return Vocabulary(labels=self.labels)

    def shortened(self, names: Iterable[str]) -> Names:
        """The names, with a group's in place of its members where they are all there."""
        return abbreviated(tuple(names), self.members_of) if self.groups else tuple(names)

    def shown(self, names: Iterable[str]) -> Names:
        """`shortened`, and each by its label."""
        return self.labelled(self.shortened(names))

    def labelled(self, names: Iterable[str]) -> Names:
        return tuple(map(self.label, names))

    def label(self, name: str) -> str:
        return self.label_of.get(name, name)

    def link(self, link: Link) -> str:
        return str(Link(self.label(link.tail), link.kind, self.label(link.head)))

    def worded(self, sentence: str) -> str:
        """With each `marked` name by its label."""
        return "".join(self.label(part) if place % 2 else part for place, part in enumerate(sentence.split(_MARK)))


PLAIN = Vocabulary()
