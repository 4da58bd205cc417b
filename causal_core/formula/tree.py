"""The formula tree. Build it with `product`, `ratio`, `summed`, `added` and `at_baseline`, which keep it flat."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec import Struct, structs

from causal_core.data import Dataset, Query, decline
from causal_core.diagram import Names

if TYPE_CHECKING:
    from causal_core.study import Study

_SPELLED = frozenset({"among_treated", "mediators"})
"""The kinds of question that `spelling.py` can print. Any other would pass for P(y | do(x))."""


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

    Where the dataset has missing values, `selected` also holds the indicators of the variables that the term names: it
    is read from the rows in which those are recorded. Such an indicator may instead stand among `outcomes`, `do` or
    `given`, like any variable, and `levels` may then fix it, as in P(R = 1 | Z).

    Only a question has `among_treated` or `mediators`, which mean what they do in `Query`. Its `responding`
    conditions are those that the treatment affects. Like the outcomes, they are as they would be under the action.
    """

    outcomes: Names
    do: Names = ()
    given: Names = ()
    selected: Names = ()
    population: str | None = None
    data: int | None = None
    levels: tuple[tuple[str, int], ...] = ()
    among_treated: bool = False
    mediators: Names = ()
    responding: Names = ()

    @property
    def is_counterfactual(self) -> bool:
        """Whether it has the treatments at two levels at once, x and x*."""
        return bool(self.do and (self.among_treated or self.mediators))

    @classmethod
    def asked(cls, query: Query) -> Term:
        kind = {}
        if extensions := query.extensions:
            decline(extensions - _SPELLED)
            kind = {field: getattr(query, field) for field in extensions}
        return cls(query.outcomes, query.do, query.given, query.selected, **kind)

    @classmethod
    def of(cls, study: Study) -> Term:
        """The study's question, as it is written down."""
        term, graph = cls.asked(study.query), study.diagram.graph
        if not term.is_counterfactual:
            return term
        later = graph.set_of((*term.given, *term.selected)) & graph.descendants(graph.set_of(term.do))
        return structs.replace(term, responding=graph.names_of(later))

    @classmethod
    def read(cls, index: int, dataset: Dataset, outcomes: Names, given: Iterable[str] = ()) -> Term:
        """P(outcomes | given) within a dataset. Its randomised variables may be among `given`."""
        conditions = dict.fromkeys(name for name in (*given, *dataset.given) if name not in dataset.do)
        selected = (*dataset.selected, *dataset.recording((*outcomes, *conditions)))
        return cls(outcomes, dataset.do, tuple(conditions), selected, dataset.population, index)


class Product(_Node, frozen=True):
    factors: tuple[Formula, ...]


class Ratio(_Node, frozen=True):
    top: Formula
    bottom: Formula


class Sum(_Node, frozen=True):
    """It binds `over`, shadowing outer variables of the same names."""

    over: Names
    body: Formula


class Add(_Node, frozen=True):
    parts: tuple[Formula, ...]


class Baseline(_Node, frozen=True):
    """`body` with the `treatments` at their comparison level x*. In a table, that axis is named by `starred`."""

    treatments: Names
    body: Formula


class Subtraction(_Node, frozen=True):
    """P(Y(x) | x*) for a `treatment` with two levels. It is only ever a whole formula.

    Its parts are the `effect` P(y | do(x)), what is `seen`, P(y | x), and the `shares` P(x). Where x is x* it is what
    is seen, and otherwise (effect − seen × shares) / P(x*).
    """

    treatment: str
    effect: Formula
    seen: Formula
    shares: Formula

    @property
    def baseline_shares(self) -> Formula:
        return Baseline((self.treatment,), self.shares)


Formula: TypeAlias = Term | Product | Ratio | Sum | Add | Baseline | Subtraction

ONE = Product(())
_STAR = "\n*"  # No name in a diagram holds a line break.


def starred(treatment: str) -> str:
    """The variable that stands for a treatment's comparison level."""
    return treatment + _STAR


def as_printed(name: str) -> str:
    return name.replace(_STAR, "*")


def unstarred(name: str) -> str:
    return name.removesuffix(_STAR)


def factors_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.factors if isinstance(formula, Product) else (formula,)


def parts_of(formula: Formula) -> tuple[Formula, ...]:
    """The formulas one level down, in reading order."""
    match formula:
        case Term():
            return ()
        case Product(parts) | Add(parts):
            return parts
        case Ratio(top, bottom):
            return top, bottom
        case Sum(_, body) | Baseline(_, body):
            return (body,)
        case Subtraction(_, effect, seen, shares):
            return effect, seen, shares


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


def added(parts: Iterable[Formula]) -> Formula:
    flat = tuple(inner for part in parts for inner in (part.parts if isinstance(part, Add) else (part,)))
    return flat[0] if len(flat) == 1 else Add(flat)


def at_baseline(treatments: Names, body: Formula) -> Formula:
    return body if free_variables(body).isdisjoint(treatments) else Baseline(treatments, body)


def terms(formula: Formula) -> Iterator[Term]:
    """The formula's terms, in reading order."""
    match formula:
        case Term():
            yield formula
        case _:
            for part in parts_of(formula):
                yield from terms(part)


def has_ratio(formula: Formula) -> bool:
    return isinstance(formula, Ratio) or any(map(has_ratio, parts_of(formula)))


def free_variables(formula: Formula) -> frozenset[str]:
    match formula:
        case Term():
            names = frozenset((*formula.outcomes, *formula.do, *formula.given))
            if formula.is_counterfactual:
                names = names.union(map(starred, formula.do))
            return names.difference(dict(formula.levels)) if formula.levels else names
        case Product(parts) | Add(parts):
            return frozenset().union(*map(free_variables, parts))
        case Ratio(top, bottom):
            return free_variables(top) | free_variables(bottom)
        case Sum(over, body):
            return free_variables(body).difference(over)
        case Baseline(treatments, body):
            return frozenset(starred(name) if name in treatments else name for name in free_variables(body))
        case Subtraction(treatment):
            return frozenset([starred(treatment)]).union(*map(free_variables, parts_of(formula)))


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
        case Add(parts):
            return added(substitute(part, replacement) for part in parts)
        case Baseline(treatments, body):
            return at_baseline(treatments, substitute(body, replacement))
        case Subtraction(treatment):
            return Subtraction(treatment, *(substitute(part, replacement) for part in parts_of(formula)))


def formula_json(formula: Formula, data: Sequence[Dataset] = (), do: Names = ()) -> dict[str, Any]:
    """The form that the commands print. Every term must be read from a dataset.

    `data` is the study's. It tells the indicators of missing values, which are spelled out, from a dataset's selection.
    `do` is the question's. A baseline that leaves some of those treatments at x has an operator of its own.
    """
    if isinstance(formula, Term):
        return _term_json(formula, data)
    parts = [formula_json(part, data, do) for part in parts_of(formula)]
    match formula:
        case Sum(over):
            return {"op": "sum", "over": list(over), "of": parts[0]}
        case Baseline(treatments) if set(do).difference(treatments):
            return {"op": "partial_baseline", "treatments": list(treatments), "of": parts[0]}
        case Baseline():
            return {"op": "baseline", "of": parts[0]}
    return {
        "op": {Product: "product", Ratio: "ratio", Add: "add", Subtraction: "subtraction"}[type(formula)],
        "of": parts,
    }


def _term_json(term: Term, data: Sequence[Dataset]) -> dict[str, Any]:
    implied = data[term.data].selected if data and term.data is not None else term.selected
    recorded = [name for name in term.selected if name not in implied]
    fields = {"op": "P", "data": term.data, "vars": list(term.outcomes), "given": [*term.given, *recorded]}
    levels = dict(term.levels) | dict.fromkeys(recorded, 1)
    return fields | {"levels": levels} if levels else fields
