"""Probabilities of counterfactuals, by running the same units through two worlds at once.

They depend on the functions of the structural model, not on the diagram or even its tables alone.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from causal_core.calculus.crossing import Crossing
from causal_core.calculus.terms import Calculus
from causal_core.data import Query
from causal_core.diagram import Names
from causal_core.errors import NotCoveredError
from causal_core.formula.contrasts import arms
from causal_core.formula.tree import Term, starred
from causal_core.models.estimators import true_effect
from causal_core.models.model import Mechanism, Model
from causal_core.models.structural import StructuralModel, all_levels
from causal_core.tables import Array
from causal_core.vocabulary import PLAIN


class Responses(NamedTuple):
    """Shares of the target population. "Treated" is every treatment at 1, and "the outcome" every outcome at 1."""

    always: float
    caused: float
    """The outcome if treated, and not if untreated."""
    prevented: float
    never: float
    necessity: float
    """Of the treated who had the outcome, those who wouldn't have had it untreated."""
    sufficiency: float
    """Of the untreated who didn't have the outcome, those who would have had it treated."""


def responses(model: StructuralModel, query: Query) -> Responses:
    treated, untreated = dict.fromkeys(query.do, 1), dict.fromkeys(query.do, 0)
    types = paired_outcomes(model, query.outcomes, treated, untreated)
    of_treated = paired_outcomes(model, query.outcomes, {}, untreated, seen=treated)[1]
    of_untreated = paired_outcomes(model, query.outcomes, {}, treated, seen=untreated)[0]
    shares = (types[1, 1], types[1, 0], types[0, 1], types[0, 0])
    return Responses(*map(float, (*shares, of_treated[0] / of_treated.sum(), of_untreated[1] / of_untreated.sum())))


def true_answer(model: StructuralModel, query: Query) -> float:
    """The one number that stands for a question of any kind. One that has no one meaning raises `NotCoveredError`."""
    if query.extensions:
        crossing = Crossing.of(Calculus(model.diagram), query)
        if fault := crossing.fault(model.diagram.graph):
            raise NotCoveredError(PLAIN.worded(fault))
        if crossing.witnesses and not crossing.responding:
            return effect_across_worlds(model, query)
    return true_effect(model.compiled, query)


def effect_across_worlds(model: StructuralModel, query: Query) -> float:
    """A natural effect, or one on the treated. Unlike the tables, the functions give it despite a recanting witness."""

    def chance(arm: Mapping[str, int]) -> float:
        level, baseline = ({name: arm[axis(name)] for name in query.do} for axis in (str, starred))
        seen = dict.fromkeys((*query.given, *query.selected), 1)
        first, seen = ({}, seen | baseline) if query.among_treated else (baseline, seen)
        return float(paired_outcomes(model, query.outcomes, first, level, seen, query.mediators)[:, 1].sum())

    one, other = arms(query)
    return chance(one) - chance(other)


def paired_outcomes(
    model: StructuralModel,
    outcomes: Names,
    first: Mapping[str, int],
    second: Mapping[str, int],
    seen: Mapping[str, int] | None = None,
    carried: Names = (),
) -> Array:
    """The chances that all outcomes are 1 (or not) under two interventions, for units with `seen` under the first.

    The `carried` variables keep, under the second, the values that they took under the first.
    """
    graph, seen = model.diagram.graph, seen or {}
    relevant = graph.ancestors(graph.set_of((*outcomes, *seen)))
    changed = graph.names_of(graph.descendants(graph.set_of((*first, *second))) & relevant)
    twins = {name: f"{name}\n" for name in changed}  # No name in a diagram holds a line break.
    mechanisms = model.compiled.in_population(None)
    mechanisms |= {name: _constant(name, level) for name, level in first.items()}
    for name, twin in twins.items():
        if name in second:
            mechanisms[twin] = _constant(twin, second[name])
        elif name in carried:
            mechanisms[twin] = Mechanism(twin, (name,), np.eye(2))
        else:
            mechanisms[twin] = _twin(model, name, twins, name in first)
    copies = tuple(twins.get(name, name) for name in outcomes)
    verdicts = (_all_of("\nfirst", outcomes), _all_of("\nsecond", copies))
    names = tuple(verdict.node for verdict in verdicts)
    both = Model((*mechanisms.values(), *verdicts))
    return both.probability(Term(names, given=tuple(seen))).at(seen).along(names)


def _constant(node: str, level: int) -> Mechanism:
    return Mechanism(node, (), np.eye(2)[level])


def _all_of(node: str, parents: Names) -> Mechanism:
    holds = sum(all_levels(parents).values(), np.zeros(())) == len(parents)
    return Mechanism(node, parents, np.stack([~holds, holds], -1).astype(float))


def _twin(model: StructuralModel, node: str, twins: Mapping[str, str], was_set: bool) -> Mechanism:
    """The node in the second world. Its value in the first tells on which side of its chance the noise fell."""
    own = model.parents[node]
    parents = tuple(dict.fromkeys((*(twins.get(name, name) for name in own), *(() if was_set else (*own, node)))))
    levels = all_levels(parents)
    chance = model.chance(node, {name: levels[twins.get(name, name)] for name in own})
    if not was_set:
        before = model.chance(node, levels)
        both = np.minimum(before, chance)
        chance = np.where(levels[node], both / before, (chance - both) / (1 - before))
    return Mechanism(twins[node], parents, np.stack([1 - chance, chance], -1))
