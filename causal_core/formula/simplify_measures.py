"""How long a formula is, and whether two are written alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from causal_core.formula.tree import Add, Baseline, Formula, Product, Ratio, Subtraction, Sum, Term, parts_of


class Length(NamedTuple):
    factors: int
    symbols: int


def length(formula: Formula) -> Length:
    """As printed. It takes time in proportion to the distinct parts, which may be far fewer."""
    return Length(*_measured(formula, {}))


def _measured(formula: Formula, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    if type(formula) is Term:
        return 1, len(formula.outcomes) + len(formula.do) + len(formula.given)
    if (found := known.get(id(formula))) is None:
        factors = symbols = 0
        for part in parts_of(formula):
            more_factors, more_symbols = _measured(part, known)
            factors, symbols = factors + more_factors, symbols + more_symbols
        found = known[id(formula)] = factors, symbols
    return found


def shape(formula: Formula) -> Hashable:
    """The same for formulas that differ only in the order of factors and names."""
    match formula:
        case Term():
            return formula.data, frozenset(formula.outcomes), frozenset(formula.given), frozenset(formula.levels)
        case Product(factors):
            return frozenset(Counter(map(shape, factors)).items())
        case Ratio(top, bottom):
            return "/", shape(top), shape(bottom)
        case Sum(over, body):
            return frozenset(over), shape(body)
        case Add(parts):
            return "+", shape(Product(parts))
        case Baseline(_, body):
            return "*", shape(body)
        case Subtraction():
            return "−", *map(shape, parts_of(formula))
