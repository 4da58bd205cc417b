"""Typeset formulas, styled by `formula.css`.

They are plain HTML in a mathematical font. MathML can't break lines, and real names overflow any panel.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import htpy as h
from markupsafe import Markup

from causal_canvas.views.html import dataset_colour, remembered
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formula.key import key_to
from causal_core.formula.printing import any_level_note, source_name, spoken
from causal_core.formula.shorthand import Shorthand, shorthand
from causal_core.formula.simplify_measures import length
from causal_core.formula.spelling import Spelling, Symbol, as_written, grouped, spell
from causal_core.formula.tree import Formula, Term
from causal_core.vocabulary import Vocabulary, symbol_parts
from causal_core.words import listed

_LONGEST_UNBROKEN = 22
_MOST_SYMBOLS = 20_000

Wrap: TypeAlias = Callable[[Term, h.Node], h.Node]


def typeset(
    formula: Formula,
    document: Document,
    outer: Iterable[str | Symbol] = (),
    wrap: Wrap | None = None,
    *,
    short: Shorthand | None = None,
) -> h.Node:
    """Each factor that is read from a dataset bears its colour and name. `wrap` may dress each term further.

    Long lists that repeat get a letter, explained under the formula. With `short`, the caller explains the letters.
    """
    own = shorthand_in(formula, document) if short is None and not wrap else ()
    arguments = formula, document.dataset_names, tuple(outer), short or own, document.vocabulary
    body = _typeset(*arguments, wrap) if wrap else _remembered_typeset(*arguments, None)
    key = (
        symbol_key((formula,), document.vocabulary)
        if short is None and not wrap and document.vocabulary.symbols
        else None
    )
    return [body, where(own, document.vocabulary), key] if own or key else body


def any_level(formula: Formula, document: Document) -> h.Node:
    """Goes under a formula for the question, in case it holds a variable that the question doesn't."""
    note = any_level_note(formula, document.query.variables, document.vocabulary)
    return h.p(".muted", {"data-any-level": True})[note] if note else None


def shorthand_in(formula: Formula, document: Document) -> Shorthand:
    return _remembered_shorthand(formula, document.diagram.nodes, document.vocabulary)


@remembered
def where(short: Shorthand, vocabulary: Vocabulary, lead: str = "where") -> h.Node:
    """What the letters stand for."""
    return [
        h.span(".where")[
            "and" if number else lead,
            " ",
            h.span(".formula")[h.b[letter]],
            f" stands for these {len(names)}: ",
            Markup(", ").join(Markup("<bdi>{}</bdi>").format(name) for name in vocabulary.labelled(names)),
        ]
        for number, (letter, names) in enumerate(short)
    ]


def symbol(text: str) -> Markup:
    """A variable's symbol, with its subscript lowered."""
    letters, subscript = symbol_parts(text)
    lowered = Markup('<sub class="index">{}</sub>').format(subscript) if subscript else Markup()
    return Markup("<var>{}</var>" if len(letters) == 1 else "<bdi>{}</bdi>").format(letters) + lowered


@remembered
def symbol_key(formulas: tuple[Formula, ...], vocabulary: Vocabulary) -> h.Node:
    entries = (entry for entry in key_to(formulas, vocabulary) if entry.name in vocabulary.symbol_of)
    said = [
        h.span[h.span(".formula")[symbol(vocabulary.symbol_of[name])], "\xa0", h.bdi[meaning], " "]
        for name, meaning in entries
    ]
    return bool(said) and h.span(".where.symbol-key")[said]


def _typeset(
    formula: Formula,
    names: Names,
    outer: tuple[str | Symbol, ...],
    short: Shorthand,
    vocabulary: Vocabulary,
    wrap: Wrap | None,
) -> h.Node:
    if (size := length(formula)).symbols > _MOST_SYMBOLS:
        return h.span(".muted")[f"A formula of {size.factors:,} factors, too long to show. Export has it as text."]
    body = spell(formula, _Html(names, dict(short), vocabulary, wrap), outer)
    described = {"role": "group" if wrap else "math", "aria-label": spoken(formula, names, outer, vocabulary)}
    return h.span(".formula", described, dir="ltr")[body]


_remembered_typeset = remembered(_typeset)
_remembered_shorthand = lru_cache(maxsize=512)(shorthand)


@dataclass(frozen=True)
class _Html:
    dataset_names: Names
    letters: Mapping[str, Names]
    vocabulary: Vocabulary
    wrap: Wrap | None

    def term(self, spelling: Spelling) -> h.Node:
        term = spelling.term
        inside = Markup(spelling.inside(self._symbols, bar="\xa0| ", chosen="\xa0=\xa01"))  # `_symbols` escapes.
        source = source_name(term, self.dataset_names)
        population = h.sup[h.bdi[term.population]] if term.population else None
        text = h.span(".probability")[h.var["P"], population, "(", inside, ")"]
        if term.data is None:
            node = h.span(".factor")[text]
        else:
            node = h.span(".factor.read", dataset_colour(term.data))[text, source and h.bdi(".source")[source]]
        return self.wrap(term, node) if self.wrap else node

    def product(self, factors: Sequence[h.Node]) -> h.Node:
        # The sign matters where a line breaks between factors.
        later = [[" ", h.span(".operand")[h.span(".times")["×\xa0"], factor]] for factor in factors[1:]]
        return [factors[0], later] if factors else "1"

    def ratio(self, top: h.Node, bottom: h.Node) -> h.Node:
        return h.span(".fraction")[h.span[top], h.span[bottom]]

    def sum(self, over: Sequence[Symbol], body: h.Node) -> h.Node:
        return h.span[h.span(".sum")[h.span(".sigma")["∑"], h.sub[self._symbols(over)]], " ", body]

    def add(self, parts: Sequence[h.Node]) -> h.Node:
        return [parts[0], [[" +\xa0", part] for part in parts[1:]]]

    def subtract(self, whole: h.Node, part: h.Node) -> h.Node:
        return [whole, " −\xa0", part]

    def for_two_levels(self, body: h.Node, one: Symbol, other: Symbol) -> h.Node:
        levels = self._symbols([one]), " ≠\xa0", self._symbols([other])
        return [body, " ", h.span(".operand")["for binary\xa0", levels]]

    def bracket(self, inner: h.Node) -> h.Node:
        return h.span(".bracketed")[h.span(".bracket")["["], inner, h.span(".bracket")["]"]]

    def _symbols(self, symbols: Sequence[Symbol]) -> Markup:
        shown = grouped(as_written(symbols, self.vocabulary), self.letters)
        return Markup(", ").join(self._written(each.name) + each.marks() for each in shown)

    def _written(self, name: str) -> Markup:
        vocabulary = self.vocabulary
        if name in self.letters:
            return Markup("<b>{}</b>").format(name)
        if name in vocabulary.members_of:
            return Markup('<b title="{}">{}</b>').format(
                listed(vocabulary.labelled(vocabulary.members_of[name])), _name(name)
            )
        if name in vocabulary.symbol_of:
            return symbol(vocabulary.symbol_of[name])
        return _name(vocabulary.label_of.get(name, name))


@lru_cache(maxsize=512)
def _name(name: str) -> Markup:
    """As in print, a letter is italic and a word is upright. Only a long name may break across lines."""
    if len(name.rstrip("0123456789")) == 1 and name.isascii():
        return Markup("<var>{}</var>").format(name)
    return Markup('<bdi class="whole">{}</bdi>' if len(name) <= _LONGEST_UNBROKEN else "<bdi>{}</bdi>").format(name)
