"""A diagram's parts as a networkx graph, and back."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from causal_core.errors import StudyError, require_type

if TYPE_CHECKING:
    from networkx import DiGraph

    from causal_core.diagram import Diagram

_NO = ("no", False)


class Parts(NamedTuple):
    variables: list[str]
    arrows: list[list[str]]
    arcs: list[list[str]]
    latent: list[str]
    indicators: list[str]
    populations: dict[str, list[str]]


def network_of(diagram: Diagram) -> DiGraph[str]:
    from networkx import DiGraph  # Slow to load.

    graph: DiGraph[str] = DiGraph(arcs=list(diagram.arcs), populations=dict(diagram.populations), known=diagram.order)
    graph.add_nodes_from((name, {"known_as": name}) for name in (*diagram.variables, *diagram.indicators))
    graph.add_nodes_from(diagram.latent, latent=True)
    graph.add_nodes_from(diagram.indicators, indicator=True)
    # networkx lists edges by their tails. The number brings back the order in which they were drawn.
    graph.add_edges_from((tail, head, {"number": number}) for number, (tail, head) in enumerate(diagram.arrows))
    return graph


def parts_of_network(graph: DiGraph[Any]) -> Parts:
    """Also takes DoWhy's `observed="no"` and pgmpy's `latents` for latent, since to drop them would change answers."""
    from networkx import Graph

    require_type(graph, Graph, "a networkx DiGraph", "For a list of edges, use Diagram(arrows=...).")
    if not graph.is_directed():
        raise StudyError("This graph is undirected. A diagram needs a DiGraph, whose edges lead from cause to effect.")
    nodes, hidden = dict(graph.nodes(data=True)), getattr(graph, "latents", ())
    latent = [n for n, marks in nodes.items() if marks.get("latent") or marks.get("observed") in _NO or n in hidden]
    numbered: list[Any] = list(graph.edges(data="number"))
    edges = sorted(numbered, key=lambda edge: edge[2] if isinstance(edge[2], int) else 0)
    now_called = {marks.get("known_as", node): node for node, marks in nodes.items()}
    bearers = Counter(marks.get("known_as", node) for node, marks in nodes.items())
    removed = set(graph.graph.get("known", ())) - now_called.keys()

    def present(names: Any) -> list[str]:
        """The graph's attributes outlive renames and removals. A misspelt name stays, to be refused."""
        several = [names] if isinstance(names, str) else names
        if copied := [name for name in several if bearers[name] > 1]:
            raise StudyError(
                f"Several nodes stand for “{copied[0]}”, so it isn’t clear which has its arcs and differences. "
                "Delete the attribute “known_as” from the others, or rename them."
            )
        return [str(now_called.get(name, name)) for name in several if name not in removed]

    arcs = [(arc, present(arc)) for arc in graph.graph.get("arcs", ())]
    return Parts(
        [str(node) for node, marks in nodes.items() if not marks.get("indicator")],
        [[str(tail), str(head)] for tail, head in dict.fromkeys(edge[:2] for edge in edges)],
        [ends for arc, ends in arcs if removed.isdisjoint(arc)],
        [str(node) for node in latent],
        [str(node) for node, marks in nodes.items() if marks.get("indicator")],
        {population: present(differing) for population, differing in graph.graph.get("populations", {}).items()},
    )
