"""The step that reduces a question with the treatment at two levels to ordinary terms, and its check.

The check shares nothing with the search. It splits each treatment into two nodes, one for each level, and tests by
d-separation that each factor is blind to the level that it doesn't name. For the effect on the treated that graph is
the single-world intervention graph (Richardson and Robins, 2013), and mediation has one like it.
"""

from __future__ import annotations

from msgspec import structs

from causal_core.diagram import Diagram, Names
from causal_core.formula.tree import Baseline, Formula, Ratio, Subtraction, Sum, Term, factors_of, starred, summed
from causal_core.graph import Graph
from causal_core.separation.reach import separated
from causal_core.steps import roles


def parts_of_reduction(result: Formula) -> list[Formula]:
    """The factors under the sum, without their baselines."""
    factors = factors_of(result.body if isinstance(result, Sum) else result)
    return [factor.body if isinstance(factor, Baseline) else factor for factor in factors]


def reduces(term: Term, result: Formula, diagram: Diagram) -> bool:
    """Whether the result is a sum over a chain of conditionals, each blind to the level that it doesn't name.

    It may be such a sum for the outcomes together with some conditions, rescaled.
    """
    if isinstance(result, Ratio):
        named = (name for part in parts_of_reduction(result.top) if isinstance(part, Term) for name in part.outcomes)
        moved = tuple(name for name in named if name in term.given)
        others = tuple(name for name in term.given if name not in moved)
        joint = structs.replace(term, outcomes=(*term.outcomes, *moved), given=others)
        return result.bottom == summed(term.outcomes, result.top) and reduces(joint, result.top, diagram)
    over, body = (result.over, result.body) if isinstance(result, Sum) else ((), result)
    graph = _split(term, diagram) if term.is_counterfactual else None
    if graph is None:
        return False
    set_of, conditions = graph.set_of, (*term.given, *term.selected)
    level, baseline = set_of(term.do), set_of(map(starred, term.do))
    known: Names = ()
    for factor, part in reversed([*zip(factors_of(body), parts_of_reduction(result), strict=True)]):
        if not isinstance(part, Term) or part.is_counterfactual or part.population or part.levels:
            return False
        if isinstance(factor, Baseline) and not set(factor.treatments) <= set(term.do):
            return False
        outcomes, seen = set_of(part.outcomes), set_of((*conditions, *known))
        actions, given = set_of(part.do), set_of((*part.given, *part.selected))
        if isinstance(factor, Baseline):
            sees = set_of(starred(name) if name in factor.treatments else name for name in term.do)
            shape, blind = (0, seen | level) if term.among_treated else (level, seen), (level | baseline) & ~sees
        else:
            shape, blind, sees = ((level, seen), baseline, level) if actions else ((0, seen), level | baseline, 0)
        if (actions, given) != shape or outcomes & (seen | level) or not separated(graph, outcomes, blind, seen | sees):
            return False
        known += part.outcomes
    return sorted(known) == sorted((*term.outcomes, *over))


def subtracts(term: Term, result: Formula, diagram: Diagram) -> bool:
    """Whether the result is the subtraction for this effect on the treated, within what the treatment can't affect."""
    if not (isinstance(result, Subtraction) and term.among_treated and term.do == (result.treatment,)):
        return False
    graph, outcomes, do, given, selected = diagram.graph, term.outcomes, term.do, term.given, term.selected
    needed = (
        Term(outcomes, do, given, selected),
        Term(outcomes, (), do + given, selected),
        Term(do, (), given, selected),
    )
    found = result.effect, result.seen, result.shares
    return not graph.set_of(given + selected) & graph.descendants(graph.set_of(do)) and all(
        isinstance(part, Term) and roles(part) == roles(other) for part, other in zip(found, needed, strict=True)
    )


def _split(term: Term, diagram: Diagram) -> Graph | None:
    """None if a node would have to see both levels."""
    whole, do = diagram.graph, set(term.do)
    free, asked = ~whole.set_of(term.do), whole.set_of((*term.outcomes, *term.given, *term.selected))
    around = set(whole.names_of(whole.ancestors(asked, free & ~whole.set_of(term.mediators))))
    used = [tail for tail, head in diagram.arrows if tail in term.mediators and head in around]
    behind = set(whole.names_of(whole.ancestors(whole.set_of(term.do if term.among_treated else used), free)))
    if any(tail in do and head in around & behind for tail, head in diagram.arrows):
        return None

    def natural(name: str) -> str:
        return starred(name) if name in do else name

    # Among the treated, x* is the treatment's own value. Through mediators it is set, and has no causes.
    arrows = [
        (natural(tail) if head in behind else tail, natural(head))
        for tail, head in diagram.arrows
        if term.among_treated or head not in do
    ]
    arcs = [(natural(a), natural(b)) for a, b in diagram.arcs if term.among_treated or do.isdisjoint((a, b))]
    return Graph.build((*term.do, *map(natural, diagram.order)), arrows, arcs)
