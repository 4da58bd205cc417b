"""The ways in which a study's datasets can be adjusted, by the adjustment-pair criterion.

A set Z, of which the part T is known without bias, answers P(y | do(x)) as

    Σ P(y | x, z, S=1) P(z∖t | t, S=1) P(t)

when, in the graph without the first arrow of each proper causal path, (1) no member of Z is on such a path or
descends from one, (2) X ⊥ Y | Z, S and (3) Y ⊥ S | T (Correa, Tian and Bareinboim, 2018).

A dataset's population and strata select units just as its indicators do, so they count among S. A trial is an
observational study of the graph with the links into its randomised variables cut. If it also sets other causes of the
outcome, it is another population, in which their mechanisms differ (a regime indicator; Dawid, 2002). A condition of
the question that a dataset doesn't hold fixed counts among S in (3) only.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct, structs

from causal_core.calculus.terms import Calculus
from causal_core.criteria.adjustment_views import MOST_COMBINED, optional_indicators, samples
from causal_core.criteria.pairing import Pairing, Weighing, with_regime, without_arrows
from causal_core.data import Dataset
from causal_core.diagram import Names, require_known
from causal_core.graph import Graph, NodeSet
from causal_core.separation.passage import s_nodes
from causal_core.separation.reach import connected, separated
from causal_core.study import Study


class Wishes(Struct, frozen=True):
    """Variables that each set must or mustn't hold, and whether the direct effect is sought instead of the total.

    With a `dataset`, only that one is adjusted. Weights may still come from any.
    """

    required: Names = ()
    excluded: Names = ()
    direct: bool = False
    dataset: int | None = None


NO_WISHES = Wishes()


class Question:
    """A study's question, ready to be adjusted for.

    `affected` holds what the question conditions on though the treatment affects it. The criterion rules that
    out, so the only `pairings` are then those that need no adjusting. If it says nothing of the outcome, it is
    `left_out` instead. `supported` are the pairings that need no further data.

    With missing values, they are `exhaustive` if every choice of rows has its pairings. If the set is `settled` as the
    required one, only the rows in which it is recorded do.
    """

    def __init__(self, study: Study, wishes: Wishes = NO_WISHES, *, settled: bool = False) -> None:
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
        self.left_out = self.affected if self.affected and self._says_nothing_of_the_outcome(self.affected) else 0
        self.affected &= ~self.left_out
        self.datasets = study.datasets if wishes.dataset is None else {wishes.dataset: study.data[wishes.dataset]}
        self.exhaustive, self._required, self._settled = True, wishes.required, settled
        needed = (*query.variables, *query.selected, *wishes.required)
        self._samples = [
            (index, rows)
            for index, data in self.datasets.items()
            for rows in self._parts(data, needed, among=() if settled else None)
        ]
        self._offers: dict[NodeSet, list[tuple[Weighing, NodeSet]]] = {}
        self.pairings = list(
            self._unadjusted_pairings() if self.affected else self._pairings(wishes.dataset is not None)
        )
        self.supported = [pairing for pairing in self.pairings if self._is_supported(pairing)]

    def names(self, nodes: NodeSet) -> Names:
        """In the order in which the user made them, which drawing an arrow doesn't change."""
        return tuple(sorted(self.graph.names_of(nodes), key=self._places.__getitem__))

    def best_pairing(self, dataset: int | None) -> Pairing | None:
        """The last pairing on a dataset's largest sample, which takes any weights that it needs for granted."""
        own = [pairing for pairing in self.pairings if pairing.dataset == dataset]
        return next((pairing for pairing in reversed(own) if pairing.rows == own[0].rows), None)

    def _parts(self, data: Dataset, needed: Names, among: Names | None = None) -> list[Dataset]:
        """The dataset's samples. Beyond what is `needed`, they record some of `among`, or of all that can matter."""
        if not data.missing:
            return [data]
        optional = optional_indicators(self.study, data, needed) if among is None else data.recording(among)
        self.exhaustive &= len(optional) <= MOST_COMBINED
        return samples(data, needed, optional)

    def _says_nothing_of_the_outcome(self, nodes: NodeSet) -> bool:
        return separated(self.graph.cut(into=self.treatments), nodes, self.outcomes, self.treatments | self.context)

    def unrecorded(self, pairing: Pairing) -> NodeSet:
        """What the question names and the pairing needs, but its dataset doesn't record."""
        needed = pairing.context & self.observed & ~pairing.ignored
        return (needed if pairing.dataset is None else needed | self.treatments | self.outcomes) & ~pairing.covered

    def _is_supported(self, pairing: Pairing) -> bool:
        has_weights = pairing.weights is not None or not pairing.pool
        return pairing.dataset is not None and has_weights and not self.unrecorded(pairing)

    def _unadjusted_pairings(self) -> Iterator[Pairing]:
        """Where do-calculus turns a dataset's own P(outcomes | treatments, conditions) into the question."""
        calculus = Calculus(self.study.diagram)
        asked = calculus.asked(self.study.query)
        for index, data in () if self.direct else self._samples:
            joint, covered = calculus.observed(data), self.graph.set_of(data.covered)
            if asked.outcomes & ~joint.outcomes or asked.do & ~covered:
                continue
            estimate = joint.about(asked.outcomes, (asked.do | asked.given & covered) & ~joint.do)
            if calculus.essence(estimate) == calculus.essence(asked):
                everything, ignored = self.graph.nodes, asked.given & ~covered & ~joint.given
                yield Pairing(
                    index,
                    self.graph,
                    0,
                    self.outcomes,
                    asked.given,
                    0,
                    0,
                    everything,
                    covered,
                    ignored=ignored,
                    rows=data,
                )

    def _pairings(self, chosen: bool) -> Iterator[Pairing]:
        usable = [(index, data) for index, data in self._samples if self._can_adjust_in(data, chosen)]
        if not usable and (self.direct or not chosen):
            yield self._pairing(None, Dataset((), selected=self.graph.names_of(self.context & ~self.observed)), 0)
        for index, data in usable:
            lacking = self.context & ~self.graph.set_of((*data.covered, *data.selected))
            # A condition that isn't recorded may not matter. If it does, it could be measured; selection can't be.
            for ignored in (0,) if self.direct else dict.fromkeys((lacking, lacking & ~self.observed)):
                yield from self._weighted(self._pairing(index, data, ignored), data)

    def _weighted(self, pairing: Pairing, data: Dataset) -> Iterator[Pairing]:
        """The pairing with each dataset that could give it weights, and last with any weights taken for granted."""
        if not pairing.origins:
            yield pairing
            return
        # What a trial's treatment affects is distributed otherwise in the trial than outside it.
        unaffected = self.observed & ~self.graph.descendants(self.graph.set_of(data.do) & ~self._other_causes(data))
        if unaffected not in self._offers:
            self._offers[unaffected] = _widest({pool & unaffected: source for pool, source in self._pools.items()})
        for weighing, pool in self._offers[unaffected]:
            yield structs.replace(pairing, weights=weighing.position, pool=pool, weighing=weighing)
        yield structs.replace(pairing, pool=unaffected)

    def _can_adjust_in(self, data: Dataset, chosen: bool) -> bool:
        """A `chosen` dataset may lack the treatment or the outcome, which could yet be measured there."""
        graph = self.graph
        if self.outcomes & graph.set_of((*data.do, *data.given)):
            return False
        if not chosen and (self.treatments | self.outcomes) & ~graph.set_of(data.covered):
            return False
        unselected = self.context & ~self.observed & ~graph.set_of(data.selected)
        return not self.direct or not (unselected or graph.set_of(data.given) & graph.descendants(self.outcomes))

    def _other_causes(self, data: Dataset) -> NodeSet:
        """What a trial sets that bears on the question, other than through the treatments."""
        if not data.do or self.direct:
            return 0
        return self.graph.set_of(data.do) & self.graph.ancestors(self.outcomes | self.context, ~self.treatments)

    def _pairing(self, index: int | None, data: Dataset, ignored: NodeSet) -> Pairing:
        diagram, treatments, outcomes = self.study.diagram, self.treatments, self.outcomes
        differing, others = s_nodes(diagram, data), self._other_causes(data)
        randomised, strata = self.graph.set_of(data.do), self.graph.set_of(data.given)
        graph = diagram.graph_with(differing).cut(into=randomised & ~others)
        origins = graph.set_of(differing) & ~self.context
        held = (self.context & ~ignored | randomised | strata) & ~treatments
        covered = graph.set_of(data.covered)
        if self.direct:
            graph, forbidden = without_arrows(graph, treatments, outcomes), graph.descendants(outcomes)
            return Pairing(
                index, graph, treatments | origins, outcomes, self.context, held, 0, forbidden, covered, rows=data
            )
        carriers = effect_carriers(graph, treatments, outcomes)
        graph, forbidden = without_arrows(graph, treatments, carriers), graph.descendants(carriers, ~treatments)
        graph, regime = with_regime(graph, others)
        held, origins = held | origins | regime, origins | regime | ignored | (strata | others) & ~self.context
        pairing = Pairing(index, graph, treatments, outcomes, self.context, held, origins, forbidden, covered)
        return structs.replace(pairing, ignored=ignored, regime=regime, rows=data)

    @cached_property
    def _pools(self) -> dict[NodeSet, Weighing]:
        offers = [offer for number, data in self.study.datasets.items() for offer in self._weighings(number, data)]
        return dict(reversed(offers))

    def _weighings(self, number: int, data: Dataset) -> Iterator[tuple[NodeSet, Weighing]]:
        query = self.study.query
        base, *narrower = self._parts(data, (*query.given, *query.selected), self._required if self._settled else None)
        complete = self._pool(base)[0]
        yield complete, Weighing(number, base)
        for rows in narrower:
            yield self._pool(rows)[0], Weighing(number, rows)
            pool, anchors = self._pool(rows, complete & ~self.context)
            yield complete | pool & ~self.graph.set_of(base.measured), Weighing(number, rows, base, anchors)

    def _pool(self, data: Dataset, within: NodeSet = 0) -> tuple[NodeSet, NodeSet]:
        """The variables that are distributed in a dataset as they are among those that the question is about.

        They need be so only `within` levels of some others. Those of them that this takes come second.
        """
        differing = s_nodes(self.study.diagram, data)
        graph = self.study.diagram.graph_with(differing)
        disturbed = graph.descendants(graph.set_of(data.do))
        if disturbed & self.context:
            return 0, 0
        measured = graph.set_of(data.measured)
        conditions = graph.set_of((*differing, *data.given)) | self.context & measured
        distorted = connected(graph, conditions ^ self.context, conditions & self.context | within)
        return measured & ~disturbed & ~distorted, distorted & within


def _widest(pools: dict[NodeSet, Weighing]) -> list[tuple[Weighing, NodeSet]]:
    """The sources whose pool lies within no other, in order, each with its pool."""
    widest = (pool for pool in pools if not any(pool != other == pool | other for other in pools))
    return sorted(((pools[pool], pool) for pool in widest), key=lambda offer: (offer[0].position, offer[1]))


def effect_carriers(graph: Graph, treatments: NodeSet, outcomes: NodeSet) -> NodeSet:
    """The nodes of the proper causal paths, but the treatments."""
    return graph.descendants(treatments) & graph.ancestors(outcomes, ~treatments)
