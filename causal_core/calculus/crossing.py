"""Questions that have the treatment at two levels at once, x and x*, and which variables see which.

1. On the treated, P(Y(x) | X = x*): a child of X sees x if it reaches Y, and x* if it reaches another treatment. The
   treatments' own values are x* (Shpitser and Pearl, 2009).
2. Through mediators, P(Y(x, M(x*))): a child of X sees x if it reaches Y around the mediators, and x* if it is or
   reaches a mediator that Y depends on (Avin, Shpitser and Pearl, 2005).

A child that sees both is a recanting witness. What the question holds fixed is taken under the same action as Y, as it
is in P(y | do(x), w) (Malinsky, Shpitser and Richardson, 2019).

At x = x* the first is P(y | x) and the second P(y | do(x)). That ordinary term is the question's `diagonal`.
"""

from __future__ import annotations

from msgspec import Struct, structs

from causal_core.calculus.terms import Calculus, Prob
from causal_core.data import Query
from causal_core.diagram import Diagram, Names
from causal_core.graph import Graph, NodeSet, first_node, neighbours
from causal_core.vocabulary import marked
from causal_core.words import few


class Crossing(Struct, frozen=True):
    """`at_level` are the nodes whose mechanisms meet x, and `at_baseline` those that meet x*.

    The `responding` conditions are those that the treatments affect. No condition hides the paths of the `witnesses`.
    """

    treatments: NodeSet
    mediators: NodeSet
    diagonal: Prob
    binary: bool
    at_level: NodeSet = 0
    at_baseline: NodeSet = 0
    responding: NodeSet = 0
    witnesses: NodeSet = 0

    @classmethod
    def of(cls, calculus: Calculus, query: Query) -> Crossing:
        graph = calculus.graph
        outcomes, treatments, mediators = map(graph.set_of, (query.outcomes, query.do, query.mediators))
        given = graph.set_of((*query.given, *query.selected))
        diagonal = Prob(outcomes, treatments, given) if mediators else Prob(outcomes, 0, given | treatments)
        return cls(treatments, mediators, diagonal, query.binary).on(graph)

    def on(self, graph: Graph) -> Crossing:
        """The same question on a part of the graph."""
        treatments, mediators, outcomes = self.treatments, self.mediators, self.diagonal.outcomes
        responding = self.given & graph.descendants(treatments)
        direct, indirect = sides(graph, treatments, mediators, outcomes | responding)
        children = neighbours(graph.children, treatments) & ~treatments
        if (torn := children & direct & indirect) and responding:
            torn = _torn(graph.restricted(~responding), treatments, mediators, outcomes)
        at_baseline = children & indirect | (0 if mediators else treatments)
        return structs.replace(
            self, at_level=children & direct, at_baseline=at_baseline, responding=responding, witnesses=torn
        )

    @property
    def given(self) -> NodeSet:
        return self.diagonal.given & ~self.treatments

    @property
    def torn(self) -> NodeSet:
        """The nodes that meet both levels, for the outcomes' sake or a condition's."""
        return self.at_level & self.at_baseline

    @property
    def joint(self) -> Crossing:
        """The question about the outcomes together with the responding conditions."""
        diagonal, moved = self.diagonal, self.responding
        joined = Prob(diagonal.outcomes | moved, diagonal.do, diagonal.given & ~moved)
        return structs.replace(self, diagonal=joined, responding=0)

    def fault(self, graph: Graph) -> str:
        """Why a condition leaves the question with no one meaning, with names `marked`. Empty if it has one."""
        if not self.responding or self.witnesses:
            return ""
        held = few(map(marked, graph.names_of(self.responding)))
        if self.torn:
            name = few(map(marked, graph.names_of(first_node(self.torn))))
            other = "the controlled direct effect" if self.mediators else "the total effect"
            return (
                f"Within levels of {held}, the question needs {name} as it would be under both levels of the "
                "treatment at once, so it isn’t clear which groups are compared. Ask it "
                f"without {held}, or within levels of what comes before the treatment, or ask for {other}."
            )
        used = sides(graph, self.treatments, self.mediators, self.diagonal.outcomes)[1]
        if stray := self.mediators and self.at_baseline & ~used:
            names = few(map(marked, graph.names_of(self.mediators & graph.descendants(stray) & ~used)))
            return (
                f"The mediators include {names}, by which the treatment reaches {held} and not the outcome, so it "
                f"isn’t clear which groups are compared. Take {names} out of the mediators, or ask without {held}."
            )
        return ""

    def recanting_district(self, calculus: Calculus, kept: NodeSet) -> NodeSet:
        """What hidden causes tie to both levels at once, with all but `kept` hidden (Shpitser, 2013). Empty if none."""
        seen = kept | self.diagonal.outcomes | self.diagonal.given | self.treatments
        ancestral = calculus.causes(self.diagonal.outcomes | self.diagonal.given, self.diagonal.do)
        tied = calculus.c_component(self.at_level & ancestral, ancestral, seen)[0]
        return tied and calculus.c_component(tied & self.at_baseline, ancestral, seen)[0]


def witnesses(diagram: Diagram, query: Query) -> Names:
    """The recanting witnesses of a question of any kind."""
    return diagram.graph.names_of(Crossing.of(Calculus(diagram), query).witnesses) if query.extensions else ()


def crosses_worlds(diagram: Diagram, query: Query) -> bool:
    """Whether both levels act at once. With no direct path, or no indirect one, a natural effect is a plain one."""
    crossing = Crossing.of(Calculus(diagram), query)
    return bool(crossing.at_level and crossing.at_baseline)


def fault_of(diagram: Diagram, query: Query) -> str:
    """As `Crossing.fault`, for a question of any kind."""
    return Crossing.of(Calculus(diagram), query).fault(diagram.graph) if query.extensions else ""


def sides(graph: Graph, treatments: NodeSet, mediators: NodeSet, outcomes: NodeSet) -> tuple[NodeSet, NodeSet]:
    """What reaches the outcomes around the mediators, and what reaches them through one, never through a treatment.

    Among the treated, with no mediators, the second is what reaches a treatment.
    """
    direct = graph.ancestors(outcomes, ~(treatments | mediators))
    return direct, graph.ancestors(at_baseline_only(graph, treatments, mediators, direct), ~treatments)


def at_baseline_only(graph: Graph, treatments: NodeSet, mediators: NodeSet, direct: NodeSet) -> NodeSet:
    """The last nodes that are needed as they are under x*."""
    if mediators:
        return mediators & neighbours(graph.parents, direct)
    return neighbours(graph.parents, treatments) & ~treatments


def _torn(graph: Graph, treatments: NodeSet, mediators: NodeSet, outcomes: NodeSet) -> NodeSet:
    direct, indirect = sides(graph, treatments, mediators, outcomes)
    return neighbours(graph.children, treatments) & direct & indirect
