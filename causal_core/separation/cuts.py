"""Separators as cuts of an undirected graph.

A set with no member to spare lies among the ancestors of the nodes in question. There, it d-separates two sets just
when it cuts every path between them in the moral graph, so adding to a separator never spoils it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from msgspec import Struct, structs

from causal_core.graph import Graph, NodeSet, closure, first_node, members, neighbours


def moral_neighbours(graph: Graph, ancestral: NodeSet) -> list[NodeSet]:
    """The moral graph of an ancestral set: each district and its parents are all joined to each other."""
    return _married(graph, [0] * len(graph.names), ancestral, ancestral)


def _married(graph: Graph, adjacent: list[NodeSet], ancestral: NodeSet, added: NodeSet) -> list[NodeSet]:
    """Completes `adjacent`, which is the moral graph without `added`. Only their districts can have grown."""
    while added:
        district = graph.district(first_node(added), ancestral)
        family = district | neighbours(graph.parents, district)
        for v in members(family):
            adjacent[v] |= family & ~(1 << v)
        added &= ~district
    return adjacent


class Cuts(Struct, frozen=True):
    """The subsets of `allowed` that meet every path from `left` to `right` through `nodes`, ends included."""

    adjacent: Sequence[NodeSet]
    nodes: NodeSet
    left: NodeSet
    right: NodeSet
    allowed: NodeSet

    @classmethod
    def separating(cls, graph: Graph, left: NodeSet, right: NodeSet, given: NodeSet, allowed: NodeSet) -> Cuts:
        """The sets that, together with `given`, d-separate `left` from `right`."""
        ancestral = graph.ancestors(left | right | given)
        return cls(moral_neighbours(graph, ancestral), ancestral, left, right, allowed & ancestral).without(given)

    @classmethod
    def separating_each(
        cls, graph: Graph, left: NodeSet, rights: NodeSet, given: NodeSet, allowed: NodeSet
    ) -> Iterator[Cuts]:
        """As `separating`, for each of the `rights` in turn, which is then neither given nor allowed."""
        shared = graph.ancestors(left | given)
        moral = moral_neighbours(graph, shared)
        for right in (1 << v for v in members(rights)):
            ancestral = shared | graph.ancestors(right, ~shared)
            adjacent = _married(graph, moral.copy(), ancestral, ancestral & ~shared)
            yield cls(adjacent, ancestral, left, right, allowed & ancestral & ~right).without(given & ~right)

    def without(self, removed: NodeSet) -> Cuts:
        """What remains to be cut once `removed` is."""
        kept = ~removed
        return Cuts(self.adjacent, self.nodes & kept, self.left & kept, self.right & kept, self.allowed & kept)

    def nearest_right(self) -> NodeSet | None:
        """The allowed nodes that stand first in the way from the right, or None if no cut exists."""
        return self._front(self.right, self.nodes, self.left)

    def minimal(self) -> Iterator[NodeSet]:
        """Each cut with no member to spare, once, with polynomial delay (Takata, 2010). Small ones tend to come first.

        Start at the cut nearest the left. Any other lies beyond some first member of it, and keeps those before.
        """
        front = self._front(self.left, self.nodes, self.right)
        if front is None:
            return
        cut, beyond = self._trimmed(front, self.nodes)
        yield cut
        waiting = [(cut.bit_count(), cut, beyond, 0)]
        while waiting:
            _, cut, beyond, kept = heappop(waiting)
            for v in members(cut & ~kept & ~self.right):
                front = self._front(self.adjacent[v] & beyond, beyond, self.right)
                if front is not None:
                    moved, rest = self._trimmed(cut & ~(1 << v) | front, beyond)
                    if not kept & ~moved:
                        yield moved
                        heappush(waiting, (moved.bit_count(), moved, rest, kept))
                kept |= 1 << v

    def smallest(self) -> Iterator[NodeSet]:
        """Each cut with the fewest members, once."""
        first = self._least()
        if first is None:
            return
        yield first
        waiting = [(self, 0, first)]
        while waiting:
            cuts, kept, cut = waiting.pop()
            for v in members(cut):
                other = structs.replace(cuts, allowed=cuts.allowed & ~(1 << v))
                rest = other._least()
                if rest is not None and (kept | rest).bit_count() == first.bit_count():
                    yield kept | rest
                    waiting.append((other, kept, rest))
                cuts, kept = cuts.without(1 << v), kept | 1 << v

    def _front(self, start: NodeSet, within: NodeSet, goal: NodeSet) -> NodeSet | None:
        """The first allowed nodes on the paths from `start`, or None if one gets to `goal` without any."""
        passed = closure(self.adjacent, start & ~self.allowed, within & ~self.allowed)
        return None if passed & goal else (start | neighbours(self.adjacent, passed)) & within & self.allowed

    def _trimmed(self, cut: NodeSet, within: NodeSet) -> tuple[NodeSet, NodeSet]:
        """The members of a cut that the right side touches, and that side."""
        free = within & ~cut
        side = frontier = self.right & free
        touched = self.right
        while frontier:
            touched |= neighbours(self.adjacent, frontier)
            frontier = touched & free & ~side
            side |= frontier
        return cut & touched, side

    def _least(self) -> NodeSet | None:
        import networkx as nx  # Only this rare question pays for the import.

        if self.nearest_right() is None:
            return None
        # A node is an edge from 2v to 2v + 1. Only those of allowed nodes have a capacity, so only they get cut.
        network: nx.DiGraph[int] = nx.DiGraph()
        source, sink = -1, -2
        network.add_nodes_from((source, sink))
        network.add_edges_from((source, 2 * v) for v in members(self.left))
        network.add_edges_from((2 * v + 1, sink) for v in members(self.right))
        network.add_edges_from((2 * v, 2 * v + 1) for v in members(self.nodes))
        network.add_edges_from(((2 * v, 2 * v + 1) for v in members(self.allowed)), capacity=1)
        for v in members(self.nodes):
            network.add_edges_from((2 * v + 1, 2 * other) for other in members(self.adjacent[v] & self.nodes))
        _, (near, far) = nx.minimum_cut(network, source, sink, flow_func=nx.flow.edmonds_karp)
        return sum(1 << v for v in members(self.allowed) if 2 * v in near and 2 * v + 1 in far)
