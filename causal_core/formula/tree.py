"""The formula tree. Build it with `product`, `ratio` and `summed`, which keep it flat."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from msgspec import Struct

from causal_core.data import Dataset, Query
from causal_core.diagram import Names


class _Node(Struct, frozen=True, cache_hash=True, tag=True, omit_defaults=True):
    def __str__(self) -> str:
        from causal_core.formula.printing import to_text  # The printers import this module.

        return to_text(self)  # type: ignore[arg-type]

    def _repr_latex_(self) -> str:
        from causal_core.formula.printing import to_latex

        return f"${to_latex(self)}$"  # type: ignore[arg-type]


class Term(_Node, frozen=True):
    """P(outcomes | do, given, selected = 1) in a population (None is the target).

    `data` is the position of the dataset that it is read from. `do`, `selected` and `population` are then the
    dataset's, and `given` includes its strata. In a derivation, a term with no `data` is yet to be worked out.
    """

    outcomes: Names
    do: Names = ()
    given: Names = ()
    selected: Names = ()
    population: str | None = None
    data: int | None = None

    @classmethod
    def asked(cls, query: Query) -> Term:
        return cls(query.outcomes, query.do, query.given, query.selected)

    @classmethod
    def read(cls, index: int, dataset: Dataset, outcomes: Names, given: Iterable[str] = ()) -> Term:
        """P(outcomes | given) within a dataset. Its randomised variables may be among `given`."""
        conditions = dict.fromkeys(name for name in (*given, *dataset.given) if name not in dataset.do)
        return cls(outcomes, dataset.do, tuple(conditions), dataset.selected, dataset.population, index)


class Product(_Node, frozen=True):
    factors: tuple[Formula, ...]


class Ratio(_Node, frozen=True):
    top: Formula
    bottom: Formula


class Sum(_Node, frozen=True):
    """It binds `over`, shadowing outer variables of the same names."""

    over: Names
    body: Formula


Formula: TypeAlias = Term | Product | Ratio | Sum

ONE = Product(())


def factors_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.factors if isinstance(formula, Product) else (formula,)


def parts_of(formula: Formula) -> tuple[Formula, ...]:
    """The formulas one level down, in reading order."""
    match formula:
        case Term():
            return ()
        case Product(factors):
            return factors
        case Ratio(top, bottom):
            return top, bottom
        case Sum(_, body):
            return (body,)


def product(factors: Iterable[Formula]) -> Formula:
    flat = tuple(part for factor in factors for part in factors_of(factor))
    return flat[0] if len(flat) == 1 else Product(flat)


def ratio(top: Formula, bottom: Formula) -> Formula:
    return top if bottom == ONE else Ratio(top, bottom)


def summed(over: Iterable[str], body: Formula) -> Formula:
    """The sum of `body` over variables that are all free in it."""
    bound = tuple(over)
    if not bound:
        return body
    return Sum((*bound, *body.over), body.body) if isinstance(body, Sum) else Sum(bound, body)


def terms(formula: Formula) -> Iterator[Term]:
    """The formula's terms, in reading order."""
    match formula:
        case Term():
            yield formula
        case Product(factors):
            for factor in factors:
                yield from terms(factor)
        case Ratio(top, bottom):
            yield from terms(top)
            yield from terms(bottom)
        case Sum(_, body):
            yield from terms(body)


def free_variables(formula: Formula) -> frozenset[str]:
    match formula:
        case Term():
            return frozenset((*formula.outcomes, *formula.do, *formula.given))
        case Product(factors):
            return frozenset().union(*map(free_variables, factors))
        case Ratio(top, bottom):
            return free_variables(top) | free_variables(bottom)
        case Sum(over, body):
            return free_variables(body).difference(over)


def substitute(formula: Formula, replacement: Callable[[Term], Formula]) -> Formula:
    """The formula with each term replaced."""
    match formula:
        case Term():
            return replacement(formula)
        case Product(factors):
            return product(substitute(factor, replacement) for factor in factors)
        case Ratio(top, bottom):
            return ratio(substitute(top, replacement), substitute(bottom, replacement))
        case Sum(over, body):
            return summed(over, substitute(body, replacement))


def formula_json(formula: Formula) -> dict[str, Any]:
    """The form that the commands print. Every term must be read from a dataset."""
    match formula:
        case Term():
            return {"op": "P", "data": formula.data, "vars": list(formula.outcomes), "given": list(formula.given)}
        case Product(factors):
            return {"op": "product", "of": [formula_json(factor) for factor in factors]}
        case Ratio(top, bottom):
            return {"op": "ratio", "of": [formula_json(top), formula_json(bottom)]}
        case Sum(over, body):
            return {"op": "sum", "over": list(over), "of": formula_json(body)}
