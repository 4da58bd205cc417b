"""Paths by brute force, straight from their definitions."""

import networkx as nx

from causal_core.diagram import Link
from causal_core.separation.path import Path


def simple_paths(links, start, ends, avoided=()):
    """Every simple path from `start` to one of `ends`."""
    steps = {}
    for tail, kind, head in links:
        steps.setdefault(tail, []).append(("→" if kind == "->" else "↔", head))
        steps.setdefault(head, []).append(("←" if kind == "->" else "↔", tail))

    def extend(nodes, directions):
        if nodes[-1] in ends:
            yield Path(nodes, directions)
        for direction, node in steps.get(nodes[-1], ()):
            if node not in nodes and node not in avoided:
                yield from extend((*nodes, node), (*directions, direction))

    return extend((start,), ())


def opened_by(links, given):
    dag = nx.DiGraph((tail, head) for tail, kind, head in links if kind == "->")
    return set(given).union(*(nx.ancestors(dag, name) for name in given if name in dag))


def is_open(path, blocking, opening):
    inner = zip(path.directions, path.nodes[1:], path.directions[1:], strict=False)
    return all(node in opening if into != "←" and out != "→" else node not in blocking for into, node, out in inner)


def without_links_into(links, names):
    return [link for link in links if link.head not in names and not (link.kind == "<->" and link.tail in names)]


def classified_paths(study, conditioned, dataset):
    """Every path that a dataset's highlights are about, as (path, kind, whether it is open)."""
    diagram, query, data = study.diagram, study.query, study.data[dataset]
    links = [Link.arrow(*pair) for pair in diagram.arrows] + [Link.arc(*pair) for pair in diagram.arcs]
    origins = list(data.selected)
    if data.population is not None:
        origins.append(diagram.squares[data.population])
        links += [Link.arrow(origins[-1], name) for name in diagram.differences[data.population]]
    links = without_links_into(links, data.do)
    given = {*data.selected, *data.given, *conditioned, *query.given}
    blocking = given - set(query.outcomes)
    opening = opened_by(links, given)
    for treatment in query.do:
        for path in simple_paths(links, treatment, query.outcomes, query.do):
            yield path, "causal" if set(path.directions) == {"→"} else "biasing", is_open(path, blocking, opening)
    links = without_links_into(links, query.do)
    opening = opened_by(links, given)
    for origin in origins:
        for path in simple_paths(links, origin, query.outcomes, query.do):
            yield path, "generalising", is_open(path, blocking, opening)
