"""The ways in which a study's datasets can be adjusted, by the adjustment-pair criterion.

A set Z, of which the part T is known without bias, answers P(y | do(x)) as

    Σ P(y | x, z, S=1) P(z∖t | t, S=1) P(t)

when, in the graph without the first arrow of each proper causal path, (1) no member of Z is on such a path or
descends from one, (2) X ⊥ Y | Z, S and (3) Y ⊥ S | T (Correa, Tian and Bareinboim, 2018).

A dataset's population and strata select units just as its indicators do, so they count among S. A trial is an
observational study of the graph with the links into its randomised variables cut.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct, structs

from causal_core.data import Dataset
from causal_core.diagram import Names, require_known
from causal_core.graph import Graph, NodeSet, members
from causal_core.separation.passage import s_nodes
from causal_core.separation.reach import connected, separated
from causal_core.study import Study


class Wishes(Struct, frozen=True):
    """Variables that each set must or mustn't hold, and whether the direct effect is sought instead of the total."""

    required: Names = ()
    excluded: Names = ()
    direct: bool = False


NO_WISHES = Wishes()


class Route(Struct, frozen=True):
    """One dataset to adjust in, and one to take weights from. None stands for a dataset that the study lacks."""

    dataset: int | None
    graph: Graph
    """Without the first arrows of the effect that is sought."""
    left: NodeSet
    """What condition 2 separates from the outcomes."""
    outcomes: NodeSet
    context: NodeSet
    """What the question holds fixed."""
    held: NodeSet
    """What is conditioned on whatever the set."""
    origins: NodeSet
    """What condition 3 separates from the outcomes."""
    forbidden: NodeSet
    covered: NodeSet
    weights: int | None = None
    pool: NodeSet = 0
    """The variables whose distribution in the target `weights` gives."""

    def unconfounded(self, adjusted: NodeSet) -> bool:
        return separated(self.graph, self.left, self.outcomes, adjusted | self.held)

    def generalises(self, reweighted: NodeSet) -> bool:
        return separated(self.graph, self.origins & ~reweighted, self.outcomes, reweighted | self.fixed)

    @property
    def fixed(self) -> NodeSet:
        """What condition 3 conditions on besides T."""
        return self.held & ~self.origins

    def useful_weights(self, adjusted: NodeSet) -> NodeSet:
        """A part of the set that meets condition 3 if any part does."""
        return adjusted & self.pool & self.graph.ancestors(self.origins | self.outcomes | self.fixed)

    def admits(self, least: NodeSet, most: NodeSet) -> bool:
        """Whether some set between these two works."""
        if least & (self.forbidden | ~most):
            return False
        adjusted = most & ~self.forbidden & self.graph.ancestors(self.left | self.outcomes | self.held | least)
        return self.unconfounded(adjusted) and (not self.origins or self.generalises(self.useful_weights(adjusted)))


class Question:
    """A study's question, ready to be adjusted for.

    `affected` holds what the question conditions on though the treatment affects it. The criterion rules that
    out, so there are then no `routes`. `supported` are the routes that need no further data.
    """

    def __init__(self, study: Study, wishes: Wishes = NO_WISHES) -> None:
        study.require_question()
        diagram, query = study.diagram, study.query
        require_known((*wishes.required, *wishes.excluded), set(diagram.order), "The adjustment set")
        self.study, self.direct = study, wishes.direct
        self.graph = graph = diagram.graph
        self._places = {name: place for place, name in enumerate(diagram.nodes)}
        self.treatments, self.outcomes = graph.set_of(query.do), graph.set_of(query.outcomes)
        self.observed = graph.set_of(diagram.observed)
        asked = graph.set_of((*query.given, *query.selected))
        self.required = graph.set_of(wishes.required) & ~self.treatments & ~asked
        self.allowed = self.observed & ~graph.set_of((*query.variables, *wishes.excluded))
        self.affected = asked & graph.descendants(self.outcomes if self.direct else self.treatments)
        self.context = asked & ~self.affected
        if self.affected and self._says_nothing_of_the_outcome(self.affected):
            self.affected = 0
        self.routes = [] if self.affected else list(self._routes())
        self.supported = [route for route in self.routes if self._is_supported(route)]

    def names(self, nodes: NodeSet) -> Names:
        """In the order in which the user made them, which drawing an arrow doesn't change."""
        return tuple(sorted(self.graph.names_of(nodes), key=self._places.__getitem__))

    def best_route(self, dataset: int | None) -> Route | None:
        """A dataset's last route is the one that takes any weights it needs for granted."""
        return next((route for route in reversed(self.routes) if route.dataset == dataset), None)

    def _says_nothing_of_the_outcome(self, nodes: NodeSet) -> bool:
        return separated(self.graph.cut(into=self.treatments), nodes, self.outcomes, self.treatments | self.context)

    def _is_supported(self, route: Route) -> bool:
        has_weights = route.weights is not None or not route.pool
        return route.dataset is not None and has_weights and not self.context & self.observed & ~route.covered

    def _routes(self) -> Iterator[Route]:
        usable = {index: data for index, data in self.study.datasets.items() if self._can_adjust_in(data)}
        if not usable:
            yield self._route(None, Dataset((), selected=self.graph.names_of(self.context & ~self.observed)))
        pools: dict[NodeSet, int] | None = None
        offers: dict[NodeSet, list[tuple[int, NodeSet]]] = {}
        for index, data in usable.items():
            route = self._route(index, data)
            if not route.origins:
                yield route
                continue
            if pools is None:
                pools = {self._pool(other): number for number, other in [*self.study.datasets.items()][::-1]}
            # What a trial's treatment affects is distributed otherwise in the trial than outside it.
            unaffected = self.observed & ~self.graph.descendants(self.graph.set_of(data.do))
            if levels := self.graph.set_of(data.do) & self.context:
                # Outside the trial those levels are seen, which says something about their causes.
                unaffected &= ~connected(self.graph.cut(out_of=levels), levels, self.context & ~levels)
            if unaffected not in offers:
                offers[unaffected] = _widest({pool & unaffected: number for pool, number in pools.items()})
            for number, pool in offers[unaffected]:
                yield structs.replace(route, weights=number, pool=pool)
            yield structs.replace(route, pool=unaffected)

    def _can_adjust_in(self, data: Dataset) -> bool:
        graph, query = self.graph, self.study.query
        if not ({*query.outcomes} <= {*data.measured} and {*query.do} <= {*data.covered}):
            return False
        if self.context & ~self.observed & ~graph.set_of(data.selected):
            return False
        if self.direct:
            return not graph.set_of(data.given) & graph.descendants(self.outcomes)
        # Randomising anything else that bears on the outcome answers another question, unless it is one of this
        # question's conditions, and setting it is as good as seeing it.
        others = graph.set_of(data.do) & graph.ancestors(self.outcomes | self.context, ~self.treatments)
        if not others or others & ~self.context:
            return not others
        back_doors = graph.cut(into=self.treatments, out_of=others)
        return separated(back_doors, others, self.outcomes, self.treatments | self.context & ~others)

    def _route(self, index: int | None, data: Dataset) -> Route:
        diagram, treatments, outcomes = self.study.diagram, self.treatments, self.outcomes
        differing = s_nodes(diagram, data)
        randomised, strata = self.graph.set_of(data.do), self.graph.set_of(data.given)
        graph = diagram.graph_with(differing).cut(into=randomised)
        origins = graph.set_of(differing) & ~self.context
        held = (self.context | randomised | strata) & ~treatments
        covered = graph.set_of(data.covered)
        if self.direct:
            graph, forbidden = _without_arrows(graph, treatments, outcomes), graph.descendants(outcomes)
            return Route(index, graph, treatments | origins, outcomes, self.context, held, 0, forbidden, covered)
        carriers = effect_carriers(graph, treatments, outcomes)
        graph, forbidden = _without_arrows(graph, treatments, carriers), graph.descendants(carriers, ~treatments)
        held, origins = held | origins, origins | strata & ~self.context
        return Route(index, graph, treatments, outcomes, self.context, held, origins, forbidden, covered)

    def _pool(self, data: Dataset) -> NodeSet:
        """The variables that are distributed in a dataset as they are among those that the question is about."""
        differing = s_nodes(self.study.diagram, data)
        graph = self.study.diagram.graph_with(differing)
        disturbed = graph.descendants(graph.set_of(data.do))
        if disturbed & self.context:
            return 0
        measured = graph.set_of(data.measured)
        conditions = graph.set_of((*differing, *data.given)) | self.context & measured
        return measured & ~disturbed & ~connected(graph, conditions ^ self.context, conditions & self.context)


def _widest(pools: dict[NodeSet, int]) -> list[tuple[int, NodeSet]]:
    """The datasets whose pool lies within no other, in order, each with its pool."""
    return sorted(
        (number, pool) for pool, number in pools.items() if not any(pool != other == pool | other for other in pools)
    )


def effect_carriers(graph: Graph, treatments: NodeSet, outcomes: NodeSet) -> NodeSet:
    """The nodes of the proper causal paths, but the treatments."""
    return graph.descendants(treatments) & graph.ancestors(outcomes, ~treatments)


def _without_arrows(graph: Graph, tails: NodeSet, heads: NodeSet) -> Graph:
    parents, children = list(graph.parents), list(graph.children)
    for v in members(heads):
        parents[v] &= ~tails
    for v in members(tails):
        children[v] &= ~heads
    return structs.replace(graph, parents=parents, children=children)
