"""The key to a formula: what its symbols, groups and labelled names stand for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from causal_core.diagram import Names
from causal_core.formula.spelling import Spelling, Symbol, as_written, spell
from causal_core.formula.tree import Formula
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import listed


class Entry(NamedTuple):
    """`name` is that of a variable or a group."""

    name: str
    meaning: str


def key_to(formulas: Iterable[Formula], vocabulary: Vocabulary) -> list[Entry]:
    """In the order in which they are first written."""
    entries = []
    for name in _written_names(formulas, vocabulary) if vocabulary != PLAIN else ():
        if name in vocabulary.members_of or name in vocabulary.symbol_of or name in vocabulary.label_of:
            meanings = (vocabulary.label_of.get(n, n) for n in vocabulary.members_of.get(name, (name,)))
            entries.append(Entry(name, listed(meanings)))
    return entries


def key_text(formulas: Iterable[Formula], vocabulary: Vocabulary) -> str:
    """Such as "where A is Statin; Y is Stroke". Empty if there is nothing to explain."""
    said = [f"{vocabulary.symbol_of.get(name, name)} is {meaning}" for name, meaning in key_to(formulas, vocabulary)]
    return f"where {'; '.join(said)}" if said else ""


def _written_names(formulas: Iterable[Formula], vocabulary: Vocabulary) -> Names:
    notation = _Names(vocabulary)
    return tuple(dict.fromkeys(name for formula in formulas for name in spell(formula, notation)))


class _Names:
    """A notation that spells nothing but the names."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def term(self, spelling: Spelling) -> list[str]:
        names: list[str] = []

        def noting(symbols: Sequence[Symbol]) -> str:
            names.extend(self.sum(symbols, []))
            return ""

        spelling.inside(noting)
        return names

    def product(self, factors: Sequence[list[str]]) -> list[str]:
        return [name for factor in factors for name in factor]

    def ratio(self, top: list[str], bottom: list[str]) -> list[str]:
        return top + bottom

    def sum(self, over: Sequence[Symbol], body: list[str]) -> list[str]:
        return [symbol.name for symbol in as_written(over, self._vocabulary)] + body

    def add(self, parts: Sequence[list[str]]) -> list[str]:
        return self.product(parts)

    def subtract(self, whole: list[str], part: list[str]) -> list[str]:
        return whole + part

    def for_two_levels(self, body: list[str], one: Symbol, other: Symbol) -> list[str]:
        return body + self.sum([one, other], [])

    def bracket(self, inner: list[str]) -> list[str]:
        return inner
