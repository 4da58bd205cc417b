"""Equations as LaTeX that fits the page. TeX breaks no displayed line by itself, so the breaks are chosen here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from textwrap import wrap

from causal_core.diagram import Names
from causal_core.formula.printing import Latex, latex_text
from causal_core.formula.spelling import Spelling, Symbol, as_written, spell
from causal_core.formula.tree import Formula, free_variables
from causal_core.vocabulary import PLAIN, Vocabulary

LINE = 60
"""The small letters that fit in a list item of an article, at any of its sizes."""
_MAY_BREAK = "\n"  # No name holds one.
_UNPRINTED = re.compile(r"\\(?:text|mathrm|frac|big[lr]|,)(?![a-z])|(?<!\\)[{}_^]|\n")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_ROWS = re.compile(r"\\substack\{(.*?)(?: \\\\ .*?)?\} \}")


def equation_latex(sides: Sequence[Formula], dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
    """For math mode, with the amsmath package."""
    lines = _lines(sides, dataset_names, vocabulary)
    return _aligned(lines, "aligned") if len(lines) > 1 else lines[0]


def display_latex(sides: Sequence[Formula], dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
    """For text mode. A long one may go on over the page."""
    lines = _lines(sides, dataset_names, vocabulary)
    return rf"{{\allowdisplaybreaks{_aligned(lines, 'align*')}}}" if len(lines) > 1 else rf"\[ {lines[0]} \]"


def _lines(sides: Sequence[Formula], dataset_names: Names, vocabulary: Vocabulary) -> list[str]:
    notation, outer = _Breakable(dataset_names, vocabulary), free_variables(sides[0])
    return _filled(f"{_MAY_BREAK} = ".join(spell(side, notation, outer) for side in sides).split(_MAY_BREAK))


def _aligned(lines: Sequence[str], environment: str) -> str:
    rows = " \\\\\n      &\\quad {}".join(lines)
    return f"\\begin{{{environment}}}\n      &{rows}\n    \\end{{{environment}}}"


def width(latex: str) -> float:
    """A generous estimate, in small letters."""
    printed = _COMMAND.sub("W", _UNPRINTED.sub("", _ROWS.sub(r"\1", latex)))
    return sum(2 if char in "WM@%" or char > "ſ" else 1.5 if char.isupper() or char in "mw=" else 1 for char in printed)


def _filled(pieces: Iterable[str]) -> list[str]:
    lines, used = [""], 0.0
    for piece in pieces:
        if used and used + width(piece) > LINE:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += width(piece)
    return lines


def _whole_if_it_fits(latex: str) -> str:
    return latex.replace(_MAY_BREAK, "") if width(latex) <= LINE - 4 else latex


class _Breakable(Latex):
    """Marks where a line may end. What TeX can't break, such as a fraction, takes another form when it is long."""

    def term(self, spelling: Spelling) -> str:
        return _whole_if_it_fits(super().term(spelling).replace(f"({_MAY_BREAK}", "("))

    def product(self, factors: Sequence[str]) -> str:
        # Where a line may break between factors, only a sign shows that the product goes on.
        return (
            super().product(factors) if width("".join(factors)) < LINE / 2 else rf"{_MAY_BREAK} \times ".join(factors)
        )

    def ratio(self, top: str, bottom: str) -> str:
        if max(width(top), width(bottom)) <= LINE - 4:
            return super().ratio(top, bottom).replace(_MAY_BREAK, "")
        return rf"\Bigl( {self.bracket(top)}{_MAY_BREAK} \Bigm/ {self.bracket(bottom)} \Bigr)"

    def sum(self, over: Sequence[Symbol], body: str) -> str:
        rows = _filled(self._list(over).split(_MAY_BREAK))
        under = rows[0] if len(rows) == 1 else r"\substack{" + r" \\ ".join(rows) + "} "
        return rf"\sum_{{{under}}} {_MAY_BREAK}{body}"

    def add(self, parts: Sequence[str]) -> str:
        return f"{_MAY_BREAK} + ".join(parts)

    def subtract(self, whole: str, part: str) -> str:
        return f"{whole}{_MAY_BREAK} - {part}"

    def bracket(self, inner: str) -> str:
        return rf"\bigl[ {inner} \bigr]"

    def _binary(self, one: Symbol, other: Symbol) -> str:
        return _MAY_BREAK + _whole_if_it_fits(super()._binary(one, other))

    def _list(self, symbols: Sequence[Symbol]) -> str:
        symbols = as_written(symbols, self.vocabulary)
        return ", ".join(_MAY_BREAK + self.name(symbol.name) + symbol.marks("'", "^{*}") for symbol in symbols)

    def name(self, name: str) -> str:
        if len(name) <= LINE // 2 or name in self.vocabulary.symbol_of:
            return super().name(name)
        parts = wrap(name, LINE // 2, drop_whitespace=False)
        return _MAY_BREAK.join(rf"\text{{{latex_text(part)}}}" for part in parts)
