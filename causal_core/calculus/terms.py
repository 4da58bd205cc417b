"""Terms as sets of nodes, and the test of whether do-calculus makes two of them equal.

With the actions set, keep only the ancestors of a term's outcomes and conditions. Then

    P(y | do(x), z)  ∝  Σ Q[C]

where C is the c-component of Y once all that isn't given counts as a hidden cause, Q[C] is its c-factor, and the sum is
over the members of C outside Y and Z. Every other c-factor cancels. So the term depends on only (1) the mechanisms of
C, which are the requisite probability nodes of Shachter (1998), (2) which of them are observed, and (3) the values of
their other parents, whether those are set or seen. The code calls these three the term's `Essence`.

Rules 1 to 3 (Pearl, 1995) and a change of population are exactly the moves that leave the essence alone. So two terms
are equal if they have the same one, and the solver never searches for a sequence of rules.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from causal_core.data import Dataset, Query, decline
from causal_core.diagram import Diagram
from causal_core.graph import NodeSet, ancestors_once_set, neighbours


class Prob(Struct, frozen=True, gc=False):
    """P(outcomes | do, given) in a population.

    An indicator stands at 1, so among `given` it means "selected". Only those in `any_level` range as variables do.
    """

    outcomes: NodeSet
    do: NodeSet = 0
    given: NodeSet = 0
    population: str | None = None
    any_level: NodeSet = 0

    def about(self, outcomes: NodeSet, also_given: NodeSet = 0) -> Prob:
        """Another probability under the same actions and conditions."""
        given = self.given | also_given
        any_level = self.any_level and self.any_level & (outcomes | self.do | given)
        return Prob(outcomes, self.do, given, self.population, any_level)


class Essence(Struct, frozen=True, gc=False):
    """What a term's value depends on: its requisite nodes (Shachter, 1998).

    `mechanisms` are the nodes whose mechanisms matter, and `given` those of them that are observed. `inputs` matter
    by their value only, whether it is set or seen. `population` is None unless one of the mechanisms differs there.
    """

    outcomes: NodeSet
    mechanisms: NodeSet
    given: NodeSet
    inputs: NodeSet
    population: str | None
    any_level: NodeSet = 0


class Calculus:
    """Do-calculus on one diagram, less the nodes in `without`. It remembers each term that it has seen."""

    def __init__(self, diagram: Diagram, without: NodeSet = 0) -> None:
        self.diagram = diagram
        self.graph = graph = diagram.graph.restricted(~without)
        self.indicators = graph.set_of(diagram.indicators)
        self.differing: dict[str | None, NodeSet] = {name: graph.set_of(nodes) for name, nodes in diagram.populations}
        self.differing[None] = 0
        self.c_component = graph.c_component
        self._essences: dict[Prob, Essence] = {}
        self._smaller: dict[NodeSet, Calculus] = {}
        ancestry: list[NodeSet] = []
        for v, parents in enumerate(graph.parents):
            ancestry.append(1 << v | neighbours(ancestry, parents))
        self.causes: Callable[[NodeSet, NodeSet], NodeSet] = partial(ancestors_once_set, graph.parents, ancestry)
        """The nodes of the first set and their ancestors, once the second is set."""

    def asked(self, query: Query) -> Prob:
        """It declines a question of another kind, which is no term of do-calculus."""
        decline(query.extensions)
        set_of = self.graph.set_of
        return Prob(set_of(query.outcomes), set_of(query.do), set_of(query.given + query.selected))

    def observed(self, dataset: Dataset) -> Prob:
        """The dataset's joint distribution. Where values are missing, it is that of the complete cases."""
        set_of = self.graph.set_of
        given = set_of((*dataset.given, *dataset.selected, *dataset.missing.values()))
        return Prob(set_of(dataset.measured), set_of(dataset.do), given, dataset.population)

    def without(self, nodes: NodeSet) -> Calculus:
        """The calculus on the diagram less these nodes."""
        if nodes not in self._smaller:
            self._smaller[nodes] = Calculus(self.diagram, nodes)
        return self._smaller[nodes]

    def essence(self, prob: Prob) -> Essence:
        essence = self._essences.get(prob)
        if essence is None:
            outcomes, given, population = prob.outcomes, prob.given, prob.population
            mechanisms, inputs = self.c_component(outcomes, self.causes(outcomes | given, prob.do), given)
            if not self.differing[population] & mechanisms:
                population = None
            any_level = prob.any_level and prob.any_level & (mechanisms | inputs)
            essence = Essence(outcomes, mechanisms, given & mechanisms, inputs, population, any_level)
            self._essences[prob] = essence
        return essence

    def plainest(self, prob: Prob) -> Prob:
        """The equal term with nothing needless, and with actions in place of observations wherever rule 2 allows."""
        essence = self.essence(prob)
        selected = essence.inputs & self.indicators
        # An indicator can't be set, so the actions that shield it from the outcomes have to stay.
        do = (prob.do | prob.given) & ~essence.mechanisms & ~self.indicators if selected else essence.inputs
        return Prob(prob.outcomes, do, essence.given | selected, essence.population)

    def within(self, essence: Essence, joint: Prob) -> Prob | None:
        """The marginal or conditional of `joint` that has this essence, with the fewest conditions, if any has."""
        if not could_supply(joint, essence):
            return None
        part = joint.about(essence.outcomes, (essence.given | essence.inputs) & ~joint.do)
        return part if self.essence(part) == essence else None


def could_supply(joint: Prob, essence: Essence) -> bool:
    """Whether `joint` records every variable that matters, and overrides no mechanism that does."""
    return not (
        essence.outcomes & ~joint.outcomes
        or essence.mechanisms & joint.do
        or (essence.given | essence.inputs) & ~(joint.outcomes | joint.do | joint.given)
    )
