"""The causal paths of a question about mediators: those that go around them, and those that go through."""

from __future__ import annotations

from typing import Literal, TypeAlias

from causal_core.data import Query
from causal_core.diagram import Diagram, Link, Names
from causal_core.graph import NodeSet, members

Side: TypeAlias = Literal["direct", "indirect", "both"]


def causal_sides(diagram: Diagram, query: Query) -> dict[Link, Side]:
    """Each arrow of a causal path, by the kinds of path that it is on. Empty unless the question has mediators."""
    if not query.mediators:
        return {}
    graph = diagram.graph
    treatments, outcomes, mediators = map(graph.set_of, (query.do, query.outcomes, query.mediators))
    free = ~treatments

    def arrows(tails: NodeSet, heads: NodeSet, within: NodeSet) -> list[Link]:
        """Those on a path from one of `tails` to one of `heads`."""
        after, before = graph.descendants(tails, within), graph.ancestors(heads, within)
        pairs = ((u, v) for u in members(after) for v in members(graph.children[u] & before))
        return [Link.arrow(graph.names[u], graph.names[v]) for u, v in pairs]

    mediating = mediators & graph.descendants(treatments) & graph.ancestors(outcomes, free)
    found: dict[Link, Side] = dict.fromkeys(arrows(treatments, outcomes, free & ~mediators), "direct")
    indirect = dict.fromkeys((*arrows(treatments, mediating, free), *arrows(mediating, outcomes, free)))
    return found | {link: "both" if link in found else "indirect" for link in indirect}


def possible_mediators(diagram: Diagram, query: Query) -> Names:
    """The variables on the causal paths that could be measured."""
    graph = diagram.graph
    treatments, outcomes = graph.set_of(query.compared), graph.set_of(query.outcomes)
    between = set(graph.names_of(graph.descendants(treatments) & graph.ancestors(outcomes, ~treatments)))
    return tuple(name for name in diagram.observed if name in between and name not in (*query.outcomes, *query.given))
