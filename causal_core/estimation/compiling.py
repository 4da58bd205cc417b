"""From a formula for P(outcomes | …) to an expression for an outcome's mean."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

from causal_core.estimation.cancelling import cancelled, mean_tilt, needs_density
from causal_core.estimation.elimination import Variables, eliminated
from causal_core.estimation.expressions import (
    BASELINE,
    Expression,
    NoEstimateError,
    Outcome,
    Plus,
    RowSource,
    Times,
    Var,
    Vars,
    free,
    times,
)
from causal_core.estimation.factors import Share, SummedFactors, among
from causal_core.formula.tree import Add, Baseline, Formula, Product, Ratio, Sum, Term, free_variables, terms, unstarred
from causal_core.study import Study

if TYPE_CHECKING:
    from causal_core.rows.scales import Scale

_Scope: TypeAlias = Mapping[str, Var]
_MOST_ADDED = 256


def needs_of(study: Study, formula: Formula) -> dict[int, set[str]]:
    """The variables and indicators that the formula reads from each dataset."""
    needs: dict[int, set[str]] = {}
    for term in terms(formula):
        assert term.data is not None
        named = (*term.outcomes, *term.do, *term.given)
        needs.setdefault(term.data, set()).update(named, dict(_source(study, term).recorded))
    return needs


def compile_mean(study: Study, formula: Formula, scales: Mapping[str, Scale], outcome: Outcome | None) -> Expression:
    """A function of the treatments and the question's conditions. With no outcome it is the total chance, 1."""
    query = study.query
    asked = frozenset([*map(Var, (*query.do, *query.given)), *(Var(name, BASELINE) for name in query.do)])
    continuous = frozenset(name for name, scale in scales.items() if scale.continuous)
    variables = Variables(continuous, {name: len(scales[name]) for name in scales.keys() - continuous}, asked)
    around = SummedFactors(frozenset(map(Var, query.outcomes)), functions=(outcome,) if outcome else ())
    around *= _any_level(study, formula)
    return _plus([eliminated(part * around, variables) for part in _Flattener(study, variables).parts(formula, {})])


def _any_level(study: Study, formula: Formula) -> SummedFactors:
    """Where any level of a variable will do, the average over its levels uses every row."""
    spare = {name for name in free_variables(formula) if unstarred(name) not in study.query.variables}
    factors = SummedFactors()
    for term in terms(formula):
        if own := spare.intersection((*term.outcomes, *term.do, *term.given)):
            spare -= own
            over = frozenset(map(Var, own))
            factors *= SummedFactors(over, (Share(_source(study, term), over, frozenset()),))
    return factors


def _source(study: Study, term: Term) -> RowSource:
    assert term.data is not None
    dataset = study.data[term.data]
    recorded = {name: 1 for name in term.selected if name not in dataset.selected}
    recorded |= {name: level for name, level in term.levels if name not in term.outcomes}
    return RowSource(term.data, frozenset(recorded.items()))


def _plus(parts: list[Expression]) -> Expression:
    return parts[0] if len(parts) == 1 else Plus(tuple(parts))


class _Flattener:
    """Brings every sum of a numerator to the front, with a copy of its variables."""

    def __init__(self, study: Study, variables: Variables) -> None:
        self._study, self._variables, self._copies = study, variables, count(1)

    def parts(self, formula: Formula, scope: _Scope) -> list[SummedFactors]:
        """They add up to the formula."""
        match formula:
            case Term():
                return [SummedFactors() * SummedFactors(top=self._shares(formula, scope))]
            case Product(factors):
                return _expanded([self.parts(factor, scope) for factor in factors])
            case Ratio(top, bottom):
                return _expanded([self.parts(top, scope), self._inverse(bottom, scope)])
            case Sum(over, body):
                bound = {name: Var(name, next(self._copies)) for name in over}
                return [
                    SummedFactors(frozenset(bound.values())) * part for part in self.parts(body, {**scope, **bound})
                ]
            case Add(parts):
                return [inner for part in parts for inner in self.parts(part, scope)]
            case Baseline(treatments, body):
                return self.parts(body, {**scope, **{name: Var(name, BASELINE) for name in treatments}})
        raise NoEstimateError("A subtraction is estimated part by part, and can’t be a part of another formula.")

    def _shares(self, term: Term, scope: _Scope) -> tuple[Share, ...]:
        """P(A, R = 1 | G) is P(A | G) among the recorded, times P(R = 1 | G)."""
        source, levels = _source(self._study, term), dict(term.levels)

        def unfixed(names: tuple[str, ...]) -> Vars:
            return frozenset(scope.get(name, Var(name)) for name in names if name not in levels)

        given = unfixed((*term.do, *term.given))
        fixed = {name: levels[name] for name in term.outcomes if name in levels}
        recorded = RowSource(source.data, source.recorded.union(fixed.items()))
        indicators = frozenset(Var(name, level=level) for name, level in fixed.items())
        return Share(recorded, unfixed(term.outcomes), given), Share(source, indicators, given)

    def _inverse(self, formula: Formula, scope: _Scope) -> list[SummedFactors]:
        match formula:
            case Term():
                return [SummedFactors() * SummedFactors(bottom=self._shares(formula, scope))]
            case Product(factors):
                return _expanded([self._inverse(factor, scope) for factor in factors])
            case Ratio(top, bottom):
                return _expanded([self.parts(bottom, scope), self._inverse(top, scope)])
        parts = [cancelled(part, self._variables.continuous) for part in self.parts(formula, scope)]
        heads = [s for s in parts[0].top if among(s.outcomes - parts[0].summed, self._variables.continuous)]
        if len(parts) == 1 and heads:
            return [self._inverse_density(parts[0], max(heads, key=lambda share: len(share.variables)))]
        return [SummedFactors(functions=(times([], [_plus([eliminated(part, self._variables) for part in parts])]),))]

    def _inverse_density(self, part: SummedFactors, head: Share) -> SummedFactors:
        """A sum such as Σ_y P(z | y, S = 1) P(y) is the density of Z once the rows are reweighted, here by Y."""
        kept, mixed = head.given - part.summed, head.given & part.summed
        rest = replace(part.without(head), summed=part.summed - head.variables)
        tilt = eliminated(rest * SummedFactors(bottom=(Share(head.source, mixed, kept),)), self._variables)
        if tilt == Times():
            return SummedFactors(bottom=(Share(head.source, head.outcomes - part.summed, kept),))
        if head.source.tilt is not None or not free(tilt) <= head.variables:
            raise needs_density(among(head.outcomes - part.summed, self._variables.continuous))
        source = RowSource(head.source.data, head.source.recorded, tilt)
        share = Share(source, head.outcomes - part.summed, kept)
        return SummedFactors(bottom=(share,), functions=(times([], [mean_tilt(source, kept)]),))


def _expanded(sums: list[list[SummedFactors]]) -> list[SummedFactors]:
    products = [SummedFactors()]
    for parts in sums:
        products = [product * part for product in products for part in parts]
        if len(products) > _MOST_ADDED:
            raise NoEstimateError(f"This formula adds up more than {_MOST_ADDED} products, too many to estimate.")
    return products
