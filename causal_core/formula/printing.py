"""Formulas as plain text and as LaTeX."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from causal_core.diagram import Names
from causal_core.errors import require_type
from causal_core.formula.spelling import Spelling, Symbol, as_written, spell
from causal_core.formula.tree import Formula, Term, free_variables, unstarred
from causal_core.vocabulary import PLAIN, Vocabulary, symbol_parts
from causal_core.words import few


def any_level_note(formula: Formula, asked: Iterable[str], vocabulary: Vocabulary = PLAIN) -> str:
    """What to make of a variable that is neither asked about nor summed over. Empty if there is none."""
    spare = sorted(set(map(unstarred, free_variables(formula))).difference(asked))
    return f"The value is the same at any level of {few(vocabulary.labelled(spare))}, so use any one." if spare else ""


def source_name(term: Term, dataset_names: Names) -> str | None:
    """The dataset that a term is read from, where there are several to tell apart."""
    return dataset_names[term.data] if term.data is not None and len(dataset_names) > 1 else None


def to_text(
    formula: Formula, dataset_names: Names = (), outer: Iterable[str | Symbol] = (), vocabulary: Vocabulary = PLAIN
) -> str:
    """The formula as plain text. With several `dataset_names`, each term says which dataset it is read from.

    >>> to_text(Term(("Y",), do=("X",)))
    'P(Y | do(X))'

    Source: Pearl (2009), for the notation.
    """
    _require_formula(formula)
    return spell(formula, _Text(dataset_names, vocabulary), outer)


def spoken(formula: Formula, dataset_names: Names, outer: Iterable[str | Symbol], vocabulary: Vocabulary) -> str:
    """For a screen reader: in full, with each variable by its label."""
    return spell(formula, _Text(dataset_names, vocabulary.labels_only, labelled=True), outer)


def to_latex(
    formula: Formula, dataset_names: Names = (), outer: Iterable[str] = (), vocabulary: Vocabulary = PLAIN
) -> str:
    r"""The formula for LaTeX's math mode, with the amsmath package.

    >>> print(to_latex(Term(("Y",), given=("X",))))
    P(Y \mid X)

    Source: Pearl (2009), for the notation.
    """
    _require_formula(formula)
    return spell(formula, Latex(dataset_names, vocabulary), outer)


def _require_formula(formula: Formula) -> None:
    require_type(formula, Formula, "a formula", "An answer that is derivable has one as `formula`.")


_LATEX_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def latex_text(text: str) -> str:
    """Text that LaTeX prints as it stands, in text mode."""
    return text.translate(_LATEX_ESCAPES)


def latex_name(name: str) -> str:
    """A variable in math mode: a letter is italic, and anything else is text."""
    return name if len(name) == 1 and name.isascii() and name.isalpha() else rf"\text{{{latex_text(name)}}}"


def latex_symbol(symbol: str) -> str:
    letters, subscript = symbol_parts(symbol)
    lowered = subscript if subscript.isascii() and subscript.isdigit() else latex_name(subscript)
    return latex_name(letters) + (f"_{{{lowered}}}" if subscript else "")


@dataclass(frozen=True)
class _Text:
    dataset_names: Names
    vocabulary: Vocabulary
    labelled: bool = False

    def term(self, spelling: Spelling) -> str:
        term = spelling.term
        source = source_name(term, self.dataset_names) or term.population
        inside = spelling.inside(self._list)
        return f"P[{source}]({inside})" if source else f"P({inside})"

    def product(self, factors: Sequence[str]) -> str:
        return " ".join(factors) or "1"

    def ratio(self, top: str, bottom: str) -> str:
        return f"([{top}] / [{bottom}])"

    def sum(self, over: Sequence[Symbol], body: str) -> str:
        return f"Σ_{{{self._list(over)}}} {body}"

    def add(self, parts: Sequence[str]) -> str:
        return " + ".join(parts)

    def subtract(self, whole: str, part: str) -> str:
        return f"{whole} − {part}"

    def for_two_levels(self, body: str, one: Symbol, other: Symbol) -> str:
        return f"{body}, for binary {self._list([one])} ≠ {self._list([other])}"

    def bracket(self, inner: str) -> str:
        return f"[{inner}]"

    def _list(self, symbols: Sequence[Symbol]) -> str:
        short = self.vocabulary.label_of if self.labelled else self.vocabulary.symbol_of
        return ", ".join(
            short.get(each.name, each.name) + each.marks() for each in as_written(symbols, self.vocabulary)
        )


@dataclass(frozen=True)
class Latex:
    """The notation of `to_latex`."""

    dataset_names: Names
    vocabulary: Vocabulary = PLAIN

    def term(self, spelling: Spelling) -> str:
        term = spelling.term
        marks = (("_", source_name(term, self.dataset_names)), ("^", term.population))
        scripts = "".join(rf"{place}{{\text{{{latex_text(mark)}}}}}" for place, mark in marks if mark)
        inside = spelling.inside(self._list, do=r"\mathrm{do}", bar=r" \mid ")
        return f"P{scripts}({inside})"

    def product(self, factors: Sequence[str]) -> str:
        return r"\, ".join(factors) or "1"

    def ratio(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def sum(self, over: Sequence[Symbol], body: str) -> str:
        return rf"\sum_{{{self._list(over)}}} {body}"

    def add(self, parts: Sequence[str]) -> str:
        return " + ".join(parts)

    def subtract(self, whole: str, part: str) -> str:
        return f"{whole} - {part}"

    def for_two_levels(self, body: str, one: Symbol, other: Symbol) -> str:
        return rf"{body}, \quad {self._binary(one, other)}"

    def _binary(self, one: Symbol, other: Symbol) -> str:
        return rf"\text{{for binary }} {self._list([one])} \neq {self._list([other])}"

    def bracket(self, inner: str) -> str:
        return rf"\left[ {inner} \right]"

    def _list(self, symbols: Sequence[Symbol]) -> str:
        symbols = as_written(symbols, self.vocabulary)
        return ", ".join(self.name(symbol.name) + symbol.marks("'", "^{*}") for symbol in symbols)

    def name(self, name: str) -> str:
        short = self.vocabulary.symbol_of
        return latex_symbol(short[name]) if name in short else latex_name(name)
