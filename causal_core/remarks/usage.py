"""What a formula does with the variables and datasets."""

from __future__ import annotations

from functools import lru_cache

from msgspec import Struct

from causal_core.diagram import Names
from causal_core.formula.tree import Formula, free_variables, has_ratio, terms
from causal_core.study import Study


class Usage(Struct, frozen=True):
    """The variables that the formula names beyond the question's, in the order in which the user made them.

    The effect is followed through the `mediators`. A formula that `standardises` averages over all its `covariates`.
    """

    covariates: Names
    mediators: Names
    datasets: tuple[int, ...]
    standardises: bool


@lru_cache(maxsize=32)
def usage(formula: Formula, study: Study) -> Usage:
    query, graph = study.query, study.diagram.graph
    named = {name for term in terms(formula) for name in (*term.outcomes, *term.given, *term.do)}
    used = [name for name in study.diagram.variables if name in named and name not in query.variables]
    treatments = graph.set_of(query.do)
    # What also affects a later treatment is a confounder over time.
    between = (
        graph.descendants(treatments) & graph.ancestors(graph.set_of(query.outcomes)) & ~graph.ancestors(treatments)
    )
    mediating = set(graph.names_of(between))
    return Usage(
        tuple(name for name in used if name not in mediating),
        tuple(name for name in used if name in mediating),
        tuple(sorted({term.data for term in terms(formula) if term.data is not None})),
        not has_ratio(formula) and free_variables(formula).isdisjoint(used),
    )
