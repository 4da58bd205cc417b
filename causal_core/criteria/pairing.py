"""A dataset to adjust in and one to take weights from, with the graph in which the criterion is tested for them.

The conditions are numbered as in `adjustment_routes`, which lists a study's pairings.
"""

from __future__ import annotations

from msgspec import Struct, structs

from causal_core.data import Dataset
from causal_core.diagram import fresh_name
from causal_core.graph import Graph, NodeSet, members
from causal_core.separation.reach import separated

_NO_ROWS = Dataset(())


class Weighing(Struct, frozen=True):
    """The `rows` of a dataset that give a distribution in the target.

    Where values are missing at random, they give it only within levels of `anchors`, which the rows of `base` all have.
    """

    position: int
    rows: Dataset
    base: Dataset | None = None
    anchors: NodeSet = 0


class Pairing(Struct, frozen=True):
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
    ignored: NodeSet = 0
    """The part of the context that isn't held fixed in the dataset."""
    regime: NodeSet = 0
    """An added node, which points at the other causes of the outcome that a trial sets."""
    rows: Dataset = _NO_ROWS
    """The dataset, or if it has missing values, the part of it that is used."""
    weighing: Weighing | None = None

    @property
    def ends(self) -> NodeSet:
        """A set with no member to spare lies among the ancestors of these."""
        return self.left | self.outcomes | self.held | self.ignored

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
        adjusted = most & ~self.forbidden & self.graph.ancestors(self.ends | least)
        return self.unconfounded(adjusted) and (not self.origins or self.generalises(self.useful_weights(adjusted)))


def without_arrows(graph: Graph, tails: NodeSet, heads: NodeSet) -> Graph:
    parents, children = list(graph.parents), list(graph.children)
    for v in members(heads):
        parents[v] &= ~tails
    for v in members(tails):
        children[v] &= ~heads
    return structs.replace(graph, parents=parents, children=children)


def with_regime(graph: Graph, children: NodeSet) -> tuple[Graph, NodeSet]:
    """The graph with a new parent of `children`, if there are any, and that node."""
    if not children:
        return graph, 0
    regime, name = 1 << len(graph.names), fresh_name("Regime", set(graph.names))
    parents = [above | regime if children >> v & 1 else above for v, above in enumerate(graph.parents)]
    tables = [*parents, 0], [*graph.children, children], [*graph.spouses, 0]
    return Graph((*graph.names, name), graph.index | {name: len(graph.names)}, graph.nodes | regime, *tables), regime
