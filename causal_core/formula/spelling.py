"""Walking a formula for print. This one walk decides primes and brackets, and a `Notation` spells the parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from causal_core.diagram import Names
from causal_core.formula.tree import (
    Add,
    Baseline,
    Formula,
    Product,
    Ratio,
    Subtraction,
    Sum,
    Term,
    free_variables,
    parts_of,
    product,
    terms,
)
from causal_core.vocabulary import Vocabulary, abbreviated, symbol_parts

_Out = TypeVar("_Out")

_BASELINE = -1
"""In place of a number of primes."""


class Symbol(NamedTuple):
    """A variable as it is printed: it gains a prime for each outer one that it shadows, or a star at its baseline."""

    name: str
    primes: int = 0

    def marks(self, prime: str = "′", star: str = "*") -> str:
        return star if self.primes == _BASELINE else prime * self.primes


class Spelling(NamedTuple):
    """A term with its variables as symbols."""

    term: Term
    outcomes: Sequence[Symbol]
    do: Sequence[Symbol]
    given: Sequence[Symbol]

    def inside(
        self, listing: Callable[[Sequence[Symbol]], str], *, do: str = "do", bar: str = " | ", chosen: str = " = 1"
    ) -> str:
        """What stands between the brackets of P( ), with the symbols as `listing` writes them."""
        term, levels = self.term, dict(self.term.levels)

        def fixed(name: str, level: int) -> str:
            return listing([Symbol(name)]) + chosen.replace("1", str(level))

        def listed(symbols: Sequence[Symbol]) -> str:
            free = [symbol for symbol in symbols if symbol.name not in levels]
            others = (fixed(name, levels[name]) for name, _ in symbols if name in levels)
            return ", ".join(filter(None, (listing(free), *others)))

        outcomes, conditions = listed(self.outcomes), [f"{do}({listed(self.do)})"] if self.do else []
        given, selected = self.given, term.selected
        if term.is_counterfactual:
            baseline = listing([Symbol(name, _BASELINE) for name in term.do])
            under = ", ".join([listing(self.do), *(f"{listing([Symbol(m)])}({baseline})" for m in term.mediators)])
            outcomes = ", ".join(f"{listing([outcome])}({under})" for outcome in self.outcomes)
            conditions = [baseline] if term.among_treated else []
            conditions += [f"{listing([Symbol(n)])}({under}){chosen * (n in selected)}" for n in term.responding]
            given = [symbol for symbol in given if symbol.name not in term.responding]
            selected = tuple(name for name in selected if name not in term.responding)
        conditions += [listed(given)] if given else []
        conditions += [fixed(indicator, 1) for indicator in selected]
        return bar.join(filter(None, (outcomes, ", ".join(conditions))))


def grouped(symbols: Sequence[Symbol], groups: Mapping[str, Names]) -> Sequence[Symbol]:
    """A group's name stands for its members only where all are there, with the same marks."""
    whole = {
        Symbol(group, primes): [Symbol(name, primes) for name in names]
        for group, names in groups.items()
        for primes in {symbol.primes for symbol in symbols}
    }
    return abbreviated(symbols, whole) if whole else symbols


def as_written(symbols: Sequence[Symbol], vocabulary: Vocabulary) -> Sequence[Symbol]:
    """`grouped`, and with the variables that share a letter side by side, in the order of their subscripts."""
    symbols = grouped(symbols, vocabulary.members_of)
    if not vocabulary.symbols:
        return symbols
    firsts: dict[str, int] = {}
    places = {}
    for at, symbol in enumerate(symbols):
        letters, subscript = symbol_parts(vocabulary.symbol_of.get(symbol.name, ""))
        places[symbol] = firsts.setdefault(letters, at) if letters else at, len(subscript), subscript
    return sorted(symbols, key=places.__getitem__)


class Notation(Protocol[_Out]):
    def term(self, spelling: Spelling) -> _Out: ...
    def product(self, factors: Sequence[_Out]) -> _Out: ...
    def ratio(self, top: _Out, bottom: _Out) -> _Out: ...
    def sum(self, over: Sequence[Symbol], body: _Out) -> _Out: ...
    def add(self, parts: Sequence[_Out]) -> _Out: ...
    def subtract(self, whole: _Out, part: _Out) -> _Out: ...
    def for_two_levels(self, body: _Out, one: Symbol, other: Symbol) -> _Out: ...
    def bracket(self, inner: _Out) -> _Out: ...


def spell(formula: Formula, notation: Notation[_Out], outer: Iterable[str | Symbol] = ()) -> _Out:
    """The formula in a notation. `outer` names variables in use around it, as on an equation's left side."""

    def walk(part: Formula, primes: Mapping[str, int]) -> _Out:
        match part:
            case Term():
                roles = (part.outcomes, part.do, part.given)
                return notation.term(Spelling(part, *([Symbol(n, primes.get(n, 0)) for n in role] for role in roles)))
            case Product(factors):
                # A sum reaches as far right as it can, so only the last factor may be a bare one.
                return notation.product(
                    [
                        notation.bracket(walk(factor, primes))
                        if _is_open(factor) and number < len(factors)
                        else walk(factor, primes)
                        for number, factor in enumerate(factors, start=1)
                    ]
                )
            case Ratio(top, bottom):
                return notation.ratio(walk(top, primes), walk(bottom, primes))
            case Sum(over, body):
                bound = _bound(over, primes, primed_names)
                return notation.sum([Symbol(*pair) for pair in bound.items()], walk(body, {**primes, **bound}))
            case Add(parts):
                inner = [notation.bracket(walk(one, primes)) if _is_open(one) else walk(one, primes) for one in parts]
                return notation.bracket(notation.add(inner))
            case Baseline(treatments, body):
                return walk(body, {**primes, **dict.fromkeys(treatments, _BASELINE)})
            case Subtraction(treatment, effect, seen, shares):
                whole = notation.bracket(walk(effect, primes)) if _is_open(effect) else walk(effect, primes)
                left = notation.subtract(whole, walk(product([seen, shares]), primes))
                quotient = notation.ratio(left, walk(part.baseline_shares, primes))
                return notation.for_two_levels(quotient, Symbol(treatment), Symbol(treatment, _BASELINE))

    free, primed_names = _in_use(formula, outer)
    return walk(formula, free)


def _is_open(formula: Formula) -> bool:
    """Whether it ends in a sum with no bracket after it."""
    match formula:
        case Baseline(_, body) | Product((*_, body)):
            return _is_open(body)
    return isinstance(formula, Sum)


def scopes(formula: Formula, outer: Iterable[str] = ()) -> list[tuple[Symbol, ...]]:
    """For each term, the `outer` with which it is spelled alone just as it is within the formula."""

    def walk(part: Formula, primes: Mapping[str, int]) -> Iterator[tuple[Symbol, ...]]:
        if isinstance(part, Term):
            yield tuple(Symbol(*pair) for pair in sorted(primes.items()))
        elif isinstance(part, Sum):
            primes = {**primes, **_bound(part.over, primes, primed_names)}
        elif isinstance(part, Baseline):
            primes = {**primes, **dict.fromkeys(part.treatments, _BASELINE)}
        for inner in parts_of(part):
            yield from walk(inner, primes)

    free, primed_names = _in_use(formula, outer)
    return list(walk(formula, free))


def _in_use(formula: Formula, outer: Iterable[str | Symbol]) -> tuple[dict[str, int], set[str]]:
    """The primes of each variable around the formula, and the names that end in a prime of their own."""
    free = dict.fromkeys(free_variables(formula), 0) | dict(s if isinstance(s, Symbol) else (s, 0) for s in outer)
    names = (*free, *(name for term in terms(formula) for name in term.outcomes))
    return free, {name.replace("'", "′") for name in names if name.endswith(("'", "′"))}


def _bound(over: Names, primes: Mapping[str, int], primed_names: set[str]) -> dict[str, int]:
    bound = {name: max(primes[name], 0) + 1 if name in primes else 0 for name in over}
    for name in over:
        # A variable may itself be named X′ or X', and a shadowing X must not be mistaken for it.
        while bound[name] and name + "′" * bound[name] in primed_names:
            bound[name] += 1
    return bound
